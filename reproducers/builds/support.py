"""The programs that the bot itself needs, installed on first use without root."""

import shutil
import subprocess
import threading
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from reproducers.builds.cache import PackageCache
from reproducers.builds.conda import Channel
from reproducers.builds.model import Package
from reproducers.model import BuildUnavailable, InfrastructureError
from reproducers.sandbox.python import IMPORTERS_PYTHON, PYTHON_FOLDER

VULKAN_FOLDER = "/opt/vulkan"
LLVM_FOLDER = "/opt/llvm"
VALIDATION_FOLDER = "/opt/validation"


class Support:
    """Once used, each stays safe from eviction for as long as this object lives."""

    def __init__(self, packages: PackageCache, conda: Channel) -> None:
        self._packages = packages
        self._bubblewrap = conda.package("bubblewrap", ["bubblewrap"])
        self._vulkan = conda.package(
            "vulkan", ["mesa-lavapipe", "libvulkan-loader", "spirv-tools"], VULKAN_FOLDER
        )
        self._llvm_tools = conda.package("filecheck", ["llvmdev"], LLVM_FOLDER, without=("llvm-tools",))
        self._validation = conda.package("validation", ["vulkan-validation-layers"], VALIDATION_FOLDER)
        self._importers_python = conda.package(
            "python", [f"python={IMPORTERS_PYTHON}", "onnx"], PYTHON_FOLDER
        )
        self._held = ExitStack()
        self._folders: dict[Package, Path] = {}
        self._locks: dict[Package, threading.Lock] = {}

    def bubblewrap(self) -> Path:
        return self._system_bubblewrap or self._hold(self._bubblewrap) / "bin/bwrap"

    def vulkan(self) -> Path:
        """The folder of lavapipe, the Vulkan loader and spirv-val."""
        return self._hold(self._vulkan)

    def llvm_tools(self) -> Path:
        """The folder that holds FileCheck."""
        return self._hold(self._llvm_tools)

    def validation_layers(self) -> Path:
        """The folder of Khronos's validation layers for Vulkan."""
        return self._hold(self._validation)

    def importers_python(self) -> Path:
        """The folder of a Python with `onnx`, in which IREE's importers load."""
        return self._hold(self._importers_python)

    @cached_property
    def _system_bubblewrap(self) -> Path | None:
        """Preferred, since some distributions let only their own make user namespaces."""
        program = shutil.which("bwrap")
        can_limit_disk = (
            program and b"--size" in subprocess.run([program, "--help"], capture_output=True).stdout
        )
        return Path(program) if program and can_limit_disk else None

    def _hold(self, package: Package) -> Path:
        with self._locks.setdefault(package, threading.Lock()):
            if package not in self._folders:
                try:
                    self._folders[package] = self._held.enter_context(self._packages.use(package))
                except BuildUnavailable as gap:
                    raise InfrastructureError(
                        f"Could not install a program that the bot needs: {gap}."
                    ) from None
            return self._folders[package]
