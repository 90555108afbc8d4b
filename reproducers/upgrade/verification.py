"""Runs an upgraded file on its build, in the sandbox: its RUN lines as lit would, or else the parser."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum

from reproducers.builds.model import Build
from reproducers.builds.runner import CORES
from reproducers.evaluate import file_check
from reproducers.evaluate.compiler import INPUT, Compiler, has_failed, lacks_tool
from reproducers.evaluate.pipelines import missing_anchor
from reproducers.evaluate.session import Session
from reproducers.model import Command, InputError, Run
from reproducers.sandbox.job import OUTPUT, Job
from reproducers.upgrade import run_lines
from reproducers.upgrade.files import Upgraded, encoded, read
from reproducers.upgrade.run_lines import Call
from rules.tokens import SPLIT
from rules.toolchains import ToolRole

MOST_ERRORS = 5  # For one command.
_READS_IR = (ToolRole.OPTIMIZER, ToolRole.TRANSLATOR, ToolRole.COMPILER)
_NEIGHBOUR = re.compile(r"%[pS]/([\w.-]+\.mlir)\b")
_ERROR = re.compile(r"^.*(?:\berror: |Unknown command line argument|option: |Assertion .* failed).*", re.M)
_IN_PART = re.compile(rf"within split at {INPUT}:(\d+) offset :(\d+)")


class Trouble(StrEnum):
    TOOL = "fails"
    CHECK = "fails FileCheck"
    NOT_RUN = "is not fully verified"


@dataclass(frozen=True)
class Problem:
    trouble: Trouble
    message: str  # Its line numbers are those of the upgraded text.


@dataclass(frozen=True)
class Verifier:
    """Verifies one file."""

    session: Session
    build: Build
    name: str
    text: str
    neighbour: Callable[[str], bytes | None]  # A file of the same folder, which `%p/NAME` names.
    _written: dict[str, bytes] = field(default_factory=dict)  # By their names on RUN lines, such as `%t`.

    def problems(self) -> list[Problem]:
        self._written["%s"] = encoded(self.text)
        pipelines = list(filter(None, run_lines.pipelines(self.text)))
        found = [problem for pipeline in pipelines for problem in self._run(pipeline)]
        if len(pipelines) == sum(problem.trouble is Trouble.NOT_RUN for problem in found):
            found += self._parse(pipelines[0][0].command if pipelines else Command(""))
        return list(dict.fromkeys(found))

    def _run(self, pipeline: list[Call]) -> Iterator[Problem]:
        piped = b""
        for call in pipeline:
            command = call.command
            is_check = command.tool == "FileCheck"
            source = piped if call.source == "-" else self._file(call.source)
            is_known = is_check or self.session.toolchain.tools.get(command.tool) in _READS_IR
            if not is_known or not call.is_plain or source is None:
                yield Problem(Trouble.NOT_RUN, self._why_not(call, is_known))
                return
            run = self._check(command, source, piped) if is_check else self._tool(command, source)
            if lacks_tool(run) or run.limit:
                why = f"reached the {run.limit} limit" if run.limit else "is not in this build"
                yield Problem(Trouble.NOT_RUN, f"`{command.tool}` {why}")
                return
            if run.code not in (range(1, 128) if call.is_negated else [0]):
                yield from self._failures(Trouble.CHECK if is_check else Trouble.TOOL, command.tool, run)
                return
            if call.source == "%s" and (anchor := missing_anchor(command, self.text)):
                yield Problem(Trouble.TOOL, f"the pipeline runs on nothing: the IR has no {anchor}")
            log = run.stderr.encode() if "2>&1" in call.redirects else b""
            self._written[call.target] = run.stdout.encode() + run.output
            piped = log + self._written.pop("-", b"")

    def _tool(self, command: Command, source: bytes) -> Run:
        named = {name: self.neighbour(name) for arg in command.args for name in _NEIGHBOUR.findall(arg)}
        files = {name: content for name, content in named.items() if content is not None}
        args = (_NEIGHBOUR.sub(r"\1", arg).replace("%s", INPUT) for arg in command.args)
        job = Job((command.tool, INPUT, *args, "-o", OUTPUT), {**files, INPUT: source})
        return self.session.runner.run(self.build, job)

    def _check(self, command: Command, checks: bytes, piped: bytes) -> Run:
        printed = next(filter(None, map(self._file, command.values("input-file"))), piped)
        return file_check.check_text(self.session, command.without("input-file"), checks, printed)

    def _file(self, word: str) -> bytes | None:
        named = _NEIGHBOUR.fullmatch(word)
        return self.neighbour(named[1]) if named else self._written.get(word)

    def _why_not(self, call: Call, is_known: bool) -> str:
        tool = call.command.tool
        if not is_known:
            return (
                f"`{tool}` is not run: only FileCheck and the compilers of {self.session.toolchain.title} are"
            )
        return (
            f"`{tool}` reads `{call.source}`, which is not there"
            if call.is_plain
            else f"`{tool}` needs a shell"
        )

    def _parse(self, command: Command) -> Iterator[Problem]:
        """Parts that expect an error are blanked, which keeps the line numbers."""
        parts = self.text.split(SPLIT)
        text = SPLIT.join("\n" * part.count("\n") if "expected-error" in part else part for part in parts)
        splitting = ["--split-input-file"] * (len(parts) > 1)
        compiler = Compiler(self.session, self.build)
        run = compiler.parse(command.without("split-input-file"), encoded(text), *splitting)
        if run.limit:
            yield Problem(Trouble.NOT_RUN, f"the parser reached the {run.limit} limit")
        elif has_failed(run):
            yield from self._failures(Trouble.TOOL, run.argv[0], run)

    def _failures(self, trouble: Trouble, tool: str, run: Run) -> Iterator[Problem]:
        log = _IN_PART.sub(lambda place: f"{INPUT}:{int(place[1]) + int(place[2]) - 1}", run.stderr)
        errors = dict.fromkeys(line.replace(INPUT, self.name)[:400] for line in _ERROR.findall(log))
        ending = "crashes" if run.code > 128 else f"exits with {run.code}"
        if not errors or run.code > 128 or not run.code:
            yield Problem(trouble, f"`{tool}` {ending}")
        yield from (Problem(trouble, error) for error in list(errors)[:MOST_ERRORS])


def verify_all(session: Session, build: Build, batch: Sequence[Upgraded]) -> Iterator[list[Problem]]:
    """Each file's problems, in order. A test sees its neighbour upgraded only if that is in the batch."""
    upgraded = {each.path.resolve(): each.translation.ir for each in batch if each.path}

    def verify(each: Upgraded) -> list[Problem]:
        def neighbour(name: str) -> bytes | None:
            if each.path and not (path := each.path.with_name(name)).is_symlink():
                with suppress(InputError):
                    return encoded(upgraded.get(path.resolve()) or read(path).text)
            return None

        try:
            return Verifier(session, build, each.source.name, each.translation.ir, neighbour).problems()
        except InputError as error:  # A command that is too long to start.
            return [Problem(Trouble.NOT_RUN, str(error))]

    pool = ThreadPoolExecutor(CORES + 1)  # One more prepares its run while the cores are busy.
    try:
        yield from pool.map(verify, batch)
    finally:
        pool.shutdown(cancel_futures=True)
