"""IREE's backends, the devices that run them, and the words that people use for both."""

import re
from collections.abc import Sequence

from reproducers.model import Command

CPU = "llvm-cpu"
_TARGET_OPTIONS = (
    "iree-hal-local-target-device-backends",
    "iree-hal-target-backends",
    "iree-hal-target-device",
)

_DEVICES = {
    CPU: "local-task",
    "vmvx": "local-task",
    "vulkan-spirv": "vulkan",
    "rocm": "hip",
    "metal-spirv": "metal",
}
BACKEND_WORDS = re.compile(
    r"""(?<![a-z])(?:(?P<vmvx>vmvx)|(?P<metal_spirv>metal(?:-spirv)?)|(?P<webgpu_spirv>webgpu(?:-spirv)?)
    |(?P<vulkan_spirv>vulkan(?:-spirv)?|spir-?v|lavapipe|llvmpipe|swiftshader)|(?P<cuda>cuda|nvptx|sm_\d\d)
    |(?P<rocm>rocm|hip|amdgpu|gfx\d{3,4}|mi[23]\d\dx?)
    |(?P<llvm_cpu>llvm-?cpu|cpu|dylib|local-(?:task|sync)|x86(?:[-_]64)?))(?![a-z])""",
    re.VERBOSE | re.IGNORECASE,
)


def backend_of(word: re.Match[str]) -> str:
    return (word.lastgroup or "").replace("_", "-")


def named_backend(text: str) -> str:
    word = BACKEND_WORDS.search(text)
    return backend_of(word) if word else ""


def device_for(backend: str) -> str:
    backend = named_backend(backend) or CPU
    return _DEVICES.get(backend, backend)


def has_target(command: Command) -> bool:
    return any(map(command.values, _TARGET_OPTIONS))


def backend_used(commands: Sequence[Command]) -> str:
    """The backend that the commands run on, else the one that they compile for."""
    compiled, device = (
        _first_named(commands, options) for options in (_TARGET_OPTIONS, ("device", "driver"))
    )
    return compiled if not device or (device, compiled) == (CPU, "vmvx") else device


def _first_named(commands: Sequence[Command], options: Sequence[str]) -> str:
    values = (value for option in options for command in commands for value in command.values(option))
    return next(filter(None, map(named_backend, values)), "")
