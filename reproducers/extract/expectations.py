"""What a program should give and what it gave, from the values and output that a thread shows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reproducers.extract import limits
from reproducers.extract.claims import Claim, Label, label_of, read_claims
from reproducers.extract.functions import Function, ValueType
from reproducers.extract.mentions import Mention
from reproducers.extract.pieces import Role
from reproducers.extract.plans import Plan
from reproducers.extract.reading import Reading
from reproducers.extract.sources import Source, is_output
from reproducers.extract.targets import backend_used
from reproducers.model import Expectation

_MEMREF_HEADER = re.compile(r"^(?:Unranked )?Memref base@[^\n]*?data = ?\n?", re.MULTILINE)
_SCOPE = 200  # Pieces.


class Shown:
    """The part of a thread that speaks of one program and its commands."""

    def __init__(
        self,
        reading: Reading,
        source: Source,
        plan: Plan,
        mentions: Sequence[Mention],
        others: Sequence[Source],
    ):
        self._reading, self._plan = reading, plan
        self._backend = backend_used(plan.commands)
        self._printers = {index: mention for mention in mentions for index in mention.outputs}
        self._indices = _scope(reading, source, plan, others)

    def claims(self) -> list[Claim]:
        return [claim for index in self._indices for claim in self._claims(index)]

    def text(self) -> Expectation:
        """Lines of IR, or what a program printed."""
        shown: dict[Label | None, str] = {}
        for index in self._indices:
            piece = self._reading.pieces[index]
            if piece.role is Role.OUTPUT or (piece.role is Role.IR and is_output(self._reading, index)):
                label = self._heading(index) or (Label.SHOWN if piece.role is Role.IR else None)
                lines = _MEMREF_HEADER.sub("", piece.text[: limits.TEXT_CHARS]).splitlines()
                shown.setdefault(
                    label, "\n".join(line for line in lines if line.strip() not in ("", "...", "// ..."))
                )
        if self._plan.runs:
            for claim in self.claims():
                shown.setdefault(claim.label, "\n".join(claim.numbers)) if len(claim.numbers) == 1 else None
        right, wrong = shown.get(Label.RIGHT, ""), shown.get(Label.WRONG) or shown.get(Label.SHOWN, "")
        return Expectation(output=right if right != wrong else "", wrong_output=wrong)

    def _claims(self, index: int) -> Iterator[Claim]:
        piece = self._reading.pieces[index]
        if piece.role is Role.EXPECTED:
            kind, _, numbers = piece.text.rpartition("=")
            yield Claim(Label.RIGHT, tuple(numbers.split()), is_splat=not kind and " " not in numbers)
        elif piece.role is Role.PROSE:
            yield from read_claims(
                piece.text.partition("### Version information")[0], self._backend, None, is_prose=True
            )
        elif piece.role is Role.OUTPUT:
            text = re.sub(r"(?m)^\[FAILED\] (result\[\d+\]:)[^\n]*+", r"\1", piece.text)
            yield from read_claims(text, self._backend, self._heading(index), is_prose=False)

    def _heading(self, index: int) -> Label | None:
        """From the sentence that introduces some output, else from the command that printed it."""
        said = label_of(re.sub(r"`[^`]{20,}`|`-[^`]*+`", " ", self._reading.lead_in(index)), self._backend)
        printer, chosen = self._printers.get(index), self._plan.mention
        if said is Label.RIGHT or not printer or not chosen:
            return said
        if printer.commands == chosen.commands:
            return Label.WRONG
        is_rival = printer.commands[-1].tool == chosen.commands[-1].tool and not printer.is_scripted
        same_inputs = printer.commands[-1].values("input") == chosen.commands[-1].values("input")
        return (Label.RIGHT if same_inputs else Label.GIVEN) if is_rival else said


def by_result(
    claims: Sequence[Claim], labels: Sequence[Label], function: Function | None
) -> tuple[str | None, ...]:
    """Gives each value to the result that it names, else to the first free one that it fits."""
    types = function.results if function and function.results else (ValueType(None),)
    values: list[Claim | None] = [None] * len(types)
    chosen = [claim for label in labels for claim in claims if claim.label is label]
    for claim in chosen:
        places = range(len(types)) if claim.result is None else [claim.result]
        place = next(
            (p for p in places if p < len(types) and values[p] is None and _fits(claim, types[p])), None
        )
        is_repeat = claim.result is None and any(value and _same(value, claim) for value in values)
        if place is not None and not is_repeat:
            values[place] = claim
    return tuple(value and value.text for value in values) if any(values) else ()


def given_inputs(claims: Sequence[Claim], function: Function) -> list[str]:
    """Values that the text gives as inputs, if there is one that fits each argument."""
    given = [claim for claim in claims if claim.label is Label.GIVEN]
    inputs = []
    for argument in function.arguments:
        claim = next((claim for claim in given if argument.element and _fits(claim, argument)), None)
        if claim is None or (argument.dims is None and not claim.type):
            return []
        given = given[given.index(claim) + 1 :]
        kind = "x".join([*map(str, argument.dims or ()), argument.element])
        inputs.append(replace(claim, type="" if argument.is_scalar else claim.type or kind).text)
    return inputs


def _fits(claim: Claim, kind: ValueType) -> bool:
    count = len(claim.numbers)
    if claim.type:
        dims = tuple(map(int, claim.type[:200].split("x")[:-1]))
        return kind.dims in (None, dims) and count in (1, ValueType(dims).size)
    return count == kind.size or (count == 1 and claim.is_splat) or (kind.size is None and count > 1)


def _same(one: Claim, other: Claim) -> bool:
    return [*map(float, one.numbers)] == [*map(float, other.numbers)]


def _scope(reading: Reading, source: Source, plan: Plan, others: Sequence[Source]) -> list[int]:
    """The pieces from this program to the next, then the rest of its post, its command's, and replies."""
    pieces = reading.pieces
    starts = sorted(other.index for other in others if other.post == source.post)
    begin = 0 if source.index == starts[0] else source.index
    end = next((start for start in starts if start > source.index), len(pieces))
    own = [index for index in range(begin, end) if pieces[index].post == source.post]
    with_ir = {other.post for other in others}
    posts = {plan.mention.post} if plan.mention else set()
    posts |= {post for post in range(source.post + 1, source.post + 4) if post not in with_ir}
    if source.origin.startswith("comment") and 0 not in with_ir and plan.mention and plan.mention.post:
        posts.discard(0)
    rest = [index for index, piece in enumerate(pieces) if piece.post in posts and piece.post != source.post]
    return [*own, *rest][:_SCOPE]
