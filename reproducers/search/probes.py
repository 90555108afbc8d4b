"""Feeds the search with real runs, and spends idle cores on the builds it may ask for next."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from reproducers.builds.model import Build
from reproducers.model import Observation
from reproducers.running.runner import CORES
from reproducers.running.trial import Trial
from reproducers.search.evidence import Evidence

DOWNLOADS_AHEAD = 2

# Called with None when a build is started, and then with what it showed.
Listener = Callable[[str, Observation | None], None]


@dataclass
class Probes:
    trial: Trial
    builds: Sequence[Build]
    listener: Listener
    seconds: Callable[[int], float]  # How long to wait for each build.
    _results: dict[tuple[int, int], Future[Observation]] = field(default_factory=dict)

    def evidence(self) -> Evidence:
        return Evidence(len(self.builds), self._observe, self._hint)

    def _observe(self, index: int, attempt: int) -> Observation:
        future, is_new = self._claim(index, attempt)
        if is_new:
            self._fill(future, index, attempt)
        return future.result()

    def _hint(self, indexes: Sequence[int]) -> None:
        """While every run comes from the store, a guess would be the only work done."""
        runner = self.trial.lab.runner
        if not runner.has_worked or runner.is_shared:
            return
        for index in indexes[:DOWNLOADS_AHEAD]:
            runner.packages.fetch_ahead(self.builds[index].compiler)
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
        build = self.builds[index]
        self.listener(build.name, None)
        try:
            seen = self.trial.observe(build, attempt, self.seconds(index))
            self.listener(build.name, seen)
            future.set_result(seen)
        except BaseException as error:
            future.set_exception(error)
