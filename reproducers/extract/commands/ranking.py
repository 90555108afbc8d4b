"""Weighs the commands of a thread, to find the one that makes some IR fail."""

from collections.abc import Sequence
from operator import itemgetter

from reproducers.extract.commands.inference import failing_backend
from reproducers.extract.commands.mentions import Mention
from reproducers.extract.commands.options import executes, has_passes
from reproducers.extract.document import Document
from reproducers.extract.ir.functions import read_functions
from reproducers.extract.ir.sources import Source
from reproducers.extract.symptoms import symptom_in_logs
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance
from reproducers.extract.words.targets import backend_used
from reproducers.model import Command, Kind, Stage, Symptom
from rules.model import option_name
from rules.toolchains import CPU, ToolRole, has_target, is_runner, role_of

_CLOSE = 2  # Scores this near leave the choice to a run.
_SAID = {Stance.FAILS: 2, Stance.UNSAID: 0, Stance.WORKS: -5}


class Ranking:
    def __init__(self, document: Document, mentions: Sequence[Mention], symptom: Symptom | None) -> None:
        self._document = document
        self._is_about_values = bool(symptom and symptom.kind is Kind.WRONG_RESULT)
        self._is_about_running = bool(symptom and symptom.stage is Stage.RUN)
        self._is_hang = bool(symptom and symptom.kind is Kind.HANG)
        self._has_symptom = symptom is not None
        self._backend = failing_backend(document) if len(mentions) > 1 else ""
        self._logged = {_outline(mention.commands[-1]) for mention in mentions if mention.is_logged}
        printed = {mention.output for mention in mentions if mention.output is not None}
        self._failures = {index: symptom_in_logs(document, [index]) for index in printed}

    def best(self, mentions: Sequence[Mention], source: Source) -> tuple[list[Mention], list[Mention]]:
        """The best with its close rivals, if the failure is one that a run can be told by; and the others."""
        functions = {function.name for function in read_functions(source.ir)}

        def rank(mention: Mention) -> tuple[int, ...]:
            score = self._evidence(mention) + self._reach(mention) + self._fit(mention, source, functions)
            return score, *self._tie_breakers(mention.commands)

        ranked = sorted(((rank(mention), mention) for mention in mentions), key=itemgetter(0), reverse=True)
        chosen = [mention for _, mention in ranked[:1]]
        for (score, *_), mention in ranked[1:] if self._has_symptom and not self._is_about_values else ():
            known = [set(command.args) for other in chosen for command in other.commands]
            is_new = any(not any(set(command.args) <= args for args in known) for command in mention.commands)
            is_doubted = mention.stance is Stance.WORKS or mention.is_logged
            # Any slow command looks like a hang, so there a rival must be said to fail.
            is_doubted = is_doubted or (self._is_hang and mention.stance is not Stance.FAILS)
            if is_new and not is_doubted and score >= ranked[0][0][0] - _CLOSE:
                chosen.append(mention)
        others = {mention.commands: mention for _, mention in reversed(ranked)}
        for mention in chosen:
            others.pop(mention.commands, None)
        return chosen, [mention for _, mention in ranked if others.get(mention.commands) is mention]

    def failure(self, mention: Mention) -> Symptom | None:
        """The failure in the output that follows a command."""
        return None if mention.output is None else self._failures[mention.output]

    def _evidence(self, mention: Mention) -> int:
        """How well the thread shows that this command fails."""
        is_in_log = any(_outline(command) in self._logged for command in mention.commands)
        score = 2 * (mention.post == 0) + 2 * is_in_log + mention.is_scripted
        score += bool(self._backend) and backend_used(mention.commands) == self._backend
        if mention.is_logged:  # A log has lost its quotes, so the same command as typed is better.
            return score
        names = " ".join([mention.chain[0].source, *mention.commands[-1].values("function")])
        score += _SAID[mention.stance] - 2 * (cues.stance_of_name(names) is Stance.WORKS)
        if mention.output is None:
            return score
        printed = self._document.pieces[mention.output].text
        if self.failure(mention) or "^C" in printed:
            return score + 3
        if self._is_about_values:
            said = cues.stance(self._document.lead_in(mention.output) or printed[-200:])
            return score + max(_SAID[said], -2)
        return score - 3 * ("result[" in printed)

    def _reach(self, mention: Mention) -> int:
        """Whether it is whole, and goes as far as the failure."""
        first, runs = mention.commands[0], executes(mention.commands)
        lacks_target = role_of(first) is ToolRole.COMPILER and not has_target(first)
        score = 6 * has_passes(mention.commands) - 3 * lacks_target
        if self._is_about_running:
            return score + {True: 8, None: 0, False: -2}[runs]
        return score - 8 * is_runner(first)

    def _fit(self, mention: Mention, source: Source, functions: set[str]) -> int:
        """Whether it is meant for this IR. In a post with several programs, that is the one before it."""
        score = 2 * bool(source.name and mention.chain[0].source == source.name)
        score -= 6 * bool(functions and set(mention.commands[-1].values("function")) - functions)
        if mention.post != source.post:
            return score
        first, last = sorted((mention.index, source.index))
        if any(piece.role is Role.IR for piece in self._document.pieces[first + 1 : min(last, first + 100)]):
            return score
        return score + 3 + (mention.index >= source.index) + 4 * (mention.index == source.index)

    def _tie_breakers(self, commands: Sequence[Command]) -> tuple[int, ...]:
        """Of two that give different values, the reference runs on the CPU or has fewer passes."""
        names = [option_name(arg) for command in commands for arg in command.args]
        in_title = sum(len(name) > 2 and name in self._document.title for name in names)
        if self._is_about_values:
            return backend_used(commands) != CPU, in_title, len(names)
        return in_title, len(commands)


def _outline(command: Command) -> tuple[str, frozenset[str]]:
    return command.tool, frozenset(map(option_name, command.args))
