"""`triage report`"""

import sys
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

import click
lazy import msgspec

from bot.cli import options
lazy from bot.config import load_settings
lazy from bot.weekly.build import build
lazy from bot.weekly.html import to_html
lazy from bot.weekly.markdown import to_markdown
lazy from bot.weekly.model import WeeklyReport
lazy from bot.weekly.publish import publish
lazy from bot.weekly.week import Week
lazy from db import reports
lazy from db.blobs import unpack
lazy from db.engine import connect
lazy from db.scope import Scope
lazy from reproducers.model import InputError


class Format(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"
    JSON = "json"


SUFFIXES = {".html": Format.HTML, ".htm": Format.HTML, ".json": Format.JSON}


@click.command()
@click.option("--week", default="last", help="2027-W01, `current`, or by default `last`: the last full week.")
@click.option(
    "--format",
    "form",
    type=click.Choice(Format, case_sensitive=False),
    help="Default: by the suffix of --out, else markdown.",
)
@options.as_json
@click.option("--out", type=options.FILE, help="Write to this file.")
@click.option("--repo", default="", help="Only this repository, as owner/name.")
@click.option("--public", is_flag=True, help="Leave out private repositories and files.")
@click.option("--fresh", is_flag=True, help="Build it anew even if it was published.")
@click.option("--post", is_flag=True, help="Post it to the tracking issue, once.")
@options.config
def report(
    week: str,
    form: Format | None,
    as_json: bool,
    out: Path | None,
    repo: str,
    public: bool,
    fresh: bool,
    post: bool,
    config: Path | None,
) -> None:
    """Report on a week (UTC): what to act on, what still fails, and how the bot is doing."""
    now = datetime.now(UTC)
    wanted = Week.parse(week, now)
    if as_json and form not in (None, Format.JSON):
        raise InputError(f"--json contradicts --format {form}.")
    if post and (repo or public or fresh):
        raise InputError("A week has one posted report, so --post does not take --repo, --public or --fresh.")
    if out and not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent}.")
    settings = load_settings(config)
    engine = connect(settings.database_url)

    publication: reports.Publication | None
    if post:
        publication = publish(settings, engine, wanted, now)
        if not publication.report:
            print(f"Published at {publication.url}, with an issue that is gone since.", file=sys.stderr)
            publication = None
    else:
        publication = None if repo or public or fresh else reports.first_posted(engine, str(wanted))
    if publication:
        print(f"As published at {publication.url}", file=sys.stderr)
        built = unpack(publication.report, WeeklyReport)
    else:
        built = build(engine, wanted, Scope(private=not public, repo=repo.strip()), now)
        if not built.issues.now:
            hint = " For the week so far, use --week current." if built.is_finished else ""
            print(
                f"No verdict{' of that repository' if repo else ''} was stored by then.{hint}",
                file=sys.stderr,
            )

    form = (
        Format.JSON if as_json else form or SUFFIXES.get(out.suffix.lower() if out else "", Format.MARKDOWN)
    )
    if form is Format.MARKDOWN:
        written = (publication.markdown if publication else to_markdown(built)).encode()
    else:
        written = _json(built) if form is Format.JSON else _html(built)
    if out:
        out.write_bytes(written)
    else:
        sys.stdout.buffer.write(written)


def _json(built: WeeklyReport) -> bytes:
    return msgspec.json.format(msgspec.json.encode(built)) + b"\n"


def _html(built: WeeklyReport) -> bytes:
    return to_html(built).encode()
