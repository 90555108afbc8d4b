"""Vulkan devices, and what the sandbox must see to reach each."""

import platform
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import UUID

import msgspec

from reproducers.builds.model import Build
from reproducers.builds.runner import Extra, Runner
from reproducers.builds.support import VULKAN_FOLDER
from reproducers.model import InfrastructureError, InputError
from reproducers.sandbox import system
from reproducers.sandbox.job import Access
from reproducers.sandbox.python import interpreter, script_job
from rules.model import version_key
from rules.toolchains import LAVAPIPE

# Older runtimes hide a software device unless it is named by UUID; newer ones spell that otherwise.
LAST_WITH_BARE_UUID = version_key("3.11.0")
# A driver loads libraries by name as it needs them, so a real device also gets the host's library folder.
DRIVER_FILES = (
    *("/sys", "/etc/ld.so.cache", "/usr/local/nvidia"),
    *("/usr/share/glvnd", "/usr/share/nvidia", "/usr/share/libdrm", "/usr/share/drirc.d"),
)
DRIVER_LISTS = ("/etc/vulkan/icd.d", "/usr/share/vulkan/icd.d", "/usr/local/nvidia/share/vulkan/icd.d")


@dataclass(frozen=True)
class Properties:
    name: str
    uuid: str
    driver_version: int
    is_software: bool
    subgroup_size: int
    shared_bytes: int
    workgroup_threads: int
    capabilities: frozenset[str]


@dataclass(frozen=True)
class Device:
    properties: Properties
    extra: Extra

    @property
    def name(self) -> str:
        return LAVAPIPE if self.properties.is_software else self.properties.name

    def is_model(self, hardware: str) -> bool:
        """Whether a thread's name for a GPU means this one. Only a model number, such as `H100`, shows it."""
        models = {
            word for word in self.name.lower().split() if any(map(str.isdigit, word)) and "gb" not in word
        }
        return not models.isdisjoint(hardware.lower().split())

    def flags(self, build: Build) -> tuple[str, ...]:
        """Its spellings for `--device`, the likelier first: a nightly may take either."""
        uuid = self.properties.uuid
        spellings = f"vulkan://{UUID(uuid)}", f"vulkan://GPU-{uuid}"
        return spellings if version_key(build.version) <= LAST_WITH_BARE_UUID else spellings[::-1]


def gpu_nodes() -> list[Path]:
    return sorted([*Path("/dev").glob("nvidia[0-9]*"), *Path("/dev/dri").glob("renderD*")])


def open_device(wanted: str, runner: Runner, vulkan: Callable[[], Path]) -> Device:
    """`wanted` is empty or `lavapipe`, `gpu` for the first real one, a device node, or part of a name."""
    if wanted.lower() in ("", LAVAPIPE):
        drivers = Access(environment={"VK_DRIVER_FILES": f"{VULKAN_FOLDER}/share/vulkan/icd.d"})
        found = _devices(runner, Extra(str(vulkan()), lambda: _loader(vulkan()) | drivers))
        if not found:
            raise InfrastructureError(
                "Lavapipe does not start. `triage builds --prune 0` makes the bot install it again."
            )
        return found[0]
    seen = []
    for node in gpu_nodes():
        for device in real_devices(node, runner, vulkan):
            if (
                wanted.lower() in ("gpu", str(node).lower(), node.name.lower())
                or wanted.lower() in device.name.lower()
            ):
                return device
            seen.append(f"{device.name} ({node})")
    raise InputError(f"No Vulkan device matches `{wanted}`. There is: {', '.join([LAVAPIPE, *seen])}.")


def real_devices(node: Path, runner: Runner, vulkan: Callable[[], Path]) -> list[Device]:
    """Those that answer when this node is the only one passed through."""
    is_nvidia = node.name.startswith("nvidia")
    shared = [Path("/dev", name) for name in ("nvidiactl", "nvidia-modeset") if is_nvidia]
    lists = [Path(folder) for folder in DRIVER_LISTS if Path(folder).is_dir()]
    libraries = system.library_folder()
    drivers = (*map(Path, DRIVER_FILES), libraries, libraries.resolve())
    access = Access(
        paths={str(path): path for path in (*lists, *drivers) if path.exists()},
        devices=tuple(path for path in (node, *shared) if path.exists()),
        environment={"VK_DRIVER_FILES": ":".join(map(str, lists))},
    )
    # A driver update needs no reboot, but it does make the device node anew.
    extra = Extra(f"{platform.node()} {node} {node.stat().st_ctime}", lambda: _loader(vulkan()) | access)
    return [device for device in _devices(runner, extra) if not device.properties.is_software]


def _loader(folder: Path) -> Access:
    environment = {"LD_LIBRARY_PATH": f"{VULKAN_FOLDER}/lib", "PATH": f"{VULKAN_FOLDER}/bin"}
    return Access({VULKAN_FOLDER: folder}, environment=environment | {"MESA_SHADER_CACHE_DISABLE": "true"})


def _devices(runner: Runner, extra: Extra) -> list[Device]:
    run = runner.run(
        None, script_job("vulkan_devices"), replace(extra, access=lambda: extra.access() | interpreter())
    )
    listing = re.search(r"^\[.*\]$", run.stdout, re.MULTILINE)
    found = msgspec.json.decode(listing[0], type=list[Properties]) if listing else []
    return [
        Device(each, replace(extra, id=f"{each.name} {each.uuid} {each.driver_version}")) for each in found
    ]
