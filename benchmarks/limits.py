"""Tries each limit that the docs state, at its full size, under a cap on the bot's memory and time.

    python -m benchmarks.limits [WORD ...]

Each trial runs in a process of its own. Words choose the trials whose names hold one. Exits 1 if any fails.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from benchmarks.extract import FUNCTION, HEAD, MB, OP
from bot.cli.upgrade import upgrade
from bot.comment import render
from bot.config import GitHubSettings, Settings
from bot.links import GISTS, LinkFetcher
from bot.services import Services
from db.engine import connect
from db.runs import StoredRuns
from reproducers.builds.download import download
from reproducers.extract import read_report
from reproducers.extract.files import read_file
from reproducers.model import BuildUnavailable, InfrastructureError, InputError, LinkError, Post, Thread
from reproducers.sandbox import system
from reproducers.sandbox.bubblewrap import Sandbox
from reproducers.sandbox.job import Job, Limits
from tests.bot.weekly.samples import hostile_stories
from tests.fakes.downloads import Downloads, zipped

CAP_MB, CAP_CPU_SECONDS, CAP_SECONDS = 4096, 180, 1200
PROGRAM = f"```mlir\n{FUNCTION}{OP}  return\n}}\n```\n"
ATTACHED = "https://github.com/user-attachments/files/{}/repro.zip"


def file_of(name: str, start: str, unit: str, megabytes: int, end: str = "") -> Path:
    with Path(name).open("w") as file:
        file.write(start)
        for _ in range(megabytes):
            file.write(unit * (MB // len(unit)))
        file.write(end)
    return Path(name)


def read(body: str, fetch: Callable[[str], bytes] | None = None):
    return read_report(Thread("It fails", (Post(HEAD + body),), "llvm/llvm-project", 1), fetch)


def large_report(megabytes: int):
    path = file_of("a.md", f"{HEAD}```mlir\n{FUNCTION}", OP, megabytes, "  return\n}\n```\n")
    return read_report(read_file(path), None)


def linked(archive: bytes, count: int = 1):
    return read(" ".join(map(ATTACHED.format, range(count))), lambda _: archive)


def nested(depth: int) -> bytes:
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"a.mlir": f"{FUNCTION}  return\n}}"})


def says(report, words: str) -> bool:
    return any(words in assumption.text for assumption in report.assumptions)


def raises(error: type[Exception], action: Callable[[], object]) -> bool:
    try:
        action()
    except error:
        return True
    return False


@contextmanager
def streaming(chunks: Callable[[], Iterable[bytes]]):
    """A host that does not say how long its answer is."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            with suppress(OSError):
                for chunk in chunks():
                    self.wfile.write(chunk)

        def log_message(self, *args):
            pass

    with Downloads() as host:
        host.RequestHandlerClass = Handler
        yield host.url


def link(count: int, chunk: bytes, pause: float = 0) -> bytes:
    with streaming(lambda: (time.sleep(pause) or chunk for _ in range(count))) as url:
        return LinkFetcher(Settings(github=GitHubSettings(api_url=url)))(f"{GISTS}abc")


def wheel(megabytes: int) -> object:
    with streaming(lambda: (bytes(MB) for _ in range(megabytes))) as url:
        return download(f"{url}/a.whl")


def shell(script: str):
    services = Services(Settings(), StoredRuns(connect("sqlite:///runs.db")))
    tools = system.programs("bash", "sleep", "head", "tail", "yes")
    return Sandbox(services.support.bubblewrap(), Limits()).run(Job(("bash", "-c", script)), tools)


def is_upgraded(path: Path) -> bool:
    with suppress(SystemExit, InputError):
        upgrade.main([str(path), "--out", "out", "--no-verify"], standalone_mode=False)
    return Path("out", path.name).exists()


def weights(megabytes: int) -> Path:
    return file_of("a.mlir", 'func @f() {\n  %c = arith.constant dense<"0x', "0F", megabytes, '"> : i8\n}\n')


def comments() -> Iterable[str]:
    for thread, verdict in hostile_stories("`a` @b " * 100_000):
        builds = tuple(dict.fromkeys((*(seen.build for seen in verdict.timeline), *verdict.builds)))
        yield render(thread, replace(verdict, builds=builds))


