"""Options that several subcommands share."""

from collections.abc import Callable
from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
REF_HELP = (
    "REF is '#11625', 11625, owner/repo#N, a URL, or a file: Markdown or plain text, a patch, "
    ".mlir with a RUN line, or the JSON of `gh issue view --json`."
)

config = click.option(
    "--config", type=FILE, help="Settings. Default: $TRIAGE_CONFIG, else the user's config.yaml."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object on standard output.")
online = click.option(
    "--online", is_flag=True, help="For files too, follow links and use nightlies and git history."
)
latest = click.option(
    "--latest", metavar="VERSION", default="", help="Treat this version as the newest build."
)
device = click.option(
    "--device",
    default="",
    help="A real Vulkan device: `gpu`, part of its name, or its node. Default: lavapipe.",
)
finding = click.option(
    "--finding",
    is_flag=True,
    help="Take up the problem that the latest build has, in place of the reported one.",
)


def seconds(default: float) -> Callable[[Callable[..., None]], Callable[..., None]]:
    text = "Try nothing more after this long."
    return click.option("--seconds", type=click.FloatRange(1), default=default, show_default=True, help=text)


def subject(command: Callable[..., None]) -> Callable[..., None]:
    """REF is optional, so that a bare command can explain where an unquoted `#11625` went."""
    repo_help = "owner/name. Default: the setting, the git remote, else iree-org/iree."
    reference = click.argument("reference", metavar="REF", default="", type=click.Path(readable=False))
    return reference(click.option("--repo", default="", help=repo_help)(command))
