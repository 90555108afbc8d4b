"""The words in which people tell of a failure when no log does."""

import re
from collections.abc import Iterable

from reproducers.extract.words import cues
from reproducers.extract.words.cues import NEGATION, any_of, one_of, phrases
from reproducers.model import Kind, Stage

_VALUES = r"(?:results?|outputs?|values?|answers?|numbers|numerics?|elements?|data|indices|sign|order|sums?)"
_KINDS = one_of(
    HANG=phrases(
        r"hang(?:s|ing|ed)?\b(?! on,)|hung\b|deadlock|livelock|freez|froze|stucks?\b|spins\b|stalls\b",
        r"forever\b|indefinitely|(?:infinite|endless)(?:ly)?[ -]loop|loops? (?:infinitely|endlessly)",
        rf"{NEGATION} (?:finish|terminat|complet(?:es|e\b)|exits?\b|ends?\b|halt|comes? back)",
        rf"{NEGATION} returns?(?= *(?:[.,;\n]|$|(?:on|for|when|with|from|if)\b))",
        r"non-?terminat|without (?:\w+ )?(?:terminat|finish|end\b)|keeps? (?:on )?running|still running",
        r"time[sd]?[ -]?out\b|100 ?% CPU|(?:kill|interrupt|cancel|stopp|gave up)\w* (?:\w+ ){0,2}after \w+",
    ),
    CRASH=phrases(
        r"crash|seg ?fault|segmentation|SIG(?:SEGV|ABRT|FPE|ILL|BUS)|assert(?:s|ion)\b|aborts?\b|core dump",
        r"exit\w* silently|silently exit|(?:exit|return) (?:code|status) 13[469]|signal (?:6|8|11)\b",
        r"stack overflow|access violation|unreachable executed|use[- ]after[- ]free|null (?:pointer )?deref",
    ),
    WRONG_RESULT=phrases(
        r"(?:wrong|incorrect|inconsistent|different|bad|unexpected|bogus|corrupt\w*|inaccurate|random) "
        rf"(?:\w+ ){{0,2}}?{_VALUES}\b",
        rf"{_VALUES} (?:[\w`%.]+ ){{0,4}}?"
        r"(?:wrong|incorrect|inconsistent|differs?|different|mismatch\w*|off|lost|swapped|corrupt\w*)\b",
        r"miscompil|misfold|garbage\b|correctness\b|accuracy\b|unsound|erroneous(?!ly)",
        r"numeric(?:al|s)? (?:issue|error|mismatch|bug|difference|problem)",
        r"(?:returns?|gives?|produces?|outputs?|yields?|prints?|get|as|become|are) "
        r"(?:only |all )?`?(?:nans?|infs?|zeroe?s)\b",
        r"(?:differs?|different|diverges?) (?:from|between)|(?:n't|not) (?:match|agree)\b|disagrees?\b",
        r"(?:incorrectly|wrongly|silently) (?!reject|fail|report|complain|flag|diagnos)\w+",
        r"(?:fold|simplif|comput|lower)\w+ (?:\w+ ){0,3}?(?:incorrectly|wrongly)",
        r"only (?:right|correct|valid) (?:for|if|when)",
        r"fail(?:s|ed)? to (?:remove|fold|eliminate|simplify|canonicali[sz]e|optimi[sz]e|fuse|hoist)\b",
        r"changes? (?:the )?(?:program'?s? )?(?:semantics|meaning|result|behaviou?r)",
    ),
    DIAGNOSTIC=phrases(
        rf"{NEGATION} (?:be )?(?:compil|lower|legali[sz]|link|pars|verif|convert|bufferi[sz])",
        r"compil\w+ (?:error|fail)|rejects\b|is rejected|expected (?:\w+ ){0,2}to compile",
    ),
)
_DENIED = re.compile(rf"(?:{NEGATION}|\bno|\bwithout|\brather than|\binstead of) (?:\w+ )?$", re.IGNORECASE)
_NOT_WORDS = re.compile(r"https?://\S++|`-[^`]*+`|(?<!\S)--\S++")

