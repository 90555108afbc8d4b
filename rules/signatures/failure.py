"""A message read by its class: the op, subject and types that it is about."""

import math
import re
from dataclasses import dataclass

from rules.signatures.log import Message
from rules.signatures.tables import FailureClass, Source, classes, normalised, renamed

ORDINARY_TYPES = frozenset({"f32", "i32", "index"})  # Every backend handles these.
LARGE_VECTOR = 16  # Elements. No SPIR-V vector has more.

_ELEMENT = r"(?:(?<![\w.%@#])|(?<=[\d?\]*]x))(?:v\d+)?(complex|index|[su]?i\d+|b?f\d+(?:E\d\w*)?)\b"


@dataclass(frozen=True)
class Failure:
    failure_class: FailureClass
    text: str  # Normalised.
    op: str = ""
    subject: str = ""
    named_types: str = ""  # As the message gives them.
    op_types: str = ""  # As the op that it points at has them.


def read_failure(message: Message) -> Failure:
    text = renamed(message.text)
    failure_class, groups = next(
        (entry, found.groupdict(""))
        for entry in classes()
        if entry.source is message.source and (found := re.search(entry.match, text))
    )
    named_op = re.match(r"'([\w.$]+)' op ", text)
    op = groups.get("op") or (named_op[1] if named_op else "")
    shown = renamed(message.current_op or message.quoted) if failure_class.identity else ""
    if not message.current_op and op not in shown:
        shown = ""  # The input's op, from which the failing one was lowered.
    if op == "torch.operator" and (wrapped := re.search(r'"((?:onnx|torch\.aten)\.[\w.]+)"', shown)):
        op = f"{op} {wrapped[1]}"
    subject = groups.get("subject", "")
    return Failure(
        failure_class, normalised(text), op, subject, groups.get("types", ""), _without_attributes(shown)
    )


def class_of(source: Source) -> FailureClass:
    """The most general class of a source."""
    return next(entry for entry in reversed(classes()) if entry.source is source)


def element_types(text: str) -> set[str]:
    return {name.removeprefix("s") for name in re.findall(_ELEMENT, text)}


def type_traits(text: str) -> list[str]:
    """What is unusual about the types in `text`. Shapes differ between reports of one bug; this does not."""
    traits = sorted(element_types(text) - ORDINARY_TYPES)
    if re.search(r"tensor<[\[\dx,]*[?*]", text):
        traits.append("dynamic")
    shapes = re.findall(r"vector<((?:\d{1,9}x){1,9})", text)
    if any(math.prod(map(int, shape.split("x")[:-1])) > LARGE_VECTOR for shape in shapes):
        traits.append("large vector")
    return traits


def _without_attributes(op: str) -> str:
    while (shorter := re.sub(r"\{[^{}]*\}", "", op)) != op:
        op = shorter
    return op
