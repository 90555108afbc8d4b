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
from typing import Protocol

from reproducers.builds.cache import PackageCache
from reproducers.builds.model import Build, Package
from reproducers.builds.mounts import access_to
from reproducers.model import InfrastructureError, Run
from reproducers.sandbox.bubblewrap import Sandbox
from reproducers.sandbox.job import MEGABYTE, Access, Job, Limits
from rules.toolchains import TOOLS, ToolRole

CORES = len(os.sched_getaffinity(0))
DEADLOCK_SECONDS = 0.3  # A job that sleeps this long gives its core to the next.
STORED_BYTES = 16 * MEGABYTE  # A larger module or result is made again when it is needed again.
RUN_FORMAT = 2  # Part of every key. Raise it when the sandbox changes what a run can see.
# No tool ends with these by itself: they come from an administrator, or from a host out of memory.
FOREIGN_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGKILL, signal.SIGTERM)


class RunCache(Protocol):
    """Safe to call from several threads."""

    def get(self, key: str) -> Run | None: ...

    def put(self, build: str, run: Run) -> None: ...


class Cancelled(Exception):
    """The triage that wanted the run has ended."""


@dataclass(frozen=True)
class Extra:
    """What a job needs beside its build, such as a Vulkan driver. `id` is part of the run's key."""

    id: str = ""
    access: Callable[[], Access] = Access


class Runner:
    def __init__(
        self,
        packages: PackageCache,
        runs: RunCache,
        limits: Limits,
        bubblewrap: Callable[[], Path],
        private: tuple[Path, ...] = (),
    ) -> None:
        """`private` names the bot's own files and folders, which no job may see."""
        self._private = Access(hidden=private)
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
        """Raises BuildUnavailable if the build cannot be had, and InfrastructureError for our own trouble."""
        extra = extra or Extra()
        is_runtime = TOOLS.get(job.argv[0]) is ToolRole.RUNNER
        package = (build.runtime if is_runtime else build.compiler) if build else None
        key = self._key(package, job, extra)
        stored = self._runs.get(key)
        if stored and (stored.limit != "time" or stored.seconds >= (job.seconds or self.limits.seconds)):
            return stored
        if self._cancel.is_set():
            raise Cancelled
        self.has_worked = True
        run = self._execute(package, job, extra)
        if _signal(run) in (
            *FOREIGN_SIGNALS,
            signal.SIGBUS,
        ):  # A bus error may be the disk's, so it must repeat.
            run = self._execute(package, job, extra)
        if _signal(run) in FOREIGN_SIGNALS:
            name = signal.Signals(_signal(run)).name
            raise InfrastructureError(f"{job.argv[0]} was stopped from outside twice, by {name}.")
        run = replace(run, key=key)
        if len(run.output) + len(run.stdout) <= STORED_BYTES and not _may_be_the_machine(run, build):
            self._runs.put(build.name if build else "", run)
        return run

    def _execute(self, package: Package | None, job: Job, extra: Extra) -> Run:
        sandbox = Sandbox(self._bubblewrap(), self.limits)
        with ExitStack() as stack:
            access = self._private
            if package:
                access |= access_to(package, stack.enter_context(self.packages.use(package)), job.argv[0])
            access |= extra.access()
            core = stack.enter_context(ExitStack())
            core.enter_context(self._cores)
            return sandbox.run(job, access, partial(self._observe, core))

    def _observe(self, core: ExitStack, idle_seconds: float) -> None:
        if self._cancel.is_set():
            raise Cancelled
        if idle_seconds > DEADLOCK_SECONDS:
            core.close()

    def _key(self, package: Package | None, job: Job, extra: Extra) -> str:
        """Without the time limit: a run that ended holds under any, and `run` checks the others."""
        files = {name: hashlib.sha256(content).hexdigest() for name, content in job.files.items()}
        parts = (
            RUN_FORMAT,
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
    return "error while loading shared libraries" in run.stderr or bool(run.code and not build)


def _signal(run: Run) -> int:
    return 0 if run.limit else run.code - 128
