"""What a build says about itself. Where it came from is only a hint of that."""

import re

from reproducers.builds.model import Build
from reproducers.builds.runner import Runner
from reproducers.sandbox.job import Job
from rules.toolchains import TOOLCHAINS, Toolchain, ToolRole


def main_tool(toolchain: Toolchain) -> str:
    """The tool that every build of the toolchain has."""
    return toolchain.tool(ToolRole.COMPILER) or toolchain.tool(ToolRole.OPTIMIZER)


def has_assertions(runner: Runner, build: Build) -> bool:
    return "with assertions" in _version_text(runner, build)


def llvm_version(runner: Runner, build: Build) -> str:
    """Such as `22.1.8` or `24.0.0git`. Empty if the tool does not start."""
    version = re.search(r"LLVM version (\S+)", _version_text(runner, build))
    return version[1] if version else ""


def iree_version(runner: Runner, build: Build) -> tuple[str, str]:
    """The version and the commit. A build from source has neither unless it was configured with them."""
    found = re.search(
        r"IREE compiler version (\d+\.\d[\w.+]{0,60}) @ (\w{0,40})", _version_text(runner, build)
    )
    return (found[1], found[2]) if found else ("", "")


def _version_text(runner: Runner, build: Build) -> str:
    return runner.run(build, Job((main_tool(TOOLCHAINS[build.toolchain]), "--version"))).stdout
