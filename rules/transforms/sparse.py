"""Sparse tensor encodings."""

import re

from rules.engine.patterns import Holes, fill, rewrite
from rules.tokens import split_list
from rules.transforms.ir import Scope, dictionary, entries, listed

_ENCODING = "#sparse_tensor.encoding<{$fields}>"
_MAP = re.compile(r"(?:affine_map<)?\s*\(([^()]*)\)\s*->\s*\((.*)\)\s*>?", re.DOTALL)
_PROPERTIES = {"nu": "nonunique", "no": "nonordered"}


def levels_to_map(code: str) -> str:
    scope = Scope(code)

    def level(old: str) -> str:
        kind, *properties = re.split(r"[-_]", old.strip('"'))
        return f"{kind}({listed(_PROPERTIES.get(name, name) for name in properties)})" if properties else kind

    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        if not (levels := split_list(fields.pop("lvlTypes", "")[1:-1])):
            return None
        identity = listed(f"d{index}" for index in range(len(levels)))
        order = _MAP.fullmatch(scope.resolve(fields.pop("dimToLvl", "")))
        dimensions, results = order.groups() if order else (identity, identity)
        pairs = zip(split_list(results), levels, strict=False)
        map_ = f"({dimensions}) -> ({listed(f'{result} : {level(kind)}' for result, kind in pairs)})"
        return fill(_ENCODING, {"fields": entries({"map": map_} | fields)})

    return rewrite(code, _ENCODING, build)


def map_to_levels(code: str) -> str:
    short = {long: name for name, long in _PROPERTIES.items()}

    def level(new: str) -> str:
        return '"' + "-".join(short.get(word, word) for word in re.findall(r"\w+", new)) + '"'

    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        if not (map_ := _MAP.fullmatch(fields.pop("map", ""))):
            return None
        levels = [item.partition(":") for item in split_list(map_[2])]
        old = {
            "lvlTypes": f"[{listed(level(kind) for _, _, kind in levels)}]",
            "dimToLvl": f"affine_map<({map_[1]}) -> ({listed(result.strip() for result, _, _ in levels)})>",
        }
        return fill(_ENCODING, {"fields": entries(old | fields)})

    return rewrite(code, _ENCODING, build)
