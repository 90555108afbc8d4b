"""IREE's HAL dialect, apart from binding layouts."""

import re
from functools import partial

from rules.engine.patterns import Holes, fill, rewrite
from rules.transforms.ir import Scope, braces, dictionary, rewrite_statements

_EXPORT = "hal.executable.export $head layout($layout)"
_INDEX = re.compile(
    r"(%[\w$.-]++)\s*(?:=\s*(?:arith\.constant\s+\d+|hal\.executable\.export\.ordinal\s+target\([^()]*\))\s*)?"
    r":\s*index\b"
)


def list_executable_targets(code: str) -> str:
    def build(holes: Holes) -> str | None:
        configuration = dictionary(holes["configuration"])
        if not (targets := configuration.pop("executable_targets", None)):
            return None
        return (
            f"#hal.device.target<{holes['id']},{braces(configuration)}{',' * bool(configuration)} {targets}>"
        )

    return rewrite(code, "#hal.device.target<${id:term}, {$configuration}>", build)


def nest_executable_targets(code: str) -> str:
    def build(holes: Holes) -> str:
        configuration = dictionary(holes.get("configuration", "")) | {
            "executable_targets": f"[{holes['targets']}]"
        }
        return f"#hal.device.target<{holes['id']},{braces(configuration)}>"

    code = rewrite(code, "#hal.device.target<${id:term}, {$configuration}, [$targets]>", build)
    return rewrite(code, "#hal.device.target<${id:term}, [$targets]>", build)


def drop_binding_lists(code: str) -> str:
    entry = "hal.interface.bindings = [$bindings]"
    for source in (f"{entry},", f", {entry}", entry):
        code = rewrite(code, source, lambda holes: "")
    return code


def name_count_region(code: str) -> str:
    for attributes in ("", " attributes {$attributes}"):
        old = _EXPORT + attributes + " { ^${block:name}($arguments): $body }"
        new = _EXPORT + " count($arguments) -> (index, index, index) {\n      $body\n    }" + attributes
        code = rewrite(code, old, partial(fill, new))
    return code


def unname_count_region(code: str) -> str:
    for attributes in (" attributes {$attributes}", ""):
        new = _EXPORT + " count($arguments) -> ($types) { $body }" + attributes
        old = _EXPORT + attributes + " {\n    ^bb0($arguments):\n      $body\n    }"
        code = rewrite(code, new, partial(fill, old))
    return code


def first_device(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> list[str]:
        return [f"{(index := scope.fresh('first'))} = arith.constant 0 : index", f"hal.devices.get {index}"]

    return rewrite_statements(code, "hal.ex.shared_device", build)


def add_any_affinity(code: str, **places: str) -> str:
    """`places` gives the text on either side of where the operand is missing."""
    scope = Scope(code)

    def build(before: str, after: str, holes: Holes) -> list[str]:
        queue = scope.fresh("any_queue")
        return [f"{queue} = arith.constant -1 : i64", fill(f"{before} affinity({queue}) {after}", holes)]

    for before, after in places.items():
        code = rewrite_statements(code, f"{before} {after}", partial(build, before, after))
    return code


def memory_types_to_operands(code: str) -> str:
    scope = Scope(code)

    def build(source: str, holes: Holes) -> list[str] | None:
        if holes["type"].startswith("%"):
            return None
        type_, usage = scope.fresh("type"), scope.fresh("usage")
        words = {name: holes[name].strip('"') for name in ("type", "usage")}
        return [
            f'{type_} = hal.memory_type<"{words["type"]}"> : i32',
            f'{usage} = hal.buffer_usage<"{words["usage"]}"> : i32',
            fill(source, holes | {"type": type_, "usage": usage}),
        ]

    for op in ("hal.allocator.allocate", "hal.allocator.import", "hal.device.queue.alloca"):
        source = op + "<$owner> $operands type($type) usage($usage)"
        code = rewrite_statements(code, source, partial(build, source))
    return code


def alias_export_storage(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> list[str]:
        holes["aliased"] = scope.fresh("aliased")
        holes["stored"] = holes["types"].rpartition(" as ")[2]
        export = "hal.tensor.export $aliased $name : $types ->"
        return [fill("$aliased = hal.tensor.alias $tensor : $stored to $storage", holes), fill(export, holes)]

    return rewrite_statements(
        code, "hal.tensor.export ${tensor:value} $name into($storage) : $types ->", build
    )


def widen_ordinals(code: str) -> str:
    scope = Scope(code)
    indices = {match[1] for match in _INDEX.finditer(code)}

    def build(source: str, holes: Holes) -> list[str] | None:
        if holes["ordinal"] not in indices:
            return None
        export = scope.fresh("export")
        return [
            f"{export} = arith.index_cast {holes['ordinal']} : index to i64",
            fill(source, holes | {"ordinal": export}),
        ]

    for op in ("hal.command_buffer.dispatch", "hal.command_buffer.dispatch.indirect"):
        source = op + "<$buffer> target($executable)[$ordinal]"
        code = rewrite_statements(code, source, partial(build, source))
    return code
