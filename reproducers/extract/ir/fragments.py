"""Wraps loose ops into a function: free values become arguments, and unused results are returned."""

import re
import textwrap
from collections.abc import Iterator

from reproducers.extract import limits
from reproducers.extract.ir.optypes import VALUE, operand_types, result_types
from reproducers.extract.text import lines
from reproducers.extract.text.programs import without_strings

_RESULTS = re.compile(r"\s*+((?>(?:%[\w.$-]++(?::\d+)?[, ]*+)+))=\s*+")
_DEFINED = re.compile(r"(%[\w.$-]++)(?::\d+)?(?=(?:, *%[\w.$-]++){0,16} *=(?!=))")
_BLOCK_ARGUMENTS = re.compile(r"(?:\^\w++|reducer|\n|\)|\}) *+\((?=%[\w.$-]++ ?:)([^\n]{0,2000})")
_INDUCTION = re.compile(r"\b(?:forall|parallel) *\(([^)]{0,400})\)")
_NAMED_CONSTANT = re.compile(r"%c(-?\d+)(?:_i\d+)?(?:_\d+)?")
_TERMINATOR = re.compile(r"\s*+(?:(?:func|util)\.)?return\b([^:]*+):?(.*)", re.DOTALL)
_NEEDS_CONTEXT = re.compile(r"\bcall @|\bcallee = |^\"?\w+\.yield\b", re.MULTILINE)
# Without a version of the operator set, no ONNX op is converted. Most reported models use 17 to 21.
_ONNX_ATTRIBUTES = (
    " attributes {torch.onnx_meta.ir_version = 9 : si64, torch.onnx_meta.opset_version = 21 : si64}"
)


def wrap(fragment: str) -> str | None:
    """None when a type cannot be told from the text, or the ops need more than values."""
    if len(fragment) > limits.FRAGMENT_CHARS:
        return None
    found = list(_statements(textwrap.dedent(fragment)))
    aliases = [statement for statement in found if lines.ALIAS.match(statement.lstrip())]
    ops = [statement for statement in found if not lines.ALIAS.match(statement.lstrip())]
    ending = _TERMINATOR.match(ops[-1]) if ops else None
    ops = ops[:-1] if ending else ops
    code = [without_strings(op) for op in ops]
    if not ops or any(_NEEDS_CONTEXT.search(op) for op in code):
        return None
    free = _free_values(ops, "\n".join(code))
    results = {ending[1].strip(): ending[2].strip()} if ending else _unused_results(ops, code)
    if free is None or results is None or not all(map(_is_whole, results.values())):
        return None
    constants = {name: named[1] for name, kind in free.items() if (named := _constant(name, kind))}
    arguments = ", ".join(f"{name}: {kind}" for name, kind in free.items() if name not in constants)
    types = ", ".join(results.values())
    body = [
        *(f"{name} = arith.constant {value} : {free[name]}" for name, value in constants.items()),
        *ops,
        f"return {', '.join(results)} : {types}" if types else "return",
    ]
    attributes = _ONNX_ATTRIBUTES if '"onnx.' in fragment else ""
    header = f"func.func @main({arguments}){f' -> ({types})' if types else ''}{attributes} {{"
    return "\n".join([*aliases, header, textwrap.indent("\n".join(body), "  "), "}\n"])


def stands_alone(fragment: str) -> bool:
    """Whether the ops use no value from outside, so that mlir-opt takes them as they are."""
    code = without_strings(fragment[: limits.FRAGMENT_CHARS])
    return not _used_but_undefined(code) and not re.search(r"^\s{0,80}return\b", code, re.MULTILINE)


def _is_whole(kind: str) -> bool:
    """A log may be cut in the middle of a type."""
    return kind.count("<") == kind.count(">") - kind.count("->")


def _constant(name: str, kind: str) -> re.Match[str] | None:
    """The printer names a constant after its value, as in `%c0` and `%c4_i32`."""
    return _NAMED_CONSTANT.fullmatch(name) if re.fullmatch(r"index|i\d+", kind) else None


def _statements(fragment: str) -> Iterator[str]:
    current: list[str] = []
    depth = 0
    for line in fragment.splitlines():
        code = without_strings(line).strip()
        if not code:
            continue
        if current and depth == 0 and lines.starts_statement(code.replace('""(', '"a.b"(')):
            yield "\n".join(current)
            current = []
        current.append(line.rstrip())
        depth += sum(map(code.count, "({[")) - sum(map(code.count, ")}]"))
    if current:
        yield "\n".join(current)


def _used_but_undefined(code: str) -> list[str]:
    defined = set(_DEFINED.findall(code))
    defined.update(name for found in _INDUCTION.findall(code) for name in VALUE.findall(found))
    for found in _BLOCK_ARGUMENTS.findall(code):
        defined.update(re.findall(r"(%[\w.$-]++) ?:", found))
    return [name for name in dict.fromkeys(VALUE.findall(code)) if name.partition("#")[0] not in defined]


def _free_values(ops: list[str], code: str) -> dict[str, str] | None:
    types: dict[str, str] = {}
    for op in ops:
        # Ops inside regions use values from outside too.
        for statement in [op, *op.splitlines()[1:]]:
            for name, kind in operand_types(_without_results(statement)).items():
                types.setdefault(name, kind)
    free = _used_but_undefined(code)
    # Torch lowers lists and scalars only where they are constants.
    if any(
        name not in types or "#" in name or re.match(r"!torch\.(?!vtensor)", types[name]) for name in free
    ):
        return None
    return {name: types[name] for name in free}


def _unused_results(ops: list[str], code: list[str]) -> dict[str, str] | None:
    used = {name.partition("#")[0] for op in code for name in VALUE.findall(_without_results(op))}
    results: dict[str, str] = {}
    for op in ops:
        declared = _RESULTS.match(op)
        groups = re.findall(r"(%[\w.$-]+)(?::(\d{1,2}))?", declared[1]) if declared else []
        names = [f"{name}#{n}" if count else name for name, count in groups for n in range(int(count or 1))]
        if all(name.partition("#")[0] in used for name in names):
            continue
        types = result_types(_without_results(op))
        if len(types) != len(names):
            return None
        results.update(zip(names, types, strict=True))
    return results


def _without_results(statement: str) -> str:
    declared = _RESULTS.match(statement)
    return statement[declared.end() :] if declared else statement.strip()
