import pytest

from tests.reproducers.extract.threads import ERROR, IR, best, fence, report, spelt

HEAD = (
    f'import numpy as np\nimport iree.compiler as ireec\nimport iree.runtime as rt\n\nSRC = """\n{IR}\n"""\n'
)
ON_VULKAN = "iree-compile --iree-hal-target-backends=vulkan-spirv | iree-run-module --device=vulkan --function=twice --input=3xf32=1.0 2.0 3.0"
X = "np.array([1, 2, 3], dtype=np.float32)"


@pytest.mark.parametrize(
    "script",
    [
        f'm = rt.load_vm_flatbuffer(ireec.compile_str(SRC, target_backends=["vulkan-spirv"]), backend="vulkan-spirv")\nprint(m.twice({X}))',
        f'b = ireec.tools.compile_str(SRC, extra_args=["--iree-hal-target-backends=" + "vulkan-spirv"])\nctx = rt.SystemContext(config=rt.Config("vulkan"))\nf = ctx.modules.module["twice"]\nf({X})',
        'def run(backend, driver="vulkan"):\n    b = ireec.compile_str(SRC, target_backends=[backend])\n    return rt.load_vm_flatbuffer(b, driver=driver).twice(x)\n'
        'if __name__ == "__main__":\n    x = np.arange(1, 4).astype(np.float32)\n    a = run("llvm-cpu", "local-task")\n    b = run("vulkan-spirv")',
        f'for name, driver in {{"vulkan-spirv": "vulkan", "llvm-cpu": "local-sync"}}.items():\n    b = ireec.compile_str(SRC, extra_args=[f"--iree-hal-target-backends={{name}}"])\n    rt.load_vm_flatbuffer(b, driver=driver).twice({X})',
        'import subprocess\nsubprocess.run(["iree-compile", path, "--iree-hal-target-backends=vulkan-spirv", "-o", out])\n'
        "subprocess.run(\"iree-run-module --device=vulkan --function=twice '--input=3xf32=1.0 2.0 3.0'\", shell=True)",
        f'def test_it():\n    b = ireec.compile_str(SRC, target_backends=["vulkan-spirv"])\n    d = rt.get_device("vulkan")\n    m.twice(rt.asdevicearray(d, {X}.reshape(-1)))',
    ],
)
def test_a_script_becomes_commands(script):
    candidate = best(fence(HEAD + script, "python"), title="Wrong sums on Vulkan")
    assert (candidate.ir.strip(), spelt(candidate)) == (IR, ON_VULKAN)


@pytest.mark.parametrize(
    "check",
    [
        "expected = x + x",
        "np.testing.assert_allclose(y, [2.0, 4.0, 6.0])",
        "ref = np.float32(2) * x[::-1][::-1]",
    ],
)
def test_the_expected_value_is_folded(check):
    script = f'{HEAD}x = {X}\ny = rt.load_vm_flatbuffer(ireec.compile_str(SRC, target_backends=["llvm-cpu"])).twice(x)\n{check}'
    assert best(fence(script), title="Wrong sums").expectation.values == ("2.0 4.0 6.0",)


@pytest.mark.parametrize(
    "value",
    ["np.random.rand(3)", "np.ones((10**6, 10**6))", "np.arange(1e18)", "load()", "np.ones(3); x[0] = 5"],
)
def test_inputs_that_cannot_be_known_are_left_to_be_generated(value):
    script = f'{HEAD}x = {value}\nrt.load_vm_flatbuffer(ireec.compile_str(SRC, target_backends=["llvm-cpu"])).twice(x)'
    assert best(fence(script), title="Wrong sums").commands[-1].values("input") == []


def test_nothing_in_a_script_is_run(tmp_path):
    witness = tmp_path / "witness"
    script = f'{HEAD}open("{witness}", "w")\nnp.save("{witness}", np.ones(1))\nnp.ones(1).tofile("{witness}")\ndef f(): f(); f()\nf()'
    assert best(fence(script) + fence(ERROR)).ir.strip() == IR
    assert not list(tmp_path.iterdir())


def test_output_may_follow_in_the_same_block():
    found = report(
        fence(
            f'{HEAD}ireec.compile_str(SRC, target_backends=["vmvx"], input_type=ireec.InputType.TOSA)\n\n{ERROR}'
        )
    )
    assert spelt(found.readings[0]) == "iree-compile --iree-hal-target-backends=vmvx --iree-input-type=tosa"
    assert found.symptom.log == ERROR


def test_a_script_for_mlir_s_bindings():
    script = f'from mlir import ir, passmanager\nm = ir.Module.parse("""{IR}""")\npassmanager.PassManager.parse("builtin.module(cse)").run(m.operation)'
    assert (
        spelt(best(fence(script), title="Crash", repo="llvm/llvm-project"))
        == "mlir-opt --pass-pipeline=builtin.module(cse)"
    )


@pytest.mark.parametrize(
    "script",
    [
        "x = [1]\n" + "x = [x, x]\n" * 100 + "y = -x\nexpected = np.array(x)",
        "x = 'a'\n" + "x = x + x\nx = f'{x}{x}'\n" * 100 + "y = np.array([x] * 1000)",
        "x = np.ones((0, 10**6, 10**6)).sum(axis=0)",
        "x = np.ones((10**6, 1)) @ np.ones((1, 10**6))\nx = 9 ** 9 ** 9",
        "".join(f"{' ' * depth}for i in [1, 2, 3, 4]:\n" for depth in range(30))
        + " " * 30
        + "expected = np.ones(10**6)",
        "x = " + "(" * 1000,
        "x = 1" + " + 1" * 20_000,
    ],
    ids=["lists", "strings", "empty array", "products", "loops", "brackets", "long sum"],
)
def test_a_script_cannot_make_the_reader_do_its_work(script):
    assert best(fence(HEAD + script) + fence(ERROR)).ir.strip() == IR
