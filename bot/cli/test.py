"""`triage test`."""

from pathlib import Path

import click
lazy import msgspec

from bot.cli import options
lazy from bot.cli import subjects
lazy from bot.comment.wording import OUTCOME_WORDS
lazy from bot.compare.one_build import judge_build
lazy from bot.config import load_settings
lazy from bot.markdown import printable
lazy from bot.triager import Options, Triager
lazy from db.engine import connect
lazy from reproducers.bisect.script import SKIP_CODE
lazy from reproducers.model import Outcome


@click.command(epilog=options.REF_HELP)
@options.subject
@click.option("--build", required=True, metavar="VERSION-OR-FOLDER", help="The build to judge.")
@click.option("--find-fix", is_flag=True, help="Swap 0 and 1, so that `git bisect run` finds a fix.")
@options.as_json
@options.device
@options.online
@options.config
def test(
    reference: str,
    repo: str,
    build: str,
    find_fix: bool,
    as_json: bool,
    device: str,
    online: bool,
    config: Path | None,
) -> None:
    """Run a report on one build, for `git bisect run`.

    Exits 0 if it passes, 1 if it fails as reported, 125 if the build cannot tell, and 255 on any error.
    """
    settings = load_settings(config)
    subject = subjects.locate("test", reference, repo, settings)
    thread = subjects.read(subject, settings)
    wanted = Options(device=device, online=online or not isinstance(subject, Path))
    triager = Triager(settings, connect(settings.database_url), wanted)
    seen, assumptions = judge_build(triager, thread, build, wanted)
    if as_json:
        print(msgspec.json.encode(msgspec.to_builtins(seen) | {"assumptions": assumptions}).decode())
    else:
        print(
            printable(f"{seen.build} {OUTCOME_WORDS[seen.outcome]}{f': {seen.detail}' * bool(seen.detail)}")
        )
        for assumption in assumptions:
            print(printable(f"Assumed: {assumption.text}"))
    codes = {Outcome.PASS: int(find_fix), Outcome.FAIL: int(not find_fix)}
    click.get_current_context().exit(codes.get(seen.outcome, SKIP_CODE))
