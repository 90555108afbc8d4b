"""Commands that IR carries with it: RUN lines, other comments, and a crash reproducer's pipeline."""

import re
from itertools import islice

from reproducers.extract import limits
from reproducers.extract.commands.shell import Pipeline, read_pipelines
from reproducers.extract.text import lines

_RUN = re.compile(r"//[ \t]*+RUN:[ \t]*+([^\n]*+)")
_COMMENT = re.compile(r"^[ \t]*+//+((?![^\n]{0,12}(?:RUN|CHECK))[^\n]*+)", re.MULTILINE)
_CONFIGURATION = re.compile(r"// configuration: ([^\n]++)")
_RESOURCE = re.compile(
    r"external_resources: *\{\s*+mlir_reproducer: *\{"
    r"\s*+pipeline: *\"((?>(?:[^\"\\\n]++|\\.)*))\"[^{}]*+\}\s*+\},?"
)
_EMPTY_METADATA = re.compile(r"\{-#\s*+#-\}")
_COMMENT_CHARS = 16_000  # At each end of the IR.


def run_comments(text: str) -> list[str]:
    return [found[0] for found in islice(_RUN.finditer(text), limits.COMMANDS)]


def commented_commands(text: str) -> list[Pipeline]:
    """From RUN lines, else from other `//` comments."""
    runs = "\n".join(found[1] for found in islice(_RUN.finditer(text), limits.COMMANDS))
    if pipelines := read_pipelines(runs):
        return pipelines
    comments = "\n".join(_COMMENT.findall(_ends(text))).replace("`", "\n").replace(":\n", "\n")
    return read_pipelines(comments.rstrip(":"), in_prose=True) if lines.TOOL.search(comments) else []


def embedded_commands(ir: str, tool: str) -> list[Pipeline]:
    """`tool` runs a crash reproducer's pipeline, which names none."""
    if resource := _RESOURCE.search(ir):
        return read_pipelines(f"{tool} '--pass-pipeline={resource[1]}'")
    if configuration := _CONFIGURATION.search(_ends(ir)):
        return read_pipelines(f"{tool} {configuration[1]}")
    return commented_commands(ir)


def _ends(ir: str) -> str:
    return ir if len(ir) < 2 * _COMMENT_CHARS else f"{ir[:_COMMENT_CHARS]}\n{ir[-_COMMENT_CHARS:]}"


def without_pipeline(ir: str) -> str:
    """Some builds run an embedded pipeline unasked, and older ones cannot parse it."""
    return _EMPTY_METADATA.sub("", _RESOURCE.sub("", ir, count=1)) if "mlir_reproducer" in ir else ir
