"""Writes an investigation, or the lack of anything to investigate, down as a verdict."""

from collections.abc import Iterator
from dataclasses import replace

from reproducers.builds.model import Build
from reproducers.investigation import Investigation
from reproducers.model import (
    Edge,
    Finding,
    Kind,
    Observation,
    Outcome,
    Range,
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
from reproducers.search.evidence import Span
from rules import signatures

IR_KEPT = 200_000  # A verdict is read often, and a larger program is no use to a reader.
LOG_KEPT = 4000

_ABSENCE = {
    Reason.NO_BUG_REPORT: "This does not report a failure.",
    Reason.IR_MISSING: "A failure is reported, but the thread holds no IR to run.",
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
        broken_links=report.broken_links,
    )


def of(report: Report, investigation: Investigation) -> Verdict:
    trial, ruling, found = investigation.trial, investigation.ruling, investigation.found
    reproducer, latest = trial.reproducer, investigation.builds[-1]
    claims_ranges = found.is_supported and ruling.reason not in (Reason.HARDWARE, Reason.LOSSY_REWRITE)
    spans = investigation.evidence.spans() if claims_ranges else []
    stretches = {span: _stretch(investigation, span) for span in spans}
    claims_ranges = claims_ranges and ruling.status is not Status.INCONCLUSIVE
    reported = stretches[found.reported] if claims_ranges and found.reported else None
    leading = spans[-1] if spans and ruling.status is Status.REPRODUCES else found.reported
    signature = _signature(investigation)
    builds, timeline = _timeline(investigation, signature)
    return Verdict(
        status=ruling.status,
        toolchain=report.toolchain,
        kind=trial.kind,
        signature=signature,
        reason=ruling.reason,
        explanation=ruling.explanation,
        latest=latest.name,
        introduced=reported.introduced if reported else None,
        fixed=reported.fixed if reported else None,
        stretches=tuple(stretches.values()),
        timeline=timeline,
        builds=builds,
        gaps=investigation.gaps,
        reached=investigation.further.reached,
        findings=(*investigation.further.findings, *_caveats(investigation, timeline)),
        reported_log=reproducer.symptom.log[:LOG_KEPT] if reproducer.symptom else "",
        unknown_syntax=timeline[-1].unknown_syntax,
        origin=reproducer.origin,
        notes=(*reproducer.notes, *_notes(investigation)),
        broken_links=report.broken_links,
        upgraded=_shortened(trial.lab.translate(reproducer, latest.version)),
        edges=tuple(_edges(investigation, leading)) if claims_ranges and leading else (),
    )


def _stretch(investigation: Investigation, span: Span) -> Stretch:
    introduced, fixed = (_range(investigation, pair) for pair in (span.introduced, span.fixed))
    first = introduced[1] if introduced else investigation.builds[span.first].name
    return Stretch(first, fixed[0] if fixed else investigation.builds[span.last].name, introduced, fixed)


def _range(investigation: Investigation, pair: tuple[int, int] | None) -> Range | None:
    edge = investigation.narrowed.get(pair) if pair else None
    return (edge.older.name, edge.newer.name) if edge else None


def _edges(investigation: Investigation, span: Span) -> Iterator[Edge]:
    repo = investigation.trial.lab.toolchain.repo
    for name, pair in (("introduced", span.introduced), ("fixed", span.fixed)):
        ends = investigation.narrowed.get(pair) if pair else None
        if ends and ends.older.commit and ends.newer.commit:
            yield Edge(name, (ends.older.name, ends.newer.name), repo, (ends.older.commit, ends.newer.commit))


def _timeline(
    investigation: Investigation, signature: Signature | None
) -> tuple[tuple[str, ...], tuple[Observation, ...]]:
    """The names of all builds and what the tried ones showed, with nightlies in their place."""
    evidence = investigation.evidence
    tried = {index: evidence.seen(index) for index in evidence.tried()}
    entries: list[tuple[Build, Observation | None]] = []
    finer = {older: result.tried for (older, _), result in investigation.narrowed.items()}
    for index, build in enumerate(investigation.builds):
        entries += [(build, tried.get(index)), *finer.get(index, ())]
    timeline = tuple(
        replace(
            seen, seconds=0, signature=seen.signature or (signature if seen.outcome is Outcome.FAIL else None)
        )
        for _, seen in entries
        if seen
    )
    return tuple(build.name for build, _ in entries), timeline


def _signature(investigation: Investigation) -> Signature | None:
    """From our own run where there is one: it has the failing pass, and is not cut short."""
    reproducer = investigation.trial.reproducer
    symptom = reproducer.symptom or Symptom(Kind.DIAGNOSTIC, Stage.COMPILE)
    if symptom.kind in (Kind.HANG, Kind.WRONG_RESULT):
        return signatures.describe(symptom.kind, symptom.stage, reproducer.ir, reproducer.commands)
    reported = signatures.classify(symptom.log)
    failing = [investigation.evidence.seen(index) for index in investigation.evidence.tried(Outcome.FAIL)]
    # Newest first, so that two filings of one bug agree whatever their dates.
    found = [each for each in (*(seen.signature for seen in reversed(failing)), reported) if each]
    signature = max(found, key=lambda each: each.specific, default=None)
    return signature and signatures.sharpen(signature, reproducer.ir, reproducer.commands)


def _caveats(investigation: Investigation, timeline: tuple[Observation, ...]) -> list[Finding]:
    failing = [seen for seen in timeline if seen.outcome is Outcome.FAIL]
    caveats = []
    if investigation.found.is_flaky:
        failures, runs = sum(seen.failures for seen in failing), sum(seen.runs for seen in failing)
        withheld = "" if investigation.found.is_supported else " That is too rare to support a range."
        caveats.append(
            Finding("flaky", f"It is flaky: failing builds failed {failures} of {runs} runs.{withheld}")
        )
    if failing and all(seen.signal_only for seen in failing):
        text = "The crash was matched by its signal alone: no assertion or stack frame confirms it."
        caveats.append(Finding("signal-only", text))
    symptom = investigation.trial.reproducer.symptom
    passes_unchecked = timeline[-1].outcome is Outcome.PASS and not investigation.builds[-1].is_local
    if symptom and "Assertion" in symptom.log and passes_unchecked:
        text = "The report is of an assertion, which these builds leave out: a debug build may still stop."
        caveats.append(Finding("no-assertions", text))
    return caveats


def _notes(investigation: Investigation) -> list[str]:
    trial, notes = investigation.trial, []
    span = investigation.found.reported
    pairs = (span.introduced, span.fixed) if span and investigation.found.is_supported else ()
    if any(pair and pair not in investigation.narrowed for pair in pairs):
        notes.append(
            "A range is withheld: its passing end needed a lossy rewrite, which may be why it passes."
        )
    if trial.reproducer.derived:
        notes.append("The IR is only derived from the log, and stands for a larger program.")
    if trial.executes and trial.program.calls.generated:
        notes.append("The thread gives no inputs, so they were generated.")
    if trial.executes and trial.program.calls.returns_pairs:
        notes.append("The values of its check ops were returned and compared, since the runner ignores them.")
    return notes


def _shortened(form: Translation) -> Translation:
    return form if len(form.ir) <= IR_KEPT else replace(form, ir="")
