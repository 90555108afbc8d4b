"""The measured cases, and a seeded sample of their variants, get no false claim."""

from pathlib import Path

import pytest

from benchmarks import variants
from bot.config import Settings
from bot.triager import Options, Triager
from db.engine import connect
from reproducers import verdict
from reproducers.builds import history
from reproducers.verdict.follow_up import FollowUp
from tests.conftest import CACHE_DIR

# The truths of the MLIR cases were measured with Debian's builds beside conda-forge's.
HAS_DEBIANS = all(Path(f"/usr/lib/llvm-{major}/bin/mlir-opt").exists() for major in (14, 15, 16, 22))
CASES = [case for case in variants.measured_cases() if case.is_quick]


def cases(chosen):
    """Two of every three are marked as slow."""
    lacking = pytest.mark.skip("needs Debian's mlir-14-tools, mlir-15-tools, mlir-16-tools and mlir-22-tools")
    params = []
    for at, case in enumerate(chosen):
        marks = [lacking] * (case.truth["toolchain"] == "mlir" and not HAS_DEBIANS)
        params.append(pytest.param(case, id=case.name, marks=marks + [pytest.mark.slow] * bool(at % 3)))
    return params


@pytest.fixture(scope="module")
def triager(tmp_path_factory):
    engine = connect(f"sqlite:///{tmp_path_factory.mktemp('cases')}/triage.db")
    return Triager(Settings(cache_dir=CACHE_DIR), engine, Options())


@pytest.fixture
def only_deciding_builds(case, monkeypatch):
    """Of IREE's releases, keeps the reporter's, the latest and the ends of the true ranges.

    Walking over the others takes most of the time. `benchmarks/score.py` runs the cases on all of them.
    """
    every = Triager._builds
    truths = case.truth, *case.truth.get("also", [])
    ends = {name for truth in truths for edge in ("introduced", "fixed") for name in truth.get(edge) or ()}

    def deciding(self, planner, report, options):
        builds = every(self, planner, report, options)
        theirs = [at for each in report.readings for at in history.reporters_builds(builds, each.sighting)]
        kept = {len(builds) - 1, *theirs, *(at - 1 for at in theirs)}
        return [build for at, build in enumerate(builds) if at in kept or build.name in ends]

    if case.truth["toolchain"] == "iree":
        monkeypatch.setattr(Triager, "_builds", deciding)


@pytest.mark.usefixtures("only_deciding_builds")
@pytest.mark.parametrize("case", cases(CASES))
def test_a_case_gets_its_measured_history(triager, case, monkeypatch):
    # Findings are not graded, and running on Vulkan for them is slow. The variants below still get them.
    monkeypatch.setattr(verdict, "follow_up", lambda candidate: FollowUp(candidate.latest.reached))
    assert variants.grade(triager, case) == ("RIGHT", "")


@pytest.mark.usefixtures("only_deciding_builds")
@pytest.mark.parametrize("case", cases(variants.variants(CASES, 14, seed=1)))
def test_a_variant_gets_no_false_claim(triager, case):
    result, detail = variants.grade(triager, case)
    assert result != "FALSE", detail
