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
    from bot.services import Services
    from db.engine import connect
    from db.runs import StoredRuns
    from rules.toolchains import TOOLCHAINS

    settings = load_settings(config)
    services = Services(settings, StoredRuns(connect(settings.database_url)))
    if prune is not None:
        evicted = services.packages.prune(int(prune * GIGABYTE))
        print(f"Removed {len(evicted)} packages, {sum(entry.size for entry in evicted) / GIGABYTE:.1f} GB.")
    sizes = {entry.id: entry.size for entry in services.packages.entries()}
    for toolchain in TOOLCHAINS if prune is None else ():
        with services.session(toolchain) as session:
            line = session.source.main_line(session.source.releases)
            flavours = [
                each
                for build in line
                for each in (build, *build.fallbacks)
                if each is build or each.name != build.name
            ]
            for build in [*flavours, *services.local_builds(toolchain)]:
                size = sum(sizes.get(package.id, 0) for package in {build.compiler, build.runtime})
                place = f"{size >> 20} MB on disk" if size else ""
                place = place if callable(build.compiler.source) else str(build.compiler.source)
                day = f"{build.date:%Y-%m-%d}" if build.date else ""
                print(f"{toolchain:5} {build.name:15} {day:11} {place}".rstrip())
    used = sum(sizes.values()) / GIGABYTE
    print(f"{services.packages.folder} holds {used:.1f} of {settings.builds.cache_gb:g} GB.")
