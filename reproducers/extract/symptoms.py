"""What went wrong and at which stage, from the logs that a thread quotes or else from its words."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice

from reproducers.extract import limits
from reproducers.extract.document import Document
from reproducers.extract.ir.functions import read_functions
from reproducers.extract.ir.outputs import is_output
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues, failures
from reproducers.extract.words.hardware import read_hardware
from reproducers.model import Kind, Stage, Symptom
from rules.signatures import classify, is_assertion

_POSTS = 40  # A failure is told early, if at all.
_LOGS = 20  # Of one post.
_RESULTS = re.compile(
    r"result\[\d\]|(?<![\w=\"'])(?>(?:\d++x)+)[a-z]+\d+=|(?<![\w\]>])\[ *+-?[\d.]++,? ++-?\d"
)
_RUNNER = re.compile(r"iree-(?:run|check)-|mlir-(?:cpu-)?runner")
_HEADINGS = [re.compile(rf"^[#* ]*+{word}", re.MULTILINE) for word in ("Expected", "Actual|^[#* ]*+Observed")]
_SPANS = re.compile(r"`([^`\n]{12,2000})`|\"([^\"\n]{12,2000})\"|^([^\n`]{0,200}\berror: [^\n]*+)", re.M)
_MESSAGE = re.compile(r"' op |failed to legalize|error:|Assertion `|[A-Z_]{7};")
_EXAMPLE_FAILS = cues.any_of(
    r"(?:this|it|above|following)(?: \w+)? (?:fails to (?:compile|legalize)|crashes)"
)
_ASSERTION = re.compile(
    r"(?<![\w.-])(?:assertion|(?:an|the|this) assert|asserts)(?![\w.]\w|s\b)", re.IGNORECASE
)
_CHECKER = re.compile(
    r"Sanitizer: |\b(?:[AMT]|UB)San\b|\bvalgrind\b|\d: runtime error: |expensive[\w -]{0,20}checks",
    re.IGNORECASE,
)
_PLAIN_CRASH = re.compile(r"Sanitizer: (?:SEGV|FPE|stack-overflow)|Segmentation fault|\d: error: ")
_DUMP = re.compile(
    r"^[^\n]{0,12} IR Dump (?![^\n]*Failed)[^\n]*+"
    r"(?>(?:\n(?![^\n]*(?:error:|Assertion|Stack dump|PLEASE| IR Dump ))[^\n]*+)*)\n?",
    re.MULTILINE,
)


def read_symptom(document: Document) -> Symptom | None:
    """The first failure that the thread tells of. A log outweighs the words of its own post."""
    replies = range(1, min(len(document.thread.posts), _POSTS))
    with_ir = [post for post in replies if document.of(post, Role.IR)]
    opening = symptom_in_logs(document, document.indices(0))
    later = filter(None, (symptom_in_logs(document, document.indices(post)) for post in replies))
    is_wish = failures.is_wish(document.title)
    if is_wish or failures.IS_REQUEST.search(f"{document.title}\n{document.prose(0)}"):
        # A report of slowness speaks of timeouts, and a request of what cannot be lowered.
        has_example = document.of(0, Role.IR) and _EXAMPLE_FAILS.search(document.prose(0))
        return opening or next(later, None) or _told_in(document, [0] * bool(has_example) + with_ir)
    told = _told_in(document, [0])
    if opening and not (told and told.kind is Kind.HANG and _was_interrupted(opening)):
        return opening
    quoted = _quoted_in_words(document)
    said = told or quoted or _hinted(document, 0)
    # "It fails" fits any log; any other kind only one of its own.
    is_vague = not said or said.kind is Kind.DIAGNOSTIC or (not told and said.kind is Kind.RUNTIME_ERROR)
    logs = chain(later, [quoted] if quoted else [])
    logged = next((log for log in logs if is_vague or (said and log.kind is said.kind)), None)
    if logged or told or not is_vague:
        return logged or said
    hinted = filter(None, (_hinted(document, post) for post in with_ir))
    return _told_in(document, with_ir) or next(hinted, said) or _told_in(document, replies[:3])


def symptom_in_logs(document: Document, indices: Iterable[int]) -> Symptom | None:
    """The first log among some pieces that shows a failure, with those after it that do too."""
    outputs = islice((index for index in indices if document.pieces[index].role is Role.OUTPUT), _LOGS)
    logs = {index: _DUMP.sub("", document.pieces[index].text) for index in outputs}
    failing = [index for index, log in logs.items() if classify(log)]
    log = "\n".join(logs[index] for index in failing)[: limits.TEXT_CHARS]
    signature = classify(log)
    if not signature:
        return None
    if signature.kind is Kind.CRASH and not re.search(r"mlir::|llvm::|Stack dump|backtrace|LLVM", log):
        before = document.beside(failing[0], -1)
        texts = (log, before.text[-2000:] if before else "", document.title, _shown(document, 0))
        return Symptom(Kind.CRASH, failures.stage_of(Kind.CRASH, texts), log)
    return Symptom(signature.kind, signature.stage, log)


def settle(symptom: Symptom, document: Document, runs: bool | None, only_parses: bool) -> Symptom:
    """Corrects the stage by what the commands can reach. `runs` is None when they leave that open."""
    if is_assertion(symptom.log):
        symptom = replace(symptom, is_assertion=True)
    elif symptom.kind in (Kind.CRASH, Kind.DIAGNOSTIC) and _tells_of_assertion(symptom, document):
        symptom = replace(symptom, kind=Kind.CRASH, is_assertion=True)
    in_runner = re.search(r"arguments: \S*mlir-(?:cpu-)?runner", symptom.log)
    is_at_run_time = symptom.stage is Stage.RUN or (runs and (symptom.kind is Kind.WRONG_RESULT or in_runner))
    if symptom.kind is Kind.RUNTIME_ERROR or (is_at_run_time and runs is not False):
        stage = Stage.RUN
    else:
        stage = Stage.PARSE if only_parses and symptom.kind is not Kind.WRONG_RESULT else Stage.COMPILE
    if stage is not Stage.RUN:
        return replace(symptom, stage=stage)
    proses = map(document.prose, range(min(len(document.thread.posts), _POSTS)))
    return replace(symptom, stage=stage, hardware=read_hardware(document.title, proses))


def _tells_of_assertion(symptom: Symptom, document: Document) -> bool:
    """Words count where no log shows an ordinary error in the assertion's place."""
    logged = classify(symptom.log)
    words = cues.without_code(f"{document.title}\n{document.prose(0)}")
    return bool(_ASSERTION.search(words)) and not (logged and logged.kind is Kind.DIAGNOSTIC)


