"""Tells IR that goes into a tool from IR that comes, or should come, out of one."""

import re

from reproducers.extract import limits
from reproducers.extract.document import Document
from reproducers.extract.text.pieces import Role
from reproducers.extract.text.programs import Shape
from reproducers.extract.words import cues
from reproducers.extract.words.cues import any_of

AS_INPUT = any_of(
    r"repro|reduc(?:ed|ing|tion of)|minim|small(?:er|est)|simpl(?:er|ified (?:case|version))|standalone",
    r"input\b|test ?case|enough|down to|original\b|before\b|another\b|variant\b|similar",
    r"(?:fails?|crash\w*|happens|hangs) (?:\w+ ){0,3}(?:on|with|for) th|same (?:error|crash|problem)",
)
_PLAINLY_OUTPUT = any_of(
    r"outputs?\b|result(?:s|ing)?\b|after\b|becomes?\b|actual\b|expect|should\b|ought\b|propos",
    r"(?:lower|convert|transform|rewrit|fold|canonicaliz|simplif|optimiz)\w+\b[^.]{0,40}\b(?:in)?to\b",
)
_AS_OUTPUT = any_of(
    _PLAINLY_OUTPUT.pattern,
    r"(?:produce|generate|give|yield|emit|print)(?:s|d|ed)?\b|(?:I|we) (?:get|got|see)\b",
    r"comes? (?:out|back)|ends? up|(?:into|instead|would|actually)\b",
)
_HEADING = re.compile(r"\W*+(?:\w++ )?(?:expected|actual|output|observed)(?: \w++)?\W*+", re.IGNORECASE)
_PRINTED_BY = re.compile(r"//[^\n]{0,40}-opt -[^\n]{0,400}:\n")
_DUMP = re.compile(r"IR Dump (Before|After) [^\s(]++(?: \(([\w-]++)\)|: ([\w-]++))?[^\n]*+$")


def dump_header(document: Document, index: int) -> tuple[str, str]:
    """For dumped IR, "Before" or "After", and the flag of the pass if the header names it."""
    before = document.beside(index, -1)
    header = _DUMP.search(before.text[-300:]) if before and before.role is Role.OUTPUT else None
    return (header[1], header[2] or header[3] or "") if header else ("", "")


def is_output(document: Document, index: int) -> bool:
    """Whether IR is shown as what a tool prints, or should print, for some earlier IR."""
    piece, lead = document.pieces[index], document.lead_in(index)
    if piece.origin:
        return False
    if _HEADING.fullmatch(lead.rpartition("\n")[2]):
        return True
    earlier = [
        other.post
        for other in document.pieces[max(index - limits.PROGRAMS, 0) : index]
        if other.shape in (Shape.PROGRAM, piece.shape)
    ]
    if not earlier:
        return False
    if piece.follows_command or _PRINTED_BY.match(piece.text) or dump_header(document, index)[0] == "After":
        return True
    words = cues.without_code(lead)
    inputs = [word.start() for word in AS_INPUT.finditer(words)]
    if piece.post not in earlier:
        after = document.beside(index, 1)
        is_used = after and after.role is Role.COMMAND
        return not inputs and not is_used and bool(_PLAINLY_OUTPUT.search(words))
    outputs = [word.start() for word in _AS_OUTPUT.finditer(words)]
    return (
        bool(outputs)
        and outputs[-1] > max(inputs, default=-1)
        and not re.search(r"\b[Rr]educ(?:ed|ing)", words)
    )
