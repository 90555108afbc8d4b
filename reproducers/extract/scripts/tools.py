"""The command lines that calls into IREE's and MLIR's Python packages amount to."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from reproducers.extract import limits
from rules.toolchains import IREE, MLIR, ToolRole, device_for

UNKNOWN_WORD = "$unknown"  # Reads as a shell variable that was never set.

_NAMES_DEVICE = ("Config", "get_device", "get_driver", "create_device", "get_first_device")
_STARTS_PROCESS = ("run", "check_call", "check_output", "Popen", "call", "system")
_COMPILE_OPTIONS = {"target_backends": IREE.backend_options[0], "input_type": "iree-input-type"}
_WORDS = 200


class ToolCalls:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._device = ""

    def note(self, name: str, args: Sequence[Any], keywords: Mapping[str, Any]) -> None:
        """Takes a call by its last name, whatever the script imported it as."""
        devices = _strings([keywords.get(key) for key in ("driver", "driver_name", "device")])
        devices += _strings(args[:1]) if name in _NAMES_DEVICE else []
        devices += map(device_for, _strings(keywords.get("backend")) if name.startswith("load_vm_") else [])
        self._device = devices[0] if devices else self._device
        first = args[0] if args else None
        if name in ("compile_str", "compile_file"):
            flags = [
                f"--{flag}={v}" for key, flag in _COMPILE_OPTIONS.items() for v in _strings(keywords.get(key))
            ]
            self._add(
                [IREE.tool(ToolRole.COMPILER), "script.mlir", *flags, *_strings(keywords.get("extra_args"))]
            )
        elif name == "PassManager.parse" and isinstance(first, str):
            self._add([MLIR.tool(ToolRole.OPTIMIZER), f"--pass-pipeline={first}"])
        elif name in _STARTS_PROCESS and isinstance(first, list | str):
            self._add(first if isinstance(first, list) else ["sh", "-c", first])

    def invoke(self, function: str, inputs: Sequence[Any]) -> None:
        device = [f"--device={self._device}"] if self._device else []
        flags = [f"--input={value if isinstance(value, str) else UNKNOWN_WORD}" for value in inputs]
        self._add([IREE.tool(ToolRole.RUNNER), *device, f"--function={function}", *flags])

    def _add(self, values: Sequence[Any]) -> None:
        words = [value if isinstance(value, str) else UNKNOWN_WORD for value in values[:_WORDS]]
        if len(self.lines) < limits.COMMANDS and sum(map(len, words)) <= limits.COMMAND_CHARS:
            self.lines.append(" ".join(words[2:]) if words[:2] == ["sh", "-c"] else shlex.join(words))


def _strings(values: Any) -> list[str]:
    items = values[:_WORDS] if isinstance(values, list | tuple) else [values]
    return [item for item in items if isinstance(item, str) and len(item) < 10_000]
