"""Chooses the commands for some IR, and completes them so that they reach the reported failure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby, pairwise

from reproducers.extract import limits
from reproducers.extract.commands import inference
from reproducers.extract.commands.lit import embedded_commands
from reproducers.extract.commands.loose import LooseOption, read_loose_options
from reproducers.extract.commands.mentions import Mention, linked
from reproducers.extract.commands.options import FUNCTIONS, INPUTS, executes, has_passes
from reproducers.extract.commands.ranking import Ranking
from reproducers.extract.document import Document
from reproducers.extract.ir.sources import Source
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import failures
from reproducers.extract.words.cues import Stance
from reproducers.extract.words.targets import backend_used
from reproducers.model import Assumed, Assumption, Command, Symptom
from rules.model import option_name
from rules.tokens import SPLIT
from rules.toolchains import (
    IREE,
    MLIR,
    TOOLCHAINS,
    TOOLS,
    ToolRole,
    backends,
    device_for,
    has_target,
    is_runner,
    named_backend,
    role_of,
    toolchain_of,
)

_POSTS = 10  # Later replies are about the fix.
_OTHER_OPTIMIZER = re.compile(
    r"(?<![\w.-])([a-z][\w-]{0,40}-opt)(?:\.exe)? +[^\n`]{0,200}?(?<![\w-])--?[a-z]"
)
_CHECK_LINE = re.compile(r"//[ \t]*+(?!RUN)[A-Z][A-Z\d_-]++:")


@dataclass(frozen=True)
class Plan:
    commands: tuple[Command, ...]
    mention: Mention | None = None  # None when it was inferred.
    assumptions: tuple[Assumption, ...] = ()
    failure: Symptom | None = None  # In the output that follows the command.
    is_amended: bool = False  # The command as shown works, and flags from the text were added to it.
    file_check: Command | None = None

    def with_first(self, command: Command) -> Plan:
        return replace(self, commands=(command, *self.commands[1:]))

    def assuming(self, code: Assumed, text: str) -> Plan:
        return replace(self, assumptions=(*self.assumptions, Assumption(code, text)))

    @property
    def is_guess(self) -> bool:
        return any(assumption.code is Assumed.GUESSED_COMMAND for assumption in self.assumptions)


class Planner:
    def __init__(
        self, document: Document, mentions: Sequence[Mention], symptom: Symptom | None, toolchain: str
    ):
        self._document, self._symptom, self._opt = (
            document,
            symptom,
            TOOLCHAINS[toolchain].tool(ToolRole.OPTIMIZER),
        )
        self._mentions = [mention for mention in mentions if not self._is_workaround(mention)]
        self._ranking = Ranking(document, mentions, symptom)
        self._loose_in = cache(partial(read_loose_options, document))

    def plans(self, source: Source) -> list[Plan]:
        """Most likely first."""
        if source.next_pass:
            plan = Plan((Command(self._opt, (f"--{source.next_pass}",)),))
            return [
                plan.assuming(Assumed.INFERRED_COMMAND, "The pass was taken from the header of the IR dump.")
            ]
        own: list[Mention] = []
        for chain in embedded_commands(source.ir, self._opt):
            own.append(linked(Mention(chain, source.index, source.post), own))
        typed = [m for m in self._mentions if not (own and m.commands[0].values("run-reproducer"))]
        best, others = self._ranking.best(own if source.is_test else [*own, *typed], source)
        plans = [self._completed(mention, source) for mention in best[: limits.RIVAL_COMMANDS]]
        plans = plans or [self._inferred(source)]
        if source.is_test and SPLIT in source.ir and not plans[0].commands[0].values("split-input-file"):
            plans = [plans[0].with_first(plans[0].commands[0].plus("--split-input-file"))]
        elif best:
            text = "The thread has several commands, and this one is not the likeliest."
            guesses = (self._completed(mention, source) for mention in others[: limits.RIVAL_COMMANDS])
            plans += [
                *self._joined(best[0], source),
                *(each.assuming(Assumed.GUESSED_COMMAND, text) for each in guesses),
            ]
        return [_for_source(plan, source) for plan in plans]

    def with_run(self, plan: Plan, source: Source) -> Plan:
        """Ends an IREE compile with a run on the device that it targets."""
        is_missing = executes(plan.commands) is None
        if not is_missing and not is_runner(plan.commands[-1]):
            return plan
        *compiling, run = (
            (*plan.commands, Command(IREE.tool(ToolRole.RUNNER))) if is_missing else plan.commands
        )
        beside = [option for option in self._loose_in(source.post) if option.name in (*INPUTS, *FUNCTIONS)]
        if plan.mention and plan.mention.post != source.post and any(o.name in INPUTS for o in beside):
            # The command was for another program, and this one comes with a call of its own.
            run = run.without(*INPUTS, *FUNCTIONS, "expected_output").plus(*(option.arg for option in beside))
        elif not any(run.values(name) for name in INPUTS):
            named = [option for option in self._loose(source) if option.is_for_runtime and "=" in option.arg]
            run = run.plus(*(option.arg for option in named if is_missing or option.name in INPUTS))
        if not run.values("device") and not run.values("driver"):
            run = Command(run.tool, (f"--device={self._device(backend_used(compiling))}", *run.args))
        plan = replace(plan, commands=(*compiling, run))
        is_inferred = is_missing and not any(
            each.code is Assumed.INFERRED_COMMAND for each in plan.assumptions
        )
        text = "The thread gives no run command, so one was inferred from its text."
        return plan.assuming(Assumed.INFERRED_COMMAND, text) if is_inferred else plan

    def only_parses(self, plan: Plan) -> bool:
        """A command made up without passes may only mean that none was recognised."""
        is_told = plan.mention or failures.PARSING.search(f"{self._document.title} {self._document.prose(0)}")
        return bool(is_told) and not has_passes(plan.commands)

    def _device(self, backend: str) -> str:
        named = re.search(r"local-(?:sync|task)", f"{self._document.title} {self._document.prose(0)}")
        return named[0] if named and device_for(backend) == "local-task" else device_for(backend)

    def _is_workaround(self, mention: Mention) -> bool:
        """A command that someone offers in reply, with no IR of its own, as one that works."""
        is_reply = mention.post > 0 and mention.stance is Stance.WORKS
        return is_reply and not self._document.of(mention.post, Role.IR)

    def _posts(self, source: Source) -> list[int]:
        return list(dict.fromkeys([source.post, *range(min(len(self._document.thread.posts), _POSTS))]))

    def _loose(self, source: Source) -> list[LooseOption]:
        """From the nearest post that names any."""
        return next(filter(None, map(self._loose_in, self._posts(source))), [])

    def _compile_command(self, source: Source, device: str = "") -> Command:
        loose = [option for post in self._posts(source) for option in self._loose_in(post)]
        return inference.compile_command(self._document, loose, source.ir, device)

    def _completed(self, mention: Mention, source: Source) -> Plan:
        commands = [part for command in mention.commands for part in _apart(command)]
        commands = [command for command in commands if role_of(command) is not ToolRole.IMPORTER] or [
            self._compile_command(source)
        ]
        if any(toolchain_of(command) is IREE for command in commands):
            optimizers = MLIR.tool(ToolRole.OPTIMIZER), IREE.tool(ToolRole.OPTIMIZER)
            commands = [replace(c, tool=optimizers[1]) if c.tool == optimizers[0] else c for c in commands]
        assumptions = tuple(dict.fromkeys(each for part in mention.chain for each in part.assumptions))
        plan = Plan(tuple(commands), mention, assumptions, self._ranking.failure(mention))
        if check := mention.chain[-1].file_check:
            is_usable = _CHECK_LINE.search(source.ir) and not is_runner(commands[-1])
            text = "FileCheck was not run, since it has no CHECK lines here that it could check."
            plan = replace(plan, file_check=check) if is_usable else plan.assuming(Assumed.DROPPED_STEP, text)
        return self._amended(self._with_target(plan, source), mention)

    def _joined(self, mention: Mention, source: Source) -> Iterator[Plan]:
        """Two steps of one post whose file names do not meet."""
        steps = [other for other in self._mentions if other.post == mention.post and not other.is_logged]
        for first, second in pairwise(steps):
            makes_ir = all(role_of(command) is ToolRole.OPTIMIZER for command in first.commands)
            if mention in (first, second) and makes_ir and second.chain[: len(first.chain)] != first.chain:
                plan = self._completed(replace(second, chain=(*first.chain, *second.chain)), source)
                yield plan.assuming(
                    Assumed.GUESSED_COMMAND, "Two commands were joined, though their file names differ."
                )

    def _with_target(self, plan: Plan, source: Source) -> Plan:
        first, device = plan.commands[0], " ".join(plan.commands[-1].values("device"))
        if is_runner(first):
            compilers = [other for other in self._mentions if executes(other.commands) is None]
            if compilers:
                compiling = self._completed(compilers[0], source)
                assumptions = (*compiling.assumptions, *plan.assumptions)
                return replace(plan, commands=(*compiling.commands, *plan.commands), assumptions=assumptions)
            plan = replace(plan, commands=(self._compile_command(source, device), *plan.commands))
        elif executes([first]) is not None or has_target(first) or re.search(r"hal\.\w+\.target", source.ir):
            return plan
        else:
            inferred = self._compile_command(source, device).without(*map(option_name, first.args))
            plan = plan.with_first(first.plus(*inferred.args))
        text = "The thread does not give the whole compile command, so the rest was inferred from its text."
        return self._with_backend_noted(plan.assuming(Assumed.INFERRED_COMMAND, text), device)

    def _with_backend_noted(self, plan: Plan, device: str = "") -> Plan:
        backend = next(iter(backends(plan.commands[0])), "")
        is_named = named_backend(device) or inference.backend_votes(self._document)[backend] > 0
        if is_named or not backend or any(has_target(Command("", (o.arg,))) for o in self._loose_in(0)):
            return plan
        return plan.assuming(
            Assumed.GUESSED_BACKEND, f"The thread names no backend, so {backend} was a guess."
        )

    def _amended(self, plan: Plan, mention: Mention) -> Plan:
        """Adds the flags that are said to break a command which is not itself shown to fail."""
        if mention.stance is Stance.FAILS or mention.is_logged or mention.is_scripted:
            return plan
        given = {arg.lstrip("-") for command in plan.commands for arg in command.args}
        works = mention.stance is Stance.WORKS
        breaking = [
            option
            for option in self._loose_in(mention.post)
            if option.stance is Stance.FAILS
            and not option.is_for_runtime
            and option.arg.lstrip("-") not in given
            if works or (option.is_added and not plan.failure)
        ]
        if not breaking:
            return plan
        first = plan.commands[0].without(*(option.name for option in breaking))
        added = tuple(option.arg for option in breaking)
        # A pass under test comes before the lowering that makes a program runnable.
        args = (*added, *first.args) if executes(plan.commands) else (*first.args, *added)
        amended = replace(plan.with_first(Command(first.tool, args)), is_amended=True)
        return amended.assuming(
            Assumed.INFERRED_COMMAND, "The flags that the text says break the command were added to it."
        )

    def _inferred(self, source: Source) -> Plan:
        if source.is_test or not (self._symptom or source.model):
            text = "There is no RUN line or command, so the IR is only parsed and verified."
            return Plan((Command(self._opt),)).assuming(Assumed.INFERRED_COMMAND, text)
        texts = [self._document.title, *map(self._document.prose, self._posts(source))]
        compiler = toolchain_of(Command(self._opt)).tool(ToolRole.COMPILER)
        tools = re.findall(rf"\b(?:{self._opt}|{compiler or self._opt})(?![\w-])", " ".join(texts[:3]))
        shown = self._document.text(source.post, Role.PROSE, Role.OUTPUT)
        other = next((found[1] for found in _OTHER_OPTIMIZER.finditer(shown) if found[1] not in TOOLS), "")
        if compiler and (source.model or (tools[:1] != [self._opt] and not other)):
            plan = self._with_backend_noted(Plan((self._compile_command(source),)))
        else:
            plan = Plan((inference.opt_command(self._opt, self._loose(source), texts),))
        if other and role_of(plan.commands[0]) is ToolRole.OPTIMIZER:
            return plan.assuming(
                Assumed.OTHER_TOOL, f"Unsupported tool: {other}. Its options were given to {self._opt}."
            )
        return plan.assuming(
            Assumed.INFERRED_COMMAND, "The thread gives no command, so one was inferred from its text."
        )


def _for_source(plan: Plan, source: Source) -> Plan:
    """A model is imported first, with the thread's own options for that if it shows any."""
    if not source.model:
        return plan
    shown = (c for c in (plan.mention.commands if plan.mention else ()) if role_of(c) is ToolRole.IMPORTER)
    return replace(plan, commands=(next(shown, Command(IREE.tool(ToolRole.IMPORTER))), *plan.commands))


def _apart(command: Command) -> list[Command]:
    """Since LLVM 16 a pipeline cannot stand beside single passes, so each gets a run of its own."""
    passes = [
        arg
        for arg in command.args
        if has_passes([Command(command.tool, (arg,))]) and not arg.lstrip("-").startswith("iree-")
    ]
    groups = [list(group) for _, group in groupby(passes, lambda arg: option_name(arg) == "pass-pipeline")]
    if role_of(command) is not ToolRole.OPTIMIZER or len(groups) < 2:
        return [command]
    shared = [arg for arg in command.args if arg not in passes]
    return [Command(command.tool, (*group, *shared)) for group in groups]
