"""Follows a script's statements to find the IR that it holds and what it asks the tools to do."""

import ast
import re
import shlex
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reproducers.extract import limits
from reproducers.extract.commands.options import bare_name
from reproducers.extract.ir.functions import read_functions
from reproducers.extract.scripts import constants
from reproducers.extract.scripts.constants import UNKNOWN, name_of
from reproducers.extract.scripts.source import parse
from reproducers.extract.words.targets import device_for

MAX_STEPS = 100_000
MAX_FOLDS = 300  # Operations on arrays and strings, each of bounded size.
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
_NAMES_DEVICE = ("Config", "get_device", "get_driver", "create_device", "get_first_device")
_COMPILE_OPTIONS = {"target_backends": "iree-hal-target-backends", "input_type": "iree-input-type"}


@dataclass
class Findings:
    programs: list[str] = field(default_factory=list)
    shell: list[str] = field(default_factory=list)  # Its calls, as the equivalent command lines.
    expected: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Export:
    """A function of the compiled module, held in a variable."""

    name: str


def read_script(source: str) -> Findings:
    reader = _Reader()
    with np.errstate(all="ignore"):
        tree = parse(source)
        reader.run(tree.body)
        for name, function in list(reader.functions.items()):
            if name not in reader.called:  # Such as a test that pytest would call.
                reader.run(function.body)
    return reader.findings


class _Reader:
    def __init__(self) -> None:
        self.findings = Findings()
        self.names: dict[str, Any] = {}
        self.functions: dict[str, ast.FunctionDef] = {}
        self.called: set[str] = set()
        self.exports: set[str] = set()
        self.device = ""
        self.steps = self.folds = self.depth = 0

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
        if isinstance(value, list):
            numbers = constants.spelt(self.fold(constants.array_call, "array", None, [value], {}))
            text = numbers and numbers.partition("=")[2]
        else:
            text = constants.spelt(value)
        if text and text not in self.findings.expected and len(self.findings.expected) < 16:
            self.findings.expected.append(text)

    def fold(self, function: Any, *args: Any) -> Any:
        self.folds += 1
        try:
            return function(*args) if self.folds <= MAX_FOLDS else UNKNOWN
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return UNKNOWN  # The script itself would have raised.

    def value(self, node: ast.expr | None) -> Any:
        self.steps += not isinstance(node, ast.Constant)
        if self.steps > MAX_STEPS or self.depth > 60:
            return UNKNOWN
        self.depth += 1
        value = self.evaluate(node)
        self.depth -= 1
        if isinstance(value, str) and len(self.findings.programs) < limits.PROGRAMS:
            self.note_program(value, node)
        return value

    def note_program(self, text: str, node: ast.expr | None) -> None:
        is_new = isinstance(node, ast.Constant | ast.JoinedStr) and text not in self.findings.programs
        if is_new and _HOLDS_IR.search(text):
            self.findings.programs.append(text)
            self.exports.update(function.name for function in read_functions(text))

    def evaluate(self, node: ast.expr | None) -> Any:
        match node:
            case None:
                return None
            case ast.Constant(value=value):
                return value.decode(errors="replace") if isinstance(value, bytes) else value
            case ast.Name(id=name):
                return self.names.get(name, UNKNOWN)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                values = self.values(items)
                return values if isinstance(node, ast.List) else tuple(values)
            case ast.Dict():
                return list(zip(map(self.value, node.keys), map(self.value, node.values), strict=True))
            case ast.JoinedStr(values=parts):
                return self.fold(self.formatted, parts)
            case ast.UnaryOp(op=ast.USub()):
                operand = self.value(node.operand)
                return -operand if isinstance(operand, int | float) else self.fold(np.negative, operand)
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
        is_method = isinstance(node.func, ast.Attribute)
        owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else None
        callee = (
            _Export(name)
            if is_method and name in self.exports
            else None
            if is_method
            else self.value(node.func)
        )
        self.note_device(name, args, keywords)
        if isinstance(callee, _Export) and name_of(getattr(node.func, "value", node.func)) not in (
            "np",
            "numpy",
        ):
            inputs = [
                f"--input={constants.spelt(arg) or (arg if isinstance(arg, str) else '$unknown')}"
                for arg in args[:64]
            ]
            self.emit(
                "iree-run-module",
                *[f"--device={self.device}"] * bool(self.device),
                f"--function={callee.name}",
                *inputs,
            )
        elif name in ("compile_str", "compile_file"):
            self.emit("iree-compile", "script.mlir", *_compile_flags(keywords))
        elif name in ("run", "check_call", "check_output", "Popen", "call", "system") and args:
            self.emit(*args[0]) if isinstance(args[0], list) else self.findings.shell.extend(
                _strings(args[:1])
            )
        elif name == "parse" and "PassManager" in ast.unparse(node.func)[-60:]:
            self.emit("mlir-opt", *(f"--pass-pipeline={text}" for text in _strings(args[:1])))
        elif name in _COMPARES:
            for value in args[1:2] if args[1:2] and args[1] is not UNKNOWN else args[:1]:
                self.expect(value)
        elif name == "load" and _strings(args[:1]):
            return f"@{bare_name(args[0])}"
        elif name == "asdevicearray" and len(args) > 1:
            return args[1]
        elif name in ("items", "strip", "encode", "dedent"):
            return args[0] if name == "dedent" and args else owner
        elif args or isinstance(owner, np.ndarray):
            return self.fold(constants.array_call, name, owner, args, keywords)
        return UNKNOWN

    def enter(self, function: ast.FunctionDef, args: list[Any], keywords: dict[str, Any]) -> Any:
        self.called.add(function.name)
        names = [argument.arg for argument in function.args.args]
        defaults = zip(reversed(names), map(self.value, reversed(function.args.defaults)), strict=False)
        self.names.update({**dict(defaults), **dict(zip(names, args, strict=False)), **keywords})
        self.depth += 10
        result = self.run(function.body)
        self.depth -= 10
        return result

    def note_device(self, name: str, args: list[Any], keywords: dict[str, Any]) -> None:
        named = [keywords.get(key) for key in ("driver", "driver_name", "device")]
        devices = _strings([*named, *args[:1]] if name in _NAMES_DEVICE else named)
        if name.startswith("load_vm_"):
            devices += [device_for(backend) for backend in _strings([keywords.get("backend")])]
        self.device = devices[0] if devices and name not in constants.DTYPES else self.device

    def emit(self, *words: Any) -> None:
        if len(self.findings.shell) < limits.COMMANDS:
            self.findings.shell.append(
                shlex.join(word if isinstance(word, str) else "$unknown" for word in words[:1000])
            )


def _strings(values: Any) -> list[str]:
    return [
        value
        for value in (values if isinstance(values, list | tuple) else [values])
        if isinstance(value, str)
    ]


def _compile_flags(keywords: dict[str, Any]) -> list[str]:
    named = [
        f"--{flag}={value}" for key, flag in _COMPILE_OPTIONS.items() for value in _strings(keywords.get(key))
    ]
    return [*named, *_strings(keywords.get("extra_args"))]
