"""Applies one step to masked IR."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from rules.engine.patterns import fill, pattern
from rules.engine.steps import Pair, Step
from rules.engine.text import Edit, name_pattern, op_end, splice, substitute
from rules.model import Rewrite

# The standard dialect's ops went without their prefix, so only their place shows them to be ops.
_BARE_OP = re.compile(r'([=\n{:][ \t]*+|\A)([a-z][a-z_\d]*+)(?=[ \t]+[-%^\w"]|\(%|\(\))')


@cache
def _names(names: tuple[str, ...]) -> re.Pattern[str]:
    return name_pattern(names)


def _apply(pair: Pair, code: str) -> str:
    if pair.table == "syntax":
        return pattern(pair.source, pair.target).replace(code, lambda holes: fill(pair.target, holes))
    stem = len(pair.source) - 1
    return substitute(
        _names((pair.source,)), lambda match: pair.target.replace("*", match.group()[stem:]), code
    )


def edit_ops(code: str, names: tuple[str, ...], change: Callable[[str], str]) -> str:
    """Pass the text of each op with one of these names through `change`."""

    def edits() -> Iterator[Edit]:
        end = 0
        while match := _names(names).search(code, end):
            end = op_end(code, match.end())
            yield match.start(), end, change(code[match.start() : end])

    return splice(code, edits())


def apply_to_ir(step: Step, code: str) -> tuple[str, Rewrite | None]:
    rule = step.rule
    if not step.may_change(code) or (rule.within and not any(op.rstrip("*") in code for op in rule.within)):
        return code, None
    applied: dict[Pair, None] = {}

    def qualify(match: re.Match[str]) -> str:
        if not (pair := step.bare_ops.get(match[2])):
            return match.group()
        applied[pair] = None
        return match[1] + pair.target

    def apply_pairs(text: str) -> str:
        if step.bare_ops and any(match[2] in step.bare_ops for match in _BARE_OP.finditer(text)):
            text = substitute(_BARE_OP, qualify, text)
        for pair in step.pairs:
            if pair.trigger in text and (result := _apply(pair, text)) != text:
                applied[pair], text = None, result
        return text

    code = edit_ops(code, rule.within, apply_pairs) if rule.within and step.pairs else apply_pairs(code)
    if (transform := step.transform()) and (result := transform(code, **rule.arguments)) != code:
        return result, step.rewrite(applied)
    return code, step.rewrite(applied) if applied else None
