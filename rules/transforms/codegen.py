"""The attributes that configure IREE's code generation."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from rules.engine.patterns import Holes, fill, pattern, rewrite
from rules.engine.text import Edit, name_pattern, op_end, splice, substitute, top_level
from rules.tokens import skip_brackets, split_list
from rules.transforms.ir import Scope, braces, dictionary, entries, integers, listed

_ALIAS = re.compile(r"(#[\w$.]++)\s*=\s*#iree_codegen\.translation_info<[^<>{}]*+")
_SIZES = re.compile(r"(?<!\s)\s*+(workgroup_size|subgroup_size)\s*=\s*(\[[^][]*\]|\d+)")
_SYMBOL = re.compile(r"\s*(?:\w+\s+)?@([\w$.]+)")
_FEATURES = {
    "compute": {
        "Shader": "fp32|int32",
        "Float64": "fp64",
        "Float16": "fp16",
        "Int64": "int64",
        "Int16": "int16",
        "Int8": "int8",
    },
    "storage": {
        "Shader": "b32",
        "Int64": "b64",
        "StorageBuffer16BitAccess": "b16",
        "StorageBuffer8BitAccess": "b8",
    },
    "subgroup": {"GroupNonUniformShuffle": "shuffle", "GroupNonUniformArithmetic": "arithmetic"},
    "dot": {"DotProduct": "dp4xi8toi32"},
}


def add_pipeline_keyword(code: str) -> str:
    opening = re.compile(r"translation_info(?:\s*=\s*)?<\s*+(?!pipeline\b)")
    return substitute(opening, lambda match: f"{match.group()}pipeline = ", code)


def drop_pipeline_keyword(code: str) -> str:
    return substitute(
        re.compile(r"(translation_info(?:\s*=\s*)?<)\s*+pipeline\s*=\s*"), lambda match: match[1], code
    )


def _with_sizes(translation: str, attributes: dict[str, str]) -> str:
    """Move the sizes out of `attributes` and into a translation_info."""
    sizes = ""
    if workgroup := integers(attributes.pop("workgroup_size", "")):
        sizes += f" workgroup_size = {workgroup}"
    for subgroup in integers(attributes.pop("subgroup_size", "")):
        sizes += f" subgroup_size = {subgroup}"
    pipeline, comma, configuration = translation.removesuffix(">").partition(", {")
    return f"{pipeline}{sizes}{comma}{configuration}>"


def move_sizes_into_translation(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        if "translation_info" not in fields or not fields.keys() & {"workgroup_size", "subgroup_size"}:
            return None
        fields["translation_info"] = _with_sizes(scope.resolve(fields["translation_info"]), fields)
        return f"#iree_codegen.compilation_info<{entries(fields)}>"

    return rewrite(code, "#iree_codegen.compilation_info<$fields>", build)


def move_sizes_out_of_translation(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        translation = scope.resolve(fields.get("translation_info", ""))
        if not (sizes := dict(_SIZES.findall(translation))):
            return None
        fields["translation_info"] = _SIZES.sub("", translation)
        return f"#iree_codegen.compilation_info<{entries(fields | sizes)}>"

    return _without_sizes_in_aliases(rewrite(code, "#iree_codegen.compilation_info<$fields>", build))


def _without_sizes_in_aliases(code: str) -> str:
    """An alias whose sizes have moved elsewhere is unused, but must still parse."""

    def unused(alias: re.Match[str]) -> str:
        return _SIZES.sub("", alias.group()) if uses[alias[1]] == 1 else alias.group()

    uses = Counter(match.group() for match in re.finditer(r"#[\w$.]+", code))
    return substitute(_ALIAS, unused, code)


def interchange_per_level(code: str) -> str:
    def build(holes: Holes) -> str:
        levels = zip_longest(split_list(holes["sizes"]), split_list(holes["orders"]), fillvalue="[]")
        spelt = (
            f"{{sizes = {sizes}, interchange = {order}}}" if integers(order) else sizes
            for sizes, order in levels
        )
        return f"tile_sizes = [{listed(spelt)}]"

    return rewrite(code, "tile_sizes = [$sizes], tile_interchange = [$orders]", build)


@dataclass(frozen=True)
class _Attributes:
    """An op's `attributes {...}`, or the empty place where they would stand."""

    start: int
    end: int
    values: dict[str, str]

    def edit(self) -> Edit:
        return self.start, self.end, f" attributes{braces(self.values)}" if self.values else ""


