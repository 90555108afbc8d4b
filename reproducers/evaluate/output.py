"""Evaluates a reading by what its last tool prints: IR, or the text of a program under MLIR's JIT."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from reproducers.builds.model import Build
from reproducers.evaluate import structure
from reproducers.evaluate.compiler import compiler_commands, has_failed
from reproducers.evaluate.compiling import CompileEvaluator
from reproducers.evaluate.failures import LOG_KEPT
from reproducers.evaluate.session import input_of
from reproducers.model import (
    Assumed,
    Assumption,
    BuildUnavailable,
    Observation,
    Outcome,
    Reason,
    Run,
    Translation,
)
from rules.toolchains import ToolRole, role_of

_MEMREF_HEADER = re.compile(r"(?:Unranked )?Memref base@.*?data =")
_WORD = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?|-?[A-Za-z]+")
_LOSS = re.compile(
    r"^(?=.*\b(?:drop(?:s|ped)|missing|los[te]s?|omit(?:s|ted))\b).*", re.MULTILINE | re.IGNORECASE
)
_UNCHANGED = Assumption(
    Assumed.UNCHANGED_OUTPUT, "The thread shows no right output, so leaving the input's ops in place passes."
)


@dataclass(frozen=True)
class OutputEvaluator(CompileEvaluator):
    """Output that is merely no longer the reported text is a skip. A pass shows what is right."""

    def _finished(
        self, build: Build, form: Translation, run: Run, attempt: int, seconds: float | None
    ) -> Observation:
        seen = super()._finished(build, form, run, attempt, seconds)
        if seen.outcome is not Outcome.PASS or self.reading.file_check:
            return seen
        printed, expectation = _printed(run), self.reading.expectation
        seen = replace(seen, log=printed[:LOG_KEPT].strip())
        if expectation.unwanted_ops and not (expectation.output or expectation.wrong_output):
            found = sorted(self._unwanted_ops(build) & structure.words_in(printed))
            if found:
                return replace(seen, outcome=Outcome.FAIL, detail=f"prints {found[0]}", is_strong=True)
            return replace(seen, detail=f"prints no {', '.join(expectation.unwanted_ops)}")
        if kept := self._lost_for_the_reporter(form.ir) & structure.words_in(printed):
            return replace(seen, detail=f"keeps {min(kept)}", assumptions=(_UNCHANGED,))
        shows = self._matcher(build, form, printed)
        is_right, is_wrong = shows(expectation.output), shows(expectation.wrong_output)
        if is_right > is_wrong:
            return replace(seen, detail="prints what the reporter expects")
        if is_wrong > is_right:
            return replace(seen, outcome=Outcome.FAIL, detail="prints the reported output", is_strong=True)
        if is_right:
            return seen.skipped(Reason.NO_RIGHT_ANSWER, "prints both the expected and the reported output")
        if not expectation.output and self._is_unchanged(build, form, printed):
            return replace(seen, detail="leaves the input's ops in place", assumptions=(_UNCHANGED,))
        if expectation.output and self._differs_as_for_the_reporter(shows):
            return replace(seen, outcome=Outcome.FAIL, detail="does not print what the reporter expects")
        return seen.skipped(Reason.NO_RIGHT_ANSWER, "nothing says whether what it prints is right")

    @property
    def _is_text(self) -> bool:
        return role_of(self.reading.commands[-1]) is ToolRole.JIT

    def _unwanted_ops(self, build: Build) -> frozenset[str]:
        """Also under this build's names. They are respelt as CHECK lines are, in view of the program."""
        ops = self.reading.expectation.unwanted_ops
        checks = "".join(f"\n// CHECK: {op}" for op in ops)
        respelt = self._respelt(build, self.reading.ir + checks).splitlines()[-len(ops) :]
        return frozenset([*ops, *(line.split()[-1] for line in respelt)])

    def _lost_for_the_reporter(self, ir: str) -> frozenset[str]:
        """Names of the input that the thread misses in its output, which a better output still contains."""
        said = self.reading.expectation
        if not said.wrong_output or said.output:
            return frozenset()
        complaints = " ".join(_LOSS.findall(self.reading.words)).lower().replace("_", " ")
        absent = structure.words_in(ir) - structure.words_in(said.wrong_output)
        return frozenset(
            name for name in absent if not name.isalnum() and name.replace("_", " ") in complaints
        )

    def _matcher(self, build: Build, form: Translation, printed: str) -> Callable[[str], int]:
        """A function from an excerpt to its length if `printed` shows it, and else to 0."""
        if self._is_text:
            return lambda excerpt: _text_length(excerpt, printed)

        def length(excerpt: str) -> int:
            if not excerpt:
                return 0
            wanted, is_whole = self._reprinted(build, form, self._respelt(build, excerpt))
            theirs, ours, source = self._lines(build, form, wanted, printed)
            # Scattered lines tell of the pass only if the input does not have them too.
            may_have_gaps = not is_whole and (
                self._has_both_outputs or not structure.contains(source, theirs, True)
            )
            return len(theirs) * structure.contains(ours, theirs, may_have_gaps)

        return length

    @property
    def _has_both_outputs(self) -> bool:
        return bool(self.reading.expectation.output and self.reading.expectation.wrong_output)

    def _is_unchanged(self, build: Build, form: Translation, printed: str) -> bool:
        """Whether the pass kept the input where the reported output departs from it."""
        wrong = self.reading.expectation.wrong_output
        if self._is_text or not wrong:
            return False
        wanted, _ = self._reprinted(build, form, self._respelt(build, wrong))
        theirs, ours, source = self._lines(build, form, wanted, printed)
        if structure.contains(structure.skeleton(source), structure.skeleton(theirs)):
            return len(ours) == len(source) and structure.contains(ours, source)
        return structure.skeleton(ours) == structure.skeleton(source)

    def _differs_as_for_the_reporter(self, shows: Callable[[str], int]) -> bool:
        """IR has many right forms, so only the form that the reporter's build gives counts as wrong."""
        if self._is_text:
            return self._is_expected_output_given
        if self.reading.expectation.wrong_output:
            return False
        theirs = (self._output_of(build) for build in self.baseline.reporters)
        return (
            any(text and not is_right and shows(text) for text, is_right in theirs)
            and self._is_expected_output_given
        )

    @cached_property
    def _is_expected_output_given(self) -> bool:
        """What the reporter expects is trusted once some build prints it."""
        return any(self._output_of(build)[1] for build in self.baseline.builds)

    def _output_of(self, build: Build) -> tuple[str, bool]:
        """What a build prints, and whether that is what the reporter expects."""
        form = self.session.translate(self.reading, build.version)
        try:
            run = self.compiler(build).pipe(form.commands, input_of(self.reading, form))[0]
        except BuildUnavailable:
            return "", False
        printed = "" if has_failed(run) else _printed(run)
        return printed, bool(printed and self._matcher(build, form, printed)(self.reading.expectation.output))

    def _lines(
        self, build: Build, form: Translation, wanted: str, printed: str
    ) -> list[list[structure.Line]]:
        """The excerpt, the output and the input. An attribute counts if the thread has its name."""
        expectation = self.reading.expectation
        source, ours = (self._reprinted(build, form, text)[0] for text in (form.ir, printed))
        stated = expectation.output, expectation.wrong_output, self.reading.words
        related = structure.words_in(wanted, source, *stated)
        return [structure.lines_of(text, related) for text in (wanted, ours, source)]

    def _respelt(self, build: Build, ir: str) -> str:
        return self.session.translate_text(ir, (), build.version).ir

    def _reprinted(self, build: Build, form: Translation, ir: str) -> tuple[str, bool]:
        """The IR as this build prints it, and whether it parsed. Loose lines stay as they are."""
        first = compiler_commands(form.commands)[0].without("no-implicit-module", "split-input-file")
        run = self.compiler(build).parse(first, ir.encode(), "--mlir-print-local-scope")
        return (ir, False) if has_failed(run) else (_printed(run), True)


def _printed(run: Run) -> str:
    return run.stdout + run.output.decode(errors="replace")


def _text_length(excerpt: str, printed: str) -> int:
    """Numbers count by their value, and brackets and spacing not at all."""
    wanted, words = (
        [word if word[-1].isalpha() else f"{float(word):.5g}" if "." in word else word for word in found]
        for found in (_WORD.findall(_MEMREF_HEADER.sub("", text).lower()) for text in (excerpt, printed))
    )
    return len(wanted) * (f" {' '.join(wanted)} " in f" {' '.join(words)} ")
