"""Turns the words after a tool's name into a command that holds no path and no debugging aid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reproducers.model import Command

RUNNERS = ("iree-run-module", "iree-benchmark-module", "iree-check-module")
MLIR_RUNNERS = ("mlir-cpu-runner", "mlir-runner")
INPUTS = ("input", "function_input", "function-input")

_OPTION = re.compile(r"--?[A-Za-z][\w.-]*(?:=|$)")
_FILE = re.compile(
    r"^(?:-|%s|%t\S*|\$\S+)$|[/\\]|\.(?:mlir\w*|txt|vmfb|ir|mir|ll|spv|bc|in|out|log|tmp)$", re.I
)
_TAKES_VALUE = re.compile(
    r"[eop]|pass-pipeline|entry-point-result|shared-libs|module(?:_file)?|output|device|driver|function"
    r"|entry_function|(?:function_)?input|expected_output|compile-(?:to|from|mode)|output-format"
    r"|iree-[\w-]*(?:backends|device|target|triple|type|cpu|features|chip|arch|pipeline|level|path|to)"
)
_DROPPED = re.compile(
    r"""o|output|(?:output|print)_max_element_count|module(?:_file)?|flagfile|parameters|executable_plugin|function_outputs?
    |mlir-(?:print-(?!op-generic).*|elide-.*|timing.*|pass-statistics.*|pretty-debuginfo|enable-debugger-hook
        |pass-pipeline-(?:crash|local)-reproducer|generate-reproducer)
    |print-ir-.*|print-(?:after|before)(?:-all)?|pass-pipeline-(?:crash|local)-reproducer|pass-(?:timing|statistics)
    |debug(?:-only)?|stats|color|verbose|dump-pass-pipeline|dump-object-file|object-filename|log-actions-to
    |load-(?:pass|dialect)-plugin|iree-load-plugin|irdl-file|print_statistics|trace_execution|print-mlir
    |vulkan_(?:debug_\w+|validation_layers)|benchmark_(?:out\w*|format)|dump-compilation-phases-to
    |iree-[\w-]*(?:-dump-[\w-]*|linker-path|-dir|-path|keep-linker-artifacts|preprocess-executables-with
        |substitute-executable-[\w-]*|-filename|transform-dialect-library|export-parameters|import-parameters)""",
    re.VERBOSE,
)
_PATH_VALUE = re.compile(r"@?(?:~?/|\.\.?[/\\]|[A-Za-z]:[/\\])|.*\$[{(\w]")
_NO_PASS = re.compile(r"split-input-file|verify-[\w-]+|allow-unregistered-dialect|mlir-.*|no-implicit-module")
_ASKS_ONLY = re.compile(r"version|help(?:-\w+)*|h|list_\w+|dump_devices|show-dialects|iree-hal-list-\w+.*")


@dataclass(frozen=True)
class Invocation:
    command: Command
    source: str = ""  # The bare name of the file that it reads.
    target: str = ""  # And of the one that it writes.


def has_passes(commands: Sequence[Command]) -> bool:
    """Whether the commands do more than parse, verify and print."""
    names = (option_name(arg) for command in commands for arg in command.args)
    return not (
        all(command.tool.endswith("-opt") for command in commands) and all(map(_NO_PASS.fullmatch, names))
    )


def executes(commands: Sequence[Command]) -> bool | None:
    """None for a compile that a run could follow."""
    last = commands[-1]
    if last.tool == "iree-compile" and not last.values("compile-to") and not last.values("compile-mode"):
        return None
    return last.tool in (*RUNNERS, *MLIR_RUNNERS)


def bare_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def option_name(arg: str) -> str:
    return arg.lstrip("-").partition("=")[0]


def is_option(word: str) -> bool:
    return bool(_OPTION.match(word))


def read_invocation(tool: str, words: Sequence[str], in_prose: bool = False) -> Invocation | None:
    """None for a tool that is only asked for its version or help."""
    args, source, target = [], "", ""
    for word in _joined(words, in_prose):
        name, value = option_name(word), word.partition("=")[2]
        if not is_option(word):
            source = source or bare_name(word)
        elif _ASKS_ONLY.fullmatch(name):
            return None
        elif name in ("module", "module_file"):
            source = bare_name(value)
        elif name == "o":
            target = bare_name(value)
        elif name == "shared-libs":
            args.append(f"{word.partition('=')[0]}={','.join(map(_library, value.split(',')))}")
        elif name in (*INPUTS, "expected_output"):
            args.append(re.sub(r"@(.+)", lambda path: f"@{bare_name(path[1])}", word, count=1))
        elif not _DROPPED.fullmatch(name) and not _PATH_VALUE.match(value):
            args.append(word)
    return Invocation(Command(tool, tuple(args)), source, target)


def _library(path: str) -> str:
    """The file name on Linux, also for lit's substitutions such as `%mlir_runner_utils`."""
    stem = re.match(r"[%$]?\{?(?:lib)?(\w*)", bare_name(path))
    return f"lib{stem[1].lower() if stem else ''}.so"


def _joined(words: Sequence[str], in_prose: bool) -> Iterator[str]:
    """One string for each option, also where a log or a typist left out the quotes or the `=`."""
    parts: list[str] = []
    depth = 0
    for word in words:
        if depth > 0 or (parts and not is_option(word) and _extends(parts, word)):
            parts.append(f" {word}")
        elif len(parts) == 1 and "=" not in parts[0] and _is_value(parts[0], word):
            parts.append(f"={word}")
        else:
            if in_prose and not is_option(word) and not _FILE.search(word):
                break
            if parts:
                yield "".join(parts)
            parts, depth = [word], 0
        if is_option(parts[0]):
            depth += sum(map(word.count, "({[")) - sum(map(word.count, ")}]"))
    if parts:
        yield "".join(parts)


def _is_value(option: str, word: str) -> bool:
    if not is_option(option) or is_option(word):
        return False
    return bool(_TAKES_VALUE.fullmatch(option_name(option))) or word.isdigit()


def _extends(parts: list[str], word: str) -> bool:
    """Whether a word is a further option of a pass, or a further element of an input."""
    if not is_option(parts[0]) or (len(parts) == 1 and "=" not in parts[0]) or _FILE.search(word):
        return False
    if option_name(parts[0]) in (*INPUTS, "expected_output"):
        return bool(re.match(r"[-\d\[.]|nan|inf", word))
    return bool(re.fullmatch(r"[a-z][\w-]*=\S+|[a-z]+(?:-[a-z]+)+", word))
