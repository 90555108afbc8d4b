"""`triage builds`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from bot.cli import options
lazy from bot.config import load_settings
lazy from bot.services import Services
lazy from db.engine import connect
lazy from db.runs import StoredRuns
lazy from rules.toolchains import TOOLCHAINS

GIGABYTE = 1 << 30


class Row(NamedTuple):
    toolchain: str
    name: str
    date: str | None
    bytes_on_disk: int
    folder: str | None  # Of a build that the bot did not download.


@click.command()
@click.option(
    "--prune",
    type=click.FloatRange(0),
    metavar="GB",
    help="Shrink the cache to this size. Builds in use stay.",
)
@options.as_json
@options.config
def builds(prune: float | None, as_json: bool, config: Path | None) -> None:
    """List the builds that a search can use, or prune those on disk."""
    settings = load_settings(config)
    services = Services(settings, StoredRuns(connect(settings.database_url)))
    evicted = [] if prune is None else services.packages.prune(int(prune * GIGABYTE))
    sizes = {entry.id: entry.size for entry in services.packages.entries()}
    rows = list(_rows(services, sizes)) if prune is None else []
    folder, used, freed = services.packages.folder, sum(sizes.values()), sum(entry.size for entry in evicted)
    if as_json:
        listed = [row._asdict() for row in rows]
        print(
            json.dumps({"builds": listed, "cache": str(folder), "bytes_used": used, "bytes_removed": freed})
        )
        return
    if prune is None:
        print(f"{'Toolchain':10}{'Build':16}{'Source of':12}On this machine")
    else:
        print(f"Removed {len(evicted)} packages, {freed / GIGABYTE:.1f} GB.")
    for row in rows:
        place = row.folder or f"{row.bytes_on_disk >> 20} MB on disk" * bool(row.bytes_on_disk)
        print(f"{row.toolchain:10}{row.name:15} {row.date or '':12}{place}".rstrip())
    print(f"{folder} holds {used / GIGABYTE:.1f} of {settings.builds.cache_gb:g} GB.")


def _rows(services: Services, sizes: dict[str, int]) -> Iterator[Row]:
    for toolchain in TOOLCHAINS:
        with services.session(toolchain) as session:
            line = session.source.main_line(session.source.releases)
        flavours = (
            each
            for build in line
            for each in (build, *build.fallbacks)
            if each is build or each.name != build.name
        )
        for build in [*flavours, *services.local_builds(toolchain)]:
            size = sum(sizes.get(package.id, 0) for package in {build.compiler, build.runtime})
            folder = None if callable(build.compiler.source) else str(build.compiler.source)
            yield Row(toolchain, build.name, f"{build.date:%Y-%m-%d}" if build.date else None, size, folder)
