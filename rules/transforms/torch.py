"""The Torch dialect."""

import re

from rules.engine.patterns import Holes, fill, rewrite
from rules.tokens import split_list
from rules.transforms.ir import Scope, listed, rewrite_statements

_ATTENTION = "torch.aten.scaled_dot_product_attention ${values:values} : $types ->"
_OPERANDS_BEFORE = 7


def drop_symbolic_shapes(code: str) -> str:
    code = rewrite(code, "torch.bind_symbolic_shape $operands", lambda holes: "")
    return rewrite_statements(code, "torch.symbolic_int $bounds", lambda holes: [])


def add_grouped_query_flag(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> list[str] | None:
        if len(split_list(holes["values"])) != _OPERANDS_BEFORE:
            return None
        flag = scope.fresh("enable_gqa")
        longer = {"values": f"{holes['values']}, {flag}", "types": f"{holes['types']}, !torch.bool"}
        return [f"{flag} = torch.constant.bool false", fill(_ATTENTION, longer)]

    return rewrite_statements(code, _ATTENTION, build)


def drop_grouped_query_flag(code: str) -> str:
    flags = re.findall(r"(%[\w$.-]++)\s*=\s*torch\.constant\.bool\s+(\w+)", code)
    false = {name for name, value in flags if value == "false"} - {
        name for name, value in flags if value != "false"
    }

    def build(holes: Holes) -> str | None:
        values = split_list(holes["values"])
        if len(values) != _OPERANDS_BEFORE + 1 or values[-1] not in false:
            return None
        return fill(_ATTENTION, {name: listed(split_list(text)[:-1]) for name, text in holes.items()})

    return rewrite(code, _ATTENTION, build)
