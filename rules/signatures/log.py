"""Finds what a log says about a failure, whether a tool wrote it or a reporter quoted it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from rules.signatures.frames import function_name, read_frames
from rules.signatures.tables import Source, folded, wording

MAX_LINE = 2000  # A message can quote a whole attribute; what identifies it comes first.
MAX_MESSAGES = 200
WRAP_COLUMN = 60  # No terminal or mail client wraps a shorter line.

_NEW_ITEM = (
    r"\s|$|[$>\[#`<]|.*(?:(?:[eE]rror|note|warning):|\.mlir)"
    r"|failed to|Please|PLEASE|Stack dump|Linking|Invoked|iree-|mlir-"
)
_IR_LINE = r"""\s*(?:[%^}"]|//|[a-z_]+\.[\w.]+[ (]|module\b)"""


@dataclass(frozen=True)
class Message:
    source: Source
    text: str
    quoted: str = ""  # The line of the input that it points at.
    current_op: str = ""  # From the note "see current operation".
    column: int = 0  # Of the caret in `quoted`.
    function: str = ""  # Where an assertion stands.


@dataclass(frozen=True)
class Log:
    messages: tuple[Message, ...]  # In order, with wrappers last.
    crashed: bool
    frames: tuple[str, ...]
    failed_pass: str  # The class, such as ConvertToSPIRVPass.
    failed_flag: str  # Its name on the command line.

    def first(self, *sources: Source) -> Message | None:
        return next((message for message in self.messages if message.source in sources), None)


@lru_cache(maxsize=8)  # One reported log is compared with the log of every build.
def read_log(text: str, exit_code: int | None) -> Log:
    """`exit_code` is None for a quoted log, which may be wrapped, trimmed or set in other text."""
    text = re.sub(r"\x1b\[[\d;]*m|[\r\ufeff]", "", text).replace("\xa0", " ")
    is_quoted = exit_code is None
    if is_quoted:
        text = re.sub(r"(?m)^(?:> ?(?!>)|E {3,}|\d{4}-\d\d-\d\dT[\d:.]+Z )", "", text)  # Replies, pytest, CI.
    lines = text.split("\n")
    messages = list(islice(_messages(text, lines, is_quoted), MAX_MESSAGES))
    if exit_code == 0:  # Then the rest is the program's own output.
        messages = [message for message in messages if message.source is Source.ERROR]
    has_banner = any(word in text for word in wording().crash_banners)
    if is_quoted:
        frames = read_frames(text)
        crashed = bool(frames) or has_banner or any(word in text for word in wording().crash_words)
    else:
        crashed = _is_signal(exit_code) or (has_banner and exit_code != 0)
        frames = read_frames(text) if crashed else ()
    crashed = crashed or any(message.source is Source.FATAL for message in messages)
    if not messages and not crashed and exit_code != 0:
        messages = list(_unmarked(lines, exit_code))
    return Log(tuple(sorted(messages, key=is_wrapper)), crashed, frames, *_failed_pass(text))


def is_wrapper(message: Message) -> bool:
    return bool(folded(wording().wrappers).search(message.text))


def _failed_pass(text: str) -> tuple[str, str]:
    """The innermost: the first to dump its IR, or the last in a crash reproducer's note."""
    if header := re.search(r"IR Dump After (?:[^\n]{0,200}::)?(\w+) Failed(?:(?: \(|: )([\w-]+))?", text):
        return header[1], header[2] or ""
    note = re.search(r"Pipeline failed while executing (.{1,2000})", text)
    passes = re.findall(r"[`:](\w+)` on '", note[1]) if note else []
    return passes[-1] if passes else "", ""


def _is_signal(exit_code: int | None) -> bool:
    return exit_code is not None and (exit_code < 0 or 128 < exit_code < 160)


def _messages(text: str, lines: list[str], is_quoted: bool) -> Iterator[Message]:
    present = [form for form in wording().messages if any(word in text for word in form.words)]
    if not present:
        return
    cue = re.compile("|".join(re.escape(word) for form in present for word in form.words))
    for number, whole in enumerate(lines):
        if not cue.search(whole):
            continue
        line = _shortened(whole)
        for form in present:
            found = folded(form.match).search(line) if any(word in line for word in form.words) else None
            if found and not _is_mention(line[: found.start() + 1]):
                yield _message(form.source, found, lines, number, is_quoted)
                break


def _shortened(line: str) -> str:
    """A location can be a long chain of call sites, and an assertion's function a long template."""
    start = max(line.find(" error: "), line.find(": Assertion")) if len(line) > MAX_LINE else 0
    return line[max(0, start) :][:MAX_LINE].rstrip()


def _is_mention(before: str) -> bool:
    """Whether what starts after this text is only part of a warning, or a comment or string in a program."""
    is_in_string = before.count('"') % 2 == 1 and re.match(_IR_LINE, before)
    return bool(is_in_string or re.search(r"^\s*(?:%|//)|\b(?:warning|remark|note): ", before))


def _message(source: Source, found: re.Match[str], lines: list[str], number: int, is_quoted: bool) -> Message:
    text = found[found.lastindex or 0]
    if source is Source.FATAL:
        if text.startswith("UNREACHABLE"):  # Its reason stands on the line before.
            reason = lines[number - 1][:MAX_LINE].strip() if number else ""
            text = "UNREACHABLE: " + (reason or re.split(r"[/\\]", text)[-1])
        declaration = re.search(r":\d+: (.*): $", found.string[: found.start()])
        return Message(source, text, function=function_name(declaration[1]) if declaration else "")
    after = [line[:MAX_LINE] for line in lines[number + 1 : number + 40]]
    previous = found.string
    while is_quoted and after and len(previous) >= WRAP_COLUMN and len(text) < MAX_LINE and _continues(after):
        previous = after.pop(0)
        text = f"{text} {previous.strip()}"
    # Python's bindings put the location after the word "error", and pipeline errors say that word twice.
    text = re.sub(r'^(?:(?:"[^"]*"[:\d]*|unknown|loc\(.*?\)|MLIR Textual.*? error): )', "", text)
    quoted = after[0] if after and (_is_caret(after[1:2]) or re.match(_IR_LINE, after[0])) else ""
    current_op = _current_op(after) or text.partition("explicitly marked illegal: ")[2]
    column = after[1].index("^") if _is_caret(after[1:2]) else 0
    return Message(source, text, "" if quoted.startswith("// ---") else quoted, current_op, column)


def _is_caret(lines: list[str]) -> bool:
    return any(line.strip(" ~") == "^" for line in lines)


def _continues(after: list[str]) -> bool:
    return not (re.match(_NEW_ITEM, after[0]) or re.match(_IR_LINE, after[0]) or _is_caret(after[1:2]))


def _current_op(after: list[str]) -> str:
    for line in after:
        if "error: " in line:
            break
        if "see current operation:" in line:
            return line.partition("see current operation:")[2].strip()
    return ""


def _unmarked(lines: list[str], exit_code: int | None) -> Iterator[Message]:
    """A failure with no `error:`, because the reporter cut that off or the tool printed none."""
    written = (line[:MAX_LINE].strip() for line in lines if line.strip())
    for line in islice(written, MAX_MESSAGES):
        if re.search(r"\b(?:warning|remark|note):", line) or re.match(_IR_LINE, line):
            continue
        if found := re.search(r"(?:failed to [a-z]|'\w+\.[\w.]+' op |undefined symbol: ).*", line):
            yield Message(Source.ERROR, found[0])
        elif exit_code is not None and not line.startswith(("EXEC @", "^")):
            yield Message(Source.ERROR, line)
            return
