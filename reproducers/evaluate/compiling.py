"""Evaluates a reading by whether its commands get through. The other evaluators start from this one."""

import re
from dataclasses import dataclass, replace

from reproducers.builds import flavour
from reproducers.builds.model import Build
from reproducers.evaluate import failures, file_check, options
from reproducers.evaluate.compiler import Compiler, compiler_commands, has_failed
from reproducers.evaluate.pipelines import missing_anchor
from reproducers.evaluate.session import Session, as_written, input_of
from reproducers.model import (
    Assumed,
    Assumption,
    BuildUnavailable,
    Command,
    Kind,
    Observation,
    Outcome,
    OutOfTime,
    Reading,
    Reason,
    Run,
    Stage,
    Translation,
)
from rules import signatures
from rules.model import option_name, version_key
from rules.toolchains import ToolRole, is_runner, role_of

MOST_MENDED_OPTIONS = 4
_INNER_DUMP = re.compile(r"\bhal\.(?:executable|interface)\b")


@dataclass(frozen=True)
class Baseline:
    """The builds that an evaluator may hold a run against."""

    reporters: tuple[Build, ...] = ()  # Those most like the reporter's.
    others: tuple[Build, ...] = ()  # More that may give the right answer.
    witness: Build | None = None
    trusts_one_reference: bool = False  # Enough to show that two backends differ, and not which is wrong.

    @property
    def builds(self) -> tuple[Build, ...]:
        return tuple(dict.fromkeys((*self.reporters, *self.others)))


