"""Commands that IR carries with it: RUN lines, other comments, and a crash reproducer's pipeline."""

import re
from itertools import islice

from reproducers.extract import limits
from reproducers.extract.commands.shell import Pipeline, read_pipelines
from reproducers.extract.text import lines

SPLIT = "// -----"

_RUN = re.compile(r"//[ \t]*+RUN:[ \t]*+([^\n]*+)")
_COMMENT = re.compile(r"^[ \t]*+//+((?![^\n]{0,12}(?:RUN|CHECK))[^\n]*+)", re.MULTILINE)
_CONFIGURATION = re.compile(r"// configuration: ([^\n]++)")
_RESOURCE = re.compile(
    r"external_resources: *\{\s*+mlir_reproducer: *\{"
    r"\s*+pipeline: *\"((?:[^\"\\\n]++|\\.)*+)\"[^{}]*+\}\s*+\},?"
)
_EMPTY_METADATA = re.compile(r"\{-#\s*+#-\}")
_COMMENT_CHARS = 16_000  # At each end of the IR.


def run_comments(text: str) -> list[str]:
    return [found[0] for found in islice(_RUN.finditer(text), limits.COMMANDS)]


def run_lines(text: str) -> list[Pipeline]:
    return read_pipelines("\n".join(found[1] for found in islice(_RUN.finditer(text), limits.COMMANDS)))


def embedded_commands(ir: str, tool: str) -> list[Pipeline]:
    """`tool` runs a crash reproducer's pipeline, which names none."""
    if pipelines := run_lines(ir):
        return pipelines
    if resource := _RESOURCE.search(ir):
        return read_pipelines(f"{tool} '--pass-pipeline={resource[1]}'")
    ends = ir if len(ir) < 2 * _COMMENT_CHARS else f"{ir[:_COMMENT_CHARS]}\n{ir[-_COMMENT_CHARS:]}"
    if configuration := _CONFIGURATION.search(ends):
        return read_pipelines(f"{tool} {configuration[1]}")
    comments = "\n".join(_COMMENT.findall(ends)).replace("`", "\n")
    return read_pipelines(comments, in_prose=True) if lines.TOOL.search(comments) else []


def without_pipeline(ir: str) -> str:
    """Some builds run an embedded pipeline unasked, and older ones cannot parse it."""
    return _EMPTY_METADATA.sub("", _RESOURCE.sub("", ir, count=1)) if "mlir_reproducer" in ir else ir
