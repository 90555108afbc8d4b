"""IREE's HAL dialect, apart from binding layouts."""

from functools import partial

from rules.engine.patterns import Holes, fill, rewrite
from rules.transforms.ir import Scope, braces, dictionary, rewrite_statements

_EXPORT = "hal.executable.export $head layout($layout)"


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