TRIALS: dict[str, Callable[[], object]] = {
    "a file of 255 MB is read": lambda: large_report(255).readings,
    "a file of 257 MB is refused": lambda: raises(InputError, lambda: large_report(257)),
    "49,000 stretches are read": lambda: read(PROGRAM + "Text.\n```\nerror: x\n```\n" * 24_500).readings,
    "51,000 stretches are refused": lambda: raises(
        InputError, lambda: read("Text.\n```\nerror: x\n```\n" * 25_500)
    ),
    "100 MB of prose has its ends read": lambda: read("It is wrong. " * (8 * MB) + "\n" + PROGRAM).readings,
    "60 programs are named": lambda: says(
        read("".join(PROGRAM.replace("@f", f"@f{n}") for n in range(60))), "50"
    ),
    "250 commands are named": lambda: says(
        read(PROGRAM + "".join(f"```\nmlir-opt a.mlir --pass-{n}\n```\n" for n in range(250))), "200"
    ),
    "2 MB of loose ops are named": lambda: says(read(f"```\n{OP * (2 * MB // len(OP))}```"), "MB"),
    "9 scripts of 1 MB are read past": lambda: (
        read(PROGRAM + ("```python\nimport iree.compiler\n" + "x = [1, 2]\n" * 90_000 + "```\n") * 9).readings
    ),
    "a link of 128 MB is fetched": lambda: len(link(128, bytes(MB))) == 128 * MB,
    "a link of 129 MB is broken": lambda: raises(LinkError, lambda: link(129, bytes(MB))),
    "a silent link is a fault": lambda: raises(InfrastructureError, lambda: link(2, b"a", 35)),
    "a link slower than 300 s is a fault": lambda: raises(InfrastructureError, lambda: link(32, b"a", 10)),
    "the 13th link is named": lambda: len(linked(nested(1), 20).broken_links) == 1,
    "an archive of 250 MB is read": lambda: (
        linked(zipped({"a.mlir": f"{FUNCTION}{OP * (250 * MB // len(OP))}  return\n}}"})).readings
    ),
    "an archive of 300 MB is broken": lambda: linked(zipped({"a.mlir": " " * 300 * MB})).broken_links,
    "an archive of 1,001 files is broken": lambda: (
        linked(zipped({f"{n}.mlir": "module {}" for n in range(1001)})).broken_links
    ),
    "archives 3 deep are read, and not 4": lambda: (
        linked(nested(3)).readings and linked(nested(4)).broken_links
    ),
    "a process stops at 120 s": lambda: shell("sleep 130").limit == "time",
    "a process stops at 4 GB of memory": lambda: shell("head -c 5G /dev/zero | tail").limit == "memory",
    "a process stops at 1 GB of disk": lambda: shell("head -c 2G /dev/zero > big").limit == "disk",
    "a process stops at 256 threads": lambda: shell("for n in {1..300}; do sleep 20 & done; wait").limit,
    "a process stops at 128 MB printed": lambda: shell("yes | head -c 200M").limit == "output",
    "a process's log of 120 MB is cut": lambda: (
        len(shell("yes 'a: error: x' | head -c 120M >&2").stderr) < MB
    ),
    "a build of 2 GB is downloaded": lambda: wheel(2047),
    "a build over 2 GB is a gap": lambda: raises(BuildUnavailable, lambda: wheel(2100)),
    "upgrade takes 1 GB of weights": lambda: is_upgraded(weights(1023)),
    "upgrade takes 1 GB of ops": lambda: is_upgraded(file_of("a.mlir", FUNCTION, OP, 1023, "  return\n}\n")),
    "upgrade refuses more than 1 GB": lambda: not is_upgraded(weights(1025)),
    "upgrade refuses brackets 101 deep": lambda: (
        not is_upgraded(file_of("a.mlir", "module {" * 101, " ", 0, "}" * 101))
    ),
    "a comment stays under 60,000 characters": lambda: max(map(len, comments())) <= 60_000,
}


def capped(name: str) -> tuple[str, float, float]:
    """The result, the peak memory in MB, and the seconds on a core. Tools in the sandbox do not count."""
    peak, seconds, deadline = 0.0, 0.0, time.monotonic() + CAP_SECONDS
    with subprocess.Popen([sys.executable, "-m", "benchmarks.limits", "--trial", name]) as child:
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text().partition("VmHWM:")[2].split()
            ticks = Path(f"/proc/{child.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
            peak = max(peak, int(status[0]) / 1024 if status else 0)
            seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
            if peak > CAP_MB or seconds > CAP_CPU_SECONDS or time.monotonic() > deadline:
                child.terminate()
                return "OVER MEMORY" if peak > CAP_MB else "OVER TIME", peak, seconds
            time.sleep(0.05)
    return "FAILS" if child.returncode else "holds", peak, seconds


def main() -> int:
    if sys.argv[1:2] == ["--trial"]:
        os.chdir(os.environ["TMPDIR"])
        return int(not TRIALS[sys.argv[2]]())
    print(f"Caps: {CAP_MB:,} MB and {CAP_CPU_SECONDS} s on a core")
    results = []
    for name in (name for name in TRIALS if any(word in name for word in sys.argv[1:] or [""])):
        with tempfile.TemporaryDirectory() as os.environ["TMPDIR"]:
            result, peak, seconds = capped(name)
        results.append(result)
        print(f"{result:11} {peak:5.0f} MB {seconds:6.1f} s  {name}", flush=True)
    return int(set(results) != {"holds"})


if __name__ == "__main__":
    sys.exit(main())
