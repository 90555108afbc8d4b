"""Turns `check.expect_*` ops into results, since iree-run-module ignores them and exits 0."""

import re

_FUNCTION = re.compile(r"((?:func\.|util\.)?func\s+(?:public\s+)?@([\w$.]+)\s*\(\s*\))\s*(?:->\s*\(\s*\))?")
_NEXT_FUNCTION = re.compile(r"^[ \t]*(?:func\.|util\.)?func\s", re.MULTILINE)
_CHECK = re.compile(
    r"^[ \t]*check\.expect_(?:almost_)?eq(?P<constant>_const)?\s*\(\s*(?P<actual>%[\w$.#-]+)\s*,\s*"
    r"(?P<expected>%[\w$.#-]+|dense<[^>]*>)[^:]*:(?(constant)[^:]*:)\s*(?P<type>tensor<(?:[^<>]|<\w+>)*>)",
    re.MULTILINE,
)
_RETURN = re.compile(r"^([ \t]*(?:func\.|util\.)?return)[ \t]*(?://.*)?$", re.MULTILINE)


def as_results(ir: str) -> tuple[str, list[str]]:
    """The IR with each checking function returning (actual, expected) pairs, and their names."""
    if "check.expect_" not in ir:
        return ir, []
    starts = [match.start() for match in _NEXT_FUNCTION.finditer(ir)]
    pieces = [_rewrite(ir[start:end]) for start, end in zip([0, *starts], [*starts, len(ir)], strict=True)]
    return "".join(text for text, _ in pieces), [name for _, name in pieces if name]


def _rewrite(function: str) -> tuple[str, str]:
    header = _FUNCTION.search(function)
    values: list[str] = []
    types: list[str] = []

    def collect(check: re.Match[str]) -> str:
        expected = f"%checked_{len(values)}" if check["constant"] else check["expected"]
        values.extend((check["actual"], expected))
        types.extend((check["type"], check["type"]))
        return (
            f"  {expected} = arith.constant {check['expected']} : {check['type']}"
            if check["constant"]
            else ""
        )

    body = _CHECK.sub(collect, function[header.end() :]) if header else ""
    if not (header and values):
        return function, ""
    body, returns = _RETURN.subn(lambda end: f"{end[1]} {', '.join(values)} : {', '.join(types)}", body, 1)
    if not returns:
        return function, ""
    return f"{function[: header.start()]}{header[1]} -> ({', '.join(types)}) {body}", header[2]
