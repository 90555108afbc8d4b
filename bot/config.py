"""Settings: defaults, then `config.yaml`, then the environment."""

import difflib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import msgspec
import platformdirs
import yaml

from reproducers.model import InputError, Status

APP = "mlir-triage"
ENVIRONMENT = {
    "TRIAGE_CACHE_DIR": ("cache_dir",),
    "TRIAGE_DATABASE_URL": ("database_url",),
    "TRIAGE_GITHUB_API_URL": ("github", "api_url"),
}

Count = Annotated[int, msgspec.Meta(gt=0)]
Amount = Annotated[float, msgspec.Meta(gt=0)]
Pause = Annotated[float, msgspec.Meta(ge=0)]


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class GitHubSettings(Section, frozen=True):
    api_url: str = "https://api.github.com"
    app_id: Annotated[int, msgspec.Meta(ge=0)] = 0
    app_key_file: str = ""
    labels: dict[Status, str] = msgspec.field(default_factory=dict)
    seconds_between_writes: Pause = 1
    seconds_between_scan_posts: Pause = 8  # GitHub allows 500 new comments an hour.


class AutomationSettings(Section, frozen=True):
    repos: tuple[str, ...] = ()
    post: bool = False
    ask: bool = False
    jobs_per_worker: Count = 2
    jobs_per_account_hour: Count = 30
    poll_seconds: Amount = 300
    look_back_hours: Pause = 0
    builds_seconds: Amount = 3600
    retry_seconds: Amount = 15
    worker_timeout_seconds: Amount = 60
    reduce_seconds: Amount = 600


class LocalBuild(Section, frozen=True):
    toolchain: str
    version: str  # The release whose syntax it takes.
    path: str
    commit: str = ""


class BuildSettings(Section, frozen=True):
    cache_gb: Amount = 20
    wheel_index: str = ""  # Empty means PyPI.
    conda_channel: str = "conda-forge"
    nightly_page: str = "https://iree.dev/pip-release-links.html"
    trunk_page: str = "https://llvm.github.io/eudsl"
    assertion_manifest: str = (
        "https://raw.githubusercontent.com/munich-quantum-software/setup-mlir/main/version-manifest.json"
    )
    patched: bool = True
    local: tuple[LocalBuild, ...] = ()


class LimitSettings(Section, frozen=True):
    seconds: Amount = 120
    memory_mb: Count = 4096
    disk_mb: Count = 1024
    processes: Count = 256
    triage_seconds: Amount = 180  # The budget of one triage of a small program.


class ReportSettings(Section, frozen=True):
    tracking_issue: str = ""  # owner/repo#N


class Settings(Section, frozen=True):
    repo: str = ""
    cache_dir: str = platformdirs.user_cache_dir(APP)
    database_url: str = f"sqlite:///{platformdirs.user_data_dir(APP)}/triage.db"
    device: str = ""
    stride: Count = 4
    rule_files: tuple[str, ...] = ()
    link_hosts: tuple[str, ...] = (
        "github.com",
        "*.githubusercontent.com",
        "github-production-repository-file-5c1aeb.s3.amazonaws.com",
        "gist.github.com",
        "godbolt.org",
        "*.godbolt.org",
        "storage.googleapis.com",
        "sharkpublic.blob.core.windows.net",
    )
    github: GitHubSettings = GitHubSettings()
    automation: AutomationSettings = AutomationSettings()
    builds: BuildSettings = BuildSettings()
    limits: LimitSettings = LimitSettings()
    report: ReportSettings = ReportSettings()
    read_from: str = ""  # The file that these came from. It is no setting.

    @property
    def rule_paths(self) -> list[Path]:
        return [Path(file).expanduser() for file in self.rule_files]


def load_settings(path: Path | None = None) -> Settings:
    """Reads `path`, else `TRIAGE_CONFIG`, else the user's configuration folder if it holds a file.

    The current folder is not searched: it may be a stranger's checkout, and settings name programs.
    """
    default = platformdirs.user_config_path(APP) / "config.yaml"
    named = path or os.environ.get("TRIAGE_CONFIG")
    path = Path(named) if named else default
    try:
        written = yaml.safe_load(path.read_bytes() if named else _content_if_any(path))
        values = _spelt_as_fields({} if written is None else written, Settings)
        for variable, (*sections, name) in ENVIRONMENT.items():
            if os.environ.get(variable):
                section = values.setdefault(sections[0], {}) if sections else values
                section[name] = os.environ[variable]
        return msgspec.convert(values | {"read_from": str(path)}, Settings, strict=False)
    except (OSError, yaml.YAMLError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}") from None


def _content_if_any(path: Path) -> bytes:
    """Empty if there is no such file. `Path.exists` would also say so of one that cannot be reached."""
    try:
        return path.read_bytes()
    except FileNotFoundError, NotADirectoryError:
        return b""


def private_paths(settings: Settings) -> tuple[Path, ...]:
    """The bot's own files and its working folder, which the sandbox never shows."""
    files = [settings.read_from, settings.github.app_key_file, *settings.rule_files]
    if settings.database_url.startswith("sqlite"):
        database = settings.database_url.partition(":///")[2]
        files += [f"{database}{jobs}{suffix}" for jobs in ("", ".jobs") for suffix in ("", "-wal")]
    return (Path.cwd(), *(Path(file).expanduser() for file in files if file))


def _spelt_as_fields(written: object, section: type[Section], prefix: str = "") -> dict[str, Any]:
    """Folds letter case and dashes in names, and names a setting that does not exist."""
    if not isinstance(written, Mapping):
        raise msgspec.ValidationError(f"{prefix.rstrip('.') or 'the file'} should hold `name: value` lines")
    types = get_type_hints(section)
    types.pop("read_from", None)
    values = {}
    for key, value in written.items():
        name = re.sub(r"[- ]", "_", str(key).strip().lower())
        if name not in types:
            hint = "".join(f" Did you mean `{near}`?" for near in difflib.get_close_matches(name, types, 1))
            raise msgspec.ValidationError(f"there is no setting `{prefix}{key}`.{hint}")
        if name in values:
            raise msgspec.ValidationError(f"`{prefix}{name}` is set twice")
        if value is not None:
            is_section = isinstance(types[name], type) and issubclass(types[name], Section)
            values[name] = _spelt_as_fields(value, types[name], f"{prefix}{name}.") if is_section else value
    return values
