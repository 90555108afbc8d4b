"""`triage builds`."""

from pathlib import Path

import click

from bot.cli import options

GIGABYTE = 1 << 30


@click.command()
@click.option(
    "--prune",
    type=click.FloatRange(0),
    metavar="GB",
    help="Shrink the cache to this size. Builds in use stay.",
)
@options.config
def builds(prune: float | None, config: Path | None) -> None:
    """List the builds that a search can use and which are on disk, or prune them."""
    from bot.config import load_settings
    from bot.workshop import TOOLCHAINS, Workshop
    from db.engine import connect
    from db.runs import StoredRuns

    settings = load_settings(config)
    workshop = Workshop(settings, StoredRuns(connect(settings.database_url)))
    if prune is not None:
        evicted = workshop.packages.prune(int(prune * GIGABYTE))
        print(f"Removed {len(evicted)} packages, {sum(entry.size for entry in evicted) / GIGABYTE:.1f} GB.")
    sizes = {entry.id: entry.size for entry in workshop.packages.entries()}
    for toolchain in TOOLCHAINS if prune is None else ():
        with workshop.lab(toolchain) as lab:
            for build in [*lab.toolchain.main_line(list(lab.releases)), *workshop.local_builds(toolchain)]:
                size = sum(sizes.get(package.id, 0) for package in {build.compiler, build.runtime})
                place = f"{size >> 20} MB on disk" if size else ""
                place = place if callable(build.compiler.source) else str(build.compiler.source)
                day = f"{build.date:%Y-%m-%d}" if build.date else ""
                print(f"{toolchain:5} {build.name:15} {day:11} {place}".rstrip())
    used = sum(sizes.values()) / GIGABYTE
    print(f"{workshop.packages.folder} holds {used:.1f} of {settings.builds.cache_gb:g} GB.")
