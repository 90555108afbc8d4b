"""`triage bisect`."""

import shlex
import sys
from pathlib import Path

import click
lazy import msgspec

from bot.cli import options
lazy from bot.bisect import rendering, run
lazy from bot.cli import subjects
lazy from bot.config import load_settings
lazy from bot.triager import Options, Triager
lazy from db.engine import connect
lazy from reproducers.model import InputError, Observation, Stage


@click.command(
    options_metavar="--good VERSION --bad VERSION [OPTIONS] --",
    context_settings={"allow_interspersed_args": False},
)
@click.argument("command", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--good", metavar="VERSION", default="", help="A build on which the command works. Or a folder."
)
@click.option("--bad", metavar="VERSION", default="", help="A build on which it does not, older or newer.")
@click.option(
    "--slower", type=click.Choice(["compile", "run"]), help="Find a slowdown in compile time or run time."
)
@click.option(
    "--run-flags", default="", help="With --slower run: the function, inputs and device of the run."
)
@click.option(
    "--report", metavar="REF", default="", help="In place of a command: an issue or file about a slowdown."
)
@options.as_json
@options.device
@click.option("--online", is_flag=True, help="Narrow the range through nightlies and CI packages.")
@options.config
def bisect(
    command: tuple[str, ...],
    good: str,
    bad: str,
    slower: str | None,
    run_flags: str,
    report: str,
    as_json: bool,
    device: str,
    online: bool,
    config: Path | None,
) -> None:
    """Find the release in which a command broke, was fixed or slowed down.

    A plain compiler command is translated for each build, and must fail as it does on the bad one. Any
    other command runs as typed, with the build's tools first on PATH: 0 is good, 125 cannot tell, and any
    other code up to 127 is bad.
    """
    if any(command[:1]) == bool(report):
        raise InputError("Give either a command after `--`, or --report.")
    if bool(good) != bool(bad) or (command and not good):
        raise InputError("Give both --good and --bad.")
    if run_flags and (slower != "run" or report):
        raise InputError("--run-flags goes with `--slower run` and a command.")
    try:
        flags = shlex.split(run_flags)
    except ValueError as error:
        raise InputError(f"--run-flags: {error}.") from None

    def listener(_: str, seen: Observation | None) -> None:
        if seen:
            sys.stderr.write(f"{rendering.progress_line(seen)}\n")

    settings = load_settings(config)
    triager = Triager(settings, connect(settings.database_url), Options())
    stage = Stage(slower) if slower else None
    if report:
        subject = subjects.locate("bisect --report", report, "", settings)
        online = online or not isinstance(subject, Path)
    wanted = Options(device=device, online=online, bounds=(good, bad) if good else None, listener=listener)
    if report:
        found = run.bisect_reported(triager, subjects.read(subject, settings), wanted, stage)
    else:
        found = run.bisect_typed(triager.services, (good, bad), command, wanted, stage, flags)
    print(msgspec.json.encode(found).decode() if as_json else rendering.as_text(found))
