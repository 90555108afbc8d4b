import os
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reproducers.builds.runner import Cancelled
from reproducers.evaluate import failures
from reproducers.evaluate.compiler import Compiler
from reproducers.model import Command, InfrastructureError, InputError, Kind, Outcome, Stage, Symptom
from reproducers.sandbox import system
from reproducers.sandbox.bubblewrap import Sandbox
from reproducers.sandbox.job import Access, Job, Limits
from reproducers.sandbox.logs import shorten

UTILITIES = ("bash", "tr", "cat", "env", "ls", "setsid", "sleep", "head", "tail", "seq", "find")
SMALL = Limits(seconds=20, memory_mb=100, disk_mb=8, processes=16, printed_mb=1)
IR = b"func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> { %y = math.exp %x : tensor<4xf32> return %y : tensor<4xf32> }"


@pytest.fixture
def shell(services):
    sandbox = Sandbox(services.support.bubblewrap(), SMALL)
    return lambda script, access=None, **job: sandbox.run(
        Job(("bash", "-c", script), **job), (access or Access()) | system.programs(*UTILITIES)
    )


def test_files_go_in_and_one_comes_out(shell):
    run = shell("tr a-z A-Z < in.txt > output; echo said; echo warned >&2; exit 3", files={"in.txt": b"abc"})
    assert (run.output, run.stdout, run.stderr, run.code, run.limit) == (b"ABC", "said\n", "warned\n", 3, "")


def test_a_planted_secret_cannot_be_read(shell, tmp_path, monkeypatch):
    (tmp_path / "secret").write_text("hunter2")
    monkeypatch.setenv("GITHUB_TOKEN", "hunter2")
    run = shell(f"cat {tmp_path}/secret /proc/*/environ; env; ls {Path.home()} {Path.cwd()}")
    assert "hunter2" not in run.stdout
    assert run.stderr.count("No such file") == 3


def test_only_programs_and_libraries_of_the_host_show(shell):
    files = shell("find / -type f -not -path '/proc/*'").stdout.split()
    assert [file for file in files if not file.startswith(("/bin/", "/dev/")) and ".so" not in file] == []


def test_the_bots_own_files_stay_hidden_inside_a_folder_that_shows(shell, tmp_path):
    (tmp_path / "work").mkdir()
    for name in ("library", "key.pem", "work/notes"):
        (tmp_path / name).write_text(f"{name} ")
    access = Access(
        {"/opt/shown": tmp_path}, hidden=(tmp_path / "key.pem", tmp_path / "work", tmp_path / "work/notes")
    )
    assert shell("cd /opt/shown; cat library key.pem work/notes", access).stdout == "library "


@pytest.mark.parametrize("name", ["TERM", "KILL"])
def test_a_signal_from_outside_is_no_crash(services, name):
    with pytest.raises(InfrastructureError, match=f"SIG{name}"):
        services.runner.run(None, Job(("sh", "-c", f"kill -{name} $$")))


def test_a_tool_that_is_stopped_once_is_run_again(services):
    job = Job(
        (
            "sh",
            "-c",
            "i=0; while [ $i -lt 400000 ]; do i=$((i+1)); done; echo finished",
            f"victim-{os.getpid()}",
        )
    )
    with ThreadPoolExecutor() as pool:
        run = pool.submit(services.runner.run, None, job)
        while not (
            found := [
                path
                for path in Path("/proc").glob("[0-9]*/cmdline")
                if _read(path).startswith("sh\0-c\0i=0") and job.argv[-1] in _read(path)
            ]
        ):
            assert not run.done()
        os.kill(int(found[0].parent.name), signal.SIGBUS)
    assert (run.result().code, run.result().stdout) == (0, "finished\n")


def test_nothing_outside_its_folder_can_be_written(shell, tmp_path):
    places = ["/x", "/usr/x", "/dev/x", "/dev/shm/x", "/opt/build/x", "/proc/sys/kernel/hostname", "/tmp/x"]
    run = shell(
        f"for f in {' '.join(places)}; do echo > $f && echo $f; done", Access({"/opt/build": tmp_path})
    )
    assert run.stdout == "/tmp/x\n"
    assert not list(tmp_path.iterdir())


def test_a_loopback_listener_cannot_be_reached(shell):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        run = shell(f"echo hello > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "Connection refused" in run.stderr


def test_nothing_outlives_the_time_limit(shell):
    marker = f"987.{os.getpid()}"
    assert shell(f"setsid sleep {marker} & sleep {marker}", seconds=0.3).limit == "time"

    def survivors():
        return [path for path in Path("/proc").glob("[0-9]*/cmdline") if marker in _read(path)]

    for _ in range(200):
        if survivors():
            threading.Event().wait(0.05)
    assert not survivors()


def _read(path):
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def test_a_compiler_flag_that_runs_a_shell_stays_inside(iree, build, tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    hook = f"--iree-hal-preprocess-executables-with=sh -c 'echo hooked >&2; read s < {tmp_path}/secret; echo $s >&2; echo > {tmp_path}/x; exit 1'"
    command = Command("iree-compile", ("--iree-hal-target-backends=vmvx", hook))
    run = Compiler(iree, build("iree", "3.14.0")).run(command, IR)
    assert "hooked" in run.stderr
    assert "hunter2" not in run.stderr
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        ("head -c 300M /dev/zero | tail | sleep 10", "memory"),
        ("for i in 1 2 3; do head -c 4M /dev/zero > $i || exit; done", "disk"),
        ("head -c 20M /dev/zero > output", "disk"),
        ("for i in $(seq 24); do sleep 10 & done; wait", "processes"),
        ("head -c 2M /dev/zero; sleep 10", "output"),
        ("while :; do :; done", "time"),
    ],
)
def test_a_limit_of_ours_is_named_and_never_a_crash(shell, script, limit):
    run = shell(script, seconds=0.3 if limit == "time" else None)
    assert run.limit == limit
    assert failures.of_runtime("b", Symptom(Kind.CRASH, Stage.RUN), run).outcome is Outcome.SKIP


@pytest.mark.parametrize("script", ["echo \0", "#" * 200_000], ids=["nul", "long"])
def test_a_command_that_cannot_be_passed_is_refused(shell, script):
    with pytest.raises(InputError, match="too long to run"):
        shell(script)


def test_a_real_crash_is_not_a_limit(shell):
    run = shell("kill -SEGV $$")
    assert (run.code, run.limit) == (139, "")


def test_a_sandbox_that_cannot_be_set_up_is_a_fault_with_a_remedy(shell, tmp_path):
    with pytest.raises(InfrastructureError, match="user namespaces"):
        shell("true", Access({"/opt/build": tmp_path / "missing"}))


def test_runs_end_with_their_triage(services):
    with ThreadPoolExecutor() as pool, services.runner.session() as runner:
        sleeper = pool.submit(runner.run, None, Job(("sh", "-c", "while :; do :; done")))
    with pytest.raises(Cancelled):
        sleeper.result()


def test_a_long_log_keeps_an_error_from_its_middle():
    dump = b"  %0 = arith.addi %a, %b : i32\n" * 50_000
    log = shorten(b"first\n" + dump + b"a.mlir:1:2: error: the bug\n" + dump + b"last\n")
    assert len(log) < 100_000
    assert all(part in log for part in ("first\n", "\na.mlir:1:2: error: the bug\n", "last\n"))
