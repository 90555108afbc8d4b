"""Follows a script's statements to find the IR that it holds and what it asks the tools to do."""

import ast
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reproducers.extract import limits
from reproducers.extract.commands.options import bare_name
from reproducers.extract.ir.functions import read_functions
from reproducers.extract.scripts import constants
from reproducers.extract.scripts.constants import UNKNOWN, name_of
from reproducers.extract.scripts.source import parse
from reproducers.extract.scripts.tools import ToolCalls

MAX_STEPS = 300_000  # Statements and expressions; a folded value also counts for its size.
FOLD_STEPS, ELEMENTS_PER_STEP = 100, 100
MAX_DEPTH = 60
_HOLDS_IR = re.compile(r"func(?:\.func)? (?:public |private )?@|module (?:\{|@|attr|Logical)")
_EXPECTED = re.compile(r"expect|golden|^ref|_ref$|want|correct|truth", re.IGNORECASE)
_COMPARES = (
    "assert_allclose",
    "assert_array_equal",
    "assert_array_almost_equal",
    "assert_equal",
    "allclose",
    "array_equal",
)


@dataclass
class Findings:
    shell: list[str]  # Its calls, as the equivalent command lines.
    programs: list[str] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Export:
    """A function of the compiled module, held in a variable."""

    name: str


def read_script(source: str) -> Findings:
    reader = _Reader()
    with np.errstate(all="ignore"):
        tree = parse(source)
        parts = {
            id(part) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values
        }
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and id(node) not in parts:
                reader.note_program(node.value)
        reader.run(tree.body)
        for name, function in list(reader.functions.items()):
            if name not in reader.called:  # Such as a test that pytest would call.
                reader.run(function.body)
    return reader.findings


