"""A comparison as Markdown, for release notes and pull requests, and as JSON."""

from collections.abc import Iterator

from bot.comment.wording import OUTCOME_WORDS
from bot.compare.backlog import Comparison, Entry
from bot.markdown import code, issue_link, text
from reproducers.compare.difference import Change
from reproducers.model import Observation, Outcome
from rules.toolchains import TOOLCHAINS

LISTED = (Change.BROKEN, Change.FIXED, Change.UNDECIDED)


def as_markdown(comparison: Comparison, most_characters: int | None = None) -> str:
    """With `most_characters`, each list gets an equal share, and says how many entries it leaves out."""
    base, new = code(comparison.base), code(comparison.new)
    counts = ", ".join(f"{len(comparison.of(change)):,} {change}" for change in (*LISTED, Change.UNCHANGED))
    skipped = comparison.of(Change.SKIPPED)
    unjudged = f" Neither build could judge {len(skipped):,} more." if skipped else ""
    lists = {change.capitalize(): comparison.of(change) for change in LISTED}
    lists["Not compared"] = [entry for entry in skipped if entry.difference.note]
    parts = [f"**{TOOLCHAINS[comparison.toolchain].title} {new} against {base}:** {counts}.{unjudged}"]
    for heading, entries in lists.items():
        if entries:
            lines = _lines(entries, most_characters and most_characters // len(lists))
            parts += [f"### {heading}", "\n".join(lines)]
    return "\n\n".join(parts) + "\n"


def as_json(comparison: Comparison) -> dict[str, object]:
    def fields(entry: Entry) -> dict[str, object]:
        found = entry.difference
        return {
            **{"key": entry.key, "title": entry.title, "is_open": entry.is_open},
            **{"base": _run(found.base), "new": _run(found.new)},
            **{"note": found.note, "assumptions": found.assumptions},
        }

    return {
        **{"toolchain": comparison.toolchain, "base": comparison.base, "new": comparison.new},
        **{
            change: [fields(entry) for entry in comparison.of(change)] for change in (*LISTED, Change.SKIPPED)
        },
        Change.UNCHANGED: len(comparison.of(Change.UNCHANGED)),
    }


def _run(seen: Observation | None) -> dict[str, object] | None:
    return (
        {name: getattr(seen, name) for name in ("build", "outcome", "detail", "runs", "failures")}
        if seen
        else None
    )


def _lines(entries: list[Entry], room: int | None) -> Iterator[str]:
    used = 0
    for at, entry in enumerate(entries):
        line = f"- {issue_link(entry.key)}{' (closed)' * (not entry.is_open)} {text(entry.title, 200)}"
        line += "".join(f"\n  - {each}" for each in _evidence(entry))
        used += len(line) + 1
        if room and used > room:
            yield f"- and {len(entries) - at:,} more"
            return
        yield line


def _evidence(entry: Entry) -> Iterator[str]:
    found = entry.difference
    for seen in filter(None, (found.base, found.new)):
        if found.change is Change.UNDECIDED or seen.outcome is Outcome.FAIL:
            rate = f" in {seen.failures} of {seen.runs} runs" if 0 < seen.failures < seen.runs else ""
            detail = f": {code(seen.detail)}" if seen.detail else ""
            yield f"{code(seen.build)} {OUTCOME_WORDS[seen.outcome]}{rate}{detail}"
    if found.note:
        yield text(found.note)
    if found.assumptions and found.change is not Change.UNDECIDED:
        yield f"Assumed: {text(' '.join(each.text for each in found.assumptions))}"
