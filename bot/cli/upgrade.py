"""`triage upgrade`."""

import sys
from collections import Counter
from pathlib import Path

import click

from bot.cli import options
lazy from bot.config import Settings, load_settings
lazy from bot.markdown import printable
lazy from bot.services import Services
lazy from db.engine import connect
lazy from db.runs import StoredRuns
lazy from reproducers.model import BuildUnavailable, InfrastructureError, InputError
lazy from reproducers.upgrade import files
lazy from reproducers.upgrade.files import Upgraded
lazy from reproducers.upgrade.target import build_for, release_named
lazy from reproducers.upgrade.translation import translate_file
lazy from reproducers.upgrade.verification import Trouble, verify_all
lazy from rules.model import Release
lazy from rules.translate import Translator

WOULD_CHANGE, REFUSED, STILL_FAILS = 1, 2, 3  # Exit codes.
STDIN = "<stdin>"


@click.command(short_help="Translate IR and lit tests for a build, and verify them on it.")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@click.option(
    "--build",
    metavar="VERSION",
    default="",
    help="An IREE release (3.14.0, 20240724.964) or an MLIR one (17). Default: the newest IREE.",
)
@click.option("-i", "--in-place", is_flag=True, help="Change the files themselves.")
@click.option("--out", type=options.FOLDER, help="Write here, not to standard output.")
@click.option("--diff", is_flag=True, help="Print the changes as a patch, not the whole files.")
@click.option(
    "--check",
    is_flag=True,
    help="Exit 3 unless every result verifies, and 1 if a change is left unwritten. Print no IR.",
)
@click.option("--no-verify", is_flag=True, help="Only translate: fetch no build and run nothing.")
@options.config
def upgrade(
    paths: tuple[Path, ...],
    build: str,
    in_place: bool,
    out: Path | None,
    diff: bool,
    check: bool,
    no_verify: bool,
    config: Path | None,
) -> None:
    """Translate IR, with its RUN and CHECK lines, for an older or newer build, and verify it on that build.

    PATHS are files, folders of .mlir files, or - for standard input, which is also the default.
    """
    settings, release = load_settings(config), release_named(build)
    places = _places(paths, in_place, out)
    translator = Translator(settings.rule_paths)
    batch: list[Upgraded] = []
    for path, place in places.items():
        try:
            source = files.read(path) if path else files.decode(STDIN, sys.stdin.buffer.read())
            result = files.Upgraded(path, source, translate_file(translator, source, release))
            for rewrite in result.translation.rewrites:
                _say(f"{source.name}: {rewrite.summary}{' (lossy)' if rewrite.lossy else ''}")
            if place and (out or result.has_changed):
                files.write(place, result.content)
        except InputError as error:
            _say(f"triage: {error}")
            continue
        if diff:
            sys.stdout.buffer.write(result.patch())
        elif not (place or check):
            joined = b"\n// -----\n\n" * bool(batch) + files.encoded(result.translation.ir)
            sys.stdout.buffer.write(result.content if len(places) == 1 else joined)
        batch.append(result)
    sys.stdout.flush()

    changed = sum(each.has_changed for each in batch)
    is_written = bool(in_place or out)
    if batch:
        verb = "would change" if (check or diff) and not is_written else "changed"
        _say(f"{changed} of {len(batch)} file{'s' * (len(batch) > 1)} {verb}.")
    is_verified = no_verify or not batch or _verify(settings, release, batch)
    if len(batch) < len(places):
        sys.exit(REFUSED)
    if check and not is_verified:
        sys.exit(STILL_FAILS)
    if check and changed and not is_written:
        sys.exit(WOULD_CHANGE)


def _places(paths: tuple[Path, ...], in_place: bool, out: Path | None) -> dict[Path | None, Path | None]:
    """Where each file is written. None stands for standard input, and for standard output."""
    if in_place and out:
        raise InputError("Give either -i or --out.")
    if not paths and sys.stdin.isatty():
        raise InputError("`triage upgrade` needs files or folders, or IR on standard input.")
    if not paths or Path("-") in paths:
        if in_place or out or len(paths) > 1:
            raise InputError("Standard input goes to standard output: give it no -i, --out or other file.")
        return {None: None}
    found = {file.resolve(): (file, below) for path in paths for file, below in files.find(path)}
    if not found:
        raise InputError(f"There is no .mlir file in {', '.join(map(str, paths))}.")
    if not out:
        return {file: file if in_place else None for file, _ in found.values()}
    if len({below for _, below in found.values()}) < len(found):
        raise InputError(f"Two of the files have the same name, and one would replace the other in {out}.")
    if any((out / below).resolve() in found for _, below in found.values()):
        raise InputError(f"{out} holds the originals, which would be lost. Name another folder, or use -i.")
    return {file: out / below for file, below in found.values()}


def _verify(settings: Settings, release: Release, batch: list[Upgraded]) -> bool:
    """Names what still fails. The files are already written, so a build that is missing loses nothing."""
    counts: Counter[Trouble | None] = Counter()
    try:
        services = Services(settings, StoredRuns(connect(settings.database_url)))
        with services.session(release.toolchain) as session:
            build = build_for(session.source, release)
            for each, problems in zip(batch, verify_all(session, build, batch), strict=True):
                troubles = [trouble for trouble in Trouble if any(p.trouble is trouble for p in problems)]
                counts[troubles[0] if troubles else None] += 1
                if problems:
                    _say(f"{each.source.name} {troubles[0]} on {build.name}:")
                    _say("\n".join(f"  {problem.message}" for problem in problems))
    except (BuildUnavailable, InfrastructureError, OSError) as error:
        _say(f"Not verified: {str(error).rstrip('.')}.")
        return False
    labels = {None: "verified", Trouble.TOOL: "failing", Trouble.CHECK: "failing FileCheck"}
    tally = (f"{counts[key]} {labels.get(key, 'not fully run')}" for key in (None, *Trouble) if counts[key])
    _say(f"On {build.name}: {', '.join(tally)}.")
    return counts[None] == len(batch)


def _say(line: str) -> None:
    """File names and the tools' messages may hold escape sequences."""
    print(printable(line), file=sys.stderr)
