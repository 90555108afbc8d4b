"""Compares printed IR as structure: ops, their nesting, their operands, types and related attributes."""

import re
from collections.abc import Collection, Sequence

from rules.tokens import STRING, VALUE

Line = tuple[str, ...]  # The tokens of one op, or of the end of a region.

_TOKEN = re.compile(rf"{STRING}|{VALUE}|\^\w+|-?\d+\.\d*(?:[eE][-+]?\d+)?|[@#!]?[\w.$]+|\S")
_NOISE = re.compile(r"//.*| ?\bloc\(.*\)|\b(?:func|builtin|std)\.(?=[a-z])")
_ALIAS = re.compile(r"^[ \t]*([#!]\w+) = (.*)$", re.MULTILINE)
_OWN_NAME = re.compile(r"(?<=func )((?:public |private )?)@[\w.$-]+")
_CONSTANT = re.compile(rf"^\s*({VALUE}) = (?:arith\.)?(constant .*)")
_ATTRIBUTE = re.compile(
    r"(?P<key>(?<=[{,]) ?[A-Za-z_][\w.]*)(?: = (?:[^,{}<\[]|<[^<>]*>|\[[^][]*\])+)?(?=[,}])"
    r"|(?P<word>(?<![=,:]) [a-z_]+)(?:<[^<>]*>|(?:\|[a-z]+)*(?= ))"
)
_OP = re.compile(r'"?[a-z_]\w*\.[\w.]+"?|return|call|func|}')
MOST_STARTS = 200  # Places at which an excerpt is tried.


def words_in(*texts: str) -> frozenset[str]:
    return frozenset(word for text in texts for word in re.findall(r"[A-Za-z_][\w.]*\w", text))


def lines_of(ir: str, related: Collection[str]) -> list[Line]:
    """Aliases and constants stand where they are used, and attributes that are not `related` are gone."""
    aliases = dict(_ALIAS.findall(ir))
    text = re.sub(r"[#!]\w+(?![\w.<])", lambda use: aliases.get(use[0], use[0]), _ALIAS.sub("", ir))
    constants: dict[str, str] = {}
    lines = []
    for written in _without_module(_NOISE.sub("", text).splitlines()):
        line = _without_unrelated(_OWN_NAME.sub(r"\1@", written.strip()), related)
        if constant := _CONSTANT.match(line):
            constants[constant[1]] = "%" + "".join(map(_plain, _TOKEN.findall(constant[2]))) + "!"
            continue
        for defined in re.findall(rf"({VALUE})(?= =|:)", line):
            constants.pop(defined, None)
        if tokens := tuple(constants.get(token) or _plain(token) for token in _TOKEN.findall(line)):
            lines.append(tokens)
    return lines or [(value,) for value in constants.values()]


def contains(lines: Sequence[Line], excerpt: Sequence[Line], with_gaps: bool = False) -> bool:
    """Whether the excerpt stands in `lines`, under any consistent naming of values and blocks."""
    starts = [at for at, line in enumerate(lines) if excerpt and _bound(excerpt[0], line, {}) is not None]
    return any(_follows(lines[start:], excerpt, with_gaps) for start in starts[:MOST_STARTS])


def skeleton(lines: Sequence[Line]) -> list[Line]:
    """Only the names of the ops, and their nesting."""
    return [(name,) for line in lines if (name := next(filter(_OP.fullmatch, line), ""))]


def _follows(lines: Sequence[Line], excerpt: Sequence[Line], with_gaps: bool) -> bool:
    names: dict[str, str] | None = {}
    remaining = iter(lines)
    for wanted in excerpt:
        tried = (_bound(wanted, line, names or {}) for line in remaining)
        names = next((each for each in tried if each is not None or not with_gaps), None)
        if names is None:
            return False
    return True


def _bound(wanted: Line, line: Line, names: dict[str, str]) -> dict[str, str] | None:
    """`names` with those that this line adds, or None if the two lines differ."""
    if len(wanted) != len(line):
        return None
    names = dict(names)
    for at, (ours, theirs) in enumerate(zip(wanted, line, strict=True)):
        if ours[0] in "%^" and ours[0] == theirs[0] and not ours.endswith("!"):
            is_defined = wanted[at + 1 : at + 2] == ("=",) or (wanted[0] == "func" and ours[0] == "%")
            if is_defined or wanted[0][0] == "^" != ours[0]:
                names[ours] = theirs
            if names.setdefault(ours, theirs) != theirs:
                return None
        elif ours != theirs:
            return None
    return names


def _without_unrelated(line: str, related: Collection[str]) -> str:
    def keep(found: re.Match[str]) -> str:
        return found[0] if (found["key"] or found["word"]).strip() in related else ""

    line = re.sub(r"\{[, ]+|,(?=[, ]*[,}])", lambda gap: gap[0][0].strip(","), _ATTRIBUTE.sub(keep, line))
    return re.sub(r"(?: attributes)? <?\{ *\}>?(?!$)| \{ *\}$(?<=\S)", "", line)


def _without_module(lines: list[str]) -> list[str]:
    code = [line for line in lines if line.strip(" .…")]
    return code[1:-1] if code and code[0].strip() == "module {" and code[-1].strip() == "}" else code


def _plain(token: str) -> str:
    return f"{float(token):.6g}" if re.fullmatch(r"-?\d+\.\d*(?:[eE][-+]?\d+)?", token) else token