HINTS_WRONG = any_of(
    r"wrong|incorrect|mismatch|should (?:be|give|return|print|produce)|ought to|instead of|instead,? I",
    r"expected\b(?! behavio)",
)
HINTS_FAILURE = any_of(
    r"fail(?:s|ed|ing|ure)|errors?\b|broke|bug\b|dies\b|blows? up",
    r"(?:n't|not) (?:work|handled?|supported)|unsupported|unhandled",
)
IS_REQUEST = re.compile(
    r"^\W{0,3}(?:\[\w+\] ?){0,4}\W{0,3}(?:RFC|proposal|feature|epic|tracking|question|discussion|roadmap)\b"
    r"|^#+ (?:Request description|Proposal|Motivation|Feature request)",
    re.IGNORECASE | re.MULTILINE,
)
HINTS_REQUEST = any_of(
    r"slow|perf\b|performance|latency|speed|faster|throughput|inefficien|suboptimal|redundant",
    r"miss(?:ed|ing) (?:\w+ )?(?:optimi|vectori|fold|canonicali|fusion)",
    r"(?:would|'d) be (?:nice|good|great|useful|better|helpful)",
    r"(?:we|I) (?:would|'d) like|we (?:should|could)",
    r"how (?:do|to|can|should)\b|is (?:it possible|there a way)|add (?:an?|support)\b",
)
PARSING = any_of(r"pars(?:er?|es|ing)\b|verifier?\b|round-?trip")

_PRINTED_OP = re.compile(
    r"\b(?:contains?|has|have|generates?|produces?|emits?|introduces?|inserts?|creates?|leaves?|be no|see)"
    r" (?:(?:an?|the|extra|unnecessary|unexpected|spurious|any) ){0,3}`([a-z_]+\.[\w.]+)`"
)
_UNWANTED = any_of(r"should(?:n't| not| be no)|unnecessar|unexpected|spurious|must not|not supposed")
_RUNNING = any_of(
    r"run[ -]?time\b(?! \d)|execut(?:ing|ion|ed)\b|invo(?:king|cation)|local-(?:task|sync)|EXEC @",
    r"iree-(?:run|benchmark|check)-module|mlir-(?:cpu-)?runner",
    r"compiles,? (?:fine|ok|succ|without|but|and)|(?:running|run) (?:it|the (?:\w+ )?(?:module|vmfb|model))",
)
_COMPILING = any_of(r"compil(?:er|ation|ing|e[ -]time)\b|(?:iree-compile|iree-opt|mlir-opt)(?!-)|pass\b")


def told(prose: str) -> tuple[Kind, str] | None:
    """The first kind of failure that is named and not denied, with its sentence."""
    text = _NOT_WORDS.sub(" ", prose)
    for found in _KINDS.finditer(text):
        if not _DENIED.search(text[max(found.start() - 30, 0) : found.start()]):
            sentence = cues.sentence_start(text, found.start()) + cues.sentence_rest(text, found.start())
            return Kind[found.lastgroup or ""], sentence
    return None


def stage_of(kind: Kind, texts: Iterable[str]) -> Stage:
    """The first text that speaks of only one of compiling and running decides.

    Someone who speaks of both has got as far as running.
    """
    if kind in (Kind.WRONG_RESULT, Kind.RUNTIME_ERROR, Kind.DIAGNOSTIC):
        return Stage.COMPILE if kind is Kind.DIAGNOSTIC else Stage.RUN
    stage = Stage.COMPILE
    for text in texts:
        runs, compiles = speaks_of_running(text), bool(_COMPILING.search(_NOT_WORDS.sub(" ", text)))
        if runs != compiles:
            return Stage.RUN if runs else Stage.COMPILE
        stage = Stage.RUN if runs else stage
    return stage


def speaks_of_running(prose: str) -> bool:
    return bool(_RUNNING.search(_NOT_WORDS.sub(" ", prose)))


def unwanted_ops(prose: str) -> tuple[str, ...]:
    """Ops that the output is said to have, where a sentence nearby says that it should not."""
    found = (
        op
        for op in _PRINTED_OP.finditer(prose)
        if _UNWANTED.search(prose[max(op.start() - 100, 0) : op.end() + 150])
    )
    return tuple(dict.fromkeys(op[1] for op in found))


def is_wish(title: str) -> bool:
    return bool(HINTS_REQUEST.search(title)) and not (
        told(title) or HINTS_FAILURE.search(title) or HINTS_WRONG.search(title)
    )