def needs_checked_build(symptom: Symptom | None, document: Document) -> bool:
    """Whether the failure was found by a sanitizer or by checks that even builds with assertions lack."""
    texts = (document.title, document.prose(0), symptom.log if symptom else "")
    is_plain_crash = _PLAIN_CRASH.search(texts[-1]) or is_assertion(texts[-1])
    return any(map(_CHECKER.search, texts)) and not is_plain_crash


def tells_of_failure(document: Document, post: int) -> bool:
    said = cues.sentences(document.prose(post))[:_LOGS]
    is_told = any(cues.stance(sentence) is cues.Stance.FAILS for sentence in said)
    return is_told or symptom_in_logs(document, document.indices(post)) is not None


def _told_in(document: Document, posts: Iterable[int]) -> Symptom | None:
    for post in posts:
        title, prose = document.title if post == 0 else "", document.prose(post)
        if told := failures.told(title) or failures.told(prose):
            kind, sentence = told
            if kind is Kind.DIAGNOSTIC and not failures.told(title) and failures.HINTS_WRONG.search(title):
                kind = Kind.WRONG_RESULT
            return Symptom(kind, failures.stage_of(kind, (sentence, title, _shown(document, post), prose)))
    return None


def _hinted(document: Document, post: int) -> Symptom | None:
    """No wording is needed: a program that ran to its end is only reported for what it gave."""
    prose, shown = f"{document.title * (post == 0)}.\n{document.prose(post)}", _shown(document, post)
    if "\n^C" in f"\n{shown}":
        return Symptom(Kind.HANG, failures.stage_of(Kind.HANG, [shown]))
    wishes, fails = failures.HINTS_REQUEST.search(prose), failures.HINTS_FAILURE.search(prose)
    is_compared = (
        all(heading.search(prose) for heading in _HEADINGS)
        and wishes
        and wishes.start() > len(document.title)
    )
    if wishes and not is_compared and not (fails and fails.start() < wishes.start()):
        return None
    has_answer = document.of(post, Role.EXPECTED) or _shows_output_ir(document, post, must_match=bool(fails))
    hints = (failures.HINTS_WRONG.search(prose), _RESULTS.search(prose))
    is_first = any(hint and hint.start() < (fails.start() + 1000 if fails else len(prose)) for hint in hints)
    if has_answer or is_first or failures.HINTS_WRONG.search(shown) or _RESULTS.search(shown):
        return Symptom(Kind.WRONG_RESULT, Stage.RUN)
    if fails and failures.speaks_of_running(prose):
        return Symptom(Kind.RUNTIME_ERROR, Stage.RUN)
    if fails:
        return Symptom(Kind.DIAGNOSTIC, Stage.COMPILE)
    return Symptom(Kind.WRONG_RESULT, Stage.RUN) if _RUNNER.search(f"{prose}\n{shown}") else None


def _shows_output_ir(document: Document, post: int, must_match: bool) -> bool:
    """With `must_match`, only loose ops or a function that is also shown as input count."""
    inputs: set[str] = {""}
    outputs: set[str] = set()
    for index in document.indices(post)[: limits.PROGRAMS]:
        if document.pieces[index].role is Role.IR:
            names = [function.name for function in read_functions(document.pieces[index].text)]
            (outputs if is_output(document, index) else inputs).update(names or [""])
    return bool(outputs & inputs if must_match else outputs)


def _shown(document: Document, post: int) -> str:
    return document.text(post, Role.OUTPUT, Role.COMMAND, Role.SCRIPT)


def _quoted_in_words(document: Document) -> Symptom | None:
    """A message that stands only in a sentence or the title."""
    spans = ["".join(span) for span in _SPANS.findall(document.prose(0))[:_LOGS]]
    for text in [*spans, *[document.title] * bool(_MESSAGE.search(document.title))]:
        if signature := classify(text):
            return Symptom(signature.kind, signature.stage, text)
    return None


def _was_interrupted(symptom: Symptom) -> bool:
    """A stack trace with no assertion, in a report of a hang, shows where it was stopped."""
    return symptom.kind is Kind.CRASH and not re.search(r"Assertion|Segmentation|LLVM ERROR", symptom.log)
