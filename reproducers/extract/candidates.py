"""Joins IR with its commands, symptom, inputs and expected values."""

from collections.abc import Sequence

from reproducers.extract import limits, symptoms
from reproducers.extract.commands.lit import without_pipeline
from reproducers.extract.commands.mentions import read_mentions
from reproducers.extract.commands.options import RUNNERS, executes
from reproducers.extract.commands.plans import Plan, Planner
from reproducers.extract.ir.sources import Source
from reproducers.extract.reading import Reading
from reproducers.model import Kind, Reproducer, Stage, Symptom


def build_candidates(
    reading: Reading, sources: Sequence[Source], reported: Symptom | None, toolchain: str
) -> list[Reproducer]:
    mentions = read_mentions(reading) if sources else []
    planner = Planner(reading, mentions, reported, toolchain)
    pairs = [
        (rank, source, plan)
        for source in sources[: limits.CANDIDATES]
        for rank, plan in enumerate(planner.plans(source))
    ]
    candidates = []
    for _, source, plan in sorted(pairs, key=lambda pair: pair[0])[: limits.CANDIDATES]:
        symptom = None
        if reported:
            is_first = source.index == min(other.index for other in sources) and source.post == 0
            nearest = reported if is_first else _nearest(reading, source, plan, reported)
            symptom = symptoms.settle(nearest, reading, executes(plan.commands), planner.only_parses(plan))
            plan = planner.with_run(plan, source) if symptom.stage is Stage.RUN else plan
        candidate = _candidate(source, plan, symptom, has_commands=bool(mentions))
        if plan.commands[-1].tool in RUNNERS or (symptom and symptom.kind is Kind.WRONG_RESULT):
            from reproducers.extract.values.shown import Shown  # Most reports show no values.

            candidate = Shown(reading, source, sources, plan, mentions).added_to(candidate)
        candidates.append(candidate)
    return [candidate for index, candidate in enumerate(candidates) if candidate not in candidates[:index]]


def _nearest(reading: Reading, source: Source, plan: Plan, reported: Symptom) -> Symptom:
    """The log that follows this program, where it is of the reported kind, else the thread's."""
    after = (index for index in reading.indices(source.post) if index > source.index)
    is_together = plan.mention and plan.mention.post == source.post
    own = (plan.failure if is_together else None) or symptoms.symptom_in_logs(reading, after)
    return own if own and own.kind is reported.kind and not source.is_derived else reported


def _candidate(source: Source, plan: Plan, symptom: Symptom | None, has_commands: bool) -> Reproducer:
    is_loose = bool(source.as_written) and plan.commands[0].tool == "mlir-opt"
    wrapping = ["The ops were wrapped into a function."] * (source.is_wrapped and not is_loose)
    return Reproducer(
        ir=without_pipeline(source.as_written if is_loose else source.ir),
        commands=plan.commands,
        symptom=symptom,
        origin=source.origin,
        bytecode=source.bytecode,
        # Where a dump and its pass are all that is reported, there is no larger program.
        derived=source.is_derived and (has_commands or not source.next_pass),
        notes=(*wrapping, *plan.notes),
    )
