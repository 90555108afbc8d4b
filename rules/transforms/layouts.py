"""Descriptor sets became one flat list of bindings, which every subspan and constant load names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from rules.engine.patterns import Holes, fill, pattern, rewrite
from rules.engine.text import Edit, splice
from rules.tokens import split_list
from rules.transforms.ir import Scope, dictionary, entries, listed

_SUBSPAN = "hal.interface.binding.subspan set(${set:int}) binding(${binding:int}) type(${type:name})"
_LOAD = "hal.interface.constant.load[${ordinal:int}]"
_EXPORT = "hal.executable.export ${visibility:public|private|} @${name:name} $ordinal layout($layout)"
_FUNCTION = re.compile(r"\.func\s+(?:\w+\s+)?@([\w$.]+)")
_MAX_BINDINGS = 256  # Far above what any device has: a larger number is not worth a list that long.


@dataclass
class _Layout:
    constants: int = 0
    bindings: dict[tuple[int, int], str] = field(default_factory=dict)  # Type and flags, by set and binding.
    flags: str = ""

    def slots(self) -> list[tuple[int, int]]:
        """The sets end to end, with their gaps."""
        last = dict(sorted(self.bindings))
        return [
            (set_, binding) for set_, top in last.items() for binding in range(min(top, _MAX_BINDINGS) + 1)
        ]

    def is_exact(self) -> bool:
        return sorted(self.bindings) == [(0, binding) for binding in range(len(self.bindings))]

    def flat(self) -> str:
        # Before 3.8.0 the list may not be empty.
        kinds = [self.bindings.get(slot, "storage_buffer") for slot in self.slots()] or ["storage_buffer"]
        bindings = f"[{listed(f'#hal.pipeline.binding<{kind}>' for kind in kinds)}]"
        fields = {"constants": str(self.constants or ""), "bindings": bindings, "flags": self.flags}
        return f"#hal.pipeline.layout<{entries({name: value for name, value in fields.items() if value})}>"

    def in_sets(self) -> str:
        bindings = listed(f"<{binding}, {kind}>" for (_, binding), kind in self.bindings.items())
        flags = f", flags = {self.flags}" if self.flags else ""
        sets = f"[<0, bindings = [{bindings}]{flags}>]"
        return f"#hal.pipeline.layout<push_constants = {self.constants}, sets = {sets}>"


def _inside(attribute: str) -> str:
    return attribute.partition("<")[2][:-1]


def _number(text: str) -> int:
    return int(text) if re.fullmatch(r"\d{1,9}", text) else 0


def _read(attribute: str, scope: Scope) -> _Layout:
    """A layout in either spelling."""
    fields = dictionary(_inside(scope.resolve(attribute)))
    layout = _Layout(
        _number(fields.get("push_constants", fields.get("constants", ""))), {}, fields.get("flags", "")
    )
    for index, binding in enumerate(split_list(fields.get("bindings", "")[1:-1])):
        layout.bindings[0, index] = _inside(scope.resolve(binding))
    for item in split_list(fields.get("sets", "")[1:-1]):
        ordinal, _, rest = _inside(scope.resolve(item)).partition(",")
        set_ = dictionary(rest)
        layout.flags = set_.get("flags", layout.flags)
        for binding in split_list(set_.get("bindings", "")[1:-1]):
            number, _, kind = _inside(scope.resolve(binding)).partition(",")
            layout.bindings[_number(ordinal.strip()), _number(number.strip())] = kind.strip()
    return layout


def _interface_edits(code: str, scope: Scope, exact_only: bool) -> Iterator[Edit]:
    exports = pattern(_EXPORT).find(code)
    export = next(exports, None)
    declared: dict[str, str] = {}
    functions = ((match.start(), match[1]) for match in _FUNCTION.finditer(code))
    for (offset, function), (following, _) in pairwise(chain([(0, "")], functions, [(len(code), "")])):
        while export and export[0] < offset:
            declared[export[2]["name"]] = export[2]["layout"]
            export = next(exports, None)
        body = code[offset:following]
        subspans, loads = list(pattern(_SUBSPAN).find(body)), list(pattern(_LOAD).find(body))
        if not subspans and not loads:
            continue
        name = declared.get(function, "")
        layout = _read(name, scope)
        as_declared = layout.flat()
        for _, _, holes in subspans:
            layout.bindings.setdefault((_number(holes["set"]), _number(holes["binding"])), holes["type"])
        layout.constants = max([layout.constants, *(_number(holes["ordinal"]) + 1 for _, _, holes in loads)])
        if exact_only and not layout.is_exact():
            continue
        text = layout.flat()
        text = name if text == as_declared and re.fullmatch(r"#\w+", name) else text
        slots = {slot: index for index, slot in enumerate(layout.slots())}
        for start, end, holes in sorted(subspans + loads):
            if "ordinal" in holes:
                op = f"hal.interface.constant.load layout({text}) ordinal({holes['ordinal']})"
            else:
                index = slots.get((_number(holes["set"]), _number(holes["binding"])), holes["binding"])
                op = f"hal.interface.binding.subspan layout({text}) binding({index})"
            yield offset + start, offset + end, op


def _flatten(code: str, *, exact_only: bool) -> str:
    code = splice(code, _interface_edits(code, Scope(code), exact_only))
    scope = Scope(code)

    def flat(holes: Holes) -> str | None:
        layout = _read(fill("<push_constants = $fields>", holes), scope)
        return layout.flat() if layout.is_exact() or not exact_only else None

    code = rewrite(code, "#hal.pipeline.layout<push_constants = $fields>", flat)
    return rewrite(
        code, "layout(<push_constants = $fields>)", lambda holes: (text := flat(holes)) and f"layout({text})"
    )


def flatten_exactly(code: str) -> str:
    """Only where there is one set with no gaps, so that nothing is renumbered or made up."""
    return _flatten(code, exact_only=True)


def flatten(code: str) -> str:
    return _flatten(code, exact_only=False)


def to_descriptor_sets(code: str) -> str:
    scope = Scope(code)

    def subspan(holes: Holes) -> str:
        kind = _read(holes["layout"], scope).bindings.get((0, _number(holes["binding"])), "storage_buffer")
        return fill(_SUBSPAN, holes | {"set": "0", "type": kind.partition(",")[0].strip()})

    def in_sets(holes: Holes) -> str | None:
        return (
            None if "sets" in dictionary(holes["fields"]) else _read(f"<{holes['fields']}>", scope).in_sets()
        )

    code = rewrite(code, "hal.interface.binding.subspan layout($layout) binding(${binding:int})", subspan)
    load = "hal.interface.constant.load layout($layout) ordinal(${ordinal:int})"
    code = rewrite(code, load, lambda holes: fill(_LOAD, holes))
    code = rewrite(code, "#hal.pipeline.layout<$fields>", in_sets)
    return rewrite(code, "layout(<$fields>)", lambda holes: (text := in_sets(holes)) and f"layout({text})")
