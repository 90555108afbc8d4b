"""Makes up the parts of a command that a thread gives only in words, or not at all."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from reproducers.extract import cues, limits
from reproducers.extract.cues import Stance
from reproducers.extract.options import INPUTS, option_name
from reproducers.extract.pieces import Role
from reproducers.extract.reading import Reading
from reproducers.extract.shell import read_pipelines
from reproducers.extract.targets import BACKEND_WORDS, CPU, TARGET_OPTIONS, backend_of, named_backend
from reproducers.model import Command

_FLAGS = re.compile(
    r"`++[ \t]*+(--?[a-zA-Z][^`]*+)`|(?<![\w`-])(--[a-z]\w*(?:[-_]\w+)*+(?:=(?:\"[^\"\n]*+\"|'[^'\n]*+'|\S*\w))?|-[a-z]\w+(?:-\w+)++|-canonicalize|-cse)"
)
_BARE_FLAGS = re.compile(r"^[ \t]*+--?[a-z][\w-]{3,}[^\n]*+", re.MULTILINE)
_PASS = re.compile(
    r"(?<![\w-])((?:convert|lower|test|affine|linalg|scf|tosa|fold|one-shot|remove|spirv|gpu|sparse|arith|buffer|vector|memref|loop)"
    r"(?:-[a-z\d]+)++|canonicaliz(?=e|ation)|cse|sccp|mem2reg|sroa|inline(?=r| pass|`))",
    re.IGNORECASE,
)
_NOT_A_PASS = re.compile(
    r"-(?:dialect|ops?|like|based|level|case|carried|only)$|^[a-z]+-[a-z]+(?<!-bufferize)$"
)
_PIPELINE = re.compile(r"`((?:builtin\.module|func\.func)\([^`]++)`")
_RUNTIME_OPTION = re.compile(
    r"device(?:_\w+)?|driver|function|entry_function|expected_\w+|(?:task|vulkan|cuda|hip)_\w+"
)
_NOT_IN_PROSE = re.compile(r"^(?:D[A-Z]|W|f[a-z]+=|std=|upgrade|pre$|find-links|no-index)")


def loose_options(reading: Reading, posts: Sequence[int], stances: Sequence[Stance]) -> list[str]:
    """The options named outside any command, in the first of `posts` that names some."""
    for post in posts:
        found = islice(_flag_texts(reading, post), limits.COMMANDS)
        text = " ".join(flags for flags, stance in found if stance in stances)
        args = [arg for chain in read_pipelines(f"iree-compile {text}") for arg in chain[0].command.args]
        unique = [
            arg
            for index, arg in enumerate(args)
            if option_name(arg) in INPUTS or arg.lstrip("-") not in (a.lstrip("-") for a in args[:index])
        ]
        if kept := [arg for arg in unique if not _NOT_IN_PROSE.match(arg.lstrip("-"))]:
            return kept
    return []


def is_for_runtime(arg: str) -> bool:
    return option_name(arg) in INPUTS or bool(_RUNTIME_OPTION.fullmatch(option_name(arg)))


def has_target(args: Sequence[str]) -> bool:
    return any(option_name(arg) in TARGET_OPTIONS for arg in args)


def compile_command(reading: Reading, posts: Sequence[int], device: str = "") -> Command:
    named = (arg for post in posts for arg in loose_options(reading, [post], (Stance.FAILS, Stance.UNSAID)))
    args = {
        option_name(arg): arg
        for arg in reversed([*named])
        if option_name(arg).startswith(("iree-", "compile-")) and _is_complete(arg)
    }
    command = Command("iree-compile", tuple(reversed(args.values())))
    if has_target(command.args):
        return command
    backend = named_backend(" ".join(command.args)) or named_backend(device) or failing_backend(reading)
    backend = "vmvx" if backend == CPU and failing_backend(reading) == "vmvx" else backend
    chip = re.search(r"\bgfx\d{3,4}\b", reading.prose(0) + reading.thread.title)
    needs_chip = backend == "rocm" and not re.search(r"(?:hip|rocm)-target", " ".join(command.args))
    chips = [f"--iree-hip-target={chip[0] if chip else 'gfx942'}"] * needs_chip
    return Command("iree-compile", (f"--iree-hal-target-backends={backend}", *chips, *command.args))


def opt_command(reading: Reading, posts: Sequence[int], tool: str) -> Command:
    """With the passes that the thread names as flags, else as words; with none if it names none."""
    args = [
        arg for arg in loose_options(reading, posts, (Stance.FAILS, Stance.UNSAID)) if not is_for_runtime(arg)
    ]
    if args:
        return Command(tool, tuple(args))
    for text in (reading.thread.title[: cues.CONTEXT_CHARS], *map(reading.prose, posts)):
        if pipeline := _PIPELINE.search(text):
            return Command(tool, (f"--pass-pipeline={pipeline[1]}",))
        words = (
            word.lower().replace("canonicaliz", "canonicalize")
            for word in _PASS.findall(re.sub(r"https?://\S++", "", text))
        )
        if name := next((word for word in words if not _NOT_A_PASS.search(word)), None):
            return Command(tool, (f"--{name}",))
    return Command(tool)


def failing_backend(reading: Reading) -> str:
    """The backend that the thread speaks of most, leaving out those that it says are fine."""
    votes: Counter[str] = Counter()
    logs = "\n".join(
        re.findall(
            r"executable\.target<\"[\w-]+|drivers.\w+",
            "\n".join(p.text for p in reading.pieces[:50] if p.role is Role.OUTPUT),
        )
    )
    texts = [
        (reading.thread.title, 4),
        (logs, 4),
        (reading.prose(0), 2),
        *((reading.prose(post), 1) for post in range(1, 6)),
    ]
    for text, weight in texts:
        for word in islice(BACKEND_WORDS.finditer(text), limits.COMMANDS):
            before = re.split(r"[,;(]", cues.sentence_start(text[max(word.start() - 100, 0) : word.start()]))[
                -1
            ]
            after = re.split(r"[,;(]|\bbut\b", cues.sentence_rest(text[word.end() : word.end() + 100]))[0]
            is_reference = re.search(
                r"(?i)\b(?:from|than|unlike|vs\.?|compared (?:to|with)|matches) (?:the |on )?`?$", before
            )
            votes[backend_of(word)] += (
                -weight if is_reference or cues.stance(before, after) is Stance.WORKS else weight
            )
    return next((backend for backend, count in votes.most_common(1) if count > 0), CPU)


def _is_complete(arg: str) -> bool:
    return "=" in arg or not re.search(r"(?:backends|device|target|triple|type|cpu|features|to|level)$", arg)


def _flag_texts(reading: Reading, post: int) -> Iterator[tuple[str, Stance]]:
    title = [reading.thread.title[: cues.CONTEXT_CHARS]] * (post == 0)
    for index, piece in enumerate(reading.pieces):
        if piece.post == post and piece.role is Role.OUTPUT:
            stance = cues.stance(reading.lead_in(index))
            yield from ((line.rstrip("\\ "), stance) for line in _BARE_FLAGS.findall(piece.text))
    for text in (reading.prose(post), *title):
        text = re.sub(r"`[^`]{0,400}?(?:iree|mlir)-(?:compile|opt|run)[^`]*+`|https?://\S++", "cmd", text)
        for found in _FLAGS.finditer(text):
            before = cues.sentence_start(text[max(found.start() - cues.CONTEXT_CHARS, 0) : found.start()])
            stance = cues.stance(
                before, cues.sentence_rest(text[found.end() : found.end() + cues.CONTEXT_CHARS])
            )
            if re.search(r"(?i)\b(?:without|remov\w+|drop\w*|omit\w*) (?:the )?(?:flag )?$", before):
                stance = Stance.WORKS if stance is Stance.FAILS else Stance.FAILS
            yield found[1] or found[2], stance