class _Reader:
    def __init__(self) -> None:
        self.tools = ToolCalls()
        self.findings = Findings(self.tools.lines)
        self.names: dict[str, Any] = {}
        self.functions: dict[str, ast.FunctionDef] = {}
        self.called: set[str] = set()
        self.exports: set[str] = set()
        self.steps = self.depth = 0

    def run(self, statements: list[ast.stmt]) -> Any:
        for statement in statements:
            self.steps += 1
            if self.steps > MAX_STEPS:
                break
            match statement:
                case ast.FunctionDef():
                    self.functions[statement.name] = statement
                case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) if statement.value:
                    self.bind(target, self.value(statement.value))
                case ast.AugAssign(target=target):
                    self.bind(target, self.value(ast.BinOp(target, statement.op, statement.value)))
                case ast.Expr(value=value) | ast.Assert(test=value):
                    self.value(value)
                case ast.Return(value=ast.expr() as value):
                    return self.value(value)
                case ast.For():
                    items = self.value(statement.iter)
                    for item in items[:8] if isinstance(items, list | tuple) else [UNKNOWN]:
                        self.bind(statement.target, item)
                        self.run(statement.body)
                case ast.If() | ast.With() | ast.Try() | ast.ClassDef():
                    self.run(statement.body)
        return UNKNOWN

    def bind(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            known = isinstance(value, list | tuple) and len(value) == len(target.elts)
            for index, element in enumerate(target.elts):
                self.bind(element, value[index] if known else UNKNOWN)
        elif isinstance(target, ast.Subscript):  # The array is no longer what was folded.
            self.names[name_of(target.value)] = UNKNOWN
        else:
            self.names[name_of(target)] = value
            if _EXPECTED.search(name_of(target)):
                self.expect(value)

    def expect(self, value: Any) -> None:
        is_list = isinstance(value, list)
        text = self.fold(
            constants.spelt, self.fold(constants.array_call, "array", None, [value], {}) if is_list else value
        )
        text = text.partition("=")[2] if is_list and isinstance(text, str) else text
        if isinstance(text, str) and text not in self.findings.expected[: limits.PROGRAMS]:
            self.findings.expected.append(text)

    def fold(self, function: Any, *args: Any) -> Any:
        if self.steps > MAX_STEPS:
            return UNKNOWN
        try:
            value = function(*args)
        except ArithmeticError, AttributeError, LookupError, TypeError, ValueError:
            value = UNKNOWN  # The script itself would have raised.
        self.steps += FOLD_STEPS + sum(map(constants.cost, (value, *args))) // ELEMENTS_PER_STEP
        return value

    def value(self, node: ast.expr | None) -> Any:
        self.steps += 1
        if self.steps > MAX_STEPS or self.depth > MAX_DEPTH:
            return UNKNOWN
        self.depth += 1
        value = self.evaluate(node)
        self.depth -= 1
        return value

    def note_program(self, value: Any) -> Any:
        programs = self.findings.programs
        if isinstance(value, str) and len(programs) < limits.PROGRAMS and _HOLDS_IR.search(value):
            programs.append(value)
            self.exports.update(function.name for function in read_functions(value))
        return value

    def evaluate(self, node: ast.expr | None) -> Any:
        match node:
            case None:
                return None
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return self.names.get(name, UNKNOWN)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                values = self.values(items)
                return values if isinstance(node, ast.List) else tuple(values)
            case ast.Dict():
                return list(zip(map(self.value, node.keys), map(self.value, node.values), strict=True))
            case ast.JoinedStr(values=parts):
                return self.note_program(self.fold(self.formatted, parts))
            case ast.UnaryOp(op=ast.USub()):
                operand = self.value(node.operand)
                return (
                    -operand
                    if isinstance(operand, int | float)
                    else self.fold(constants.combine, ast.Mult(), -1, operand)
                )
            case ast.BinOp():
                return self.fold(constants.combine, node.op, self.value(node.left), self.value(node.right))
            case ast.Attribute() | ast.Subscript() if name_of(node) in self.exports:
                self.value(node.value)
                return _Export(name_of(node))
            case ast.Attribute(attr=name):
                is_enum = name_of(node.value) == "InputType"
                return name.lower() if is_enum else constants.attribute(self.value(node.value), name)
            case ast.Subscript():
                owner, index = self.value(node.value), self.value(node.slice)
                is_plain = not any(
                    isinstance(i, list | np.ndarray) for i in (index if isinstance(index, tuple) else [index])
                )
                return self.fold(lambda: owner[index]) if is_plain else UNKNOWN
            case ast.Slice():
                return slice(self.value(node.lower), self.value(node.upper), self.value(node.step))
            case ast.Call():
                return self.call(node)
        return UNKNOWN

    def formatted(self, parts: list[ast.expr]) -> Any:
        values = [
            self.value(p.value) if isinstance(p, ast.FormattedValue) else getattr(p, "value", "")
            for p in parts
        ]
        texts = [str(value) if isinstance(value, str | int | float) else "$unknown" for value in values]
        return "".join(texts) if sum(map(len, texts)) <= constants.MAX_STRING else UNKNOWN

    def values(self, nodes: list[ast.expr]) -> list[Any]:
        values: list[Any] = []
        for node in nodes:
            value = self.value(node.value if isinstance(node, ast.Starred) else node)
            is_spread = (
                isinstance(node, ast.Starred) and isinstance(value, list | tuple) and len(value) < 1000
            )
            values.extend(value if is_spread else [value])
        return values

    def call(self, node: ast.Call) -> Any:
        name, args = name_of(node.func), self.values(node.args)
        keywords = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        if isinstance(node.func, ast.Name) and name in self.functions:
            return self.enter(self.functions[name], args, keywords)
        receiver = node.func.value if isinstance(node.func, ast.Attribute) else None
        owner = self.value(receiver)
        prefix = name_of(receiver) if receiver else ""
        if prefix in ("np", "numpy") or isinstance(owner, np.ndarray):
            return self.numpy_call(name, owner, args, keywords)
        callee = (_Export(name) if name in self.exports else None) if receiver else self.value(node.func)
        if isinstance(callee, _Export):
            inputs = [arg if isinstance(arg, str) else self.fold(constants.spelt, arg) for arg in args]
            self.tools.invoke(callee.name, inputs)
        elif name in _COMPARES:
            return self.numpy_call(name, owner, args, keywords)
        elif name in ("asdevicearray", "dedent") and args:
            return args[min(len(args), 2) - 1]
        elif name in ("items", "strip", "encode"):
            return owner
        else:
            self.tools.note(f"{prefix}.{name}" if prefix == "PassManager" else name, args, keywords)
        return UNKNOWN

    def numpy_call(self, name: str, owner: Any, args: list[Any], keywords: dict[str, Any]) -> Any:
        if name in _COMPARES:
            for value in [arg for arg in args[:2] if arg is not UNKNOWN][-1:]:
                self.expect(value)
        if name == "load" and args and isinstance(args[0], str):
            return f"@{bare_name(args[0][-300:])}"
        return self.fold(constants.array_call, name, owner, args, keywords)

    def enter(self, function: ast.FunctionDef, args: list[Any], keywords: dict[str, Any]) -> Any:
        self.called.add(function.name)
        names = [argument.arg for argument in function.args.args]
        defaults = zip(reversed(names), map(self.value, reversed(function.args.defaults)), strict=False)
        self.names.update({**dict(defaults), **dict(zip(names, args, strict=False)), **keywords})
        self.depth += 10
        result = self.run(function.body)
        self.depth -= 10
        return result
