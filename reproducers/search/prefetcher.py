"""Feeds the search with real runs, and spends idle cores on the builds that it may ask for next."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

from reproducers.builds.runner import CORES, Runner
from reproducers.evaluate.evaluator import Evaluator
from reproducers.model import Observation, Outcome
from reproducers.search import edges
from reproducers.search.plan import Plan
from reproducers.search.timeline import Timeline
from reproducers.search.timeouts import Timeouts

DOWNLOADS_AHEAD = 2


@dataclass(frozen=True)
class Prefetcher:
    """Runs each build of a plan at most once for each attempt, whichever thread asks."""

    evaluator: Evaluator
    runner: Runner
    plan: Plan
    timeouts: Timeouts
    is_guide: bool = False  # No claim rests on its runs, so it does not wait long for a hang.
    _results: dict[tuple[int, int], Future[Observation]] = field(default_factory=dict, init=False)

    def timeline(self) -> Timeline:
        """An empty one. A guess that the search never asks for stays out of it."""
        return Timeline(len(self.plan.builds), self.observe, self._hint)

    def observe(self, index: int, attempt: int = 0) -> Observation:
        future, is_new = self._claim(index, attempt)
        if is_new:
            self._fill(future, index, attempt)
        return future.result()

    def guide_ahead(self, start: int) -> None:
        """Walks a hang's history with short waits, while the full wait on `start` leaves a core idle.

        It then begins the full waits at the ends of the stretch. The search finds these runs stored or
        under way. An error is left for the search to meet.
        """
        guide = replace(self, is_guide=True).timeline()

        def walk() -> None:
            if guide.outcome(start) is Outcome.FAIL and (
                stretch := edges.search(guide, start, self.plan.stride, may_flake=False).reported
            ):
                edges.together(partial(self.observe, stretch.first), partial(self.observe, stretch.last))

        if self.runner.has_worked and not self.runner.is_shared:
            pool = ThreadPoolExecutor(1)
            pool.submit(walk)
            pool.shutdown(wait=False)

    def finished(self) -> dict[tuple[int, int], Observation]:
        """By index and attempt."""
        futures = list(self._results.items())
        return {key: future.result() for key, future in futures if future.done() and not future.exception()}

    def remember(self, known: dict[tuple[int, int], Observation]) -> None:
        for (index, attempt), seen in known.items():
            self._claim(index, attempt)[0].set_result(seen)

    def _hint(self, indexes: Sequence[int]) -> None:
        """While every run comes from the store, a guess would be the only work done."""
        if not self.runner.has_worked or self.runner.is_shared or self.runner.budget.has_run_out:
            return
        for index in indexes[:DOWNLOADS_AHEAD]:
            self.runner.packages.fetch_ahead(self.plan.builds[index].compiler)
        busy = sum(not future.done() for future in list(self._results.values()))
        for index in indexes[: max(CORES - 1 - busy, 0)]:
            future, is_new = self._claim(index, 0)
            if is_new:
                threading.Thread(target=self._fill, args=(future, index, 0), daemon=True).start()

    def _claim(self, index: int, attempt: int) -> tuple[Future[Observation], bool]:
        ours: Future[Observation] = Future()
        future = self._results.setdefault((index, attempt), ours)
        return future, future is ours

    def _fill(self, future: Future[Observation], index: int, attempt: int) -> None:
        """An error is raised only if the search does ask for this build."""
        build = self.plan.builds[index]
        first = self.finished().get((index, 0))
        is_expected = self.timeouts.is_hang and (self.is_guide or (first and first.outcome is Outcome.FAIL))
        seconds = (
            self.timeouts.short_seconds if is_expected else self.timeouts.seconds(index == self.plan.latest)
        )
        is_news = not (attempt or self.is_guide)
        try:
            if is_news:
                self.plan.listener(build.name, None)
            seen = self.evaluator.evaluate(build, attempt, seconds)
            if is_news:
                self.plan.listener(build.name, seen)
            future.set_result(seen)
        except BaseException as error:
            future.set_exception(error)
