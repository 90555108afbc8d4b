"""`triage upgrade`."""

import sys
from pathlib import Path

import click

from bot.cli import options


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.EXISTING_FILE)
@click.option(
    "--build",
    metavar="VERSION",
    default="",
    help="An IREE release (3.14.0, 20240724.964) or an MLIR one (17).",
)
@click.option("--out", type=options.FOLDER, help="Write here, not to standard output.")
@options.config
def upgrade(files: tuple[Path, ...], build: str, out: Path | None, config: Path | None) -> None:
    """Translate IR and its RUN lines for a build, older or newer. Default: the newest IREE."""
    from bot.config import load_settings
    from reproducers.model import InputError
    from reproducers.upgrade import release_named, upgrade_file
    from rules.translate import Translator

    translator = Translator(load_settings(config).rule_paths)
    release = release_named(build)
    if out and len({file.name for file in files}) < len(files):
        raise InputError(f"Two of the files have the same name, and one would replace the other in {out}.")
    if out and any((out / file.name).resolve() == file.resolve() for file in files):
        raise InputError(f"{out} holds the originals, which would be lost. Name another folder.")
    for position, file in enumerate(files):
        translation = upgrade_file(translator, file, release)
        for rewrite in translation.rewrites:
            print(f"{file.name}: {rewrite.summary}{' (lossy)' if rewrite.lossy else ''}", file=sys.stderr)
        if out:
            out.mkdir(parents=True, exist_ok=True)
            (out / file.name).write_text(translation.ir, encoding="utf-8")
        else:
            sys.stdout.write("\n// -----\n\n" if position else "")
            sys.stdout.write(translation.ir)
