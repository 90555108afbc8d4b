"""Carries renames into a test's CHECK lines and expected diagnostics, so that they test what they did."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rules.engine.entries import DIRECTIONS
from rules.engine.ir import apply_to_ir
from rules.engine.steps import Pair, Step, make_step
from rules.engine.text import mask, splice
from rules.model import Rewrite

_SUFFIX = r"-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+)"
_DIRECTIVE = re.compile(
    rf"///?[ \t]*+(?:(?P<prefix>[A-Za-z][\w-]{{0,63}}?)(?P<suffix>{_SUFFIX})?(?:\{{LITERAL\}})?:"
    r"|expected-(?:error|warning|note|remark)\b[^{\r\n]{0,32}+\{\{)(?P<text>[^\r\n]*+)"
)
_PREFIX_OPTION = re.compile(r"""-check-prefix(?:es)?[= ]["']?([\w,-]+)""")
_IMPLICIT_NOT = re.compile(r"""-implicit-check-not[= ](?:"([^"\n]*)"|'([^'\n]*)'|(\S+))""")
# A regular expression or a variable of FileCheck's.
_WILDCARD = re.compile(r"\{\{.{0,200}?\}\}(?!\})|\[\[[$#@]?[A-Za-z_](?>(?:[^][]|\[[^][]*+\]){0,200})\]\]")
_STAND_IN = re.compile(r"_wildcard(\d+)_")
_NAME = re.compile(r"[A-Za-z_][\w.]{2,}+")


@dataclass(frozen=True)
class Directive:
    span: tuple[int, int]  # Of its pattern.
    text: str
    forbids: bool


def directives(ir: str) -> list[Directive]:
    """A prefix counts if it is CHECK, an option names it, or it is used with a suffix such as -NEXT."""
    found = list(_DIRECTIVE.finditer(ir))
    prefixes = {None, "CHECK", *(each["prefix"] for each in found if each["suffix"])}
    prefixes.update(*(names.split(",") for names in _PREFIX_OPTION.findall(ir)) if found else ())
    return [
        Directive(each.span("text"), each["text"], each["suffix"] == "-NOT")
        for each in found
        if each["prefix"] in prefixes
    ]


def rename_in_checks(ir: str, steps: Sequence[Step]) -> tuple[str, list[Rewrite]]:
    """`steps` come from `for_checks`. `ir` is as written: its spellings tell what a check means."""
    if not (found := directives(ir)):
        return ir, []
    code, texts = mask(ir), [each.text for each in found]
    rewrites: list[Rewrite] = []
    everything = "\n".join(texts)
    for step in steps:
        if not step.may_change(everything):
            continue
        results = [_respelt(step, text) for text in texts]
        changes = [(old, *result) for old, result in zip(texts, results, strict=True) if result[1]]
        new_names = {name for old, new, _ in changes for name in _names(new) - _names(old)}
        old_names = {name for old, new, _ in changes for name in _names(old) - _names(new)}
        file = f"{code}\n{everything}" if changes else ""
        if changes and not _would_merge(step, file, new_names) and not _means_another(step, code, old_names):
            texts = [text for text, _ in results]
            everything = "\n".join(texts)
            rewrites += filter(None, [changes[0][2]])
    return splice(ir, ((*each.span, text) for each, text in zip(found, texts, strict=True))), rewrites


def weakened_checks(before: str, after: str) -> Iterator[Rewrite]:
    """A lossy rewrite for each CHECK-NOT that names a thing which only one of the two programs has."""
    old, new = _forbidden(before), _forbidden(after)
    old_code, new_code = (" ".join(set(_NAME.findall(mask(ir)))) if old else "" for ir in (before, after))
    for was, now in dict.fromkeys(zip(old, new, strict=False)):
        if _occurs(was, old_code) != _occurs(now, new_code):
            yield Rewrite("check-not", f"`CHECK-NOT: {now.strip()}` may no longer mean the same", lossy=True)


def _forbidden(ir: str) -> list[str]:
    implicit = ("".join(quoted) for quoted in _IMPLICIT_NOT.findall(ir))
    return [*implicit, *(each.text for each in directives(ir) if each.forbids)]


def _occurs(check: str, code: str) -> bool:
    """Whether the code has every name that the check spells out."""
    literal = re.sub(r"\[\[[^][]*|%\w+|\.[*+]", " ", check.replace("\\.", "."))
    return all(name in code for name in _NAME.findall(literal))


def _names(text: str) -> set[str]:
    return {name for name in _NAME.findall(text) if "." in name}


def for_checks(step: Step) -> Step | None:
    """The part of a step that holds for printed IR, of which a check shows any piece."""
    rule = step.rule
    if rule.checks is False or rule.lossy in (step.direction, "both"):
        return None
    if rule.checks:
        return step
    pairs = []
    for pair in step.pairs:
        is_everywhere = not rule.within or pair.source in rule.within
        if pair.table == "names" and is_everywhere and not pair.source.startswith("std."):
            source, target = pair.source, pair.target.removeprefix("std.")
            sides = dict.fromkeys([(source, target), (source.lstrip("#!"), target.lstrip("#!"))])
            pairs += [Pair("names", *side, pair.trigger.lstrip("#!")) for side in sides]
    plain = replace(rule, when=(), within=(), transforms={})
    return Step(plain, step.direction, tuple(pairs)) if pairs else None


def _respelt(step: Step, text: str) -> tuple[str, Rewrite | None]:
    """A name may stand inside a regular expression, but a pattern takes each wildcard for one word."""
    if not step.may_change(text) or _STAND_IN.search(text):
        return text, None
    if not step.rule.checks:
        return apply_to_ir(step, text)
    wildcards: list[str] = []

    def stand_in(wildcard: re.Match[str]) -> str:
        wildcards.append(wildcard[0])
        return f"_wildcard{len(wildcards) - 1}_"

    result, rewrite = apply_to_ir(step, _WILDCARD.sub(stand_in, text))
    return _STAND_IN.sub(lambda place: wildcards[int(place[1])], result), rewrite


def _would_merge(step: Step, file: str, new_names: set[str]) -> bool:
    """Whether the file already has the new spelling. Its checks then tell the two spellings apart."""
    back = make_step(replace(step.rule, transforms={}), DIRECTIONS[step.direction == DIRECTIONS[0]])
    return bool(apply_to_ir(back, file)[1] or new_names & _names(file))


def _means_another(step: Step, code: str, old_names: set[str]) -> bool:
    """FileCheck matches any part of a name, so an old name may stand for a longer one that stays."""
    names = _names(code) - old_names
    staying = "\n".join(names & _names(apply_to_ir(step, "\n".join(names))[0]))
    return any(old in staying for old in old_names)
