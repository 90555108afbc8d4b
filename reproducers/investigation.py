"""From a report to a verdict: chooses the reproducer, searches the builds, and rules on what it saw."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from reproducers.builds import history
from reproducers.builds.model import Build
from reproducers.model import Kind, Observation, Outcome, Report, Stage
from reproducers.running.lab import Lab
from reproducers.running.trial import GAP, Trial
from reproducers.search import candidates, doubts, edges, status
from reproducers.search.evidence import Evidence
from reproducers.search.findings import Further, go_further
from reproducers.search.narrow import Between, Narrowed, narrow
from reproducers.search.patience import Patience
from reproducers.search.probes import Listener, Probes

SAMPLE_CHARS = 50_000  # Enough of a program to tell its age.


@dataclass(frozen=True)
class Plan:
    builds: tuple[Build, ...]  # Oldest first; the last is the latest.
    stride: int = 4
    sweep: bool = False
    finer: tuple[Between, ...] = ()
    is_patch: bool = False  # Its tests come with their fix, so their failing is no report of a bug.
    listener: Listener = lambda build, seen: None


@dataclass(frozen=True)
class Investigation:
    trial: Trial
    builds: tuple[Build, ...]
    evidence: Evidence
    found: edges.Found
    ruling: status.Ruling
    further: Further
    # The edges that can be claimed, by the numbers of their two builds. A lossy rewrite can void one.
    narrowed: dict[tuple[int, int], Narrowed]
    gaps: tuple[str, ...]
    seconds: float  # How long a run was waited for, which for a hang is what made it one.


def investigate(lab: Lab, report: Report, plan: Plan) -> Investigation:
    """A latest build that cannot be had is a named gap, and the one before it takes its place."""
    investigation = _Investigator(lab, report, plan).run()
    latest = investigation.evidence.seen(len(plan.builds) - 1)
    if not latest.detail.startswith(GAP) or len(plan.builds) == 1:
        return investigation
    earlier = investigate(lab, report, replace(plan, builds=plan.builds[:-1]))
    return replace(earlier, gaps=(*earlier.gaps, latest.build))


class _Investigator:
    def __init__(self, lab: Lab, report: Report, plan: Plan) -> None:
        self.lab, self.report, self.plan = lab, report, plan
        self.builds, self.latest = plan.builds, plan.builds[-1]
        told = history.at_report(self.builds, report)
        self.start = self._most_like_the_syntax() if told is None else told
        self.patience = Patience(
            len(report.candidates[0].ir or report.candidates[0].bytecode), lab.runner.limits.seconds
        )
        # In a short history, such as LLVM's majors, one build is half a year.
        self.stride = max(min(plan.stride, len(self.builds) // 8), 1)
        self._probes: dict[tuple[int, Patience], Probes] = {}

    def run(self) -> Investigation:
        trial = self._choose()
        with ThreadPoolExecutor(1) as pool:
            further = pool.submit(lambda: go_further(trial, self.latest, self._look(trial, self.latest)))
            evidence, found = self._search(trial)
        ruling = status.rule(self._facts(trial, evidence, found))
        narrowed = self._narrow(trial, evidence) if found.is_supported else {}
        seen = [evidence.seen(index) for index in evidence.tried()]
        seen += [each for result in narrowed.values() for _, each in result.tried]
        gaps = tuple(each.build for each in seen if each.detail.startswith(GAP))
        has_passed = evidence.seen(len(self.builds) - 1).outcome is Outcome.PASS
        beyond = further.result() if has_passed else Further(evidence.seen(len(self.builds) - 1).reached)
        return Investigation(
            trial, self.builds, evidence, found, ruling, beyond, narrowed, gaps, self._seconds(trial, False)
        )

    def _choose(self) -> Trial:
        start = self.builds[self.start]
        trials: list[Trial] = []
        for reproducer in self.report.candidates:
            trial = Trial(self.lab, reproducer, (start, self.latest))
            if not trials:
                self._first_looks(trial)
            trial = candidates.without_typos(trial, start, self.latest, self._look)
            if not self.plan.is_patch:
                trial = candidates.with_unquoted_failure(
                    trial, start if trial.kind else self.latest, self._look
                )
            trials.append(trial)
            if len(self.report.candidates) > 1 and self._look(trial, start).outcome is Outcome.FAIL:
                break
        return candidates.choose(trials, self.latest, self._look, self._fails_somewhere)

    def _first_looks(self, trial: Trial) -> None:
        """The start and the latest are always needed. For a hang, the latest tells how long to wait."""
        if trial.kind is Kind.HANG:
            self.patience = self.patience.after([self._look(trial, self.latest)])
        edges.together(
            *(partial(self._look, trial, build) for build in (self.builds[self.start], self.latest))
        )

    def _search(self, trial: Trial) -> tuple[Evidence, edges.Found]:
        """For a hang it starts again if a slow pass shows that it waited under half as long as it should."""
        self._first_looks(trial)
        while True:
            evidence = self._probes_of(trial).evidence()
            if self.plan.sweep:
                edges.together(*(partial(evidence.outcome, index) for index in range(evidence.size)))
            found = edges.search(evidence, self.start, self.stride, _may_flake(trial))
            learnt = self.patience.after([evidence.seen(index) for index in evidence.tried()])
            if trial.kind is not Kind.HANG or learnt.seconds(False) <= 2 * self.patience.seconds(False):
                return evidence, found
            self.patience = learnt

    def _facts(self, trial: Trial, evidence: Evidence, found: edges.Found) -> status.Facts:
        latest = evidence.seen(evidence.size - 1)
        return status.Facts(
            latest=latest,
            has_failed=found.reported is not None,
            is_derived=trial.reproducer.derived,
            is_supported=found.is_supported,
            is_translated_dump=doubts.is_translated_dump(trial, latest),
            stand_in=doubts.stand_in(trial, has_failed=found.reported is not None),
            passes_before_report=doubts.passes_before_report(
                self.report, self.builds, self.start, found.reported
            ),
            unproven_rewrite=lambda: self._unproven(
                trial, evidence, evidence.size - 1, evidence.tried(Outcome.FAIL)[-1]
            ),
        )

    def _unproven(self, trial: Trial, evidence: Evidence, index: int, failing: int) -> str:
        return doubts.unproven_rewrite(
            trial, self.builds, evidence, self._seconds(trial, False), index, failing
        )

    def _narrow(self, trial: Trial, evidence: Evidence) -> dict[tuple[int, int], Narrowed]:
        def evidence_for(builds: Sequence[Build]) -> Evidence:
            probes = Probes(trial, builds, self.plan.listener, lambda _: self._seconds(trial, False))
            return replace(probes.evidence(), passes_needed=evidence.passes_needed)

        def narrow_edge(older: int, newer: int) -> None:
            older_fails = evidence.seen(older).outcome is Outcome.FAIL
            if not self._unproven(trial, evidence, *((newer, older) if older_fails else (older, newer))):
                ends = self.builds[older], self.builds[newer]
                narrowed[older, newer] = narrow(self.lab, ends, older_fails, self.plan.finer, evidence_for)

        narrowed: dict[tuple[int, int], Narrowed] = {}
        pairs = [pair for span in evidence.spans() for pair in (span.introduced, span.fixed) if pair]
        edges.together(*(partial(narrow_edge, *pair) for pair in pairs))
        return dict(sorted(narrowed.items()))

    def _fails_somewhere(self, trial: Trial) -> bool:
        evidence = self._probes_of(trial).evidence()
        return edges.find_failing(evidence, self.start, self.stride, may_flake=False) is not None

    def _look(self, trial: Trial, build: Build) -> Observation:
        return self._probes_of(trial).evidence().probe(self.builds.index(build), 0)

    def _probes_of(self, trial: Trial) -> Probes:
        def seconds(index: int) -> float:
            return self._seconds(trial, index == len(self.builds) - 1)

        probes = Probes(trial, self.builds, self.plan.listener, seconds)
        return self._probes.setdefault((id(trial), self.patience), probes)

    def _seconds(self, trial: Trial, is_latest: bool) -> float:
        wait = self.patience.seconds if trial.kind is Kind.HANG else self.patience.seconds_for_any_run
        return wait(is_latest)

    def _most_like_the_syntax(self) -> int:
        """With no version or date, the newest of the builds that need the fewest rewrites."""
        first = self.report.candidates[0]
        sample = replace(first, ir=first.ir[:SAMPLE_CHARS])
        counts = [len(self.lab.translate(sample, build.version).rewrites) for build in self.builds]
        return max(index for index, count in enumerate(counts) if count == min(counts))


def _may_flake(trial: Trial) -> bool:
    """A compiler on one thread prints the same every time; crashes, hangs and runs need not repeat."""
    return trial.stage is Stage.RUN or trial.kind in (Kind.CRASH, Kind.HANG)
