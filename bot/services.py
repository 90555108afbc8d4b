"""Turns settings into the parts that triages share: caches, sandbox, sources of builds and rules."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from bot.config import Settings, private_paths
from reproducers.builds.cache import PackageCache
from reproducers.builds.conda import Channel
from reproducers.builds.listings import Listings
from reproducers.builds.local import registered_build
from reproducers.builds.model import Build
from reproducers.builds.runner import RunCache, Runner
from reproducers.builds.sources import SOURCES, Hosts
from reproducers.builds.support import Support
from reproducers.evaluate.execution.devices import Device, open_device
from reproducers.evaluate.session import Session
from reproducers.sandbox.job import Limits
from rules.toolchains import IREE
from rules.translate import Translator


class Services:
    def __init__(self, settings: Settings, runs: RunCache) -> None:
        folder, builds = Path(settings.cache_dir).expanduser().resolve(), settings.builds
        limits = settings.limits
        conda = Channel(builds.conda_channel, folder / "conda-index")
        self.settings = settings
        self.packages = PackageCache(folder / "packages", int(builds.cache_gb * (1 << 30)))
        self.support = Support(self.packages, conda)
        self.runner = Runner(
            self.packages,
            runs,
            Limits(limits.seconds, limits.memory_mb, limits.disk_mb, limits.processes),
            self.support.bubblewrap,
            private_paths(settings),
        )
        self._hosts = Hosts(
            Listings(folder / "listings"),
            conda,
            builds.wheel_index,
            builds.nightly_page,
            builds.trunk_page,
            builds.assertion_manifest,
            builds.patched,
        )
        self._translator = Translator(settings.rule_paths)

    @contextmanager
    def session(
        self,
        toolchain: str,
        device: str = "",
        fresh: bool = False,
        online: bool = False,
        runs: RunCache | None = None,
    ) -> Iterator[Session]:
        """For one triage. `fresh` asks the registries again however recently they were asked.
        Only when `online` are hosts beside the package registries asked. `runs` stands in for the
        shared cache, so that the runs can be noted as one issue's."""
        hosts = (
            self._hosts
            if online
            else replace(self._hosts, nightly_page="", trunk_page="", assertion_manifest="")
        )
        if fresh:
            hosts = replace(hosts, listings=replace(hosts.listings, max_age_seconds=0))
        opening = threading.Lock()
        with self.runner.session(runs) as runner:
            opened = cache(lambda: open_device(device or self.settings.device, runner, self.support.vulkan))

            def vulkan_device() -> Device:
                with opening:
                    return opened()

            bindings = cache(lambda: SOURCES[IREE.name](self._hosts, runner).releases[-1])
            source = SOURCES[toolchain](hosts, runner)
            programs = self.support.llvm_tools, self.support.importers_python
            yield Session(runner, source, self._translator, vulkan_device, bindings, *programs)

    def local_builds(self, toolchain: str) -> list[Build]:
        return [
            registered_build(toolchain, local.version, Path(local.path).expanduser().resolve(), local.commit)
            for local in self.settings.builds.local
            if local.toolchain.lower() == toolchain
        ]
