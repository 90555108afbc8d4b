"""A failure in hand: what explaining and reducing start from."""

from dataclasses import dataclass, replace
from functools import cached_property

from reproducers.builds.model import Build
from reproducers.evaluate import options
from reproducers.evaluate.compiling import CompileEvaluator
from reproducers.model import InputError, Observation, Outcome
from reproducers.search.candidate import Candidate
from reproducers.search.investigation import Investigation, packaging

NO_FAILURE = "There is nothing to {}: no build fails as reported."


@dataclass(frozen=True)
class Failure:
    candidate: Candidate
    build: Build
    seen: Observation
    # Builds that were seen to pass: the nearest first, and newer before older.
    passing: tuple[Build, ...] = ()

    @classmethod
    def live(cls, candidate: Candidate) -> Failure | None:
        """That of the latest build, which needs no search."""
        seen, latest = candidate.latest, candidate.plan.builds[-1]
        is_live = candidate.witness is not None and seen.outcome is Outcome.FAIL
        return cls(candidate, packaging(latest, seen), seen) if is_live else None

    @classmethod
    def witnessed(cls, candidate: Candidate) -> Failure | None:
        """That of the latest build, or else of the witness."""
        if candidate.witness is None:
            return None
        seen = candidate.runs.observe(candidate.witness)
        return cls.live(candidate) or cls(
            candidate, packaging(candidate.plan.builds[candidate.witness], seen), seen
        )

    @classmethod
    def newest(cls, investigation: Investigation, purpose: str) -> Failure:
        """That of the newest failing build. Raises InputError if there is none."""
        tried = investigation.tried
        at = max((at for at, (_, seen) in enumerate(tried) if seen.outcome is Outcome.FAIL), default=None)
        if at is None:
            raise InputError(NO_FAILURE.format(purpose))
        passing = (build for build, seen in (*tried[at:], *tried[at::-1]) if seen.outcome is Outcome.PASS)
        return cls(investigation.candidate, *tried[at], tuple(passing))

    @cached_property
    def evaluator(self) -> CompileEvaluator:
        """Its commands are those that the failing build really ran, so that parts can be run with them."""
        given = self.candidate.evaluator
        if not self.seen.mended_options:
            return given
        form = given.session.translate(given.reading, self.build.version)
        commands = options.mended(form.commands, *self.seen.mended_options)
        return replace(given, reading=replace(given.reading, commands=commands))

    @property
    def seconds(self) -> float:
        """How long a run is waited for, which for a hang is what makes it one."""
        return self.candidate.runs.timeouts.seconds(is_latest=False)
