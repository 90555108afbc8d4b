"""Commands as a person would type them, quoted so that pasting them runs only the named tools."""

import re
import shlex
from collections.abc import Sequence

from reproducers.evaluate.compiler import compiler_commands
from reproducers.model import Command, Run
from rules.model import option_name
from rules.toolchains import TOOLS, ToolRole, is_runner, makes_module, role_of

SOURCE, MODEL, MODULE = "repro.mlir", "repro.onnx", "repro.vmfb"
# Options that make a tool run or load a program, or write a file. The sandbox contains them; a terminal
# would not. A tuning or transform spec is IR, which the compiler only reads.
_UNSAFE_OPTION = re.compile(
    r"preprocess-executables|plugin|linker|(?<!-spec)-path|substitute|dump-|reproducer|flagfile"
    r"|export-parameters|-dir$|^(?:o|output|load|module|module_file)$"
)
# With a value, these name a file to write or a program to run. `--split-input-file` has no value.
_NAMES_FILE = re.compile(
    r"(?<![a-z])(?<!irdl-)files?(?![a-z])|filename|(?<!compile)-to$|(?<!expected)[-_]output$|with-prefix"
    r"|-write-|summar|-dot|^dot-|listing|channel-base|splat-param|parameter-(?:export|splat)|ptxas|assembler|_tool$"
)
# A path that leaves the folder, or a pass that is told where to write. The fish shell reads a backslash
# even between single quotes.
_UNSAFE_VALUE = re.compile(r"[/\\]|\bfilename=|[={ ](?:[\w-]*-)?(?:file|(?<!spec-)path|prefix)=")
_DEVICE = re.compile(r"--device=[\w-]+://[\w-]*")
_LIBRARIES = re.compile(r"--?shared-libs=libmlir_[\w.]+(?:,libmlir_[\w.]+)*")
# Python and the tools load programs from the working folder.
_DATA_FILE = re.compile(r"(?!.*\.(?:py[cw]?|pth|so|sh)(?:\.|$))\w[\w.+-]*", re.IGNORECASE)


def command_line(
    commands: Sequence[Command],
    source: str = SOURCE,
    module: str = MODULE,
    *,
    file_check: Command | None = None,
    flag_file: str = "",
) -> str:
    """Every command that the bot shows for pasting is written here, one to a line.

    `source`, `module` and the runner's `flag_file` are ours and are written as they are, so that they can
    be `%s` or a variable.
    """
    compilers, lines = compiler_commands(commands), []
    if compilers and role_of(compilers[0]) is ToolRole.IMPORTER:
        lines.append(f"{_words(compilers.pop(0), MODEL)} -o {source}")
    if compilers:
        piped = [_words(command, source if at == 0 else "-") for at, command in enumerate(compilers)]
        piped += [_words(file_check, source)] if file_check else []
        writes_module = makes_module(compilers[-1]) and not file_check
        lines.append(" | ".join(piped) + (f" -o {module}" if writes_module else ""))
    ours = f"--module={module}" + (f" --flagfile={flag_file}" if flag_file else "")
    lines += [_words(command, ours) for command in commands if is_runner(command)]
    return "\n".join(lines)


def command_of(run: Run) -> str:
    """The one command of a stored run. Empty if it was a script of the bot's own."""
    return command_line([Command(run.argv[0], run.argv[1:])]) if run.argv[0] in TOOLS else ""


def printed_ir(run: Run) -> str:
    """What that command prints beside its log: the file that the run wrote, unless it is binary."""
    return "" if b"\0" in run.output else run.output.decode(errors="replace")


def safe_args(command: Command) -> list[str]:
    """Each on one line, since a terminal and a lit test both act on a line break."""
    return [arg for arg in map(_one_line, command.args) if _is_safe(arg)]


def left_out(commands: Sequence[Command]) -> list[str]:
    """The names of the options that `command_line` does not write."""
    args = (arg for command in commands for arg in command.args)
    return list(dict.fromkeys(option_name(arg) for arg in args if not _is_safe(_one_line(arg))))


def is_data_file(name: str) -> bool:
    """Whether a file that a thread brings may be written under its own name, outside the sandbox."""
    return bool(_DATA_FILE.fullmatch(name))


def _words(command: Command, first: str) -> str:
    return " ".join([shlex.quote(command.tool), first, *map(shlex.quote, safe_args(command))])


def _one_line(arg: str) -> str:
    return re.sub(r"[\t\r\n]", " ", arg)


def _is_safe(arg: str) -> bool:
    """A terminal acts on a control character, such as Ctrl-C, even between quotes."""
    name = option_name(arg)
    if name == "shared-libs":
        return bool(_LIBRARIES.fullmatch(arg))
    if not arg.startswith("-") or not arg.isprintable() or _UNSAFE_OPTION.search(name):
        return False
    if "=" in arg and _NAMES_FILE.search(name):
        return False
    return bool(_DEVICE.fullmatch(arg)) or not _UNSAFE_VALUE.search(arg)
