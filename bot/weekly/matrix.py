"""Issues by builds: one table per toolchain, in which regressions and fixes are edges."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from bot.comment.wording import shown_outcome
from bot.weekly.model import Matrix, MatrixRow
from db.history import Case
from reproducers.model import Outcome
from rules.model import version_key

COLUMNS = 40  # As many as fit a desktop. Builds that bound a range are kept beyond that.


def matrices(cases: Iterable[Case]) -> tuple[Matrix, ...]:
    by_toolchain: dict[str, list[MatrixRow]] = {}
    for key, title, _, verdict in cases:
        if outcomes := {seen.build: shown_outcome(seen) for seen in verdict.timeline}:
            row = MatrixRow(key, title, verdict.status, outcomes, verdict.stretches)
            by_toolchain.setdefault(verdict.toolchain, []).append(row)
    return tuple(Matrix(name, _columns(rows), tuple(rows)) for name, rows in sorted(by_toolchain.items()))


def marks(row: MatrixRow, builds: Sequence[str]) -> Iterator[str]:
    """For each build its outcome or edge; `between` or `untried` where the issue was not run."""
    edges = {stretch.introduced[1]: "introduced" for stretch in row.stretches if stretch.introduced}
    edges |= {stretch.fixed[1]: "fixed" for stretch in row.stretches if stretch.fixed}
    firsts, lasts = {stretch.first for stretch in row.stretches}, {stretch.last for stretch in row.stretches}
    is_within = False
    for build in builds:
        is_within = (is_within or build in firsts) and build not in lasts
        is_clean = row.outcomes.get(build) is not Outcome.OTHER  # A fix may come with another problem.
        yield (
            (is_clean and edges.get(build))
            or row.outcomes.get(build)
            or ("between" if is_within else "untried")
        )


def _columns(rows: Sequence[MatrixRow]) -> tuple[str, ...]:
    kept = {next(reversed(row.outcomes)) for row in rows}
    for row in rows:
        for stretch in row.stretches:
            kept.update((stretch.first, stretch.last), stretch.introduced or (), stretch.fixed or ())
    tries = Counter(build for row in rows for build in row.outcomes)
    others = [build for build, _ in tries.most_common() if build not in kept]
    kept.update(others[: max(0, COLUMNS - len(kept))])
    # Merging keeps each timeline's own order, which also places builds that are not named by a version.
    merged = heapq.merge(*(row.outcomes for row in rows), key=lru_cache(version_key))
    return tuple(build for build in dict.fromkeys(merged) if build in kept)
