"""Runs a job with a build's tools in the sandbox, unless the same run is already stored."""

import copy
import hashlib
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from reproducers.builds.budget import Budget
from reproducers.builds.cache import PackageCache
from reproducers.builds.model import Build, Package
from reproducers.builds.mounts import access_to
from reproducers.model import InfrastructureError, Run
from reproducers.sandbox.bubblewrap import Sandbox
from reproducers.sandbox.job import MEGABYTE, Access, Job, Limits
from rules.toolchains import TOOLS, ToolRole

CORES = len(os.sched_getaffinity(0))
DEADLOCK_SECONDS = 0.3  # A job that sleeps this long gives its core to the next.
TURN_SECONDS = 2  # A job that runs longer no longer keeps other triages from starting theirs.
STORED_BYTES = 16 * MEGABYTE  # A larger module or result is not stored.
KEPT_RUNS = 2  # Of those, a triage keeps the last few in memory, as it soon needs them again.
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
        self.budget = Budget()
        self.has_worked = False  # Whether any run was not already stored.
        self.packages = packages
        self._runs = runs
        self._kept: deque[Run] = deque(maxlen=0)
        self._turns: dict[tuple[str, float | None], threading.Lock] = {}
        self._bubblewrap = bubblewrap
        self._cores = threading.Semaphore(CORES)  # Of all triages.
        self._own_cores = threading.Semaphore(CORES)
        self._cancel = threading.Event()
        self._sessions: set[Runner] = set()

    @contextmanager
    def session(self, runs: RunCache | None = None) -> Iterator[Runner]:
        """A runner for one triage. It shares the cores with this one, and its runs end with it."""
        session = copy.copy(self)
        session.has_worked, session._cancel = False, threading.Event()
        session._runs, session._own_cores = runs or self._runs, threading.Semaphore(CORES)
        session._kept, session._turns = deque(maxlen=KEPT_RUNS), {}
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
        """Raises BuildUnavailable if the build cannot be had, OutOfTime if the budget is spent, and
        InfrastructureError for our own trouble."""
        extra = extra or Extra()
        package = (build.runtime if _is_runtime(job) else build.compiler) if build else None
        key = self._key(_identity(build, package) if build and package else None, job, extra)
        # A thread that wants a run which another has begun waits for that one.
        with self._turns.setdefault((key, job.seconds), threading.Lock()):
            return self._stored_or_new(key, build, package, job, extra)

    def _stored_or_new(
        self, key: str, build: Build | None, package: Package | None, job: Job, extra: Extra
    ) -> Run:
        stored = next((each for each in self._kept.copy() if each.key == key), None) or self._runs.get(key)
        if stored and (stored.limit != "time" or stored.seconds >= (job.seconds or self.limits.seconds)):
            return stored
        if self._cancel.is_set():
            raise Cancelled
        self.has_worked = True
        run = self._execute(package, job, extra)
        if _signal(run) in (*FOREIGN_SIGNALS, signal.SIGBUS):  # A bus error may be the disk's.
            run = self._execute(package, job, extra)
        if _signal(run) in FOREIGN_SIGNALS:
            name = signal.Signals(_signal(run)).name
            raise InfrastructureError(f"{job.argv[0]} was stopped from outside twice, by {name}.")
        if not (_is_runtime(job) or run.limit):
            self.budget.allow_for(run.seconds)
        run = replace(run, key=key)
        if len(run.output) + len(run.stdout) > STORED_BYTES:
            self._kept.append(run)
        elif not _may_be_the_machine(run, build):
            self._runs.put(build.name if build else "", run)
        return run

    def _execute(self, package: Package | None, job: Job, extra: Extra) -> Run:
        sandbox = Sandbox(self._bubblewrap(), self.limits)
        # Only tools that work on the report's program can take long.
        budget = self.budget if job.argv[0] in TOOLS and job.files else Budget()
        budget.check()
        with ExitStack() as stack:
            access = self._private
            if package:
                access |= access_to(package, stack.enter_context(self.packages.use(package)), job.argv[0])
            access |= extra.access()
            own_core, core = stack.enter_context(ExitStack()), stack.enter_context(ExitStack())
            own_core.enter_context(self._own_cores)
            core.enter_context(self._cores)
            stack.enter_context(budget.spending())
            started = time.monotonic()

            def observe(idle_seconds: float) -> None:
                if self._cancel.is_set():
                    raise Cancelled
                budget.check()
                if idle_seconds > DEADLOCK_SECONDS:
                    own_core.close()
                if idle_seconds > DEADLOCK_SECONDS or time.monotonic() - started > TURN_SECONDS:
                    core.close()

            return sandbox.run(job, access, observe)

    def _key(self, tools: str | None, job: Job, extra: Extra) -> str:
        """Without the time limit: a run that ended holds under any, and `run` checks the others."""
        files = {name: hashlib.sha256(content).hexdigest() for name, content in job.files.items()}
        parts = (
            RUN_FORMAT,
            tools,
            job.argv,
            files,
            job.attempt,
            extra.id,
            replace(self.limits, seconds=0),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()


def _is_runtime(job: Job) -> bool:
    return TOOLS.get(job.argv[0]) is ToolRole.RUNNER


def _identity(build: Build, package: Package) -> str:
    """A quarter of all nightlies repeat the commit of the night before, and need not be run again.

    Only a published wheel is believed about its commit: a pull request's package could name any.
    """
    is_nightly = build.commit and package.requirement and not build.is_release
    return f"{package.requirement.partition('==')[0]} {build.commit}" if is_nightly else package.id


def _may_be_the_machine(run: Run, build: Build | None) -> bool:
    """Such a failure can be mended, by installing a driver for instance, and must not be remembered."""
    return "error while loading shared libraries" in run.stderr or bool(run.code and not build)


def _signal(run: Run) -> int:
    return 0 if run.limit else run.code - 128
