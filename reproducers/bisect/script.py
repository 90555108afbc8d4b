"""Runs the user's own command as it was typed, with a build's tools first on PATH.

It is not sandboxed, so nothing that comes from a thread may ever reach this module.
"""

import os
import shlex
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

from reproducers.builds.cache import PackageCache
from reproducers.builds.model import TOOL_FOLDERS, Build
from reproducers.evaluate.failures import LACKS, LOG_KEPT
from reproducers.model import BuildUnavailable, InputError, Observation, Outcome, Reason
from rules.toolchains import TOOLCHAINS

SKIP_CODE = 125  # As for `git bisect run`, which also stops at any code above 127.
HIGHEST_CODE = 127
LINES_KEPT, LINE_KEPT = 12, 200


@dataclass(frozen=True)
class Timed:
    seen: Observation
    cpu_seconds: float = 0
    wall_seconds: float = 0


@dataclass(frozen=True)
class Script:
    """An evaluator. It runs one build at a time, since a script may write to fixed paths."""

    argv: tuple[str, ...]
    packages: PackageCache
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    def evaluate(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Observation:
        return self.run(build).seen

    def run(self, build: Build) -> Timed:
        try:
            with self._environment(build) as (environment, lacking), self._lock:
                code, log, cpu_seconds, wall_seconds = self._execute(environment)
                if lacking.exists():
                    code, detail = SKIP_CODE, f"{LACKS}{lacking.read_text().strip()}"
                else:
                    detail = f"exited with {code}" if code else ""
        except BuildUnavailable as error:
            detail = f"is unavailable: {error}"
            return Timed(Observation(build.name, Outcome.SKIP, detail, reason=Reason.BUILD_UNAVAILABLE))
        if code > HIGHEST_CODE and self.argv[0] not in TOOLCHAINS[build.toolchain].tools:
            raise InputError(
                f"The command exited with {code} on {build.name}, which stops a bisection, as it does git's. "
                f"If a crash is the bug, end the line with `|| exit 1`.\n{log}".rstrip()
            )
        outcome = {0: Outcome.PASS, SKIP_CODE: Outcome.SKIP}.get(code, Outcome.FAIL)
        reason = Reason.NOT_RUNNABLE if outcome is Outcome.SKIP else None
        return Timed(
            Observation(build.name, outcome, detail, log=log, reason=reason), cpu_seconds, wall_seconds
        )

    def _execute(self, environment: dict[str, str]) -> tuple[int, str, float, float]:
        """The exit code as a shell gives it, the start of the output, and the CPU and wall time."""
        with tempfile.TemporaryFile() as output:
            start = time.monotonic()
            try:
                process = subprocess.Popen(
                    self.argv, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
                )
            except OSError as error:
                raise InputError(
                    f"`{self.argv[0]}` cannot be run: {error.strerror}. For a shell line, use `sh -c`."
                ) from None
            _, status, usage = os.wait4(process.pid, 0)
            wall_seconds = time.monotonic() - start
            process.returncode = code = os.waitstatus_to_exitcode(status)
            output.seek(0)
            lines = output.read(LOG_KEPT).decode(errors="replace").strip().splitlines()
            log = "\n".join(line[:LINE_KEPT] for line in lines[:LINES_KEPT])
        return code if code >= 0 else 128 - code, log, usage.ru_utime + usage.ru_stime, wall_seconds

    @contextmanager
    def _environment(self, build: Build) -> Iterator[tuple[dict[str, str], Path]]:
        """Also gives the file in which a tool that the build lacks leaves its name.

        Each tool and Python module has such a stand-in behind the build's own, or another installation's
        would run unnoticed.
        """
        with ExitStack() as stack:
            packages = dict.fromkeys((build.compiler, build.runtime))
            folders = [stack.enter_context(self.packages.use(package)) for package in packages]
            stand_ins = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="triage-")))
            lacking = stand_ins / "lacking"
            toolchain = TOOLCHAINS[build.toolchain]
            for tool in toolchain.tools:
                text = f"#!/bin/sh\necho {tool} > {shlex.quote(str(lacking))}\nexit {SKIP_CODE}\n"
                (stand_ins / tool).write_text(text)
                (stand_ins / tool).chmod(0o755)
            modules = [Path(*module.split(".")) for module in toolchain.python_modules]
            for module in modules:
                (stand_ins / module.parent).mkdir(exist_ok=True)
                text = (
                    f"open({str(lacking)!r}, 'w').write('Python bindings')\nraise SystemExit({SKIP_CODE})\n"
                )
                (stand_ins / module).with_suffix(".py").write_text(text)
            hook = resources.files(__package__).joinpath("site_hook.py")
            (stand_ins / "sitecustomize.py").write_bytes(hook.read_bytes())
            homes = [folder / place for folder in folders for place in toolchain.python_folders]
            first = {
                "PATH": [*(folder / place for folder in folders for place in TOOL_FOLDERS), stand_ins],
                "PYTHONPATH": [*(home for home in homes if (home / modules[0].parent).is_dir()), stand_ins],
            }
            environment = os.environ | {"TRIAGE_BUILD": build.name}
            for name, paths in first.items():
                ours = (str(path) for path in paths if path.is_dir())
                environment[name] = os.pathsep.join([*ours, *filter(None, [os.environ.get(name)])])
            yield environment, lacking
