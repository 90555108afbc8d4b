"""Gathers from an investigation the plain facts that the policy rules on."""

from collections.abc import Iterator
from datetime import timedelta

from reproducers.builds import history
from reproducers.builds.model import Build
from reproducers.model import (
    Assumed,
    Assumption,
    Observation,
    Outcome,
    Report,
    Sighting,
    Witness,
    stretches_in,
)
from reproducers.search.choice import Choice
from reproducers.search.investigation import Investigation
from reproducers.verdict.policy import Evidence

STALEST_BUILD = timedelta(days=365)  # With no version named, the reporter's build is taken to be no older.


def gather(choice: Choice, investigation: Investigation) -> Evidence:
    report = choice.report
    candidate, timeline = investigation.candidate, tuple(seen for _, seen in investigation.tried)
    witness, theirs = _witness(investigation), _reporters_builds(investigation)
    seen_later, older_build = _later_sighting(report, investigation)
    deciding = _deciding(investigation, witness, theirs)
    assumptions = [
        *candidate.reading.assumptions,
        *(assumption for seen in deciding for assumption in seen.assumptions),
        *_of_runs(investigation, witness, deciding),
        *older_build,
        *choice.assumptions,
        *_of_budget(choice),
        *report.assumptions,
    ]
    return Evidence(
        timeline,
        witness,
        tuple(dict.fromkeys(assumptions)),
        theirs,
        seen_later,
        choice.still_failing,
        is_too_rare=not investigation.result.is_supported,
    )


def _witness(investigation: Investigation) -> Witness | None:
    """A weak one gives way to a strong one in its stretch: only some builds have symbols or assertions."""
    found, timeline = investigation.witness, [seen for _, seen in investigation.tried]
    if found is None or found.outcome is not Outcome.FAIL:  # A hang can turn out to be a slow pass.
        return None
    at = [seen.build for seen in timeline].index(found.build)
    stretch = next(
        each for each in stretches_in(enumerate(seen.outcome for seen in timeline)) if at <= each.last
    )
    inside = [found, *timeline[stretch.first : stretch.last + 1]]
    best = next((seen for seen in inside if seen.outcome is Outcome.FAIL and seen.is_strong), found)
    return Witness(best.build, best.detail, best.is_strong)


def _reporters_builds(investigation: Investigation) -> tuple[str, ...]:
    candidate = investigation.candidate
    builds = candidate.plan.builds
    if not history.covers(builds, candidate.reading.sighting):
        return ()
    indexes = candidate.reporters if candidate.is_dated else [candidate.start]
    return tuple(each.name for index in indexes for each in (builds[index], *builds[index].fallbacks))


def _deciding(
    investigation: Investigation, witness: Witness | None, theirs: tuple[str, ...]
) -> list[Observation]:
    """The runs that the status rests on."""
    ending = _end_of_failures(investigation)
    names = {witness.build, ending.name if ending else ""} if witness else set(theirs)
    *earlier, latest = (seen for _, seen in investigation.tried)
    return [*(seen for seen in earlier if seen.build in names), latest]


def _of_runs(
    investigation: Investigation, witness: Witness | None, deciding: list[Observation]
) -> Iterator[Assumption]:
    for rewrite in (rewrite for seen in deciding for rewrite in seen.rewrites if rewrite.lossy):
        yield Assumption(
            Assumed.LOSSY_REWRITE, f"A rewrite changed a fact of the program: {rewrite.summary}."
        )
    if witness and any(seen.signal_only for seen in deciding):
        text = "The crash was matched by its signal alone: no assertion or stack frame confirms it."
        yield Assumption(Assumed.SIGNAL_ONLY, text)
    outcomes = [seen.outcome if seen else Outcome.SKIP for _, seen in investigation.history]
    inside = [
        seen
        for each in stretches_in(enumerate(outcomes))
        for _, seen in investigation.history[each.first : each.last + 1]
    ]
    if untried := inside.count(None):
        text = f"{untried} of the {len(inside)} builds from the first failure to the last were not run."
        yield Assumption(Assumed.UNTRIED_BUILDS, text)


def _of_budget(choice: Choice) -> Iterator[Assumption]:
    budget = choice.candidate.evaluator.session.runner.budget
    if budget.has_run_out and all(each.code is not Assumed.STATUS_CUT_SHORT for each in choice.assumptions):
        text = (
            f"The budget of {budget.seconds:.0f} s ran out, so a range may be missing or too wide, "
            "and later stages may be untried. Asking again goes on from here."
        )
        yield Assumption(Assumed.SEARCH_CUT_SHORT, text)


def _end_of_failures(investigation: Investigation) -> Build | None:
    """The first build after the last failure that passes, or else the first that fails otherwise."""
    tried = investigation.tried
    failing = [at for at, (_, seen) in enumerate(tried) if seen.outcome is Outcome.FAIL]
    after = tried[failing[-1] + 1 :] if failing else []
    ends = (
        build for outcome in (Outcome.PASS, Outcome.OTHER) for build, seen in after if seen.outcome is outcome
    )
    return next(ends, None)


def _later_sighting(report: Report, investigation: Investigation) -> tuple[str, list[Assumption]]:
    """Who saw the bug on a build as new as the end of its failures, or the assumption that no one did."""
    ending = _end_of_failures(investigation)
    if ending is None:
        return "", []
    ending = investigation.candidate.evaluator.session.source.identify(ending)
    last_failure = [seen for _, seen in investigation.tried if seen.outcome is Outcome.FAIL][-1]
    # No one who gave a flag can have had a build that lacks it.
    knows_the_flags = all(each.code is not Assumed.REMOVED_FLAG for each in last_failure.assumptions)
    assumptions = []
    for sighting in dict.fromkeys([investigation.candidate.reading.sighting, *report.sightings]):
        if history.is_newer(ending, sighting) or _is_on_a_failing_build(investigation, sighting):
            continue
        is_open = not (sighting.version or sighting.commit or sighting.is_main)
        is_recent = sighting.date and ending.date and sighting.date - ending.date < STALEST_BUILD
        if not (is_open and is_recent and knows_the_flags):
            day = f" on {sighting.date:%Y-%m-%d}" if sighting.date else ""
            where = (
                f"on {sighting.version}"
                if sighting.version
                else f"{'on the main branch' * (not is_open)}{day}"
            )
            return (
                f"{sighting.origin} saw it {where.strip()}, and the source of {ending.name} is no newer",
                [],
            )
        text = f"{ending.name} is older than {sighting.origin}, so an older build stands for its author's."
        assumptions.append(Assumption(Assumed.OLDER_BUILD, text))
    return "", assumptions


def _is_on_a_failing_build(investigation: Investigation, sighting: Sighting) -> bool:
    """A commit may be that of a release, however late the post."""
    identify = investigation.candidate.evaluator.session.source.identify
    failing = (build for build, seen in investigation.tried if seen.outcome is Outcome.FAIL)
    return bool(sighting.commit) and any(
        identify(build).commit.startswith(sighting.commit) for build in failing
    )
