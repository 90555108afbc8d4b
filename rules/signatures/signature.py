"""From a log to its signature."""

import hashlib
import re
from dataclasses import replace

from rules.model import Kind, Signature, Stage
from rules.signatures.failure import Failure, class_of, read_failure, type_traits
from rules.signatures.frames import running_pass, telling
from rules.signatures.log import Log, Message, is_wrapper, read_log
from rules.signatures.tables import Source, component_of, readable, renamed, wording

MAX_TITLE = 120
MAX_MESSAGE = 500
IDENTITY_WORDS = 14  # Builds reword and extend the end of a long message more than its start.
SHOWN_FRAMES = 8

_KINDS = {Source.ERROR: Kind.DIAGNOSTIC, Source.STATUS: Kind.RUNTIME_ERROR, Source.VALUES: Kind.WRONG_RESULT}


def classify(log: str, exit_code: int | None = None) -> Signature | None:
    """The signature of the root failure in a log, or None if it shows no failure.

    `exit_code` is None for a log as a reporter quotes it, and 128 + N for signal N.
    """
    read = read_log(log, exit_code)
    if is_crash(read):
        return _crash(read, log)
    message = root(read) or (Message(Source.ERROR, "no message") if exit_code else None)
    return _from_message(message, read, _KINDS[message.source]) if message else None


def is_assertion(log: str) -> bool:
    """Whether a quoted log shows a check that only builds with assertions make."""
    fatal = read_log(log, None).first(Source.FATAL)
    return fatal is not None and bool(re.search(r"Assertion|UNREACHABLE", log))


def is_crash(log: Log) -> bool:
    """A runtime that aborts after returning a status has failed with that status."""
    first = log.messages[0] if log.messages else None
    return log.crashed and not (first and first.source is Source.STATUS)


def root(log: Log) -> Message | None:
    return log.first(Source.ERROR, Source.STATUS) or log.first(Source.VALUES)


def signature_id(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:12]


def shortened(title: str) -> str:
    """Cut between words, unless one word fills it."""
    start = title[: MAX_TITLE - 1]
    return title if len(title) <= MAX_TITLE else f"{start.rpartition(' ')[0] or start}…"


def pass_key(name: str) -> str:
    """Passes gained and lost the suffix `Pass` as they moved to TableGen."""
    return name.lower().removesuffix("pass")


def _from_message(message: Message, log: Log, kind: Kind) -> Signature:
    failure = read_failure(message)
    entry = failure.failure_class
    headline = _headline(failure)
    identity = [kind, entry.name, *headline.lower().split()[:IDENTITY_WORDS]]
    traits = type_traits(failure.named_types or failure.op_types) if "types" in entry.identity else []
    words = _headline(replace(failure, text=readable(renamed(message.text))))
    title = f"{words} ({', '.join(traits)})" if traits else words
    failing_pass = log.failed_flag or log.failed_pass or running_pass(log.frames)
    if "pass" in entry.identity and log.failed_pass:
        identity.append(pass_key(log.failed_pass))
        title = f"{title} in {failing_pass}"
    is_vague = (
        entry.shared_by
        or is_wrapper(message)
        or len(headline.split()) < 3
        or ("op" in entry.identity and failure.op in wording().catch_all_ops)
        or ("pass" in entry.identity and not log.failed_pass and not traits)
    )
    is_compiling = entry.stage is Stage.COMPILE and entry.name != "undefined-symbol"
    return Signature(
        id=signature_id(*identity, *traits),
        title=shortened(title),
        category=entry.name,
        kind=kind,
        stage=entry.stage,
        component=component_of((failing_pass, failure.op) if is_compiling else (), entry.component),
        explanation=entry.explanation,
        message=message.text[:MAX_MESSAGE],
        failing_pass=failing_pass,
        ops=tuple(failure.op.split()),
        frames=telling(log.frames)[:SHOWN_FRAMES],
        specific=not is_vague,
    )


def _headline(failure: Failure) -> str:
    entry = failure.failure_class
    if entry.title:
        return entry.title.format(op=failure.op, subject=failure.subject)
    if entry.source is Source.STATUS:  # What follows the first remark is where it was passed up.
        return ";".join(failure.text.split(";")[:2])
    return failure.text


def _crash(log: Log, text: str) -> Signature:
    """Identified by its last words if they are its own, else by the innermost telling frame."""
    frames = telling(log.frames)
    failing_pass = running_pass(log.frames) or log.failed_flag
    fatal, error = log.first(Source.FATAL), log.first(Source.ERROR)
    entry, specific = class_of(Source.CRASH), bool(frames)
    identity = list(frames[:1])
    inside = frames[0] if frames else failing_pass
    title = f"crash in {inside}" if inside else "crash"
    if fatal:
        failure = read_failure(fatal)
        entry, headline = failure.failure_class, _headline(failure)
        place = [*telling((fatal.function,) if fatal.function else ()), *frames][:1]
        is_own = not entry.shared_by and bool(not fatal.function or telling((fatal.function,)))
        identity = [headline, *type_traits(failure.named_types), *([] if is_own else place)]
        words = _headline(replace(failure, text=readable(renamed(fatal.text))))
        title = f"{words} in {place[0]}" if place and not is_own else words
        specific = is_own or bool(place)
    elif error:
        before = _from_message(error, log, Kind.CRASH)
        identity, title, specific = [before.id], f"crash after {before.title}", before.specific
    stage = _crash_stage(log, text)
    last_words = fatal or error
    return Signature(
        id=signature_id(Kind.CRASH, entry.name, *identity),
        title=shortened(title),
        category=entry.name,
        kind=Kind.CRASH,
        stage=stage,
        component="runtime"
        if stage is Stage.RUN
        else component_of((failing_pass, *frames[:1]), entry.component),
        explanation=entry.explanation,
        message=last_words.text[:MAX_MESSAGE] if last_words else "",
        failing_pass=failing_pass,
        frames=frames[:SHOWN_FRAMES],
        specific=specific,
    )


def _crash_stage(log: Log, text: str) -> Stage:
    if any(re.search(r"Parser::parse|parseSourceFile", frame) for frame in log.frames):
        return Stage.PARSE
    is_compiler = "crash backtrace" in text or any(
        frame.startswith(("mlir::", "llvm::")) for frame in log.frames
    )
    runs = (
        "EXEC @",
        "iree-run-module",
        "iree-benchmark-module",
        "iree-check-module",
        "iree_hal_",
        "iree_vm_",
    )
    return Stage.RUN if not is_compiler and any(word in text for word in runs) else Stage.COMPILE
