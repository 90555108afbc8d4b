"""The checks of `triage doctor`. Each tries the real thing, and never trusts a stored run."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from sqlalchemy.exc import DBAPIError

from bot.config import Settings
from bot.github.api import RepoApi
from bot.github.client import is_signed_in
from bot.github.rights import missing_rights
from bot.github.transport import SignedOut
from bot.remedies import explained
from bot.services import Services
from db import engine, space
from reproducers.evaluate.execution.devices import gpu_nodes, open_device, real_devices
from reproducers.model import InfrastructureError, InputError, Run
from reproducers.sandbox.job import Job
from rules.toolchains import IREE, TOOLCHAINS

NEEDED_GB = 6  # The builds of one bisection, with lavapipe.


@dataclass(frozen=True)
class Result:
    name: str
    state: str  # "ok", "FAILED", or "absent" for what only some uses need.
    text: str


class _Absent(Exception):
    pass


class _NoRuns:
    def get(self, key: str) -> None:
        return None

    def put(self, build: str, run: Run) -> None:
        pass


def examine(settings: Settings) -> Iterator[Result]:
    services = Services(settings, _NoRuns())
    checks: dict[str, Callable[[Services], str]] = {
        "disk": _disk,
        "database": _database,
        "sandbox": _sandbox,
        "Vulkan": _vulkan,
        "GPUs": _gpus,
        **{f"{toolchain} builds": partial(_builds, toolchain) for toolchain in TOOLCHAINS},
        "bindings": _bindings,
        "git": _git,
        "GitHub": _github,
        "rights": _rights,
        "webhook secret": _secret,
    }
    for name, check in checks.items():
        try:
            yield Result(name, "ok", check(services))
        except _Absent as absent:
            yield Result(name, "absent", str(absent))
        except (InfrastructureError, InputError, OSError) as error:
            yield Result(name, "FAILED", explained(error))


def _disk(services: Services) -> str:
    folder = services.packages.folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InfrastructureError(
            f"{error}. Set TRIAGE_CACHE_DIR to a folder that you can write to."
        ) from None
    free = shutil.disk_usage(folder).free >> 30
    if free + (sum(entry.size for entry in services.packages.entries()) >> 30) < NEEDED_GB:
        raise InfrastructureError(
            f"Only {free} GB are free in {folder}. Free {NEEDED_GB} GB, or set TRIAGE_CACHE_DIR."
        )
    return f"{free} GB free in {folder}"


def _database(services: Services) -> str:
    try:
        database = engine.connect(services.settings.database_url)
        if space.is_full(database):
            raise InfrastructureError(f"The disk of {database.url} is full.")
        return str(database.url)  # Printed without its password.
    except DBAPIError as error:
        raise InfrastructureError(f"{error.orig}. Check TRIAGE_DATABASE_URL.") from None


def _sandbox(services: Services) -> str:
    services.runner.run(None, Job(("sh", "-c", ":")))
    return str(services.support.bubblewrap())


def _vulkan(services: Services) -> str:
    device = open_device(services.settings.device, services.runner, services.support.vulkan)
    return f"{device.properties.name}, subgroups of {device.properties.subgroup_size}"


def _gpus(services: Services) -> str:
    runner, vulkan = services.runner, services.support.vulkan
    found = [
        f"{device.name} ({node})" for node in gpu_nodes() for device in real_devices(node, runner, vulkan)
    ]
    if not found:
        raise _Absent("--device needs a GPU with its Vulkan driver, and access to its node under /dev.")
    return ", ".join(found)


def _builds(toolchain: str, services: Services) -> str:
    with services.session(toolchain, fresh=True) as session:
        releases = session.source.main_line(session.source.releases)
    if not releases:
        raise InfrastructureError("None is listed for this platform. Register one under `builds.local`.")
    return f"{len(releases)} releases, {releases[0].name} to {releases[-1].name}"


def _bindings(services: Services) -> str:
    with services.session(IREE.name) as session:
        if session.with_bindings("function_types", b"module {}").code:
            raise InfrastructureError(
                f"IREE {session.bindings().name} has no bindings for this Python. Use another one."
            )
        return f"from IREE {session.bindings().name}"


def _git(services: Services) -> str:
    if program := shutil.which("git"):
        return program
    raise _Absent("Install git: without it, suspects are ranked from GitHub's API alone.")


def _github(services: Services) -> str:
    settings = services.settings
    if not is_signed_in(settings):
        raise _Absent(
            "Set GITHUB_TOKEN to post comments, use CI packages and read more than 60 requests an hour."
        )
    try:
        login = RepoApi(settings, IREE.repo).own_login()
    except SignedOut as error:
        raise InfrastructureError(f"{error}. Renew GITHUB_TOKEN or the App's key.") from None
    return f"signed in as {login}" if login else "signed in with the token of an App or a workflow"


def _rights(services: Services) -> str:
    settings = services.settings
    repos = settings.automation.repos
    if not repos or not is_signed_in(settings):
        raise _Absent("With credentials, give --repo or set automation.repos to check their rights.")
    if missing := [sentence for repo in repos for sentence in missing_rights(settings, repo, will_post=True)]:
        raise InputError(" ".join(missing))
    return f"none is seen to be missing on {', '.join(repos)}"


def _secret(services: Services) -> str:
    if not os.environ.get("TRIAGE_WEBHOOK_SECRET"):
        raise _Absent("Set TRIAGE_WEBHOOK_SECRET for `triage serve`.")
    return "set"
