"""Options and consoles that the subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", help="Settings file. Default: $TRIAGE_CONFIG, else the user's config.yaml."),
]
RepoOption = Annotated[
    str,
    typer.Option("--repo", help="owner/name. Default: the setting, the git remote, else iree-org/iree."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]
OnlineOption = Annotated[
    bool, typer.Option("--online", help="For files too, follow links and use nightlies and git history.")
]
LatestOption = Annotated[str, typer.Option("--latest", help="Treat this version as the newest build.")]
DeviceOption = Annotated[
    str,
    typer.Option(
        "--device", help="A real Vulkan device: `gpu`, part of its name, or its node. Default: lavapipe."
    ),
]
Reference = Annotated[
    str,
    typer.Argument(
        metavar="REF", show_default=False, help="'#11625', 11625, owner/repo#N, a URL, or a file."
    ),
]
