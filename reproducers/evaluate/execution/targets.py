"""Whether what a command compiles can run on this machine."""

import platform
import re

from reproducers.model import Command
from rules.toolchains import BACKENDS, CPU, VULKAN, backends

VULKAN_DEVICE = BACKENDS[VULKAN].device
# A shader that strays outside a buffer gives garbage on a GPU, but without this can crash lavapipe.
BOUNDS_CHECKS = "--vulkan_robust_buffer_access=true"
_ARCHITECTURES = {"x86_64": "x86_64|amd64", "aarch64": "aarch64|arm64"}


def default_device(compile_command: Command) -> str:
    return BACKENDS[VULKAN if VULKAN in backends(compile_command) else CPU].device


def device_of(run_command: Command) -> str:
    return next(reversed(run_command.values("device")), "")


def compiled_only(compile_command: Command, device: str) -> str:
    """The target that cannot be executed on this machine, if there is one."""
    targets = backends(compile_command)
    if targets and not any(BACKENDS[target].runs_here for target in targets):
        return BACKENDS[targets[0]].title
    if not re.match(r"vulkan|local|vmvx|dylib|$", device):
        return device.partition(":")[0]
    triples = [
        *compile_command.values("iree-llvmcpu-target-triple"),
        *compile_command.values("iree-llvm-target-triple"),
    ]
    ours = _ARCHITECTURES.get(platform.machine(), "")
    return next((t for t in triples if t and targets == [CPU] and not re.match(f"{ours}|host", t)), "")
