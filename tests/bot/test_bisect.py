"""`triage bisect` with commands and scripts. Real slowdowns are timed in benchmarks/bisect_commands.py."""

import random
import sys
from dataclasses import dataclass

import pytest

from bot.bisect import rendering, reply, run
from bot.triager import Options, Triager
from db.engine import connect
from reproducers.bisect.command import read_command
from reproducers.bisect.slowdown import bisect_slowdown
from reproducers.bisect.span import Span
from reproducers.bisect.stopwatches import Unmeasurable, Work, stopwatch_for
from reproducers.builds.unlisted import folder_build
from reproducers.extract.slowdown import read_slowdown
from reproducers.model import InputError, Post, Stage, Thread
from reproducers.search.plan import Plan
from tests.bot.source_builds import CONVOLUTION, compiler_of, installed, link_build, program_of

COMPILE = "iree-compile conv.mlir --iree-hal-target-backends=vulkan-spirv -o conv.vmfb"
ADD = """func.func @add(%x: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %x, %x : tensor<4xf32>
  return %sum : tensor<4xf32>
}"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "conv.mlir").write_text(program_of(CONVOLUTION))
    (tmp_path / "add.mlir").write_text(ADD)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def bisect(services):
    return lambda good, bad, *argv: run.bisect_typed(services, (good, bad), argv, Options())


def by_build(cases):
    return "sh", "-c", f"case $TRIAGE_BUILD in {cases} esac"


def test_a_script_finds_both_ranges_of_the_convolution(triage, bisect, folder):
    (folder / "try.sh").write_text(f"#!/bin/sh\n{COMPILE}\n")
    (folder / "try.sh").chmod(0o755)
    said = triage(
        "bisect", "--good", "20230209.425", "--bad", "20230524.529", "--json", "--", "./try.sh"
    ).json
    assert (said["introduced"], said["fixed"]) == (["20230404.479", "20230419.494"], None)
    found = bisect("3.8.0", "3.5.0", "./try.sh")
    assert (found.introduced, found.fixed) == (None, ("3.6.0", "3.7.0"))


def test_a_compiler_command_is_translated_and_matched_by_its_signature(bisect, folder):
    """The old releases do not know `maximumf`."""
    extra = "func.func @max(%x: f32) -> f32 {\n  %y = arith.maximumf %x, %x : f32\n  return %y : f32\n}\n"
    (folder / "conv.mlir").write_text(program_of(CONVOLUTION) + extra)
    found = bisect("20230209.425", "20240129.785", *COMPILE.split())
    assert found.introduced == ("20230404.479", "20230419.494")
    assert "vector.bitcast" in found.signature.title
    assert found.timeline[0].rewrites
    assert not (folder / "conv.vmfb").exists()


@pytest.mark.parametrize(
    ("good", "bad", "argv", "message"),
    [
        ("3.5.0", "3.7.0", ["false"], "3.5.0, the --good build, fails"),
        ("3.5.0", "3.7.0", ["true"], "3.7.0, the --bad build, passes"),
        ("3.7.0", "3.8.0", COMPILE.split(), "3.8.0, the --bad build, passes"),
        ("3.5.0", "3.7.0", by_build("3.7.0) kill -SEGV $$;;"), "exited with 139"),
        ("3.5.0", "3.7.0", ["no-such-program"], "cannot be run"),
        ("3.5.0", "3.7.0", ["iree-compile", "missing.mlir"], "cannot read missing.mlir"),
        ("3.5.0", "3.5", ["true"], "are the same"),
        # The script hides the failure, and another installation's tool must not stand in.
        ("20240724.964", "3.5.0", ["sh", "-c", "iree-opt add.mlir; true"], "cannot tell: has no iree-opt"),
    ],
)
def test_a_wrong_end_or_command_is_an_error(bisect, good, bad, argv, message):
    with pytest.raises(InputError, match=message):
        bisect(good, bad, *argv)


@pytest.mark.parametrize("module", ["iree.compiler.ir", "iree._runtime_libs._runtime"])
def test_bindings_for_another_python_are_not_the_bug(bisect, module):
    with pytest.raises(InputError, match=r"3\.10\.0, .* cannot tell: has no bindings for Python 3\."):
        bisect("3.11.0", "3.10.0", "sh", "-c", f"{sys.executable} -c 'import {module}' 2>/dev/null")


def test_a_package_that_the_bindings_need_is_not_the_bug(bisect):
    without_numpy = "import sys; sys.modules['numpy'] = None; import iree.runtime"
    with pytest.raises(InputError, match="cannot tell: has no Python package numpy"):
        bisect("3.11.0", "3.14.0", sys.executable, "-c", without_numpy)


def test_a_script_imports_the_builds_own_bindings_or_none(iree, bisect, folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(installed(iree, "3.14.0")))  # The user's own installation.
    check = "from iree.compiler import version; assert version.VERSION.startswith('3.12')"
    assert bisect("3.12.0", "3.14.0", sys.executable, "-c", check).introduced == ("3.12.0", "3.13.0")
    link_build(folder / "build", compiler_of(iree, "3.14.0"))
    with pytest.raises(InputError, match="cannot tell: has no Python bindings"):
        bisect("3.12.0", "./build", sys.executable, "-c", check)


def test_builds_that_cannot_tell_widen_the_range(bisect):
    found = bisect("3.3.0", "3.8.0", *by_build("3.5.0|3.6.0) exit 125;; 3.7*|3.8.0) exit 7;;"))
    assert found.introduced == ("3.4.0", "3.7.0")
    assert "2 of the builds" in found.explanation


def test_a_flaky_script_is_repeated_until_its_passes_count(bisect):
    every_other = "echo >> $TRIAGE_BUILD; exit $(($(wc -l < $TRIAGE_BUILD) % 2 == 0))"
    found = bisect("3.3.0", "3.8.0", *by_build(f"3.3.0|3.4.0) ;; *) {every_other};;"))
    assert found.introduced == ("3.4.0", "3.5.0")
    assert "flaky" in found.explanation


@dataclass
class Simulated:
    """Times under a load that drifts, with a fifth of all runs held up by as much as three times."""

    cost: dict
    chance: random.Random
    load: float = 1
    measure = "time"
    assumptions = ()

    def prepare(self, build):
        if self.cost[build.name] is None:
            raise Unmeasurable("does not compile it")
        return Work(lambda: self.cost[build.name] * self._noise())

    def _noise(self):
        self.load = min(max(self.load * self.chance.lognormvariate(0, 0.05), 1), 3)
        spike = self.chance.uniform(1, 3) if self.chance.random() < 0.2 else 1
        return self.load * spike * self.chance.lognormvariate(0, 0.1)


def simulate(iree, costs, seed, is_fix=False):
    """The range that is found among made-up times, as two places in `costs`."""
    builds = tuple(iree.source.releases[-len(costs) :])
    names = [build.name for build in builds]
    stopwatch = Simulated(dict(zip(names, costs, strict=True)), random.Random(seed))
    source = type("Unidentified", (), {"toolchain": iree.toolchain, "identify": lambda _, build: build})()
    with iree.runner.session() as idle:
        found = bisect_slowdown(Span(source, Plan(builds), is_fix), stopwatch, idle)
    return tuple(map(names.index, (found.fixed if is_fix else found.introduced) or ()))


def test_noise_alone_never_gives_a_range(iree):
    assert {simulate(iree, [1] * size, seed) for seed in range(150) for size in (2, 10)} == {()}


@pytest.mark.parametrize(
    ("costs", "is_fix", "truth"),
    [
        ([1, 1, 1, 2, 2, 2, 2, 2, 2, 2], False, (2, 3)),
        ([3, 3, 3, 3, 3, 3, 3, 1, 1, 1], True, (6, 7)),
        ([1, 1, 1, 1, None, 3, 3, 3], False, (3, 5)),
    ],
)
def test_a_step_is_found_through_noise_and_never_misplaced(iree, costs, is_fix, truth):
    found = [simulate(iree, costs, seed, is_fix) for seed in range(60)]
    assert found.count(truth) >= 50
    assert all(older <= truth[0] and truth[1] <= newer for older, newer in filter(None, found))


@pytest.mark.parametrize("stage", [Stage.COMPILE, Stage.RUN])
def test_real_tools_are_timed_afresh_each_time(iree, build, stage):
    reading = read_command(["iree-compile", "add.mlir", "--iree-hal-target-backends=vmvx"])
    own = folder_build(iree.source, installed(iree, "3.6.0"), "own")
    work = stopwatch_for(iree, reading, stage).prepare(build("iree", "3.6.0") if stage is Stage.RUN else own)
    assert 0 < work.seconds() != work.seconds()


def slowdown(title, words):
    command = "iree-compile add.mlir --iree-hal-target-backends=vmvx -o add.vmfb"
    return Thread(
        title, (Post(f"{words}\n\n```mlir\n{ADD}\n```\n\n```\n{command}\n```"),), "iree-org/iree", 1
    )


@pytest.mark.parametrize(
    ("words", "stage", "versions"),
    [
        (
            "It runs in 3.5 ms on 3.6.0 with Python 3.11, and in 3.9 ms on v3.7.0.",
            Stage.RUN,
            ("3.6.0", "3.7.0"),
        ),
        (
            "Compiling was fine on 20240828.999 and takes 3.2x as long on 3.1.",
            Stage.COMPILE,
            ("20240828.999", "3.1"),
        ),
    ],
)
def test_a_report_of_a_slowdown_is_read(words, stage, versions):
    report = read_slowdown(slowdown("Much slower", words), None)
    assert (report.readings[0][0], report.versions) == (stage, versions)


def test_a_reported_slowdown_is_timed_between_its_versions_within_a_budget(settings):
    triager = Triager(settings, connect(settings.database_url), Options())
    thread = slowdown("Latency regression", "It was fast on 3.7.0, and is slow on 3.7.1.")
    found = run.bisect_reported(triager, thread, Options(), Stage.RUN, seconds=0)
    assert (found.good, found.bad, found.introduced) == ("3.7.0", "3.7.1", None)
    assert rendering.as_markdown(found).startswith("**No range.** The measurements did not end")
    with pytest.raises(InputError, match="does not name two versions"):
        reply.reply(triager, slowdown("Slow", "It is slow on 3.7.0."), Options())
