"""Joins IR with its commands, symptom, inputs and expected values into readings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from reproducers.extract import limits, symptoms
from reproducers.extract.commands.files import with_files
from reproducers.extract.commands.lit import without_pipeline
from reproducers.extract.commands.mentions import Mention, read_mentions
from reproducers.extract.commands.options import executes
from reproducers.extract.commands.plans import Plan, Planner
from reproducers.extract.document import Document
from reproducers.extract.ir.sources import Source
from reproducers.extract.values.shown import Shown
from reproducers.extract.words import versions
from reproducers.model import Assumed, Kind, Reading, Stage, Symptom
from rules.toolchains import MLIR, ToolRole, is_runner, toolchain_of

WORDS_KEPT = 8000


def build_readings(
    document: Document, sources: Sequence[Source], reported: Symptom | None, toolchain: str
) -> tuple[list[Reading], list[Reading]]:
    """Those that the thread supports, most likely first, and those with a command that is only a guess."""
    mentions = read_mentions(document) if sources else []
    planner = Planner(document, mentions, reported, toolchain)
    if len(sources) > limits.READINGS:
        document.cut(
            f"Only the {limits.READINGS} likeliest of the thread's {len(sources)} programs were tried."
        )
    ranked = [
        (rank, source, plan)
        for source in sources[: limits.READINGS]
        for rank, plan in enumerate(planner.plans(source))
    ]
    pairs = [(source, plan) for _, source, plan in sorted(ranked, key=lambda each: each[0])]

    def readings(chosen: Iterable[tuple[Source, Plan]]) -> list[Reading]:
        made = [_reading(document, planner, sources, mentions, reported, *pair) for pair in chosen]
        return [reading for at, reading in enumerate(made) if reading not in made[:at]]

    guesses = [pair for pair in pairs if pair[1].is_guess][: limits.ALTERNATIVES]
    return readings(pair for pair in pairs if not pair[1].is_guess), readings(guesses)


def _reading(
    document: Document,
    planner: Planner,
    sources: Sequence[Source],
    mentions: Sequence[Mention],
    reported: Symptom | None,
    source: Source,
    plan: Plan,
) -> Reading:
    symptom = None
    if reported:
        is_first = source.index == min(other.index for other in sources) and source.post == 0
        nearest = reported if is_first else _nearest(document, source, plan, reported)
        symptom = symptoms.settle(nearest, document, executes(plan.commands), planner.only_parses(plan))
        plan = planner.with_run(plan, source) if symptom.stage is Stage.RUN else plan
    toolchain = toolchain_of(plan.commands[0])
    is_loose = bool(source.as_written) and plan.commands[0].tool == MLIR.tool(ToolRole.OPTIMIZER)
    is_said_to_fail = (
        source.post == 0 or source.is_offered or symptoms.tells_of_failure(document, source.post)
    )
    proses = (document.prose(post)[:WORDS_KEPT] for post in dict.fromkeys((0, source.post)))
    reading = Reading(
        ir=without_pipeline(source.as_written if is_loose else source.ir),
        commands=plan.commands,
        symptom=symptom,
        origin=source.origin,
        bytecode=source.bytecode,
        model=source.model,
        file_check=plan.file_check,
        sighting=versions.read_sighting(document, toolchain.name, source.post),
        words="\n".join([document.title, *proses]),
        is_said_to_fail=is_said_to_fail,
        assumptions=plan.assumptions,
    )
    # Where a dump and its pass are all that is reported, there is no larger program.
    if source.is_derived and (mentions or not source.next_pass):
        text = "The IR is only derived from the log, and stands for a larger program."
        reading = reading.assuming(Assumed.DERIVED_IR, text)
    elif source.is_wrapped and not is_loose:
        reading = reading.assuming(Assumed.WRAPPED_IR, "The ops were wrapped into a function.")
    reading = with_files(reading, document)
    if is_runner(reading.commands[-1]) or reading.kind is Kind.WRONG_RESULT:
        shown = Shown(document, source, sources, replace(plan, commands=reading.commands), mentions)
        reading = shown.added_to(reading)
    return reading


def _nearest(document: Document, source: Source, plan: Plan, reported: Symptom) -> Symptom:
    """The log that follows this program, where it is of the reported kind, else the thread's."""
    after = (index for index in document.indices(source.post) if index > source.index)
    is_together = plan.mention and plan.mention.post == source.post
    own = (plan.failure if is_together else None) or symptoms.symptom_in_logs(document, after)
    return own if own and own.kind is reported.kind and not source.is_derived else reported
