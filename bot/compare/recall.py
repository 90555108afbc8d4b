"""Finds the reading that shows an issue's bug, without the search for its ranges."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from bot.triager import Options, Triager
from reproducers.builds.budget import Budget
from reproducers.builds.model import Build
from reproducers.builds.sources import BuildSource
from reproducers.compare.reproducer import Reproducer
from reproducers.model import InputError, Report, Thread, Verdict
from reproducers.search.choice import choose


@contextmanager
def recall(
    triager: Triager,
    thread: Thread,
    report: Report,
    options: Options,
    verdict: Verdict | None,
    unlisted: Build | None = None,
    source: BuildSource | None = None,
) -> Iterator[Reproducer]:
    """On the history that `verdict` was made on, so that the stored runs answer. `report` has a reading.

    The witness may also be on `unlisted`, if no listed build has the bug. `source` saves listing the
    builds again for each of many issues.
    """
    options = replace(options, is_unattended=True)
    with triager.planning(thread, report, options) as planner:
        if source:
            planner = replace(planner, session=replace(planner.session, source=source))
        if verdict and verdict.latest:
            with suppress(InputError):  # A nightly is not listed for ever.
                options = replace(options, latest=planner.catalogue(report).named(verdict.latest).name)
        candidate = triager.choose(planner, report, options).candidate
        if candidate.witness is None and unlisted:
            plan = replace(candidate.plan, builds=(*candidate.plan.builds, unlisted))
            wider = choose(planner.session, report, plan).candidate
            candidate = candidate if wider.witness is None else wider
        planner.session.runner.budget = Budget()
        is_flaky = bool(verdict and any(finding.code == "flaky" for finding in verdict.findings))
        yield Reproducer(candidate, (*candidate.reading.assumptions, *report.assumptions), is_flaky)
