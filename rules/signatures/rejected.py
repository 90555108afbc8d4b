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
    (r"unknown attribute `([\w.]+)` in dialect `(\w+)`", r"attribute #\2.\1"),
    (r"unknown +type `([\w.]+)` in dialect `(\w+)`", r"type !\2.\1"),
    (r"unknown (\w+) attribute: ([\w.]+)", r"attribute #\1.\2"),
    (r'#"?(\w+)"?<"?([\w.]+).* attribute created with unregistered', r"attribute #\1.\2"),
    (r'!"?(\w+)"?<"?([\w.]+).* type created with unregistered', r"type !\1.\2"),
    (r"failed to parse (\w+Attr) parameter", r"attribute \1"),
    (r"(?:custom op|operation) '([\w.$]+)'|^'([\w.$]+)' op ", r"op \1\2"),
)
_ON_QUOTED_LINE = (
    (r"^[#!][\w.]+ = #(\w+\.[\w.]+)", r"attribute #\1"),
    (r'^(?:%[^=]*= *)?"?([a-z_]\w*\.[\w.]+)"?(?![\w.]| =)', r"op \1"),
)


def rejection(log: str) -> str:
    """Such as "op linalg.foo" or "flag --iree-bar", else the parser's own words."""
    message = root(read_log(log, 1))
    if not message:
        return "no message"
    for text, table in ((message.text, _CONSTRUCTS), (message.quoted, _ON_QUOTED_LINE)):
        for pattern, template in table:
            if found := re.search(pattern, text):
                return shortened(found.expand(template))
    return shortened(normalised(message.text))
