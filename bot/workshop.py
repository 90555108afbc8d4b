"""Turns settings into the parts that triages share: caches, sandbox, toolchains and rules."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from bot.config import LocalBuild, Settings
from reproducers.builds import history
from reproducers.builds.cache import PackageCache
from reproducers.builds.conda import Channel
from reproducers.builds.listings import Listings
from reproducers.builds.local import local_package
from reproducers.builds.model import Build
from reproducers.builds.support import Support
from reproducers.execution.devices import Device, open_device
from reproducers.model import InputError, RunCache
from reproducers.running.lab import Lab
from reproducers.running.runner import TOOL_FOLDERS, Runner
from reproducers.sandbox.job import Limits
from reproducers.toolchains.base import Sources, Toolchain
from reproducers.toolchains.iree import Iree
from reproducers.toolchains.mlir import Mlir
from rules.translate import Translator

TOOLCHAINS: dict[str, type[Toolchain]] = {"iree": Iree, "mlir": Mlir}


class Workshop:
    def __init__(self, settings: Settings, runs: RunCache) -> None:
        folder, builds, limits = (
            Path(settings.cache_dir).expanduser().resolve(),
            settings.builds,
            settings.limits,
        )
        conda = Channel(builds.conda_channel, folder / "conda-index")
        self.settings = settings
        self.packages = PackageCache(folder / "packages", int(builds.cache_gb * (1 << 30)))
        self.support = Support(self.packages, conda)
        self.runner = Runner(
            self.packages,
            runs,
            Limits(limits.seconds, limits.memory_mb, limits.disk_mb, limits.processes),
            self.support.bubblewrap,
        )
        self._sources = Sources(Listings(folder / "listings"), conda, builds.wheel_index, builds.nightly_page)
        self._translator = Translator(settings.rule_paths)

    @contextmanager
    def lab(self, toolchain_name: str, device: str = "", fresh: bool = False) -> Iterator[Lab]:
        """For one triage. `fresh` asks the registries again however recently they were asked."""
        listings = replace(self._sources.listings, max_age_seconds=0) if fresh else self._sources.listings
        toolchain = TOOLCHAINS[toolchain_name](replace(self._sources, listings=listings))
        opening = threading.Lock()
        with self.runner.session() as runner:
            opened = cache(lambda: open_device(device or self.settings.device, runner, self.support.vulkan))

            def vulkan_device() -> Device:
                with opening:
                    return opened()

            releases = tuple(history.in_order(toolchain.releases(runner)))
            bindings = cache(lambda: Iree(self._sources).releases(runner)[-1])
            yield Lab(runner, toolchain, self._translator, releases, vulkan_device, bindings)

    def local_builds(self, toolchain: str) -> list[Build]:
        return [
            _local_build(local)
            for local in self.settings.builds.local
            if local.toolchain.lower() == toolchain
        ]


def _local_build(local: LocalBuild) -> Build:
    folder = Path(local.path).expanduser().resolve()
    if not any((folder / name).is_dir() for name in TOOL_FOLDERS):
        raise InputError(f"The local build {folder} has no `bin` or `tools` folder.")
    package, name = local_package(folder, TOOL_FOLDERS), f"{local.version}+{folder.name}"
    return Build(
        local.toolchain.lower(),
        name,
        local.version,
        None,
        package,
        package,
        local.commit,
        is_release=False,
        is_local=True,
    )
