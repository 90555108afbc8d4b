"""What went wrong and at which stage, from the logs that a thread quotes or else from its words."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from reproducers.extract import cues, limits
from reproducers.extract.pieces import Piece, Role
from reproducers.extract.reading import Reading
from reproducers.model import Kind, Stage, Symptom
from rules.signatures import classify

_POSTS = 40  # A failure is told early, if at all.
_NOT_A_BUG = re.compile(
    r"^\W{0,3}(?:\[\w+\] ?){0,4}\W{0,3}(?:RFC|proposal|feature|epic|tracking|question|discussion|design|roadmap)\b"
    r"|^#+ (?:Request description|Proposal|Motivation|Feature request)",
    re.IGNORECASE | re.MULTILINE,
)
_VALUES = (
    r"(?:results?|outputs?|values?|answers?|numbers|numerics?|elements?|data|indices|index|sign|order|sums?)"
)
_KIND_WORDS = {
    Kind.HANG: r"""\bhang(?:s|ing|ed)?\b(?!\ on,)|\bhung\b|deadlock|livelock|\bforever\b|\bfreez|\bfroze|\bindefinitely
        |(?:infinite|endless)(?:ly)?[ -]loop|loops?\ (?:infinitely|endlessly)|\b(?:gets?|got|is)\ stuck|\bstuck\ (?:in|at)\b
        |(?:never|n't|not|fails\ to)\ (?:finish|terminat|complet(?:es|e\b)|exits?\b|ends?\b|halt|comes?\ back)|never\ returns
        |(?:n't|not)\ return(?=\s*(?:[.,;]|$|on\b|for\b|when\b))|non-?terminat|\btime[sd]?[ -]?out\b|\bspins\b|\bstalls\b""",
    Kind.CRASH: r"""\bcrash|\bseg\ ?fault|segmentation|\bSIG(?:SEGV|ABRT|FPE|ILL|BUS)|\bassert(?:s|ion)\b|\baborts?\b
        |core\ dump|stack\ overflow|access\ violation|\bunreachable\ executed|use[- ]after[- ]free|null\ (?:pointer\ )?deref""",
    Kind.WRONG_RESULT: rf"""\b(?:wrong|incorrect|inconsistent|different|bad|unexpected|bogus|corrupt\w*|inaccurate|random)
            \ (?:\w+\ ){{0,2}}?{_VALUES}\b
        |\b{_VALUES}\ (?:[\w`%.]+\ ){{0,4}}?(?:wrong|incorrect|inconsistent|differs?|different|mismatch\w*|off|lost|swapped|corrupt\w*)\b
        |miscompil|misfold|\bgarbage\b|\bcorrectness\b|\bnumeric(?:al|s)?\ (?:issue|error|mismatch|bug|difference|problem)
        |\b(?:returns?|gives?|produces?|outputs?|yields?|prints?|get|as|become|are)\ (?:only\ |all\ )?`?(?:nans?|infs?|zeroe?s)\b
        |\b(?:differs?|different|diverges?)\ (?:from|between)|(?:n't|not)\ (?:match|agree)\b|\bdisagrees?\b
        |\b(?:incorrectly|wrongly|silently)\ (?!reject|fail|report|complain|flag|diagnos)\w+
        |\b(?:folded|folds?|simplified)\ (?:\w+\ ){{0,3}}?(?:incorrectly|wrongly)|\bonly\ (?:right|correct|valid)\ (?:for|if|when)
        |changes?\ (?:the\ )?(?:program'?s?\ )?(?:semantics|meaning|result|behaviou?r)|\bunsound""",
    Kind.DIAGNOSTIC: r"""(?:fail(?:s|ed|ure)?\ to|n't|not|unable\ to|no\ longer)\ (?:be\ )?(?:compil|lower|legali[sz]|link|pars|verif|convert|bufferi[sz])
        |compil\w+\ (?:error|fail)|\brejects\b|\bis\ rejected""",
}
_KINDS = re.compile("|".join(f"(?P<{kind.name}>{words})" for kind, words in _KIND_WORDS.items()), re.I | re.X)
_HINTS_WRONG = re.compile(
    r"\b(?:wrong|incorrect|mismatch|should (?:be|give|return|print|produce)|ought to|instead of|instead,? I|expected\b(?! behavio))",
    re.IGNORECASE,
)
_HINTS_FAILURE = re.compile(
    r"\b(?:fail(?:s|ed|ing|ure)|errors?\b|broke|bug\b|dies\b|(?:n't|not) work)", re.IGNORECASE
)
_ABOUT_SPEED = re.compile(
    r"\b(?:slow|perf\b|performance|latency|speed|faster|throughput|missed optimi)", re.IGNORECASE
)
_RESULTS = re.compile(
    r"result\[\d\]|(?<![\w=\"'])(?:\d++x)++[a-z]+\d+=|(?<![\w\]>])\[ *+-?[\d.]++,? ++-?\d|Memref base@"
)
_DENIED = re.compile(
    rf"(?:{cues.NEGATION}|\bno|\bwithout|\brather than|\binstead of|\bnothing)\s+(?:\w+\s+)?$", re.IGNORECASE
)
_RUNNING = re.compile(
    r"\brun[ -]?time\b(?! \d)|\bexecut(?:ing|ion|ed)\b|iree-(?:run|benchmark|check)-module|EXEC @|\blocal-(?:task|sync)"
    r"|\binvo(?:king|cation)|compiles? (?:fine|ok|succ|without|but|and)|\brunning (?:it|the (?:\w+ )?(?:module|vmfb|model))",
    re.IGNORECASE,
)
_COMPILING = re.compile(r"\bcompil(?:er|ation|ing)\b|iree-(?:compile|opt)\b|mlir-opt|\bpass\b", re.IGNORECASE)
_PARSING = re.compile(r"\bpars(?:er?|es|ing)\b|\bverifier?\b|\bround-?trip", re.IGNORECASE)
_SPANS = re.compile(
    r"`([^`\n]{12,2000})`|\"([^\"\n]{12,2000})\"|^([^\n`]{0,200}\berror: [^\n]*+)", re.MULTILINE
)
_DUMP = re.compile(
    r"^[^\n]{0,12} IR Dump (?![^\n]*Failed)[^\n]*+(?:\n(?![^\n]*(?:error:|Assertion|Stack dump|PLEASE| IR Dump ))[^\n]*+)*+\n?",
    re.M,
)
_DEVICE = (
    r"(?:RDNA ?\d|Radeon|RX ?\d{3,4}|[RG]TX ?\d{2,4}|GeForce|Quadro|Tesla|Jetson|[AHV]100|MI[123]\d\dX?|Adreno|Mali|PowerVR"
    r"|Snapdragon|Pixel \d|Galaxy|Android|iPhone|iOS|MoltenVK|(?:Apple )?M[1-4](?: (?:Mac\w*|Pro|Max|Ultra))|Apple (?:M\d|Silicon)"
    r"|Intel (?:Arc|Iris|UHD)|Arc A\d{3}|(?:NVIDIA|AMD|Intel|Qualcomm|ARM)(?= (?:\w+ )?(?:GPU|card|driver|hardware|laptop))"
    r"|integrated GPU|iGPU|APU|RADV|AMDVLK|Raspberry Pi|Windows on Arm|Steam Deck)"
)
_HARDWARE = re.compile(rf"\b{_DEVICE}(?![\w-])", re.IGNORECASE)
_ON_HARDWARE = re.compile(
    rf"\b(?:on|my|our|using|only|with)\s+(?:[\w-]+\s+){{0,3}}?({_DEVICE})(?![\w-])", re.IGNORECASE
)
_ANY_HARDWARE = re.compile(
    r"\b(?:any|every|all)\b (?:\w+ ){0,4}?(?:device|GPU|card|driver)s?\b|lavapipe|llvmpipe|swiftshader",
    re.IGNORECASE,
)


def read_symptom(reading: Reading) -> Symptom | None:
    """The first failure that the thread tells of."""
    title = reading.thread.title[: cues.CONTEXT_CHARS]
    is_request = bool(_NOT_A_BUG.search(f"{title}\n{reading.prose(0)}")) or reading.thread.is_pull_request
    posts = [list(pieces) for _, pieces in groupby(reading.pieces, lambda piece: piece.post)][:_POSTS] or [[]]
    logged = [symptom_in_logs(pieces) for pieces in posts]
    prose = [reading.prose(pieces[0].post) if pieces else "" for pieces in posts]
    if is_request:
        shown = [
            text
            for text, pieces in zip(prose[1:], posts[1:], strict=True)
            if any(p.role is Role.IR for p in pieces)
        ]
        kind = next(filter(None, map(_told_kind, shown)), None)
        return next(filter(None, logged), None) or (
            Symptom(kind, _stage(kind, "", "\n".join(shown))) if kind else None
        )
    opening = f"{title}.\n\n{prose[0]}"
    kind = _told_kind(title) or _told_kind(prose[0])
    if logged[0] and not (kind is Kind.HANG and _was_interrupted(logged[0])):
        return logged[0]
    quoted = _quoted_in_words(title, prose[0])
    if kind is Kind.DIAGNOSTIC and _HINTS_WRONG.search(title) and not quoted:
        kind = Kind.WRONG_RESULT
    later = [symptom for symptom in (*logged[1:], quoted) if symptom]
    if found := next((symptom for symptom in later if kind in (None, symptom.kind, Kind.DIAGNOSTIC)), None):
        if kind or quoted or not _HINTS_WRONG.search(opening):
            return found
    shown = "\n".join(piece.text for piece in posts[0] if piece.role in (Role.OUTPUT, Role.COMMAND))
    kind = (
        kind or _hinted_kind(opening, shown, posts[0]) or next(filter(None, map(_told_kind, prose[1:])), None)
    )
    return Symptom(kind, _stage(kind, title, f"{prose[0]}\n{shown}")) if kind else None


def symptom_in_logs(pieces: Iterable[Piece]) -> Symptom | None:
    """The first log that shows a failure, with those after it that add to it."""
    logs = [_DUMP.sub("", piece.text) for piece in pieces if piece.role is Role.OUTPUT][:_POSTS]
    failures = [(log, signature) for log in logs if (signature := classify(log))]
    if not failures:
        return None
    log = "\n".join(log for log, _ in failures)[: limits.TEXT_CHARS]
    signature = classify(log) or failures[0][1]
    return Symptom(signature.kind, signature.stage, log)


def settle(symptom: Symptom, reading: Reading, has_passes: bool, runs: bool | None) -> Symptom:
    """Corrects the stage by what the commands can reach. `runs` is None when they leave that open."""
    stage = symptom.stage
    if runs is False and symptom.kind is not Kind.RUNTIME_ERROR and stage is Stage.RUN:
        stage = Stage.COMPILE
    elif runs and (
        symptom.kind is Kind.WRONG_RESULT or re.search(r"arguments: \S*mlir-(?:cpu-)?runner", symptom.log)
    ):
        stage = Stage.RUN
    if stage is not Stage.RUN and symptom.kind is not Kind.WRONG_RESULT:
        is_told = stage is Stage.PARSE or _PARSING.search(f"{reading.thread.title} {reading.prose(0)}")
        stage = Stage.PARSE if is_told and not has_passes else Stage.COMPILE
    return replace(symptom, stage=stage, hardware=_hardware(reading) if stage is Stage.RUN else "")


def _told_kind(prose: str) -> Kind | None:
    text = re.sub(r"https?://\S++|`-[^`]*+`", " ", prose)
    for found in _KINDS.finditer(text):
        if not _DENIED.search(text[max(found.start() - 30, 0) : found.start()]):
            return Kind[found.lastgroup or ""]
    return None


def _hinted_kind(prose: str, shown: str, pieces: list[Piece]) -> Kind | None:
    if "\n^C" in f"\n{shown}":
        return Kind.HANG
    if _HINTS_WRONG.search(f"{prose}\n{shown}") or any(piece.role is Role.EXPECTED for piece in pieces):
        return Kind.WRONG_RESULT
    if _ABOUT_SPEED.search(prose):
        return None
    if _shows_results(prose, shown, pieces):
        return Kind.WRONG_RESULT
    if _HINTS_FAILURE.search(prose):
        return Kind.RUNTIME_ERROR if _RUNNING.search(prose) else Kind.DIAGNOSTIC
    return None


def _shows_results(prose: str, shown: str, pieces: list[Piece]) -> bool:
    """No wording is needed: a program that ran to its end is only reported for what it gave."""
    scripted = "".join(piece.text for piece in pieces if piece.role is Role.SCRIPT)
    has_values = _RESULTS.search(shown) or _RESULTS.search(prose)
    runs = re.search(r"iree-(?:run|check)-|mlir-(?:cpu-)?runner", f"{shown}{scripted}{prose}")
    return bool(has_values or (runs and not _HINTS_FAILURE.search(prose)))


def _quoted_in_words(title: str, prose: str) -> Symptom | None:
    """A message that stands only in a sentence or the title."""
    for text in [*("".join(span) for span in _SPANS.findall(prose)[:_POSTS]), title]:
        is_message = text is not title or re.search(
            r"' op |failed to legalize|error:|Assertion `|[A-Z_]{7};", text
        )
        if is_message and (signature := classify(text)):
            return Symptom(signature.kind, signature.stage, text)
    return None


def _was_interrupted(symptom: Symptom) -> bool:
    """A stack trace with no assertion, in a report of a hang, shows where it was stopped."""
    return symptom.kind is Kind.CRASH and not re.search(r"Assertion|Segmentation|LLVM ERROR", symptom.log)


def _stage(kind: Kind, title: str, text: str) -> Stage:
    if kind in (Kind.WRONG_RESULT, Kind.RUNTIME_ERROR):
        return Stage.RUN
    if kind is Kind.DIAGNOSTIC or (_COMPILING.search(title) and not _RUNNING.search(title)):
        return Stage.COMPILE
    return Stage.RUN if _RUNNING.search(f"{title}\n{text}") else Stage.COMPILE


def _hardware(reading: Reading) -> str:
    """Only hardware that the failure is tied to: one that is merely listed or said to work is not."""
    prose = cues.without_code(reading.prose(0).partition("### Version information")[0])
    said = [(text, cues.stance(text)) for text in cues.sentences(prose)]
    if any(_ANY_HARDWARE.search(text) and stance is not cues.Stance.WORKS for text, stance in said):
        return ""
    if named := _HARDWARE.search(cues.without_code(reading.thread.title[: cues.CONTEXT_CHARS])):
        return named[0]
    found = (_ON_HARDWARE.search(text) for text, stance in said if stance is not cues.Stance.WORKS)
    return next((named[1] for named in found if named), "")
