"""The SPIR-V dialect."""

import re
from collections.abc import Iterator

from rules.engine.patterns import Holes, fill, pattern, rewrite
from rules.engine.text import Edit, splice
from rules.tokens import split_list
from rules.transforms.ir import Scope, dictionary, entries, integers, listed, shaped

_CONSTANT = re.compile(r"(%[\w$.-]++)\s*=\s*spirv\.Constant\s+(\d{1,9})\b")
_ELEMENTS = re.compile(r"!spirv\.(?:array<\s*\d+\s*x|rtarray<|matrix<\s*\d+\s*x)(.*)>", re.DOTALL)
_MEMBERS = re.compile(r"!spirv\.struct<[^(]*\((.*)\)[^()]*>", re.DOTALL)


def respell_layouts(code: str) -> str:
    code = rewrite(
        code,
        "!spv.array<$element [${stride:int}]>",
        lambda holes: fill("!spv.array<$element, stride=$stride>", holes),
    )

    def members(holes: Holes) -> str | None:
        is_current = any(item.startswith("(") for item in split_list(holes["members"]))
        return None if is_current else fill("!spv.struct<($members)>", holes)

    return rewrite(code, "!spv.struct<$members>", members)


def limits_to_attribute(code: str) -> str:
    def limit(value: str) -> str:
        if value.startswith("dense"):
            return f"[{listed(f'{size} : i32' for size in integers(value))}]"
        return re.sub(r"^(\d+)\s*:\s*i32$", r"\1", value)

    def build(holes: Holes) -> str:
        limits = {name: limit(value) for name, value in dictionary(holes["limits"]).items()}
        return f"#spv.target_env<{holes['head']}, #spv.resource_limits<{entries(limits)}>>"

    return rewrite(code, "#spv.target_env<$head, {$limits}>", build)


def _vector(sizes: str) -> str:
    values = integers(sizes)
    return f"dense<[{listed(values)}]> : vector<{len(values)}xi32>"


def limits_to_dictionary(code: str) -> str:
    def limit(value: str) -> str:
        return (
            f"{value} : i32" if value.isdigit() else _vector(value) if re.match(r"\[\s*\d", value) else value
        )

    def build(holes: Holes) -> str:
        return f"{{{entries({name: limit(value) for name, value in dictionary(holes['limits']).items()})}}}"

    return rewrite(code, "#spv.resource_limits<$limits>", build)


def local_size_to_workgroup_size(code: str) -> str:
    return rewrite(
        code,
        "#spirv.entry_point_abi<local_size = $size>",
        lambda holes: f"#spirv.entry_point_abi<workgroup_size = [{listed(integers(holes['size']))}]>",
    )


def workgroup_size_to_local_size(code: str) -> str:
    return rewrite(
        code,
        "#spirv.entry_point_abi<workgroup_size = [$size]>",
        lambda holes: f"#spirv.entry_point_abi<local_size = {_vector(holes['size'])}>",
    )


def _element(composite: str, index: int | None) -> str | None:
    if match := _ELEMENTS.fullmatch(composite):
        return next(iter(split_list(match[1])), None)
    if (match := _MEMBERS.fullmatch(composite)) and index is not None:
        members = split_list(match[1])[index : index + 1]
        return re.sub(r"\[[^][]*\]$", "", members[0]).strip() if members else None
    vector = shaped(composite)
    return vector.element if vector else None


def add_constituent_types(code: str) -> str:
    def build(holes: Holes) -> str | None:
        count = len(split_list(holes["values"]))
        parts = [_element(holes["type"], index) or "" for index in range(count)]
        return (
            fill(f"spirv.CompositeConstruct $values : ({listed(parts)}) -> $type", holes)
            if all(parts)
            else None
        )

    return rewrite(code, "spirv.CompositeConstruct ${values:values} : ${type:term};", build)


def add_access_chain_type(code: str) -> str:
    scope = Scope(code)
    source = "spirv.AccessChain ${base:value}[$indices] : !spirv.ptr<$pointee, ${storage:name}>$rest"

    def edits() -> Iterator[Edit]:
        # Names repeat between functions, so a struct's index is the latest constant of that name.
        constants: dict[str, int] = {}
        seen = 0
        for start, end, holes in pattern(source).find(code):
            constants |= {match[1]: int(match[2]) for match in _CONSTANT.finditer(code, seen, start)}
            seen = start
            indices = split_list(holes["indices"])
            type_: str | None = holes["pointee"]
            for index in indices:
                type_ = type_ and _element(scope.resolve(type_), constants.get(index))
            if type_ and "->" not in holes["rest"]:
                index_types = "" if holes["rest"] else ", i32" * len(indices)  # They came in 2020.
                yield end, end, f"{index_types} -> !spirv.ptr<{type_}, {holes['storage']}>"

    return splice(code, edits())


def drop_access_chain_type(code: str) -> str:
    head = "spirv.AccessChain $operands : $types"
    return rewrite(code, head + " -> ${result:term}", lambda holes: fill(head, holes))
