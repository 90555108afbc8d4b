"""Scores commits like documents in a search: a clue counts for more the fewer commits hold it."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from reproducers.model import Stage, Suspect
from reproducers.suspects.clues import Clue, Clues
from reproducers.suspects.commit import Change, Commit
from reproducers.suspects.words import spaced, vocabulary, words_of

SHOWN = 5
SHOWN_EVIDENCE = 4
MAX_PATCH = 60_000  # Characters of one commit. A larger one holds every word anyway.
TYPICAL_PATCH = 4000
TYPICAL_FILES = 5
REFERENCE = 100.0  # Outweighs everything else: its author says so.
EMITTER = 4.0
WORTH_SAYING = 0.6  # Less than this is a common word in a long diff.

_FIELDS = {"title": 1.0, "paths": 0.8, "message": 0.5, "diff": 0.45, "tests": 0.25}
_NO_CODE = r"^(?:docs|\.github|build_tools|samples|benchmarks)/|\.(?:md|png|yml|json)$"


@dataclass(frozen=True)
class Ranked:
    commit: Commit
    score: float
    evidence: tuple[str, ...]


def suspects(ranked: Sequence[Ranked]) -> tuple[Suspect, ...]:
    """The first few that have any evidence. A range of one commit needs none."""
    shown = ranked if len(ranked) == 1 else [entry for entry in ranked if entry.evidence][:SHOWN]
    return tuple(
        Suspect(
            entry.commit.sha,
            re.sub(r"(?: \(#\d+\))+$", "", entry.commit.title),
            entry.evidence or ("the only commit in the range",),
            entry.commit.llvm_range,
        )
        for entry in shown
    )


def rank(
    commits: Sequence[Commit],
    clues: Clues,
    emitters: Collection[str],
    is_fix: bool,
    likely: Mapping[str, float] = {},
) -> list[Ranked]:
    """Likeliest first. `emitters` are the files that hold the error's text, and `likely` the paths that the
    commits were chosen by, with how well each fits the report."""
    documents = [_fields(commit) for commit in commits]
    found: list[list[tuple[float, str, Clue]]] = [[] for _ in commits]
    for clue in clues.terms:
        needle = spaced(clue.words)
        hits = [
            max(((weight, name) for name, weight, text in fields if needle in text), default=(0.0, ""))
            for fields in documents
        ]
        rarity = math.log((len(commits) + 1) / (sum(weight > 0 for weight, _ in hits) + 0.5))
        for evidence, (weight, field) in zip(found, hits, strict=True):
            if weight:
                evidence.append((clue.weight * weight * rarity, field, clue))
    ranked = []
    for commit, matches in zip(commits, found, strict=True):
        reasons = (
            _direct_evidence(commit, clues, emitters) | _in_likely_path(commit, likely) | _worded(matches)
        )
        total = sum(reasons.values())
        score = (total + WORTH_SAYING) * _plausibility(commit, clues, is_fix)
        strongest = sorted(reasons, key=lambda text: -reasons[text])
        floor = min(WORTH_SAYING, total / 4)
        said = [text for text in strongest if reasons[text] >= floor] if total >= WORTH_SAYING else []
        ranked.append(Ranked(commit, score, tuple(said[:SHOWN_EVIDENCE])))
    return sorted(ranked, key=lambda entry: (-entry.score, entry.commit.sha))


def _fields(commit: Commit) -> list[tuple[str, float, str]]:
    """Each part of a commit with its weight, which is less where the part is long enough to hold anything."""
    code = _code(commit)
    diff = "\n".join(change.patch for change in code)
    tests = "\n".join(f"{change.path}\n{change.patch}" for change in commit.changes if change.is_test)
    parts = {
        "title": (commit.title, 1.0),
        "paths": ("\n".join(change.path for change in code), _damping(len(code), TYPICAL_FILES)),
        "message": (commit.body, _damping(len(commit.body), TYPICAL_PATCH / 4)),
        "diff": (diff, _damping(len(diff), TYPICAL_PATCH)),
        "tests": (tests, _damping(len(tests), TYPICAL_PATCH)),
    }
    return [
        (name, _FIELDS[name] * damping, spaced(words_of(text[:MAX_PATCH])))
        for name, (text, damping) in parts.items()
    ]


def _code(commit: Commit) -> list[Change]:
    return [
        change for change in commit.changes if not change.is_test and not re.search(_NO_CODE, change.path)
    ]


def _damping(size: int, typical: float) -> float:
    return min(1.0, math.sqrt(typical / max(size, 1)))


def _worded(matches: list[tuple[float, str, Clue]]) -> dict[str, float]:
    """One sentence for each thing found, naming where it weighs most, and one for all plain words."""
    groups: dict[str, list[tuple[float, str, Clue]]] = {}
    for match in sorted(matches, key=lambda match: -match[0]):
        groups.setdefault("" if match[2].is_plain else match[2].what, []).append(match)
    reasons = {}
    for what, group in groups.items():
        best_field = group[0][1]
        words = list(dict.fromkeys(f'"{clue.what}"' for _, field, clue in group if field == best_field))
        reasons[f"{what or ', '.join(words[:3])} in its {best_field}"] = sum(score for score, _, _ in group)
    return reasons


def _direct_evidence(commit: Commit, clues: Clues, emitters: Collection[str]) -> dict[str, float]:
    reasons = {}
    if clues.issue and re.search(clues.issue, f"{commit.title}\n{commit.body}", re.IGNORECASE):
        reasons["refers to this issue"] = REFERENCE
    if clues.mentioned.intersection(re.findall(r"\(#(\d+)\)$", commit.title)):
        reasons["the thread refers to its pull request"] = REFERENCE / 10
    if path := next((change.path for change in commit.changes if change.path in emitters), ""):
        weight = EMITTER * _damping(len(commit.changes), TYPICAL_FILES)
        reasons[f"changes {path.rpartition('/')[2]}, which emits the error"] = weight
    if commit.llvm_range and not emitters:
        reasons["updates LLVM"] = WORTH_SAYING
    return reasons


def _in_likely_path(commit: Commit, likely: Mapping[str, float]) -> dict[str, float]:
    fit, path = max(((likely.get(change.path, 0), change.path) for change in commit.changes), default=(0, ""))
    return {f"changes {path.rpartition('/')[2]}, which the report points at": EMITTER * fit} if fit else {}


def _plausibility(commit: Commit, clues: Clues, is_fix: bool) -> float:
    """Whether a commit could matter at all, whatever words it shares."""
    factor = _timing(commit, clues, is_fix)
    code = _code(commit)
    if commit.changes and not code:
        return factor * 0.1
    is_before_running = clues.stage in (Stage.PARSE, Stage.COMPILE)
    if code and is_before_running and all(change.path.startswith("runtime/") for change in code):
        factor *= 0.4
    if code and clues.backends and all(_is_for_another_backend(change, clues.backends) for change in code):
        factor *= 0.4
    if re.search(r"\bNFC\b", commit.title, re.IGNORECASE):
        factor *= 0.5
    if is_fix and re.search(
        r"\b(?:fix|revert|avoid|handle|prevent|correct|support)", commit.title, re.IGNORECASE
    ):
        factor *= 1.5
    return factor


def _timing(commit: Commit, clues: Clues, is_fix: bool) -> float:
    """A cause lands before its report, and a fix mostly soon after, unless the reporter's build was old."""
    if not clues.reported_at:
        return 1.0
    days = (commit.date - clues.reported_at) / timedelta(days=1)
    if not is_fix:
        days = -days
    return 0.4 if days < -1 else 1 + math.exp(-max(days, 0) / 7)


def _is_for_another_backend(change: Change, backends: Sequence[str]) -> bool:
    ours = {word for backend in backends for word in vocabulary().backends[backend]}
    named = {word for words in vocabulary().backends.values() for word in words}.intersection(
        re.split(r"[/_.]", change.path.lower())
    )
    return bool(named) and named.isdisjoint(ours)