@dataclass(frozen=True)
class CompileEvaluator:
    session: Session
    reading: Reading
    baseline: Baseline

    def evaluate(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Observation:
        """Tries the build's packagings until one accepts the input."""
        refusals = []
        for packaging in (build, *build.fallbacks):
            try:
                known = packaging if packaging.is_release else self.session.source.identify(packaging)
                seen = self._weighed(known, self._in_any_form(known, attempt, seconds))
            except BuildUnavailable as error:
                detail = f"is unavailable: {error}"
                seen = Observation(packaging.name, Outcome.SKIP, detail, reason=Reason.BUILD_UNAVAILABLE)
            except OutOfTime:
                detail = "was not run to its end within the time budget"
                return Observation(packaging.name, Outcome.SKIP, detail, reason=Reason.OUT_OF_TIME)
            # A release's other packagings may take the input, but an older nightly is only for a dead link.
            if not (_is_refusal(seen) if build.is_release else seen.reason is Reason.BUILD_UNAVAILABLE):
                return seen
            refusals.append(seen)
        return min(refusals, key=lambda seen: seen.reason is Reason.BUILD_UNAVAILABLE)

    def evaluate_form(
        self, build: Build, form: Translation, attempt: int = 0, seconds: float | None = None
    ) -> Observation:
        compiler = self.compiler(build, attempt, seconds)
        commands = compiler_commands(form.commands)
        run, command, source = compiler.pipe(commands, input_of(self.reading, form))
        if has_failed(run):
            seen = failures.of_compiler(compiler, self.reading.symptom, run, command, source)
        elif anchor := form.ir and missing_anchor(commands[0], form.ir):
            detail = f"the pipeline ran on nothing: the IR has no {anchor}"
            seen = failures.observed(build.name, Outcome.SKIP, detail, run, Stage.PARSE)
        else:
            seen = self._finished(build, form, run, attempt, seconds)
        return replace(seen, rewrites=form.rewrites)

    def compiler(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Compiler:
        needs_threads = self.reading.stage is not Stage.RUN and self.reading.kind in (Kind.CRASH, Kind.HANG)
        is_assertion = bool(self.reading.symptom and self.reading.symptom.is_assertion)
        files = self.reading.files
        return Compiler(self.session, build, files, needs_threads, seconds, attempt, is_assertion)

    def _finished(
        self, build: Build, form: Translation, run: Run, attempt: int, seconds: float | None
    ) -> Observation:
        """Judges a build on which every command that reads IR ended well. `run` is the last one's."""
        last, reading = compiler_commands(form.commands)[-1], self.reading
        reached = Stage.RUN if role_of(last) is ToolRole.JIT else Stage.COMPILE if last.args else Stage.PARSE
        if reading.file_check:
            check = file_check.run_check(self.session, reading.file_check, form.ir, run)
            if has_failed(check):
                return file_check.of_failed_check(build.name, reading.symptom, check, reached)
        elif reading.kind and list(Stage).index(reached) < list(Stage).index(reading.stage):
            detail = "the thread does not say what to run it with"
            return failures.observed(build.name, Outcome.SKIP, detail, run, reached)
        return replace(failures.observed(build.name, Outcome.PASS, "", run, reached), seconds=run.seconds)

    def _in_any_form(self, build: Build, attempt: int, seconds: float | None) -> Observation:
        """Tries the build's spellings until it accepts one."""
        if self.reading.stage is Stage.PARSE:
            # A rewrite could remove the very construct that the parser trips over.
            seen = self.evaluate_form(build, as_written(self.reading), attempt, seconds)
            if seen.outcome is Outcome.FAIL:
                return seen
        forms, refusals = self.session.forms(self.reading, build), []
        for form in forms:
            seen = self.evaluate_form(build, form, attempt, seconds)
            if not _is_refusal(seen):
                return seen
            refusals.append(seen)
        mended = self._with_options_mended(build, forms[0], refusals[0], attempt, seconds)
        return mended or self._as_new_check(forms[0], refusals[0])

    def _with_options_mended(
        self, build: Build, form: Translation, seen: Observation, attempt: int, seconds: float | None
    ) -> Observation | None:
        """The run with each unknown option renamed or left out. None if that run proves nothing."""
        changes: list[tuple[str, str]] = []
        while (name := options.rejected_name(seen)) and len(changes) < MOST_MENDED_OPTIONS:
            changes.append((name, self._new_name(build, form, name)))
            commands = options.mended(form.commands, changes[-1])
            if commands == form.commands:
                return None
            form = replace(form, commands=commands)
            seen = self.evaluate_form(build, form, attempt, seconds)
        dropped = [old for old, new in changes if not new]
        if not changes or _is_refusal(seen) or not (seen.is_strong or self._fails_without(build, dropped)):
            return None
        assumptions = (
            Assumption(Assumed.RENAMED_FLAG, f"--{old} was taken to be --{new}.")
            if new
            else Assumption(Assumed.REMOVED_FLAG, f"--{old} was left out on the builds that do not know it.")
            for old, new in changes
        )
        return replace(seen, assumptions=(*seen.assumptions, *assumptions), mended_options=tuple(changes))

    def _new_name(self, build: Build, form: Translation, name: str) -> str:
        """A new name is one that the witness did not have yet."""
        tool = next((c.tool for c in form.commands if name in " ".join(c.args) and not is_runner(c)), "")
        if not tool:
            return ""
        known, witness = self.compiler(build).option_names(tool), self.baseline.witness
        if witness and name in (older := self.compiler(witness).option_names(tool)):
            known -= older
        return options.new_name(name, known)

    def _fails_without(self, build: Build, dropped: list[str]) -> bool:
        """Whether the witness still fails without the options that `build` spells so."""

        def is_dropped(tool: str, arg: str) -> bool:
            spelt = self.session.translate_text("", (Command(tool, (arg,)),), build.version).commands
            return option_name(arg) in dropped or not options.names_in(spelt).isdisjoint(dropped)

        witness = self.baseline.witness
        if witness is None or not dropped:
            return witness is not None
        commands = tuple(
            Command(command.tool, tuple(arg for arg in command.args if not is_dropped(command.tool, arg)))
            for command in self.reading.commands
        )
        if commands == self.reading.commands or self.reading.kind is Kind.HANG:
            return False
        baseline = replace(self.baseline, witness=None)
        control = replace(self, reading=replace(self.reading, commands=commands), baseline=baseline)
        return control.evaluate(witness).outcome is Outcome.FAIL

    def _as_new_check(self, form: Translation, refusal: Observation) -> Observation:
        """A crash on invalid input is often mended by a verifier that refuses the input."""
        witness = self.baseline.witness
        if not witness or self.reading.kind not in (Kind.CRASH, Kind.HANG) or not refusal.unknown_syntax:
            return refusal
        is_same_text = form.ir == self.session.translate(self.reading, witness.version).ir
        signature = signatures.classify(refusal.log, 1)
        if not signature or not signatures.is_new_check(refusal.log, is_same_text):
            return refusal
        return replace(
            refusal,
            outcome=Outcome.OTHER,
            detail=f"the verifier refuses the input: {signature.title}",
            signature=signature,
            unknown_syntax="",
            reason=None,
        )

    def _weighed(self, build: Build, seen: Observation) -> Observation:
        """Turns a run that cannot show the bug's absence into a skip, and adds what the build assumes."""
        if _is_refusal(seen) and build.is_release:
            return seen
        symptom, toolchain = self.reading.symptom, self.session.toolchain
        assumptions = list(seen.assumptions)
        if build.patched_by:
            text = f"{build.name} is built by {build.patched_by}, with patches of its own."
            assumptions.append(Assumption(Assumed.PATCHED_BUILD, text))
        if version_key(build.version) > version_key(toolchain.newest_rules):
            text = f"{build.name} is newer than the rewrite rules, which go up to {toolchain.newest_rules}."
            assumptions.append(Assumption(Assumed.NEWER_SYNTAX, text))
        seen = replace(seen, assumptions=tuple(assumptions))
        if seen.outcome in (Outcome.FAIL, Outcome.SKIP):
            return seen
        is_refused = seen.reached is None  # By the verifier, before any assertion of a pass.
        is_assertion = symptom and symptom.is_assertion and not is_refused
        if is_assertion and not flavour.has_assertions(self.session.runner, build):
            ending = f"fails otherwise ({seen.detail})" if seen.outcome is Outcome.OTHER else "gets through"
            return seen.skipped(Reason.NO_ASSERTIONS, f"{ending}, but has no assertions")
        if seen.outcome is Outcome.OTHER and seen.rewrites and _INNER_DUMP.search(self.reading.ir):
            # Rules make such IR verify, but passes expect more of it than a verifier does.
            detail = f"fails otherwise ({seen.detail}), perhaps only because the IR is an old dump"
            return seen.skipped(Reason.OTHER_FAILURE, detail)
        return seen


def _is_refusal(seen: Observation) -> bool:
    """Whether the build did not get as far as reading the input."""
    return seen.outcome is Outcome.SKIP and seen.reached is None
