"""The table of toolchains, and what it says about a command: its tool's role and the backends it targets."""

import re
from enum import StrEnum
from pathlib import Path

import msgspec
import yaml

from rules.model import Command

CPU, VMVX, VULKAN = "llvm-cpu", "vmvx", "vulkan-spirv"
LAVAPIPE = "lavapipe"  # Mesa's Vulkan driver for the CPU.


class ToolRole(StrEnum):
    IMPORTER = "importer"  # Turns a model into IR.
    OPTIMIZER = "optimizer"  # Runs passes and prints IR.
    TRANSLATOR = "translator"
    COMPILER = "compiler"  # Makes a module for a runner.
    RUNNER = "runner"
    COMPILER_AND_RUNNER = "compiler-and-runner"
    JIT = "jit"  # Reads IR and executes it.


class Chip(msgspec.Struct, frozen=True):
    """The option with which a backend is told its GPU."""

    option: str
    given: str  # A pattern for that option's spellings.
    words: str  # A pattern for its values.
    default: str = ""


class Backend(msgspec.Struct, frozen=True):
    title: str
    device: str
    words: str
    runs_here: bool = False
    chip: Chip | None = None


class Toolchain(msgspec.Struct, frozen=True):
    name: str
    title: str
    repos: tuple[str, ...]
    oldest: str
    newest_rules: str
    tools: dict[str, ToolRole]
    helpers: tuple[str, ...]
    python_modules: tuple[str, ...]
    python_folders: tuple[str, ...]
    syntax_checks: tuple[tuple[str, ...], ...]
    source_folder: str = ""  # Its part of the repository.
    is_too_large_to_clone: bool = False
    aliases: dict[str, str] = {}
    backend_options: tuple[str, ...] = ()
    backends: dict[str, Backend] = {}

    @property
    def repo(self) -> str:
        return self.repos[0]

    def tool(self, role: ToolRole) -> str:
        """Its usual tool for that role, or "" if it has none."""
        return next((tool for tool, its_role in self.tools.items() if its_role is role), "")


TOOLCHAINS = {
    name: msgspec.convert({"name": name, **entry}, Toolchain)
    for name, entry in yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader).items()
}
IREE, MLIR = TOOLCHAINS["iree"], TOOLCHAINS["mlir"]
TOOLS = {tool: role for toolchain in TOOLCHAINS.values() for tool, role in toolchain.tools.items()}
ALIASES = {old: new for toolchain in TOOLCHAINS.values() for old, new in toolchain.aliases.items()}
BACKENDS = IREE.backends
BACKEND_WORDS = re.compile(
    rf"(?<![a-z])(?:{'|'.join(f'({backend.words})' for backend in BACKENDS.values())})(?![a-z])",
    re.IGNORECASE,
)


def role_of(command: Command) -> ToolRole | None:
    return TOOLS.get(ALIASES.get(command.tool, command.tool))


def is_runner(command: Command) -> bool:
    return role_of(command) is ToolRole.RUNNER


def toolchain_of(command: Command) -> Toolchain:
    return next(each for each in TOOLCHAINS.values() if command.tool in (*each.tools, *each.aliases))


def backend_of(word: re.Match[str]) -> str:
    """The backend that a match of BACKEND_WORDS stands for."""
    return list(BACKENDS)[(word.lastindex or 0) - 1]


def named_backend(text: str) -> str:
    """The first backend that a text speaks of, or ""."""
    word = BACKEND_WORDS.search(text)
    return backend_of(word) if word else ""


def has_target(command: Command) -> bool:
    return any(map(command.values, IREE.backend_options))


def backends(command: Command) -> list[str]:
    """The backends that a command compiles for, under today's names."""
    values = (value for option in IREE.backend_options for value in command.values(option))
    named = (named_backend(item) for value in values for item in value.split(","))
    return list(dict.fromkeys(filter(None, named)))


def device_for(backend: str) -> str:
    """The value of `--device` that runs what a backend compiles."""
    return BACKENDS[named_backend(backend) or CPU].device


def target_option(backend: str) -> str:
    return f"--{IREE.backend_options[0]}={backend}"


def retargeted(command: Command, backend: str) -> Command:
    """The command for another backend. Of its options, only those that say how to read the input stay."""
    kept = (
        arg for arg in command.args if re.search("input-type|demote|promote|index-bits|elided-attrs", arg)
    )
    return Command(command.tool, (target_option(backend), *kept))


def makes_module(command: Command) -> bool:
    """Whether a runner could run what the command writes."""
    stops_early = set(command.values("compile-to")) - {"end"} or set(command.values("compile-mode")) - {"std"}
    is_bytecode = command.values("output-format") in ([], ["vm-bytecode"])
    return role_of(command) is ToolRole.COMPILER and not stops_early and is_bytecode
