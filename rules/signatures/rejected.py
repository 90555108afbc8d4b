"""Names the construct that a build rejects, in words short enough to group reports by."""

import re

from rules.signatures.log import read_log
from rules.signatures.signature import root, shortened
from rules.signatures.tables import normalised

# The first that fits the message names it. Names stay as they were written, since that is what to translate.
_CONSTRUCTS = (
    (r"(?:Unknown command line argument|[Ff]lag) '?-*([\w.-]*\w)", r"flag --\1"),
    (r"for the --?([\w.-]+) option: Cannot find option named '([^']*)'", r"flag --\1=\2"),
    (r"for the --?([\w.-]+) option", r"flag --\1"),
    (r"'([^']+)' does not refer to a registered pass", r"pass \1"),
    (r"no such option ([\w-]+)", r"pass option \1"),
    (r"(?:[Uu]nknown \w+ target|target (?:backend|device)) '([^']*)'", r"target \1"),
    (r"unknown custom value for (--[\w-]+)='([^']*)'", r"flag \1=\2"),
)
_OP_IN_MESSAGE = r"(?:custom op|operation) '([\w.$]+)'|^'([\w.$]+)' op "
_OP_ON_LINE = r'^\s*(?:%[^=]*= *)?"?([a-z_]\w*\.[\w.]+)"?(?![\w.]| =)'
# What TableGen's verifiers say. Old IR gets these too when an op's operands or attributes have changed.
_SHAPE_OF_OP = (
    r"requires attribute|unregistered operation|operand (?:group|count)|[sS]egment_?[sS]izes|expects parent"
    r"|(?:expected|requires) (?:\d+|zero|one|a single|at least) |unknown|does not reference"
)
_CONSTRAINT = (
    r"(?:operand|result|region) #\d|failed to (?:satisfy constraint|verify that)"
    r"|inferred type|requires the same"
)


def is_new_check(log: str, is_same_text: bool) -> bool:
    """Whether a build refuses IR because its verifier finds it invalid, and not for its age.

    `is_same_text` tells that an older build took the very same text, so no rewrite can be the cause.
    """
    message = root(read_log(log, 1))
    if not message or "see current operation" not in log or re.search(_SHAPE_OF_OP, message.text):
        return False
    return is_same_text or not re.search(_CONSTRAINT, message.text)


def rejection(log: str) -> str:
    """Such as "op linalg.foo" or "flag --iree-bar", else the parser's own words."""
    # LLVM first complains of a one-letter option that an unknown one happens to start with.
    message = root(read_log(re.sub(r"(?m)^.*may not occur within a group!\n", "", log, count=1), 1))
    if runner_flag := re.search(r"FLAGS ERROR.*\n.*flag '([\w.-]+)'( not recognized)?", log):
        return shortened(f"flag --{runner_flag[1]}" if runner_flag[2] else f"the value of --{runner_flag[1]}")
    if not message:
        return "the input without a message"
    for pattern, template in _CONSTRUCTS:
        if found := re.search(pattern, message.text):
            return shortened(found.expand(template))
    if name := _name_at(message.quoted, message.column):
        return shortened(f"attribute {name}" if name.startswith("#") else f"type {name}")
    op = re.search(_OP_IN_MESSAGE, message.text) or re.search(_OP_ON_LINE, message.quoted)
    return shortened(f"op {op[op.lastindex or 0]}" if op else normalised(message.text))


def _name_at(line: str, column: int) -> str:
    """The innermost attribute or type of a dialect whose name or angle brackets hold the column."""
    enclosing: list[str] = []
    for token in re.finditer(r"([#!]\w+\.[\w.]+)(<?)|->|[<>]", line):
        if token.start() <= column < token.end() and token[1]:
            return token[1]
        if token.start() >= column:
            break
        if token[0].endswith("<"):
            enclosing.append(token[1] or "")
        elif token[0] == ">" and enclosing:
            enclosing.pop()
    return next(filter(None, reversed(enclosing)), "")
