"""Build folders that hold real compilers, as a developer's own would."""

import json
import re

from reproducers.builds import history
from reproducers.builds.model import TOOL_FOLDERS
from tests.conftest import CASES

CONVOLUTION = CASES / "vulkan/f16-conv-default-target/issue.json"
EXP2 = CASES / "iree/exp2-undefined-symbol/issue.json"


def program_of(case):
    return re.search(r"```mlir\n(.*?)```", json.loads(case.read_text())["body"], re.DOTALL)[1]


def installed(iree, version):
    """The folder of a release's compiler wheel."""
    with iree.runner.packages.use(history.named(iree.source.releases, version).compiler) as folder:
        return folder


def compiler_of(iree, version):
    return installed(iree, version) / TOOL_FOLDERS[0] / "iree-compile"


def link_build(folder, compiler):
    """Makes the folder a build of that compiler, in place of what it was."""
    (folder / "tools").mkdir(parents=True, exist_ok=True)
    (folder / "tools/iree-compile").unlink(missing_ok=True)
    (folder / "tools/iree-compile").symlink_to(compiler)
    return folder
