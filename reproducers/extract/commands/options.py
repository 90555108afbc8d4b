"""Turns the words after a tool's name into a command that holds no path and no debugging aid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reproducers.model import Assumed, Assumption, Command
from rules.model import option_name
from rules.pipelines import NO_PASS
from rules.toolchains import ToolRole, role_of

INPUTS = ("input", "function_input", "function-input")
FUNCTIONS = ("function", "entry_function")
# Their files are used if the thread brings them.
FILE_OPTIONS = re.compile(
    r"flagfile|parameters|irdl-file|iree-[\w-]*(?:transform-dialect-library|(?:transform|tuning|pdl)-spec-\w+|import-parameters)"
)

_OPTION = re.compile(r"--?[A-Za-z][\w.-]*(?:=|$)")
_FILE = re.compile(
    r"^(?:-|%s|%t\S*|\$\S+)$|[/\\]|\.(?:mlir\w*|onnx|txt|vmfb|ir|mir|ll|spv|bc|in|out|log|tmp)$", re.I
)
_TAKES_VALUE = re.compile(
    r"[eop]|pass-pipeline|entry-point-result|shared-libs|module(?:_file)?|output|device|driver|function"
    r"|entry_function|(?:function_)?input|expected_output|compile-(?:to|from|mode)|output-format"
    r"|opset-version|flagfile|parameters|check-prefix(?:es)?"
    r"|iree-[\w-]*(?:backends|device|target|triple|type|cpu|features|chip|arch|pipeline|level|path|to)"
)
_OUTPUTS = re.compile(
    r"o|output|(?:output|print)_max_element_count|module(?:_file)?|function_outputs?|color|verbose"
    r"|benchmark_(?:out\w*|format)|iree-[\w-]*linker-path"
)
# They only print or write more, but the bug may be in doing so.
_DEBUGGING = re.compile(
    r"""mlir-(?:print-(?!op-generic).*|elide-.*|timing.*|pass-statistics.*|pretty-debuginfo|enable-debugger-hook
        |pass-pipeline-(?:crash|local)-reproducer|generate-reproducer)
    |print-ir-.*|print-(?:after|before)(?:-all)?|pass-pipeline-(?:crash|local)-reproducer|pass-(?:timing|statistics)
    |debug(?:-only)?|stats|dump-pass-pipeline|dump-object-file|object-filename|log-actions-to
    |print_statistics|trace_execution|print-mlir|vulkan_(?:debug_\w+|validation_layers)|dump-compilation-phases-to
    |iree-[\w-]*(?:-dump-[\w-]*|-dir|keep-linker-artifacts)""",
    re.VERBOSE,
)
# They load code, or name files that cannot be given to the tool.
_UNUSABLE = re.compile(
    r"executable_plugin|load-(?:pass|dialect)-plugin|iree-load-plugin"
    r"|iree-[\w-]*(?:-path|-filename|preprocess-executables-with|substitute-executable-[\w-]*|export-parameters)"
)
_PATH_VALUE = re.compile(r"@?(?:~?/|\.\.?[/\\]|[A-Za-z]:[/\\])|.*\$[{(\w]")
_ASKS_ONLY = re.compile(r"version|help(?:-\w+)*|h|list_\w+|dump_devices|show-dialects|iree-hal-list-\w+.*")


@dataclass(frozen=True)
class Invocation:
    command: Command
    source: str = ""  # The bare name of the file that it reads.
    target: str = ""  # And of the one that it writes.
    assumptions: tuple[Assumption, ...] = ()  # What was left out of it.
    file_check: Command | None = None  # The FileCheck that its output is piped into.


def has_passes(commands: Sequence[Command]) -> bool:
    """Whether the commands do more than parse, verify and print."""
    names = (option_name(arg) for command in commands for arg in command.args)
    return not (
        all(role_of(command) is ToolRole.OPTIMIZER for command in commands)
        and all(map(NO_PASS.fullmatch, names))
    )


def executes(commands: Sequence[Command]) -> bool | None:
    """None for a compile that a run could follow."""
    last = commands[-1]
    if (
        role_of(last) is ToolRole.COMPILER
        and not last.values("compile-to")
        and not last.values("compile-mode")
    ):
        return None
    return role_of(last) in (ToolRole.RUNNER, ToolRole.JIT)


def bare_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def is_option(word: str) -> bool:
    return bool(_OPTION.match(word))


def read_invocation(tool: str, words: Sequence[str], in_prose: bool = False) -> Invocation | None:
    """None for a tool that is only asked for its version or help."""
    args, source, target = [], "", ""
    debugging: list[str] = []
    unusable: list[str] = []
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
        elif FILE_OPTIONS.fullmatch(name):
            scope, equals, path = value.rpartition("=")
            args.append(f"--{name}={scope}{equals}{bare_name(path)}")
        elif _DEBUGGING.fullmatch(name):
            debugging.append(f"--{name}")
        elif not _OUTPUTS.fullmatch(name):
            is_usable = not _UNUSABLE.fullmatch(name) and not _PATH_VALUE.match(value)
            (args if is_usable else unusable).append(word if is_usable else f"--{name}")
    left_out = (
        (Assumed.DROPPED_DEBUG_FLAG, debugging, "only for debugging"),
        (Assumed.DROPPED_FLAG, unusable, "naming files or programs"),
    )
    assumptions = (
        Assumption(code, f"Left out as {why}: {', '.join(names)}.") for code, names, why in left_out if names
    )
    return Invocation(Command(tool, tuple(args)), source, target, tuple(assumptions))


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
    if option_name(option).endswith("pipeline") and _FILE.search(
        word
    ):  # A pass of that name, then the input.
        return False
    return bool(_TAKES_VALUE.fullmatch(option_name(option))) or word.isdigit()


def _extends(parts: list[str], word: str) -> bool:
    """Whether a word is a further option of a pass, or a further element of an input."""
    if not is_option(parts[0]) or (len(parts) == 1 and "=" not in parts[0]) or _FILE.search(word):
        return False
    if option_name(parts[0]) in (*INPUTS, "expected_output"):
        return bool(re.match(r"[-\d\[.]|nan|inf", word))
    return bool(re.fullmatch(r"[a-z][\w-]*=\S+|[a-z]+(?:-[a-z]+)+", word))
