"""Builds that no registry lists, such as a build folder. What they are is asked of their own tools."""

from dataclasses import replace
from pathlib import Path

from reproducers.builds import flavour
from reproducers.builds.local import built_package, has_tool
from reproducers.builds.model import Build, date_in
from reproducers.builds.sources import BuildSource
from reproducers.builds.sources.mlir import BRANCH_OF_14, CADENCE
from reproducers.model import BuildUnavailable
from rules.model import version_key
from rules.toolchains import MLIR, TOOLCHAINS


def toolchains_in(folder: Path) -> list[str]:
    return [name for name, each in TOOLCHAINS.items() if has_tool(folder, flavour.main_tool(each))]


def folder_build(source: BuildSource, folder: Path, name: str) -> Build:
    """Raises BuildUnavailable if its compiler does not start."""
    package = built_package(folder)
    unknown = Build(source.toolchain.name, name, "", None, package, package, is_release=False, is_local=True)
    return described(source, unknown)


def described(source: BuildSource, build: Build) -> Build:
    """With its version and flavour. Raises BuildUnavailable if its compiler does not start.

    IREE built from source knows only its LLVM's major version. The releases that have that version are
    then guesses at its syntax: the newest is its `version`, and the others are its `fallbacks`.
    """
    llvm = flavour.llvm_version(source.runner, build)
    if not llvm:
        raise BuildUnavailable(f"`{flavour.main_tool(source.toolchain)} --version` fails in the sandbox")
    own, commit = (llvm, "") if source.toolchain is MLIR else flavour.iree_version(source.runner, build)
    build = replace(
        build,
        date=date_in(own),
        commit=build.commit or commit,
        expects_assertions=flavour.has_assertions(source.runner, build),
    )
    first, *others = (replace(build, version=each) for each in ([own] if own else _of_its_time(source, llvm)))
    return replace(first, fallbacks=tuple(others))


def _of_its_time(source: BuildSource, llvm: str) -> list[str]:
    """The releases from while LLVM's main branch had this version, and the one before. Newest first."""
    end = BRANCH_OF_14 + CADENCE * (version_key(llvm)[1] - 14)
    dated = [(build.version, build.date) for build in source.releases if build.date]
    before = [version for version, date in dated if date < end - CADENCE]
    during = [version for version, date in dated if end - CADENCE <= date <= end]
    return [*before[-1:], *during][::-1] or [dated[0][0]]
