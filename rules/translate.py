"""Respells IR and commands for one release, older or newer than the one they were written for."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rules.engine.checks import for_checks, rename_in_checks, weakened_checks
from rules.engine.commands import apply_to_command
from rules.engine.entries import DIRECTIONS, Rule, load, plan
from rules.engine.ir import apply_to_ir
from rules.engine.patterns import pattern
from rules.engine.steps import Step, make_step
from rules.engine.text import Edit, mask, splice, unmask
from rules.model import Command, Release, Rewrite, RuleError, Translation
from rules.tokens import SPLIT, check_nesting
from rules.toolchains import TOOLCHAINS, ToolRole

RULE_FOLDERS = (Path(__file__).parent / "syntax", Path(__file__).parent / "flags")

_SPLIT_MARKER = re.compile(rf"{SPLIT}(?<![^\n]{SPLIT})")
_EMBEDDED_PIPELINE = re.compile(r'mlir_reproducer\s*:\s*\{[^{}"]{0,200}?pipeline\s*:\s*"([^"\n]*)"')


def bundled_rules() -> list[Rule]:
    return [rule for folder in RULE_FOLDERS for path in sorted(folder.glob("*.yaml")) for rule in load(path)]


def _check(rule: Rule) -> None:
    """Compile everything now, which the bundled rules leave until they are needed."""
    steps = [make_step(rule, direction) for direction in DIRECTIONS if rule.only in ("", direction)]
    try:
        usable = [step for step in steps if step.transform() or step.pairs]
        if not usable:
            raise ValueError("it works neither way: one side's holes must all be on the other")
        for pair in (pair for step in steps for pair in step.pairs if pair.table == "syntax"):
            pattern(pair.source, pair.target)
    except (ValueError, ImportError, AttributeError) as error:
        raise RuleError(f"{rule.path}: entry {rule.id}: {error}") from error


class _Plan(NamedTuple):
    """The steps that one release needs."""

    ir: list[Step]
    checks: list[Step]
    commands: list[Step]


class Translator:
    """Safe to share between threads."""

    def __init__(self, extra_rule_files: Sequence[Path] = ()) -> None:
        extra = [rule for path in extra_rule_files for rule in load(path)]
        for rule in extra:
            _check(rule)
        # An entry with the id of a bundled one takes its place.
        self._rules = list({rule.id: rule for rule in (*bundled_rules(), *extra)}.values())
        self._steps: dict[tuple[str, str], Step] = {}
        self._plans: dict[Release, _Plan] = {}

    def translate(self, ir: str, commands: Sequence[Command], release: Release) -> Translation:
        """Change only what `release` needs. Raises NestingError for IR that is nested too deeply."""
        run = _Run(self._plans.get(release) or self._plans.setdefault(release, self._plan(release)))
        result = run.ir(ir)
        optimizer = TOOLCHAINS[release.toolchain].tool(ToolRole.OPTIMIZER)
        result = splice(result, run.embedded_pipelines(result, optimizer))
        translated = tuple(run.command(command) for command in commands)
        return Translation(result, translated, tuple(run.rewrites))

    def _plan(self, release: Release) -> _Plan:
        steps = [self._step(rule, direction) for rule, direction in plan(self._rules, release)]
        ir = [step for step in steps if not step.rule.is_for_commands]
        commands = [step for step in steps if step.rule.is_for_commands]
        return _Plan(ir, list(filter(None, map(for_checks, ir))), commands)

    def _step(self, rule: Rule, direction: str) -> Step:
        key = (rule.id, direction)
        return self._steps.get(key) or self._steps.setdefault(key, make_step(rule, direction))


class _Run:
    """The state of one translation."""

    def __init__(self, steps: _Plan) -> None:
        self._steps = steps
        self._code = ""  # The longest chunk, masked: what functions for commands look at.
        self._unmet = {text for step in steps.commands for text in step.rule.when}  # By any chunk so far.
        self.rewrites: dict[Rewrite, None] = {}

    def ir(self, source: str) -> str:
        renamed, rewrites = rename_in_checks(source, self._steps.checks)
        result = splice(renamed, self._chunks(renamed))
        applied = {rewrite.rule for rewrite in self.rewrites}
        self.rewrites.update(dict.fromkeys(each for each in rewrites if each.rule not in applied))
        self.rewrites.update(dict.fromkeys(weakened_checks(source, result) if self.rewrites else ()))
        return result

    def _chunks(self, ir: str) -> Iterator[Edit]:
        """Each part of a split file has its own aliases and values."""
        start, is_split = 0, SPLIT in ir
        likely = [not is_split or step.may_change(ir) for step in self._steps.ir]
        markers = _SPLIT_MARKER.finditer(ir) if is_split else ()
        for end in [*(marker.start() for marker in markers), len(ir)]:
            source = ir[start:end]
            code = mask(source)
            check_nesting(code)
            changed = False
            # Until one has changed it, a part needs only steps that the whole file may need.
            for step, is_likely in zip(self._steps.ir, likely, strict=True):
                if not (is_likely or changed):
                    continue
                code, rewrite = apply_to_ir(step, code)
                if rewrite:
                    self.rewrites[rewrite], changed = None, True
            self._code = max(self._code, code, key=len)
            self._unmet = {text for text in self._unmet if text not in code}
            if changed:
                yield start, end, unmask(code, source)
            start = end

    def embedded_pipelines(self, ir: str, tool: str) -> Iterator[Edit]:
        """A crash reproducer carries its pipeline in the file."""
        for match in _EMBEDDED_PIPELINE.finditer(ir) if "mlir_reproducer" in ir else ():
            command = self.command(Command(tool, (f"--pass-pipeline={match[1]}",)))
            yield *match.span(1), command.values("pass-pipeline")[0]

    def command(self, command: Command) -> Command:
        for step in self._steps.commands:
            if step.rule.when and self._unmet.issuperset(step.rule.when):
                continue
            command, rewrite = apply_to_command(step, command, self._code)
            if rewrite:
                self.rewrites[rewrite] = None
        return command
