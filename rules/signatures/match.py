"""Whether the failure that we see is the one that was reported."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from rules.model import Match
from rules.signatures.failure import Failure, element_types, read_failure
from rules.signatures.frames import in_mlir, running_pass, telling
from rules.signatures.log import MAX_LINE, Log, Message, is_wrapper, read_log
from rules.signatures.signature import is_crash, pass_key, root
from rules.signatures.tables import Source, normalised, renamed, wording

ALIKE = 0.8  # The share of words that a rewording keeps.
MIN_QUOTE = 16  # Letters. A shorter quotation could come from any message.
MAX_WORDS = 60
DEEP_TRACE = 3  # Telling frames. Inlining and renaming can hide fewer than these.


def compare(reported_log: str, observed_log: str, exit_code: int) -> Match:
    """A report that quotes no failure matches any crash by signal, so check that it describes one."""
    reported, observed = read_log(reported_log, None), read_log(observed_log, exit_code)
    if is_crash(reported):
        match = _compare_crashes(reported, observed) if observed.crashed else Match.DIFFERENT
        # Some runners abort after an error status, which is then no crash in its own right.
        return Match.DIFFERENT if match is Match.SIGNAL_ONLY and not is_crash(observed) else match
    if message := root(reported):
        return Match.SAME if _is_among(message, observed) else Match.DIFFERENT
    if _quotes(reported_log, observed):
        return Match.SAME
    return Match.SIGNAL_ONLY if is_crash(observed) else Match.DIFFERENT


def from_reported(reported_log: str, observed_log: str) -> str:
    """The observed log without the failures of other dispatches that come before the reported one."""
    reported = root(read_log(reported_log, None))
    observed = read_log(observed_log, 1)
    found = next(_alike(reported, observed), None) if reported and not is_wrapper(reported) else None
    if found is None or found == root(observed):
        return observed_log
    before = observed_log[: max(observed_log.find(found.text), 0)]
    return observed_log[before.rfind("\n") + 1 :] if wording().end_of_dispatch in before else observed_log


def is_quoted_in(words: str, observed_log: str) -> bool:
    """Whether a title or a sentence holds the observed failure's message, with no `error:` to mark it."""
    log = read_log(observed_log, None)
    message = log.first(Source.FATAL) or root(log)
    if not message or is_wrapper(message):
        return False
    wanted = _letters(normalised(renamed(_without_op(message.text))))
    lines = (_letters(normalised(renamed(line[:MAX_LINE]))) for line in words.splitlines()[:MAX_WORDS])
    return len(wanted) >= MIN_QUOTE and any(wanted[: 3 * MIN_QUOTE] in line for line in lines)


def _compare_crashes(reported: Log, observed: Log) -> Match:
    asserted = reported.first(Source.FATAL)
    if asserted and observed.first(Source.FATAL):
        if not _is_among(asserted, observed):
            return Match.DIFFERENT
        # An assertion that many callers share is told by its caller, if the report shows one.
        if not (read_failure(asserted).failure_class.shared_by and telling(reported.frames)):
            return Match.SAME
    error = reported.first(Source.ERROR)
    if error and not is_wrapper(error) and _is_among(error, observed):
        return Match.SAME
    ours, theirs = telling(observed.frames), telling(reported.frames)
    innermost = [in_mlir(log.frames)[:2] for log in (reported, observed)]
    is_at_one_place = innermost[0] == innermost[1] and len(innermost[0]) == 2 and not (ours and theirs)
    if is_at_one_place or set(ours[:DEEP_TRACE]) & set(theirs[:DEEP_TRACE]):
        return Match.SAME
    # Without its assertion a build runs on, and can crash anywhere later.
    if set(ours) & set(theirs) or (asserted and not observed.first(Source.FATAL)):
        return Match.SIGNAL_ONLY
    passes = [pass_key(running_pass(log.frames)) for log in (reported, observed)]
    if all(passes):
        is_elsewhere = bool(ours and theirs) and SequenceMatcher(None, passes[0], passes[1]).ratio() < ALIKE
    else:
        is_elsewhere = min(len(ours), len(theirs)) >= DEEP_TRACE
    return Match.DIFFERENT if is_elsewhere else Match.SIGNAL_ONLY


def _is_among(message: Message, log: Log) -> bool:
    return any(_alike(message, log))


def _alike(message: Message, log: Log) -> Iterator[Message]:
    reported = read_failure(message)
    others = dict.fromkeys(other for other in log.messages if other.source is message.source)
    return (other for other in others if _is_same(reported, read_failure(other)))


def _is_same(reported: Failure, observed: Failure) -> bool:
    entry = reported.failure_class
    is_one_class = entry is observed.failure_class
    has_own_title = is_one_class and bool(entry.title)
    is_about_function = {reported.op, observed.op} <= wording().containers
    op_matters = "op" in entry.identity or not (has_own_title or is_about_function)
    if op_matters and not _is_same_op(reported.op, observed.op):
        return False
    if has_own_title:
        families = [_families(failure.named_types) for failure in (reported, observed)]
        return reported.subject == observed.subject and not (
            all(families) and families[0].isdisjoint(families[1])
        )
    if entry.source is Source.STATUS:
        return _is_same_status(reported.text, observed.text)
    return _is_alike(_without_op(reported.text), _without_op(observed.text))


def _is_same_op(reported: str, observed: str) -> bool:
    """An op may be missing on one side, as may the name that a `torch.operator` wraps."""
    return all(ours == theirs for ours, theirs in zip(reported.split(), observed.split(), strict=False))


def _families(types: str) -> set[str]:
    """Builds demote and widen types, but an integer stays an integer."""
    return {name.lstrip("ub")[0] for name in element_types(types)}


def _is_same_status(reported: str, observed: str) -> bool:
    """Builds differ in how many remarks they add around the first, and some drop it."""
    (code, *theirs), (our_code, *ours) = (re.split(r"\s*;\s*", text) for text in (reported, observed))
    if code != our_code:
        return False
    if not theirs:
        return True
    return any(_is_alike(theirs[0], remark) for remark in ours) or (
        bool(ours) and any(_is_alike(remark, ours[0]) for remark in theirs)
    )


def _without_op(text: str) -> str:
    return re.sub(r"^'[\w.$]+' op ", "", text)


def _is_alike(reported: str, observed: str) -> bool:
    """One is part of the other, or a rewording that names the same things."""
    shorter, longer = sorted((_letters(reported), _letters(observed)), key=len)
    if shorter == longer:
        return True
    names = [
        set(re.findall(r"\b[a-z_]+\.[a-zA-Z][\w.]*\w|(?<=')[\w.-]+(?=')", text))
        for text in (reported, observed)
    ]
    if not (names[0] <= names[1] or names[1] <= names[0]):
        return False
    if len(shorter) >= MIN_QUOTE and shorter in longer:
        return True
    words = [re.findall(r"\w+", text.lower())[:MAX_WORDS] for text in (reported, observed)]
    return SequenceMatcher(None, words[0], words[1], autojunk=False).ratio() >= ALIKE


def _letters(text: str) -> str:
    """Wrapping adds spaces even inside words, and editors change quotes."""
    return re.sub(r"\W+", "", text.lower())


def _quotes(reported_log: str, observed: Log) -> bool:
    """Whether a report with no `error:` or other mark is a piece of an observed message."""
    quotation = _letters(normalised(renamed(reported_log[:MAX_LINE])))
    texts = (_letters(normalised(renamed(message.text))) for message in observed.messages)
    return any(
        min(len(quotation), len(text)) >= MIN_QUOTE and (quotation in text or text in quotation)
        for text in texts
    )
