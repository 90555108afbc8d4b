"""Chooses the commands for some IR, and completes them so that they reach the reported failure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from reproducers.extract import limits
from reproducers.extract.commands import inference
from reproducers.extract.commands.lit import SPLIT, embedded_commands
from reproducers.extract.commands.loose import LooseOption, read_loose_options
from reproducers.extract.commands.mentions import Mention, linked
from reproducers.extract.commands.options import INPUTS, RUNNERS, executes, has_passes, option_name
from reproducers.extract.commands.ranking import Ranking
from reproducers.extract.ir.sources import Source
from reproducers.extract.reading import Reading
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import failures
from reproducers.extract.words.cues import Stance
from reproducers.extract.words.targets import backend_used, device_for, has_target
from reproducers.model import Command, Symptom

_POSTS = 10  # Later replies are about the fix.


@dataclass(frozen=True)
class Plan:
    commands: tuple[Command, ...]
    mention: Mention | None = None  # None when it was inferred.
    notes: tuple[str, ...] = ()
    failure: Symptom | None = None  # In the output that follows the command.
    is_amended: bool = False  # The command as shown works, and flags from the text were added to it.

    def with_first(self, command: Command, *notes: str) -> "Plan":
        return replace(self, commands=(command, *self.commands[1:]), notes=(*self.notes, *notes))


class Planner:
    def __init__(
        self, reading: Reading, mentions: Sequence[Mention], symptom: Symptom | None, toolchain: str
    ):
        self._reading, self._symptom, self._opt = reading, symptom, f"{toolchain}-opt"
        self._mentions = [mention for mention in mentions if not self._is_workaround(mention)]
        self._ranking = Ranking(reading, mentions, symptom)
        self._loose_in = cache(partial(read_loose_options, reading))

    def plans(self, source: Source) -> list[Plan]:
        """Most likely first."""
        if source.next_pass:
            note = "The pass was taken from the header of the IR dump."
            return [Plan((Command(self._opt, (f"--{source.next_pass}",)),), notes=(note,))]
        own: list[Mention] = []
        for chain in embedded_commands(source.ir, self._opt):
            own.append(linked(Mention(chain, source.index, source.post), own))
        typed = [m for m in self._mentions if not (own and m.commands[0].values("run-reproducer"))]
        best = self._ranking.best(own if source.is_test else [*own, *typed], source)[: limits.CANDIDATES]
        plans = [self._completed(mention, source) for mention in best] or [self._inferred(source)]
        if source.is_test and SPLIT in source.ir and not plans[0].commands[0].values("split-input-file"):
            return [plans[0].with_first(plans[0].commands[0].plus("--split-input-file"))]
        return plans

    def with_run(self, plan: Plan, source: Source) -> Plan:
        """Ends an IREE compile with a run on the device that it targets."""
        is_missing = executes(plan.commands) is None
        if not is_missing and plan.commands[-1].tool not in RUNNERS:
            return plan
        *compiling, run = (*plan.commands, Command("iree-run-module")) if is_missing else plan.commands
        if not any(run.values(name) for name in INPUTS):
            named = [option for option in self._loose(source) if option.is_for_runtime and "=" in option.arg]
            run = run.plus(*(option.arg for option in named if is_missing or option.name in INPUTS))
        if not run.values("device") and not run.values("driver"):
            run = Command(run.tool, (f"--device={self._device(backend_used(compiling))}", *run.args))
        return replace(plan, commands=(*compiling, run))

    def only_parses(self, plan: Plan) -> bool:
        """A command made up without passes may only mean that none was recognised."""
        is_told = plan.mention or failures.PARSING.search(f"{self._reading.title} {self._reading.prose(0)}")
        return bool(is_told) and not has_passes(plan.commands)

    def _device(self, backend: str) -> str:
        named = re.search(r"local-(?:sync|task)", f"{self._reading.title} {self._reading.prose(0)}")
        return named[0] if named and device_for(backend) == "local-task" else device_for(backend)

    def _is_workaround(self, mention: Mention) -> bool:
        """A command that someone offers in reply, with no IR of its own, as one that works."""
        is_reply = mention.post > 0 and mention.stance is Stance.WORKS
        return is_reply and not self._reading.of(mention.post, Role.IR)

    def _posts(self, source: Source) -> list[int]:
        return list(dict.fromkeys([source.post, *range(min(len(self._reading.thread.posts), _POSTS))]))

    def _loose(self, source: Source) -> list[LooseOption]:
        """From the nearest post that names any."""
        return next(filter(None, map(self._loose_in, self._posts(source))), [])

    def _compile_command(self, source: Source, device: str = "") -> Command:
        loose = [option for post in self._posts(source) for option in self._loose_in(post)]
        return inference.compile_command(self._reading, loose, source.ir, device)

    def _completed(self, mention: Mention, source: Source) -> Plan:
        plan = Plan(mention.commands, mention, failure=self._ranking.failure(mention))
        if any(command.tool.startswith("iree-") for command in plan.commands):
            tools = (replace(c, tool="iree-opt") if c.tool == "mlir-opt" else c for c in plan.commands)
            plan = replace(plan, commands=tuple(tools))
        return self._amended(self._with_target(plan, source), mention)

    def _with_target(self, plan: Plan, source: Source) -> Plan:
        first, device = plan.commands[0], " ".join(plan.commands[-1].values("device"))
        note = "The thread does not give the whole compile command, so the rest was inferred from its text."
        if first.tool in RUNNERS:
            compilers = [other.commands for other in self._mentions if executes(other.commands) is None]
            if compilers:
                return replace(plan, commands=(*compilers[0], *plan.commands))
            return replace(
                plan, commands=(self._compile_command(source, device), *plan.commands), notes=(note,)
            )
        if executes([first]) is not None or has_target(first) or re.search(r"hal\.\w+\.target", source.ir):
            return plan
        inferred = self._compile_command(source, device).without(*map(option_name, first.args))
        return plan.with_first(first.plus(*inferred.args), note)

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
        note = "The flags that the text says break the command were added to it."
        return replace(plan.with_first(Command(first.tool, args), note), is_amended=True)

    def _inferred(self, source: Source) -> Plan:
        if source.is_test or not self._symptom:
            note = "There is no RUN line or command, so the IR is only parsed and verified."
            return Plan((Command(self._opt),), notes=(note,))
        texts = [self._reading.title, *map(self._reading.prose, self._posts(source))]
        tools = re.findall(r"\biree-(?:opt|compile)(?![\w-])", " ".join(texts[:3]))
        if self._opt == "iree-opt" and tools[:1] != ["iree-opt"]:
            command = self._compile_command(source)
        else:
            command = inference.opt_command(self._opt, self._loose(source), texts)
        return Plan((command,), notes=("The thread gives no command, so one was inferred from its text.",))
