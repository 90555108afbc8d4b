"""Small programs and threads for the tests of reading."""

from reproducers.extract import read_report
from reproducers.model import Post, Thread

IR = """func.func @twice(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = arith.addf %x, %x : tensor<3xf32>
  return %y : tensor<3xf32>
}"""
OTHER_IR = IR.replace("addf", "mulf").replace("twice", "square")
ERROR = "a.mlir:2:8: error: failed to legalize operation 'arith.addf'"
COMPILE = "iree-compile a.mlir --iree-hal-target-backends=llvm-cpu -o a.vmfb"
RUN = "iree-run-module --module=a.vmfb --device=local-task --function=twice --input=3xf32=1,2,3"
LLVM = "llvm/llvm-project"


def fence(text, language=""):
    return f"\n```{language}\n{text}\n```\n"


def report(*bodies, title="A report", repo="iree-org/iree", fetch=None, patch=""):
    return read_report(Thread(title, tuple(map(Post, bodies)), repo, 1, patch=patch), fetch)


def best(*bodies, **more):
    return report(*bodies, **more).readings[0]


def spelt(candidate):
    return " | ".join(" ".join([command.tool, *command.args]) for command in candidate.commands)
