"""The LLVM dialect."""

import re

from rules.engine.patterns import Holes, fill, rewrite
from rules.tokens import split_list


def _pointee(body: str) -> str | None:
    """What `ptr<body>` points to. The builtin types have no prefix inside it, and neither have LLVM's."""
    first = next(iter(split_list(body)), "0")
    if first.isdigit():
        return None  # An opaque pointer, with its address space.
    return f"!llvm.{first}" if re.match(r"(?:ptr|struct|array|func|vec)\b", first) else first


def opaque_pointers(code: str) -> str:
    """Ops that took the pointee from the pointer's type now spell it out."""
    for source, target in (
        ("llvm.load $operand : !llvm.ptr<$body>;", "llvm.load $operand : !llvm.ptr<$body> -> $pointee"),
        ("llvm.store $operands : !llvm.ptr<$body>;", "llvm.store $operands : $pointee, !llvm.ptr<$body>"),
        (
            "llvm.getelementptr $operands : (!llvm.ptr<$body>$rest) -> ${result:term};",
            "llvm.getelementptr $operands : (!llvm.ptr<$body>$rest) -> $result, $pointee",
        ),
    ):

        def spell_out(holes: Holes, target: str = target) -> str | None:
            pointee = _pointee(holes["body"])
            return pointee and fill(target, holes | {"pointee": pointee})

        code = rewrite(code, source, spell_out)

    def opaque(holes: Holes) -> str | None:
        space = split_list(holes["body"])[1:]
        return _pointee(holes["body"]) and (f"ptr<{space[0]}>" if space else "ptr")

    def qualified(holes: Holes) -> str | None:
        pointer = opaque(holes)
        return pointer and f"!llvm.{pointer}"

    return rewrite(rewrite(code, "!llvm.ptr<$body>", qualified), "ptr<$body>", opaque)
