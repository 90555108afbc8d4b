"""The backend that a chain of commands is about."""

from collections.abc import Sequence

from reproducers.model import Command
from rules.toolchains import CPU, VMVX, backends, named_backend


def backend_used(commands: Sequence[Command]) -> str:
    """The backend that the commands run on, else the one that they compile for."""
    compiled = next((backend for command in commands for backend in backends(command)), "")
    devices = (
        value for command in commands for option in ("device", "driver") for value in command.values(option)
    )
    device = next(filter(None, map(named_backend, devices)), "")
    return compiled if not device or (device, compiled) == (CPU, VMVX) else device
