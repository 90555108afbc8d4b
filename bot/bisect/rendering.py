"""A bisection in words: for a terminal, and as the Markdown of a reply."""

from collections.abc import Iterator

from bot.comment.parts import bullets, folded, table
from bot.comment.wording import compare_url
from bot.markdown import cell, printable, text
from reproducers.bisect.model import Bisection, Slowdown
from reproducers.model import Observation, Outcome

_WORDS = {
    Outcome.PASS: "good",
    Outcome.FAIL: "bad",
    Outcome.OTHER: "fails in another way",
    Outcome.SKIP: "skipped",
}


def headline(found: Bisection) -> str:
    change, ends = ("Introduced", found.introduced) if found.introduced else ("Fixed", found.fixed)
    if found.measure:
        change = "Slowed down" if found.introduced else "Sped up"
    return f"{change} between {ends[0]} and {ends[1]}." if ends else "No range."


def progress_line(seen: Observation) -> str:
    return printable(f"{seen.build}: {_WORDS[seen.outcome]}{f' ({seen.detail})' * bool(seen.detail)}")


def as_text(found: Bisection) -> str:
    width = max((len(seen.build) for seen in found.timeline), default=0)
    rows = [
        f"  {seen.build:{width}}  {_WORDS[seen.outcome]:4}  {seen.detail}".rstrip() for seen in found.timeline
    ]
    lines = [f"{headline(found)} {found.explanation}".strip(), *map(compare_url, found.edges), *_facts(found)]
    return printable("\n".join([*lines, *[""] * bool(rows), *rows]))


def as_markdown(found: Bisection) -> str:
    links = "".join(f" ([commits]({compare_url(edge)}))" for edge in found.edges)
    rows = [(cell(seen.build), _WORDS[seen.outcome], text(seen.detail)) for seen in found.timeline]
    parts = [
        f"**{text(headline(found))}**{links} {text(found.explanation, 800)}".strip(),
        bullets([text(fact) for fact in _facts(found)]),
        folded("Builds", [table(("Build", "Outcome", "Detail"), rows)]) if rows else "",
        "<sub>Timed on the bot's machine. Other hardware may differ.</sub>" if found.measure else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _facts(found: Bisection) -> Iterator[str]:
    if found.signature:
        yield f"Failure: {found.signature.title}"
    for timed in dict.fromkeys(filter(None, (found.step, found.overall))):
        yield _timing(found.measure, timed)
    for assumption in found.assumptions:
        yield f"Assumed: {assumption.text}"


def _timing(measure: str, timed: Slowdown) -> str:
    fast, slow = _duration(timed.fast_seconds), _duration(timed.slow_seconds)
    return (
        f"The {measure} is {fast} on {timed.fast} and {slow} on {timed.slow}: "
        f"{timed.ratio:.2f} times, over {timed.rounds} rounds."
    )


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
