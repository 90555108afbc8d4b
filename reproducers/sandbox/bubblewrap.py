"""Runs a job under bubblewrap. Files go in and out through memory, so no host folder is writable."""

import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from reproducers.model import InfrastructureError, InputError, Run
from reproducers.sandbox import memory, system
from reproducers.sandbox.job import MEGABYTE, OUTPUT, Access, Job, Limits
from reproducers.sandbox.logs import shorten
from reproducers.sandbox.usage import Usage, measure

POLL_SECONDS = 0.04
MAX_ARGUMENTS = 2000  # bubblewrap takes 9,000, its own included.
MAX_ARGUMENT_CHARS = 120_000  # Linux takes 128 KB.
HOST_SECRETS = ("/proc/cmdline", "/proc/keys", "/proc/kallsyms")  # A cloud may boot its machines with tokens.

REMEDY = (
    "Unprivileged user namespaces must be allowed. On Ubuntu run "
    "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, on Debian "
    "`sudo sysctl kernel.unprivileged_userns_clone=1`; a container needs "
    "`--security-opt seccomp=unconfined --security-opt systempaths=unconfined`."
)

# What tools print when a backstop stops them between two measurements.
_EXHAUSTED = {
    "memory": re.compile(r"out of memory|std::bad_alloc|Cannot allocate memory|^MemoryError", re.MULTILINE),
    "disk": re.compile(r"No space left on device|File too large"),
    "processes": re.compile(r"Resource temporarily unavailable|pthread_create failed|Cannot fork"),
}


# Told at each measurement how long the job has been idle. An exception from it kills the job.
Observer = Callable[[float], None]


@dataclass(frozen=True)
class Sandbox:
    program: Path
    limits: Limits

    def run(self, job: Job, access: Access, observer: Observer = lambda idle_seconds: None) -> Run:
        """Raises InfrastructureError when the sandbox itself does not work: nothing ever runs outside it."""
        if len(job.argv) > MAX_ARGUMENTS or any(
            "\0" in arg or len(arg) > MAX_ARGUMENT_CHARS for arg in job.argv
        ):
            raise InputError(f"The {job.argv[0]} command is too long to run, or holds a NUL character.")
        access |= system.base()
        with ExitStack() as stack:
            stdout, stderr, output = (memory.file(stack, b"") for _ in range(3))
            inputs = {name: memory.file(stack, content) for name, content in job.files.items()}
            status_read, status_write = os.pipe()
            status = stack.enter_context(os.fdopen(status_read, "rb"))
            with os.fdopen(status_write, "wb"):
                process = subprocess.Popen(
                    [*self._isolation(access, inputs, status_write, output), *self._backstops(), *job.argv],
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    pass_fds=(status_write, output, *inputs.values()),
                    env={},
                    start_new_session=True,  # Ctrl-C must not reach a compiler and pass for its crash.
                )
            limit = "unknown"
            try:
                limit, seconds = self._watch(process.pid, status_read, (stdout, stderr), job, observer)
            finally:
                if limit:
                    process.kill()
                process.wait()
            log = shorten(memory.content(stderr))
            if not limit and b"exit-code" not in status.read():
                raise InfrastructureError(
                    f"The sandbox does not work ({log.strip() or 'it was killed'}). {REMEDY}"
                )
            return Run(
                argv=job.argv,
                code=process.returncode,
                stdout=shorten(memory.content(stdout))
                if limit
                else memory.content(stdout).decode(errors="replace"),
                stderr=log,
                seconds=seconds,
                limit=limit or _backstop_hit(process.returncode, log),
                output=memory.content(output),
            )

    def _isolation(self, access: Access, inputs: dict[str, int], status: int, output: int) -> list[str]:
        argv = [str(self.program), "--unshare-all", "--die-with-parent", "--new-session", "--clearenv"]
        argv += ["--unshare-user"]  # --unshare-all only tries, and root would go on without the namespace.
        argv += ["--cap-drop", "ALL", "--hostname", "sandbox", "--json-status-fd", str(status)]
        argv += ["--proc", "/proc", "--dev", "/dev"]
        for path in filter(os.path.exists, HOST_SECRETS):
            argv += ["--ro-bind", os.devnull, path]
        argv += ["--size", str(self.limits.disk_mb * MEGABYTE), "--tmpfs", "/tmp", "--chdir", "/tmp"]
        argv += _mounts(access)
        for device in access.devices:
            argv += ["--dev-bind", str(device), str(device)]
        for name, descriptor in inputs.items():
            argv += ["--ro-bind-data", str(descriptor), f"/tmp/{Path(name).name}"]
        for name, value in access.environment.items():
            argv += ["--setenv", name, value]
        argv += ["--symlink", f"/proc/self/fd/{output}", f"/tmp/{OUTPUT}"]
        return [*argv, "--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/", "--"]

    def _backstops(self) -> list[str]:
        """Above the measured limits, so that those are nearly always hit first."""
        return [
            "prlimit",
            "--core=0",
            f"--data={4 * self.limits.memory_mb * MEGABYTE}",
            f"--fsize={self.limits.disk_mb * MEGABYTE}",
            f"--nproc={2 * self.limits.processes}",
            "--",
        ]

    def _watch(
        self, pid: int, status: int, streams: tuple[int, int], job: Job, observer: Observer
    ) -> tuple[str, float]:
        """Waits until bubblewrap closes `status`, or for a limit. A busy machine must not make a tool look
        hung, so while it wants a core the clock runs only as fast as the CPU time it gets."""
        seconds, idle, usage, before = 0.0, 0.0, Usage(), time.monotonic()
        poller = select.poll()
        poller.register(status, select.POLLHUP)
        while True:
            has_ended = bool(poller.poll(POLL_SECONDS * 1000))
            if sum(map(memory.size, streams)) > self.limits.printed_mb * MEGABYTE:
                return "output", seconds
            if has_ended:
                return "", seconds
            earlier, usage, now = usage, measure(pid), time.monotonic()
            cpu_spent = max(usage.cpu_seconds - earlier.cpu_seconds, 0)
            seconds += min(cpu_spent, now - before) if usage.wants_cpu else now - before
            idle = 0 if usage.wants_cpu or cpu_spent else idle + now - before
            before = now
            observer(idle)
            if usage.resident_bytes > self.limits.memory_mb * MEGABYTE:
                return "memory", seconds
            if usage.threads > self.limits.processes:
                return "processes", seconds
            if seconds >= (job.seconds or self.limits.seconds):
                return "time", seconds


def _mounts(access: Access) -> Iterator[str]:
    """A diagnostic quotes any file that a `loc(...)` names, so whatever shows can reach a comment."""
    hidden = [path.resolve() for path in access.hidden if path.exists()]
    for inside, path in access.paths.items():
        if inside.rpartition("/")[0] in access.paths:  # Its whole folder shows already.
            continue
        yield from ("--ro-bind", str(path), inside)
        folder = path.resolve() if path.is_dir() else None
        covered = [secret for secret in hidden if folder and folder in secret.parents]
        for secret in (each for each in covered if not set(each.parents) & set(covered)):
            place = f"{inside}/{secret.relative_to(folder or path)}"
            yield from ("--tmpfs", place, "--remount-ro", place) if secret.is_dir() else ()
            yield from ("--ro-bind", os.devnull, place) if secret.is_file() else ()


def _backstop_hit(code: int, log: str) -> str:
    if code == 128 + signal.SIGXFSZ:
        return "disk"
    return next((name for name, pattern in _EXHAUSTED.items() if code and pattern.search(log)), "")
