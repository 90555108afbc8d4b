"""LLVM's own wheels of its main branch. They have assertions, and are deleted after 30 days."""

import itertools
from contextlib import suppress
from functools import partial
from pathlib import Path

from reproducers.builds import wheels
from reproducers.builds.cache import PackageCache
from reproducers.builds.download import download
from reproducers.builds.model import Build, Package, date_in
from reproducers.builds.sources.assertion_builds import tool_path
from reproducers.builds.sources.base import Hosts
from reproducers.builds.wheels import Wheel
from reproducers.model import BuildUnavailable

PROJECT = "mlir-native-tools"  # Only from LLVM's page: on PyPI anyone could take the name.


def packages(hosts: Hosts, cache: PackageCache) -> list[tuple[str, Package]]:
    """Those that are listed or were kept, oldest first, by versions such as `20270101+0123abcde`."""
    if not hosts.trunk_page:
        return []
    ask = partial(wheels.list_page, hosts.trunk_page)
    listed = hosts.listings.get((hosts.trunk_page, wheels.HOST), list[Wheel], ask)
    kept = (entry.id.removeprefix(f"{PROJECT}-") for entry in cache.entries() if entry.id.startswith(PROJECT))
    urls = dict.fromkeys(kept, "") | {
        wheel.version: wheel.url for wheel in listed if wheel.project == PROJECT
    }
    return [
        (version, Package(f"{PROJECT}-{version}", partial(_install, url)))
        for version, url in sorted(urls.items())
        if date_in(version)
    ]


def keep_one_a_week(builds: list[Build], cache: PackageCache) -> None:
    """Installs a build of each week that has none in the cache. The cache's limit evicts the oldest."""
    kept = {entry.id for entry in cache.entries()}
    for _, days in itertools.groupby(builds, lambda build: build.date and build.date.isocalendar()[:2]):
        week = [build.compiler for build in days]
        for package in () if kept & {package.id for package in week} else reversed(week):
            with suppress(BuildUnavailable), cache.use(package):
                break


def _install(url: str, folder: Path) -> None:
    if not url:
        raise BuildUnavailable("LLVM has deleted it")
    wheels.unpack(download(url), folder, tool_path)
