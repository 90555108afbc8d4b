"""Runs a job with a build's tools in the sandbox, unless the same run is already stored."""

import copy
import hashlib
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from reproducers.builds.cache import PackageCache
from reproducers.builds.model import Build, Package
from reproducers.model import Run, RunCache
from reproducers.sandbox.bubblewrap import Sandbox
from reproducers.sandbox.job import MEGABYTE, Access, Job, Limits

BUILD_FOLDER = "/opt/build"
# Where wheels, conda, Debian and a CMake build tree keep their tools.
TOOL_FOLDERS = ("iree/compiler/_mlir_libs", "iree/_runtime_libs", "iree/runtime", "bin", "tools")
RUNTIME_TOOLS = ("iree-run-module", "iree-benchmark-module")
CORES = len(os.sched_getaffinity(0))
DEADLOCK_SECONDS = 0.3  # A job that sleeps this long gives its core to the next.
STORED_BYTES = 16 * MEGABYTE  # A larger module or result is made again when it is needed again.


class Cancelled(Exception):
    """The triage that wanted the run has ended."""


@dataclass(frozen=True)
class Extra:
    """What a job needs beside its build, such as a Vulkan driver. `id` is part of the run's key."""

    id: str = ""
    access: Callable[[], Access] = Access


class Runner:
    def __init__(
        self, packages: PackageCache, runs: RunCache, limits: Limits, bubblewrap: Callable[[], Path]
    ) -> None:
        self.limits = limits
        self.has_worked = False  # Whether any run was not already stored.
        self.packages = packages
        self._runs = runs
        self._bubblewrap = bubblewrap
        self._cores = threading.Semaphore(CORES)
        self._cancel = threading.Event()
        self._sessions: set[Runner] = set()

    @contextmanager
    def session(self) -> Iterator["Runner"]:
        """A runner for one triage. It shares the cores with this one, and its runs end with it."""
        session = copy.copy(self)
        session.has_worked, session._cancel = False, threading.Event()
        self._sessions.add(session)
        try:
            yield session
        finally:
            session._cancel.set()
            self._sessions.discard(session)

    @property
    def is_shared(self) -> bool:
        """Whether other triages want the cores too."""
        return len(self._sessions) > 1

    def run(self, build: Build | None, job: Job, extra: Extra | None = None) -> Run:
        """Raises Gap when the build cannot be had, and Fault for trouble of ours."""
        extra = extra or Extra()
        package = (build.runtime if job.argv[0] in RUNTIME_TOOLS else build.compiler) if build else None
        key = self._key(package, job, extra)
        stored = self._runs.get(key)
        if stored and (stored.limit != "time" or stored.seconds >= (job.seconds or self.limits.seconds)):
            return stored
        if self._cancel.is_set():
            raise Cancelled
        self.has_worked = True
        sandbox = Sandbox(self._bubblewrap(), self.limits)
        with ExitStack() as stack:
            access = _tools_in(stack.enter_context(self.packages.use(package))) if package else Access()
            access |= extra.access()
            core = stack.enter_context(ExitStack())
            core.enter_context(self._cores)
            run = replace(sandbox.run(job, access, partial(self._observe, core)), key=key)
        if len(run.output) + len(run.stdout) <= STORED_BYTES and not _may_be_the_machine(run, build):
            self._runs.put(build.name if build else "", run)
        return run

    def _observe(self, core: ExitStack, idle_seconds: float) -> None:
        if self._cancel.is_set():
            raise Cancelled
        if idle_seconds > DEADLOCK_SECONDS:
            core.close()

    def _key(self, package: Package | None, job: Job, extra: Extra) -> str:
        """Without the time limit: a run that ended holds under any, and `run` checks the others."""
        files = {name: hashlib.sha256(content).hexdigest() for name, content in job.files.items()}
        parts = (
            package and package.id,
            job.argv,
            files,
            job.attempt,
            extra.id,
            replace(self.limits, seconds=0),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()


def _may_be_the_machine(run: Run, build: Build | None) -> bool:
    """Such a failure can be mended, by installing a driver for instance, and must not be remembered."""
    is_killed = run.code == 128 + signal.SIGKILL
    return is_killed or "error while loading shared libraries" in run.stderr or bool(run.code and not build)


def _tools_in(folder: Path) -> Access:
    return Access(
        folders={BUILD_FOLDER: folder},
        environment={
            "PATH": ":".join(f"{BUILD_FOLDER}/{name}" for name in TOOL_FOLDERS),
            "LD_LIBRARY_PATH": f"{BUILD_FOLDER}/lib",
            "PYTHONPATH": BUILD_FOLDER,
        },
    )
