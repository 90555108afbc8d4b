"""What an iree-compile command compiles for, and whether that can run here."""

import platform
import re
from collections.abc import Sequence

from reproducers.model import Command

CPU, VMVX, VULKAN = "llvm-cpu", "vmvx", "vulkan"
RUNNERS = ("iree-run-module", "iree-benchmark-module", "iree-check-module")
# A shader that strays outside a buffer gives garbage on a GPU, but without this can crash lavapipe.
BOUNDS_CHECKS = "--vulkan_robust_buffer_access=true"
_BACKEND_OPTIONS = (
    "iree-hal-target-backends",
    "iree-hal-target-device",
    "iree-hal-local-target-device-backends",
)
_NAMES = {
    "vulkan": VULKAN,
    "vmvx": VMVX,
    "llvm-cpu|dylib|^cpu": CPU,
    "cuda": "CUDA",
    "rocm|hip|amdgpu": "ROCm",
}
_NAMES |= {"metal": "Metal", "webgpu": "WebGPU"}
_ARCHITECTURES = {"x86_64": "x86_64|amd64", "aarch64": "aarch64|arm64"}


def compiler_commands(commands: Sequence[Command]) -> list[Command]:
    return [command for command in commands if command.tool not in RUNNERS]


def backends(command: Command) -> list[str]:
    spelt = [value for option in _BACKEND_OPTIONS for value in command.values(option)]
    return [name for pattern, name in _NAMES.items() if any(re.search(pattern, value) for value in spelt)]


def makes_module(command: Command) -> bool:
    formats = command.values("output-format")
    stops_early = set(command.values("compile-to")) - {"end"} or set(command.values("compile-mode")) - {"std"}
    return (
        command.tool in ("iree-compile", "iree-translate")
        and not stops_early
        and formats in ([], ["vm-bytecode"])
    )


def device_for(command: Command) -> str:
    return VULKAN if VULKAN in backends(command) else "local-task"


def compiled_only(compile_command: Command, device: str) -> str:
    """The target that cannot be executed on this machine, if there is one."""
    targets = backends(compile_command)
    if targets and not {CPU, VMVX, VULKAN} & set(targets):
        return targets[0]
    if not re.match(r"vulkan|local|vmvx|dylib|$", device):
        return device.partition(":")[0]
    triples = [
        *compile_command.values("iree-llvmcpu-target-triple"),
        *compile_command.values("iree-llvm-target-triple"),
    ]
    ours = _ARCHITECTURES.get(platform.machine(), "")
    return next((t for t in triples if t and targets == [CPU] and not re.match(f"{ours}|host", t)), "")


def retargeted(command: Command, backend: str) -> Command:
    """For a reference: only the options that decide how the input is read and typed are kept."""
    kept = (
        arg for arg in command.args if re.search("input-type|demote|promote|index-bits|elided-attrs", arg)
    )
    return Command(command.tool, (f"--iree-hal-target-backends={backend}", *kept))