def _attributes(code: str, position: int) -> _Attributes:
    for begin, end in top_level(code, position):
        if code.startswith("{", end):
            head = code[begin:end].rstrip()
            start = begin + len(head.removesuffix("attributes").rstrip())
            closed = skip_brackets(code, end) if head.endswith("attributes") else None
            return _Attributes(
                start, closed or start, dictionary(code[end + 1 : closed - 1]) if closed else {}
            )
    end = op_end(code, position)
    return _Attributes(end, end, {})


def _exported_functions(code: str) -> Iterator[tuple[_Attributes, _Attributes]]:
    """The attributes of each export, and of the function that follows with its name."""
    exports: dict[str, _Attributes] = {}
    for op in name_pattern(["hal.executable.export", "func.func"]).finditer(code):
        if symbol := _SYMBOL.match(code, op.end()):
            if op.group() != "func.func":
                exports[symbol[1]] = _attributes(code, symbol.end())
            elif export := exports.pop(symbol[1], None):
                yield export, _attributes(code, symbol.end())


def move_translation_to_functions(code: str) -> str:
    scope, edits = Scope(code), []
    for export, function in _exported_functions(code):
        if "translation_info" in export.values and "translation_info" not in function.values:
            translation = scope.resolve(export.values.pop("translation_info"))
            function.values["translation_info"] = _with_sizes(translation, export.values)
            edits += [export.edit(), function.edit()]
    return splice(code, sorted(edits))


def move_translation_to_exports(code: str) -> str:
    scope, edits = Scope(code), []
    for export, function in _exported_functions(code):
        if "translation_info" in function.values:
            translation = scope.resolve(function.values.pop("translation_info"))
            export.values["translation_info"] = _SIZES.sub("", translation)
            for name, value in _SIZES.findall(translation):
                sizes = listed(f"{size} : index" for size in integers(value))
                export.values[name] = f"[{sizes}]" if name == "workgroup_size" else sizes
            edits += [export.edit(), function.edit()]
    return _without_sizes_in_aliases(splice(code, sorted(edits))) if edits else code


def describe_spirv_target(code: str) -> str:
    if "#iree_gpu.target" in code:
        return code
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        configuration = dictionary(holes["configuration"])
        environment = scope.resolve(configuration.get("spirv.target_env", ""))
        triple = re.search(r"vce<\s*(v[\d.]+),\s*\[([^][]*)\]", environment)
        if not triple:
            return None
        capabilities = {"Shader", *split_list(triple[2])}
        found = pattern("#spirv.resource_limits<$limits>").find(environment)
        limits = dictionary(next((holes["limits"] for _, _, holes in found), ""))
        fields = {
            kind: "|".join(feature for name, feature in features.items() if name in capabilities) or "none"
            for kind, features in _FEATURES.items()
        } | {  # The defaults are those of #spirv.resource_limits.
            "mma": "[]",
            "subgroup_size_choices": f"[{limits.get('subgroup_size', '32')}]",
            "max_workgroup_sizes": str(integers(limits.get("max_compute_workgroup_size", "128 128 64"))),
            "max_thread_count_per_workgroup": limits.get("max_compute_workgroup_invocations", "128"),
            "max_workgroup_memory_bytes": limits.get("max_compute_shared_memory_size", "16384"),
        }
        features = f"spirv:{triple[1]},cap:Shader"
        target = f'#iree_gpu.target<arch = "", features = "{features}", wgp = <{entries(fields)}>>'
        return f", {braces({'iree.gpu.target': target} | configuration).strip()}>"

    return rewrite(code, ", {$configuration}>", build)


def spell_out_features(code: str) -> str:
    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        missing = {name: empty for name, empty in (("dot", "none"), ("mma", "[]")) if name not in fields}
        return f"wgp = <{entries(fields | missing)}>" if missing else None

    return rewrite(code, "wgp = <$fields>", build)


def list_strided_dims(code: str) -> str:
    def build(holes: Holes) -> str:
        operands = re.findall(
            r"\b(?:tensor|memref)<", re.sub(r"fn_def_attrs.*", "", holes["operands"], flags=re.DOTALL)
        )
        dims = list(range(min(int(holes["count"][:3]), 16)))
        return fill(f"iree_codegen.ukernel.generic $operands strided_dims({[dims] * len(operands)})", holes)

    return rewrite(code, "iree_codegen.ukernel.generic $operands strided_outer_dims(${count:int})", build)
