"""An issue's reproducer as the pages offer it: commands and IR to copy, and all its files as an archive."""

import io
import zipfile
from dataclasses import dataclass

from sqlalchemy import Engine

from db import downloads
from reproducers.export.download import NOTES, SCRIPT, folder
from reproducers.export.shell import SOURCE
from reproducers.extract.commands.options import FILE_OPTIONS
from reproducers.model import Outcome, Verdict
from rules.model import option_name
from rules.toolchains import TOOLCHAINS

SHOWN_BYTES = 100_000


@dataclass(frozen=True)
class Offer:
    build: str
    builds: tuple[str, ...]  # All for which there is one.
    commands: str  # This and `ir` are empty where they cannot be shown whole.
    ir: str
    notes: str
    files: dict[str, int]  # What the commands read, with the size of each.


def offer(engine: Engine, key: str, verdict: Verdict, build: str = "") -> Offer | None:
    """By default for the newest build that fails as reported, since that one shows the bug."""
    spare = _from_verdict(verdict)
    sizes = downloads.sizes(engine, key) or {
        each: {name: len(content) for name, content in files.items()} for each, files in spare.items()
    }
    failing = [
        seen.build for seen in verdict.timeline if seen.outcome is Outcome.FAIL and seen.build in sizes
    ]
    build = build or ["", *sizes, *failing][-1]
    if build not in sizes:
        return None
    files = downloads.load(engine, key, build, SHOWN_BYTES) or spare.get(build, {})
    commands, ir, notes = (_whole_text(files.get(name, b"")) for name in (SCRIPT, SOURCE, NOTES))
    read = {name: size for name, size in sizes[build].items() if name not in (SCRIPT, NOTES)}
    return Offer(build, tuple(sizes), commands, ir, notes, read)


def archive(engine: Engine, key: str, verdict: Verdict, build: str, name: str) -> bytes:
    """A zip file with the one folder `name`. Empty if nothing is stored for that build."""
    files = downloads.load(engine, key, build) or _from_verdict(verdict).get(build)
    if not files:
        return b""
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for file, content in files.items():
            zipped.writestr(f"{name}/{file}", content)
    return written.getvalue()


def _from_verdict(verdict: Verdict) -> dict[str, dict[str, bytes]]:
    """For a verdict that was stored without files. It has the IR and the commands for its latest build."""
    form, latest = verdict.upgraded, verdict.latest
    if not (form and form.ir and form.commands and latest):
        return {}
    args = (arg for command in form.commands for arg in command.args)
    if any("=@" in arg or FILE_OPTIONS.fullmatch(option_name(arg)) for arg in args):
        return {}  # The files that the commands read are not in the verdict.
    release = f"{TOOLCHAINS[verdict.toolchain].title} {latest}"
    return {latest: folder(release, form.commands, {SOURCE: form.ir.encode()})}


def _whole_text(content: bytes) -> str:
    is_binary = b"\0" in content
    return "" if is_binary or len(content) > SHOWN_BYTES else content.decode(errors="replace").rstrip("\n")
