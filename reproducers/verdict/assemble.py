"""Writes an investigation and the policy's ruling on it down as a verdict."""

from collections.abc import Iterator
from dataclasses import replace

from reproducers.model import (
    Ask,
    Edge,
    Finding,
    Kind,
    Observation,
    Outcome,
    Reason,
    Report,
    Signature,
    Stage,
    Status,
    Stretch,
    Symptom,
    Translation,
    Verdict,
)
from reproducers.search.choice import Choice
from reproducers.search.investigation import Investigation
from reproducers.search.timeline import flakiness
from reproducers.verdict.evidence import gather
from reproducers.verdict.follow_up import FollowUp
from reproducers.verdict.policy import rule
from rules import signatures

IR_KEPT = 200_000  # A verdict is read often, and a larger program is no use to a reader.
LOG_KEPT = 4000

_ABSENCE = {
    Reason.NO_BUG_REPORT: "This does not report a failure.",
    Reason.IR_MISSING: "A failure is reported, but no IR to run was found in the thread.",
    Reason.LINK_NOT_FETCHED: "The reproducer is behind a link that was not fetched.",
}


def without_reproducer(report: Report) -> Verdict:
    reason = report.reason or Reason.IR_MISSING
    return Verdict(
        Status.NO_REPRODUCER,
        report.toolchain,
        kind=report.symptom.kind if report.symptom else None,
        signature=signatures.classify(report.symptom.log) if report.symptom else None,
        reason=reason,
        explanation=_ABSENCE[reason],
        reported_log=report.symptom.log[:LOG_KEPT] if report.symptom else "",
        notes=tuple(assumption.text for assumption in report.assumptions),
        broken_links=report.broken_links,
        assumptions=report.assumptions,
        asks=(Ask.IR,) if reason is Reason.IR_MISSING else (),
    )


def assemble(choice: Choice, investigation: Investigation, further: FollowUp) -> Verdict:
    report, evidence = choice.report, gather(choice, investigation)
    ruling = rule(evidence)
    reading, session = investigation.candidate.reading, investigation.candidate.evaluator.session
    latest, last = investigation.tried[-1]
    latest = session.source.identify(latest)
    further = further if last.outcome is Outcome.PASS else FollowUp(last.reached)
    signature = _signature(investigation)
    leading = (
        ruling.stretches[-1] if ruling.stretches and ruling.status is Status.REPRODUCES else ruling.reported
    )
    unavailable = (seen.build for seen in evidence.timeline if seen.reason is Reason.BUILD_UNAVAILABLE)
    return Verdict(
        status=ruling.status,
        toolchain=report.toolchain,
        kind=reading.kind,
        signature=signature,
        reason=ruling.reason,
        explanation=ruling.explanation,
        latest=latest.name,
        introduced=ruling.reported.introduced if ruling.reported else None,
        fixed=ruling.reported.fixed if ruling.reported else None,
        stretches=ruling.stretches,
        timeline=_timeline(evidence.timeline, signature, further),
        builds=tuple(build.name for build, _ in investigation.history),
        gaps=(*unavailable, *_dead_links(investigation), *choice.gaps),
        reached=further.reached,
        findings=(*further.findings, *_flakiness(investigation)),
        reported_log=reading.symptom.log[:LOG_KEPT] if reading.symptom else "",
        unknown_syntax=last.unknown_syntax,
        origin=reading.origin,
        notes=tuple(assumption.text for assumption in evidence.assumptions),
        broken_links=report.broken_links,
        upgraded=_shortened(session.translate(reading, latest.version)),
        edges=tuple(_edges(investigation, leading)) if leading else (),
        witness=evidence.witness,
        assumptions=evidence.assumptions,
        asks=ruling.asks,
        latest_date=latest.date,
    )


def _dead_links(investigation: Investigation) -> list[str]:
    """The nightlies that the latest build stands in for."""
    newest, ran = investigation.candidate.plan.builds[-1], investigation.tried[-1][0]
    names = [build.name for build in (newest, *newest.fallbacks)]
    return [] if newest.is_release else names[: names.index(ran.name)]


def _edges(investigation: Investigation, stretch: Stretch[str]) -> Iterator[Edge]:
    session = investigation.candidate.evaluator.session
    builds = {build.name: build for build, _ in investigation.tried}
    for name, ends in (("introduced", stretch.introduced), ("fixed", stretch.fixed)):
        commits = [session.source.identify(builds[end]).commit for end in ends or ()]
        if ends and all(commits):
            yield Edge(name, ends, session.toolchain.repo, (commits[0], commits[1]))


def _timeline(
    timeline: tuple[Observation, ...], signature: Signature | None, further: FollowUp
) -> tuple[Observation, ...]:
    """Without run times, so that a recheck which sees the same stores the same."""
    *earlier, latest = (
        replace(
            seen, seconds=0, signature=seen.signature or (signature if seen.outcome is Outcome.FAIL else None)
        )
        for seen in timeline
    )
    problems = {"wrong-values": "its values are wrong", "run-fails": "it fails to run"}
    problem = next((problems[finding.code] for finding in further.findings if finding.is_problem), "")
    return (*earlier, replace(latest, problem=problem))


def _signature(investigation: Investigation) -> Signature | None:
    """From our own run where there is one: it has the failing pass, and is not cut short."""
    reading = investigation.candidate.reading
    symptom = reading.symptom or Symptom(Kind.DIAGNOSTIC, Stage.COMPILE)
    if symptom.kind in (Kind.HANG, Kind.WRONG_RESULT):
        return signatures.describe(symptom.kind, symptom.stage, reading.ir, reading.commands)
    # Newest first, so that two filings of one bug agree whatever their dates.
    ours = [seen.signature for _, seen in reversed(investigation.tried) if seen.outcome is Outcome.FAIL]
    found = [each for each in (*ours, signatures.classify(symptom.log)) if each]
    signature = max(found, key=lambda each: each.specific, default=None)
    return signature and signatures.sharpen(signature, reading.ir, reading.commands)


def _flakiness(investigation: Investigation) -> Iterator[Finding]:
    if investigation.result.is_flaky:
        withheld = "" if investigation.result.is_supported else " That is too rare to support a range."
        yield Finding("flaky", flakiness(seen for _, seen in investigation.tried) + withheld)


def _shortened(form: Translation) -> Translation:
    return form if len(form.ir) <= IR_KEPT else replace(form, ir="")
