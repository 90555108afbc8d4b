"""Options whose new spelling depends on other options, or on the IR."""

import re

from rules.engine.commands import map_values
from rules.engine.text import name_pattern
from rules.model import Command, split_option

_BACKENDS = {"vulkan": "vulkan-spirv", "metal": "metal-spirv", "hip": "rocm", "amdgpu": "rocm"}
_LOCAL_BACKENDS = "iree-hal-local-target-device-backends"
_VULKAN_TRIPLE = re.compile(r"(rdna[123]|ampere|turing|pascal|valhall|adreno)-\w+-\w+")


def devices_to_backends(command: Command, code: str) -> Command:
    local = ",".join(command.values(_LOCAL_BACKENDS))
    # A device may have a name and an ordinal: `gpu=vulkan[1]`.
    devices = [re.sub(r"^\w+=|\[\d*\]$", "", device) for device in command.values("iree-hal-target-device")]
    backends = [local if device == "local" else _BACKENDS.get(device, device) for device in devices]
    if not backends or not all(re.fullmatch(r"[\w,-]+", backend) for backend in backends):
        return command
    joined = ",".join(dict.fromkeys([*command.values("iree-hal-target-backends"), *backends]))
    first = next(i for i, arg in enumerate(command.args) if split_option(arg)[1] == "iree-hal-target-device")
    gone = ("iree-hal-target-device", "iree-hal-target-backends", _LOCAL_BACKENDS)
    before = Command(command.tool, command.args[:first]).without(*gone)
    after = Command(command.tool, command.args[first:]).without(*gone)
    return before.plus(
        f"{split_option(command.args[first])[0]}iree-hal-target-backends={joined}", *after.args
    )


def vulkan_architecture(command: Command, code: str) -> Command:
    return map_values(
        command,
        ("iree-vulkan-target-triple",),
        lambda triple: match[1] if (match := _VULKAN_TRIPLE.fullmatch(triple)) else triple,
    )


def name_input_type(command: Command, code: str, **types: str) -> Command:
    """`types` gives the input type for each dialect."""
    used = (
        kind
        for dialect, kind in types.items()
        if name_pattern([f"{dialect}.*", f"!{dialect}.*"]).search(code)
    )
    needed = next(used, None)
    if not command.values("iree-input-type"):
        return command.plus(f"--iree-input-type={needed}") if needed else command
    return map_values(command, ("iree-input-type",), lambda kind: needed if kind == "auto" else kind)


def split_input_list(command: Command, code: str) -> Command:
    args: list[str] = []
    for arg in command.args:
        dashes, name, value = split_option(arg)
        inputs = re.split(r"[,;]\s*(?=(?>(?:\d+x)*)[a-z]+\d+\b)", value[1:])
        listed = name in ("function_inputs", "inputs")
        args += [f"{dashes}function_input={item}" for item in inputs] if listed else [arg]
    return Command(command.tool, tuple(args))


def keep_spirv_module_on_top(command: Command, code: str) -> Command:
    serializes = command.values("serialize-spirv") or command.values("test-spirv-roundtrip")
    if serializes and not command.values("no-implicit-module") and not name_pattern(["module"]).search(code):
        return command.plus("--no-implicit-module")
    return command
