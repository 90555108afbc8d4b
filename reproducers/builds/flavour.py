"""What a build says about itself. Where it came from is only a hint of that."""

import re

from reproducers.builds.model import Build
from reproducers.builds.runner import Runner
from reproducers.sandbox.job import Job
from rules.toolchains import TOOLCHAINS, ToolRole


def has_assertions(runner: Runner, build: Build) -> bool:
    return "with assertions" in _version_text(runner, build)


def llvm_version(runner: Runner, build: Build) -> str:
    """Such as `22.1.8` or `24.0.0git`. Empty if the tool does not start."""
    version = re.search(r"LLVM version (\S+)", _version_text(runner, build))
    return version[1] if version else ""


def _version_text(runner: Runner, build: Build) -> str:
    toolchain = TOOLCHAINS[build.toolchain]
    tool = toolchain.tool(ToolRole.COMPILER) or toolchain.tool(ToolRole.OPTIMIZER)
    return runner.run(build, Job((tool, "--version"))).stdout
