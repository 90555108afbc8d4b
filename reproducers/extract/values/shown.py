"""The values and output that a thread shows for one program and its commands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reproducers.extract import limits
from reproducers.extract.commands.inference import backend_votes
from reproducers.extract.commands.loose import LEFT_OUT
from reproducers.extract.commands.mentions import Mention
from reproducers.extract.commands.options import executes
from reproducers.extract.commands.plans import Plan
from reproducers.extract.document import Document
from reproducers.extract.ir.outputs import is_output
from reproducers.extract.ir.sources import Source
from reproducers.extract.text.pieces import Role
from reproducers.extract.values.calls import with_values
from reproducers.extract.values.claims import Claim, read_claims
from reproducers.extract.values.labels import PLAINLY_RIGHT, Label, label_of
from reproducers.extract.words.failures import unwanted_ops
from reproducers.extract.words.targets import backend_used
from reproducers.model import Expectation, Reading
from rules.model import option_name
from rules.toolchains import is_runner

_MEMREF_HEADER = re.compile(r"^(?:Unranked )?Memref base@[^\n]*?data = ?\n?", re.MULTILINE)
_LEFT_OUT_FLAG = re.compile(rf"{LEFT_OUT.pattern}`?(?:--?([\w-]+)|it\b|that\b)", re.IGNORECASE)
_PIECES = 60
_REPLIES = 3


class Shown:
    def __init__(
        self,
        document: Document,
        source: Source,
        others: Sequence[Source],
        plan: Plan,
        mentions: Sequence[Mention],
    ) -> None:
        self._document, self._plan = document, plan
        self._backend = backend_used(plan.commands)
        self._printers = {mention.output: mention for mention in mentions}
        self._indices = _scope(document, source, plan, others)

    def added_to(self, reading: Reading) -> Reading:
        if is_runner(reading.commands[-1]):
            reading = with_values(reading, self._all_claims(), self._document.files)
        else:
            reading = replace(reading, expectation=self._text())
        right = next((backend for backend, votes in backend_votes(self._document).items() if votes < 0), "")
        is_plain = bool(any(reading.expectation.values) or reading.expectation.output) and any(
            PLAINLY_RIGHT.search(self._document.pieces[index].text) for index in self._indices
        )
        return replace(
            reading, expectation=replace(reading.expectation, right_backend=right, is_plain=is_plain)
        )

    def _all_claims(self) -> list[Claim]:
        return [claim for index in self._indices for claim in self._claims(index)]

    def _text(self) -> Expectation:
        """Lines of IR, or what a program printed under one of MLIR's runners."""
        shown: dict[Label | None, str] = {}
        for index in self._indices:
            piece = self._document.pieces[index]
            if piece.role is Role.OUTPUT or (piece.role is Role.IR and is_output(self._document, index)):
                label = self._heading(index) or (Label.SHOWN if piece.role is Role.IR else None)
                lines = _MEMREF_HEADER.sub("", piece.text[: limits.TEXT_CHARS]).splitlines()
                shown.setdefault(label, "\n".join(line for line in lines if line.strip(" ./")))
        for claim in self._all_claims() if executes(self._plan.commands) else ():
            numbers = ", ".join(claim.numbers)
            shown.setdefault(claim.label, f"[{numbers}]" if len(claim.numbers) > 1 else numbers)
        right, wrong = shown.get(Label.RIGHT, ""), shown.get(Label.WRONG) or shown.get(Label.SHOWN, "")
        unwanted = unwanted_ops(self._document.prose(0))
        return Expectation(output=right if right != wrong else "", wrong_output=wrong, unwanted_ops=unwanted)

    def _claims(self, index: int) -> Iterator[Claim]:
        piece = self._document.pieces[index]
        if piece.role is Role.EXPECTED:
            kind, _, numbers = piece.text.rpartition("=")
            yield Claim(
                Label.RIGHT, tuple(numbers.split()), is_splat=not kind and " " not in numbers, is_checked=True
            )
        elif piece.role is Role.PROSE:
            yield from read_claims(piece.text, self._backend, None, is_prose=True)
        elif piece.role is Role.OUTPUT:
            yield from read_claims(piece.text, self._backend, self._heading(index), is_prose=False)

    def _heading(self, index: int) -> Label | None:
        """From the sentence that introduces some output, else from the command that printed it."""
        lead = self._document.lead_in(index)
        said = label_of(re.sub(r"`[^`]{20,}+`|`-[^`]*+`", "it ", lead) + " so", self._backend)
        printer, chosen = self._printers.get(index), self._plan.mention
        if said is Label.RIGHT or not chosen:
            return said
        if not printer:
            return Label.RIGHT if self._leaves_out_a_flag(lead) else said
        if printer.commands == chosen.commands:
            return Label.RIGHT if self._plan.is_amended else Label.WRONG
        theirs, ours = printer.commands[-1], chosen.commands[-1]
        if theirs.tool != ours.tool or printer.is_scripted:
            return said
        is_same_call = all(theirs.values(name) == ours.values(name) for name in ("input", "function", "e"))
        return (
            Label.RIGHT if is_same_call and printer.chain[0].source == chosen.chain[0].source else Label.GIVEN
        )

    def _leaves_out_a_flag(self, lead: str) -> bool:
        flag = _LEFT_OUT_FLAG.search(lead)
        names = {option_name(arg) for command in self._plan.commands for arg in command.args}
        return bool(flag and (not flag[1] or flag[1] in names))


def _scope(document: Document, source: Source, plan: Plan, others: Sequence[Source]) -> list[int]:
    """The pieces from this program to the next, then the post of its command, and replies without IR."""
    starts = sorted(other.index for other in others if other.post == source.post)
    begin = 0 if source.index == starts[0] else source.index
    end = next((start for start in starts if start > source.index), len(document.pieces))
    own = [index for index in document.indices(source.post) if begin <= index < end]
    replies = range(source.post + 1, source.post + 1 + _REPLIES)
    posts = dict.fromkeys([plan.mention.post if plan.mention else source.post, *replies])
    with_ir = {other.post for other in others}
    return [*own, *(index for post in posts if post not in with_ir for index in document.indices(post))][
        :_PIECES
    ]
