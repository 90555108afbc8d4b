"""Bolder readings, for when the likely ones show nothing. Only a strong witness bears them out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from reproducers.extract import limits
from reproducers.extract.commands.inference import backend_votes, chip_options
from reproducers.extract.commands.loose import read_loose_options
from reproducers.extract.commands.options import FUNCTIONS
from reproducers.extract.document import Document
from reproducers.extract.ir.functions import read_functions
from reproducers.model import Assumed, Command, Kind, Reading, Stage
from rules import toolchains
from rules.model import option_name
from rules.toolchains import BACKENDS, CPU, VMVX, VULKAN, ToolRole, is_runner, role_of

LIKELIEST = 2  # Readings that get alternatives.
_POSTS = 10


def alternatives_to(
    document: Document, readings: Sequence[Reading], guesses: Sequence[Reading]
) -> list[Reading]:
    """Most likely first. `guesses` have the thread's other commands."""
    ways = (_with_later_flags, _with_other_functions, _on_other_backends)
    varied = (other for way in ways for reading in readings[:LIKELIEST] for other in way(document, reading))
    tellable = (reading for reading in chain(guesses, varied) if _can_be_told(reading))
    return list(islice(tellable, limits.ALTERNATIVES))


def _can_be_told(reading: Reading) -> bool:
    """Whether a run could show the reporter's own evidence. An error may also be quoted in the title."""
    said = reading.expectation
    if reading.kind is Kind.WRONG_RESULT:
        return bool(any(said.wrong_values) or said.wrong_output or said.unwanted_ops)
    return reading.symptom is not None and (bool(reading.symptom.log) or reading.kind is Kind.DIAGNOSTIC)


def _with_later_flags(document: Document, reading: Reading) -> Iterator[Reading]:
    """Each post's loose flags, on top of the command."""
    at = next(at for at, command in enumerate(reading.commands) if role_of(command) is not ToolRole.IMPORTER)
    first = reading.commands[at]
    for post in range(min(len(document.thread.posts), _POSTS)):
        loose = (option for option in read_loose_options(document, post) if not option.is_for_runtime)
        if added := [option.arg for option in loose if not first.values(option.name)]:
            commands = (*reading.commands[:at], first.plus(*added), *reading.commands[at + 1 :])
            text = f"{' '.join(added)} was taken from the text of {document.post_name(post)}."
            yield replace(reading, commands=commands).assuming(Assumed.GUESSED_COMMAND, text)


def _with_other_functions(document: Document, reading: Reading) -> Iterator[Reading]:
    *compiling, run = reading.commands
    if not reading.assumes(Assumed.GUESSED_FUNCTION):
        return
    functions = {function.name: function.arguments for function in read_functions(reading.ir)}
    called = run.values(FUNCTIONS[0])[0]
    kept = tuple(each for each in reading.assumptions if each.code is not Assumed.GUESSED_FUNCTION)
    for name, arguments in functions.items():
        if name != called and arguments == functions[called]:
            commands = (*compiling, run.without(*FUNCTIONS).plus(f"--function={name}"))
            other = replace(reading, commands=commands, assumptions=kept)
            yield other.assuming(
                Assumed.GUESSED_COMMAND, f"The thread names no function, so @{name} was called."
            )


def _on_other_backends(document: Document, reading: Reading) -> Iterator[Reading]:
    """For a thread that names no backend, and for a result on a device that this machine does not have."""
    at = next((at for at, each in enumerate(reading.commands) if role_of(each) is ToolRole.COMPILER), None)
    if at is None:
        return
    given = toolchains.backends(reading.commands[at])
    cannot_run = reading.stage is Stage.RUN and given and not BACKENDS[given[0]].runs_here
    is_inferred = reading.assumes(Assumed.GUESSED_BACKEND) or reading.assumes(Assumed.INFERRED_COMMAND)
    spoken = [backend for backend, _ in backend_votes(document).most_common()]
    others = [CPU] if cannot_run else [*spoken, CPU, VULKAN, "cuda", "rocm", VMVX] if is_inferred else []
    kept = tuple(each for each in reading.assumptions if each.code is not Assumed.GUESSED_BACKEND)
    for backend in dict.fromkeys(others):
        if backend in given or (reading.stage is Stage.RUN and not BACKENDS[backend].runs_here):
            continue
        compiling = _for_backend(document, reading.commands[at], backend)
        rest = [_on_device(each, backend) if is_runner(each) else each for each in reading.commands[at + 1 :]]
        other = replace(reading, commands=(*reading.commands[:at], compiling, *rest), assumptions=kept)
        title = BACKENDS[backend].title
        if cannot_run:
            text = f"It ran on the {title}, but the report is about {BACKENDS[given[0]].title}."
            other = other.assuming(Assumed.OTHER_HARDWARE, text)
        yield other.assuming(Assumed.GUESSED_BACKEND, f"The {title} backend was a guess.")


def _for_backend(document: Document, command: Command, backend: str) -> Command:
    """Options that name some backend go, and the rest stay."""
    general = (arg for arg in command.args if not toolchains.named_backend(option_name(arg)))
    bare = Command(command.tool, tuple(general)).without(*toolchains.IREE.backend_options)
    return bare.plus(toolchains.target_option(backend), *chip_options(document, backend, bare))


def _on_device(run: Command, backend: str) -> Command:
    general = tuple(arg for arg in run.args if not toolchains.named_backend(option_name(arg)))
    return Command(run.tool, general).without("device", "driver").plus(f"--device={BACKENDS[backend].device}")
