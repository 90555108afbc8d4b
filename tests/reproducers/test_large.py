"""Large programs and large results get the same answers as small ones, from fewer runs."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.config import Settings
from bot.triager import LARGE_BYTES, Options, Triager
from db.engine import connect
from reproducers.extract.files import read_file
from reproducers.model import Outcome, Post, Status, Thread
from reproducers.reduce.guide import failing_part
from reproducers.sandbox.bubblewrap import Sandbox
from reproducers.sandbox.job import Job
from reproducers.search.failure import Failure
from tests.conftest import CACHE_DIR, ROOT


@pytest.fixture
def triager(tmp_path):
    return Triager(Settings(cache_dir=CACHE_DIR), connect(f"sqlite:///{tmp_path}/triage.db"), Options())


def report(ir):
    """Of a sum of two i1 values, which IREE cannot compile for Vulkan up to 3.11.0."""
    body = f"""With IREE 3.2.0:

```mlir
{ir}
```

```
iree-compile a.mlir --iree-hal-target-backends=vulkan-spirv
error: 'spirv.IAdd' op operand #0 must be 8/16/32/64-bit integer, but got 'i1'
```"""
    return Thread("It does not compile", (Post(body),), path="report.md")


def test_a_large_program_is_run_whole_only_at_the_edges(triager):
    kind, steps = "tensor<8xi32>", 500
    bystanders = "".join(f"  %x{at + 1} = arith.addi %x{at}, %x0 : {kind}\n" for at in range(steps))
    ir = f"""func.func @main(%x0: {kind}, %a: tensor<4xi1>, %b: tensor<4xi1>) -> ({kind}, tensor<4xi1>) {{
{bystanders}  %mask = arith.addi %a, %b : tensor<4xi1>
  return %x{steps}, %mask : {kind}, tensor<4xi1>
}}"""
    assert len(ir) > LARGE_BYTES
    verdict = triager.triage(report(ir), Options("3.12.0", bounds=("3.2.0", "3.12.0")))
    assert (verdict.status, verdict.fixed) == (Status.FIXED, ("3.11.0", "3.12.0"))
    assert [seen.build for seen in verdict.timeline] == ["3.2.0", "3.11.0", "3.12.0"]


def test_the_part_that_guides_a_search_leaves_the_weights_out(triager):
    kind, data = "tensor<32768xi32>", random.Random(0).randbytes(4 * 32768).hex()
    ir = f"""#all = affine_map<(i) -> (i)>
func.func @main(%a: {kind}, %out: tensor<32768xi1>) -> tensor<32768xi1> {{
  %unrelated = arith.muli %a, %a : {kind}
  %weight = arith.constant dense<"0x{data}"> : {kind}
  %r = linalg.generic {{indexing_maps = [#all, #all, #all], iterator_types = ["parallel"]}}
      ins(%unrelated, %weight : {kind}, {kind}) outs(%out : tensor<32768xi1>) {{
  ^bb0(%x: i32, %w: i32, %old: i1):
    %less = arith.cmpi slt, %x, %w : i32
    %same = arith.cmpi eq, %x, %w : i32
    %sum = arith.addi %less, %same : i1
    linalg.yield %sum : i1
  }} -> tensor<32768xi1>
  return %r : tensor<32768xi1>
}}"""
    thread, options = report(ir), Options("3.2.0", bounds=("3.2.0",) * 2)
    read = triager.read(thread, options)
    with triager.planning(thread, read, options) as planner:
        failure = Failure.live(triager.choose(planner, read, options).candidate)
        part = failing_part(failure)
        assert len(part.reading.ir) < 1000
        assert part.evaluate(failure.build).outcome is Outcome.FAIL


def test_a_large_result_is_fetched_once_and_held_against_another_backend(triager, monkeypatch):
    plain, fetches = Sandbox.run, []

    def counted(self, job, *more):
        fetches.extend(job.argv for arg in job.argv if arg.startswith("--output=+"))
        return plain(self, job, *more)

    monkeypatch.setattr(Sandbox, "run", counted)
    verdict = triager.triage(
        read_file(ROOT / "tests/inputs/big-result.md"), Options("3.14.0", bounds=("3.14.0",) * 2)
    )
    assert verdict.status is Status.INCONCLUSIVE
    assert verdict.timeline[0].detail.startswith("agrees with the VMVX backend")
    assert len(fetches) == len(set(fetches)) == 2


def test_threads_that_want_the_same_run_make_it_once(iree, build, monkeypatch):
    plain, started = Sandbox.run, []
    monkeypatch.setattr(Sandbox, "run", lambda *args: started.append(args) or plain(*args))
    job = Job(("iree-compile", "shared.mlir", "--compile-to=input"), {"shared.mlir": b"module {}"})
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(iree.runner.run, [build("iree", "3.14.0")] * 4, [job] * 4))
    assert ([run.code for run in runs], len(started)) == ([0] * 4, 1)
