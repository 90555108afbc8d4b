"""`triage upgrade`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigOption


def upgrade(
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, help="Files of MLIR text.")],
    build: Annotated[
        str,
        typer.Option(metavar="VERSION", help="An IREE release (3.14.0, 20240724.964) or an MLIR one (17)."),
    ] = "",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write here, not to standard output.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Translate IR and its RUN lines for a build, older or newer. Default: the newest IREE."""
    from bot.config import load_settings
    from reproducers.model import InputError
    from reproducers.upgrade import release_named, upgrade_file
    from rules.translate import Translator

    translator = Translator([Path(file).expanduser() for file in load_settings(config).rule_files])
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
