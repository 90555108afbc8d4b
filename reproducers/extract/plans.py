"""Chooses the commands for some IR, and completes them so that they reach the reported failure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reproducers.extract import inference
from reproducers.extract.cues import Stance
from reproducers.extract.functions import read_functions
from reproducers.extract.lit import SPLIT, embedded_commands
from reproducers.extract.mentions import Mention, linked
from reproducers.extract.options import INPUTS, MLIR_RUNNERS, RUNNERS, option_name
from reproducers.extract.pieces import Role
from reproducers.extract.reading import Reading
from reproducers.extract.sources import Source
from reproducers.extract.symptoms import symptom_in_logs
from reproducers.extract.targets import CPU, backend_used, device_for
from reproducers.model import Command, Kind, Stage, Symptom

_NO_PASS = re.compile(
    r"split-input-file|verify-\w+|allow-unregistered-dialect|mlir-(?!to-).*|no-implicit-module"
)


@dataclass(frozen=True)
class Plan:
    commands: tuple[Command, ...]
    mention: Mention | None = None  # None when it was inferred.
    notes: tuple[str, ...] = ()

    @property
    def has_passes(self) -> bool:
        return any(
            not command.tool.endswith("-opt")
            or any(not _NO_PASS.fullmatch(option_name(arg)) for arg in command.args)
            for command in self.commands
        )

    @property
    def runs(self) -> bool | None:
        """Whether it executes the program. None for a compile that a run could follow."""
        last = self.commands[-1]
        if last.tool == "iree-compile" and not last.values("compile-to"):
            return None
        return last.tool in (*RUNNERS, *MLIR_RUNNERS)


class Planner:
    def __init__(
        self, reading: Reading, mentions: Sequence[Mention], symptom: Symptom | None, toolchain: str
    ):
        self._reading, self._symptom, self._toolchain = reading, symptom, toolchain
        self._mentions = [mention for mention in mentions if not self._is_workaround(mention)]
        self._failing_backend = inference.failing_backend(reading) if len(mentions) > 1 else ""
        self._outcomes = {
            index: symptom_in_logs([reading.pieces[index]])
            for index in {i for mention in mentions for i in mention.outputs}
        }

    def plan(self, source: Source) -> Plan:
        own: list[Mention] = []
        for chain in embedded_commands(source.ir, f"{self._toolchain}-opt"):
            own.append(linked(Mention(chain, source.index, source.post), own))
        mentions = own + ([] if source.is_test else self._mentions)
        if own:  # A typed command may only point at the pipeline in the file.
            mentions = [m for m in mentions if not m.commands[0].values("run-reproducer")]
        functions = {function.name for function in read_functions(source.ir)}
        best = max(mentions, key=lambda mention: self._score(mention, source, functions), default=None)
        plan = self._completed(best, source) if best else self._inferred(source)
        if source.is_test and SPLIT in source.ir and not plan.commands[0].values("split-input-file"):
            plan = replace(plan, commands=(plan.commands[0].plus("--split-input-file"), *plan.commands[1:]))
        return plan

    def outcome(self, mention: Mention) -> Symptom | None:
        """The failure in the output that follows a command."""
        return next(filter(None, map(self._outcomes.get, mention.outputs)), None)

    def with_run(self, plan: Plan, source: Source) -> Plan:
        """Ends an IREE compile with a run on the device that it targets."""
        if plan.runs is False or plan.commands[-1].tool in MLIR_RUNNERS:
            return plan
        *compiling, run = plan.commands if plan.runs else (*plan.commands, Command("iree-run-module"))
        loose = inference.loose_options(self._reading, self._posts(source), (Stance.FAILS, Stance.UNSAID))
        given = {option_name(arg) for arg in run.args}
        wanted = (
            arg
            for arg in loose
            if inference.is_for_runtime(arg) and "=" in arg and option_name(arg) not in given
        )
        run = run.plus(
            *(
                arg
                for arg in wanted
                if not plan.runs or (option_name(arg) in INPUTS and not given & {*INPUTS})
            )
        )
        if not run.values("device") and not run.values("driver"):
            run = Command(run.tool, (f"--device={self._device(backend_used(compiling))}", *run.args))
        return replace(plan, commands=(*compiling, run))

    def _device(self, backend: str) -> str:
        named = re.search(r"local-(?:sync|task)", f"{self._reading.thread.title} {self._reading.prose(0)}")
        return named[0] if named and device_for(backend) == "local-task" else device_for(backend)

    def _is_workaround(self, mention: Mention) -> bool:
        """A command that someone offers in reply, with no IR of its own, as one that works."""
        has_ir = any(piece.role is Role.IR and piece.post == mention.post for piece in self._reading.pieces)
        return mention.stance is Stance.WORKS and mention.post > 0 and not has_ir

    def _score(self, mention: Mention, source: Source, functions: set[str]) -> tuple[float, ...]:
        symptom, commands = self._symptom, mention.commands
        plan = Plan(commands)
        is_wrong = bool(symptom and symptom.kind is Kind.WRONG_RESULT)
        score = (
            2.0 * (mention.post == 0)
            + 3 * (mention.post == source.post)
            + 4 * (mention.index == source.index)
        )
        score += {Stance.FAILS: 2, Stance.UNSAID: 0, Stance.WORKS: -5}[mention.stance] * (
            not mention.is_logged
        )
        score += 6 * plan.has_passes + 2 * bool(source.name and mention.chain[0].source == source.name)
        score += self._printed(mention, is_wrong) + self._nearness(mention, source)
        score += 2 * any(
            other.is_logged and _covers(commands, other.commands[-1]) for other in self._mentions
        )
        score += mention.is_scripted
        if symptom and symptom.stage is Stage.RUN:
            score += 8 * bool(plan.runs) - 2 * (plan.runs is False)
        elif commands[0].tool in RUNNERS:
            score -= 8
        score -= 6 * any(name not in functions for name in commands[-1].values("function") if functions)
        score -= 3 * (commands[0].tool == "iree-compile" and not inference.has_target(commands[0].args))
        backend = backend_used(commands)
        title = self._reading.thread.title[:400]
        in_title = sum(
            option_name(arg) in title for command in commands for arg in command.args if len(arg) > 4
        )
        size = sum(len(command.args) for command in commands)
        is_suspect = bool(backend) and backend == self._failing_backend
        return score + is_suspect, is_wrong and backend != CPU, in_title, size if is_wrong else len(commands)

    def _printed(self, mention: Mention, is_wrong: bool) -> int:
        """Whether what the command printed is the failure, or shows that it went well."""
        if mention.is_logged or not mention.outputs:
            return 0
        text = self._reading.pieces[mention.outputs[0]].text
        if self.outcome(mention) or "^C" in text:
            return 3
        label = self._reading.lead_in(mention.outputs[0])
        if is_wrong:
            return {Stance.FAILS: 2, Stance.UNSAID: 0, Stance.WORKS: -2}[
                inference.cues.stance(label or text[-200:])
            ]
        return -3 * ("result[" in text)

    def _nearness(self, mention: Mention, source: Source) -> int:
        """In a post with several programs, a command belongs to the one before it."""
        if mention.post != source.post:
            return 0
        between = self._reading.pieces[
            min(mention.index, source.index) + 1 : max(mention.index, source.index)
        ]
        is_apart = any(piece.role is Role.IR and len(piece.text) > 40 for piece in between[:100])
        return -3 if is_apart else mention.index >= source.index

    def _posts(self, source: Source) -> list[int]:
        return list(dict.fromkeys([source.post, *range(min(len(self._reading.thread.posts), 10))]))

    def _completed(self, mention: Mention, source: Source) -> Plan:
        commands, posts, notes = mention.commands, self._posts(source), []
        first = commands[0]
        if first.tool in RUNNERS or (
            first.tool == "iree-compile"
            and not inference.has_target(first.args)
            and "hal.executable.target" not in source.ir
            and "hal.device.target" not in source.ir
        ):
            inferred = inference.compile_command(
                self._reading, posts, " ".join(commands[-1].values("device"))
            )
            if first.tool in RUNNERS:
                commands = (inferred, *commands)
            elif not first.values("compile-to"):
                commands = (
                    first.plus(*(arg for arg in inferred.args if not first.values(option_name(arg)))),
                    *commands[1:],
                )
            notes.append(
                "The thread does not give the whole compile command, so the target was inferred from its text."
            )
        elif not Plan(commands).has_passes and not re.search(r"(?i)pars|verif", self._reading.thread.title):
            named = inference.loose_options(self._reading, posts[:2], (Stance.FAILS,))
            commands = (first.plus(*named), *commands[1:])
        if mention.stance is Stance.WORKS and Plan(commands).runs is not True:
            if named := [
                arg
                for arg in inference.loose_options(self._reading, [mention.post], (Stance.FAILS,))
                if not inference.is_for_runtime(arg)
            ]:
                commands = (commands[0].without(*map(option_name, named)).plus(*named), *commands[1:])
                notes.append(
                    "The command shown is said to work, so the flags that are said to break it were added."
                )
        if any(command.tool.startswith("iree-") for command in commands):
            commands = tuple(
                replace(command, tool="iree-opt") if command.tool == "mlir-opt" else command
                for command in commands
            )
        return Plan(commands, mention, tuple(notes))

    def _inferred(self, source: Source) -> Plan:
        tool, posts = f"{self._toolchain}-opt", self._posts(source)
        if source.is_test or not self._symptom:
            return Plan(
                (Command(tool),),
                notes=("There is no RUN line or command, so the IR is only parsed and verified.",),
            )
        prose = f"{self._reading.thread.title} {self._reading.prose(source.post)}"
        if self._toolchain == "iree" and ("iree-opt" not in prose or "iree-compile" in prose):
            command = inference.compile_command(self._reading, posts)
        else:
            command = inference.opt_command(self._reading, posts, tool)
        return Plan((command,), notes=("The thread gives no command, so one was inferred from its text.",))


def _covers(commands: Sequence[Command], logged: Command) -> bool:
    return any(
        command.tool == logged.tool and {*map(option_name, logged.args)} == {*map(option_name, command.args)}
        for command in commands
    )
