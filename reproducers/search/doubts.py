"""Reasons why a failure that ended need not be the reported bug's fix. Each is empty if it does not apply."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from reproducers.builds.model import Build
from reproducers.execution import targets
from reproducers.model import Observation, Outcome, Report, Stage
from reproducers.running.trial import Trial
from reproducers.search.evidence import Evidence, Span

STALEST_BUILD = timedelta(days=550)  # Without a version, the reporter's build is taken to be no older.


def stand_in(trial: Trial, has_failed: bool) -> str:
    """The runs were not on the reported hardware. A CPU that showed the bug is as good as the reporter's."""
    symptom = trial.reproducer.symptom
    if symptom is None or not symptom.hardware or symptom.stage is not Stage.RUN:
        return ""
    on_vulkan = targets.device_for(trial.reproducer.commands[0]) == targets.VULKAN
    device = trial.lab.vulkan_device().name if on_vulkan else "this machine's CPU"
    if _is_same_gpu(symptom.hardware, device) or (has_failed and not on_vulkan):
        return ""
    return f"Not reproduced on {device}, but the report is about {symptom.hardware}."


def passes_before_report(report: Report, builds: Sequence[Build], start: int, span: Span | None) -> str:
    """The build that ends the failures, if the reporter already had it."""
    if span is None or span.passing_after is None or span.passing_after > start:
        return ""
    passing = builds[span.passing_after]
    # A commit means a build from the main branch, which is as new as the report.
    age = timedelta(0) if report.commit else STALEST_BUILD
    is_older = report.date and passing.date and report.date - passing.date > age
    return passing.name if report.version or is_older else ""


def unproven_rewrite(
    trial: Trial, builds: Sequence[Build], evidence: Evidence, seconds: float, index: int, failing: int
) -> str:
    """A lossy rewrite that may be why build `index` does not fail, unless that same form fails elsewhere."""
    lossy = {rewrite for rewrite in evidence.seen(index).rewrites if rewrite.lossy}
    if any(lossy <= set(evidence.seen(each).rewrites) for each in evidence.tried(Outcome.FAIL)):
        return ""
    form = trial.lab.translate(trial.prepared, builds[index].version)
    respelt = trial.lab.translate(
        replace(trial.prepared, ir=form.ir, commands=form.commands), builds[failing].version
    )
    is_undone = {rewrite.rule for rewrite in lossy} & {rewrite.rule for rewrite in respelt.rewrites}
    seen = trial.observe_form(builds[failing], form if is_undone else respelt, seconds=seconds)
    return "" if seen.outcome is Outcome.FAIL else min(rewrite.summary for rewrite in lossy)


def is_translated_dump(trial: Trial, latest: Observation) -> bool:
    """Rules make such IR verify, but passes expect more of it than a verifier does."""
    return bool(latest.rewrites) and bool(
        re.search(r"\bhal\.(?:executable|interface)\b", trial.reproducer.ir)
    )


def _is_same_gpu(reported: str, device: str) -> bool:
    """Only a model number in both, such as `4090` or `H100`, shows it."""
    models = {word for word in device.lower().split() if any(map(str.isdigit, word)) and "gb" not in word}
    return not models.isdisjoint(reported.lower().split())
