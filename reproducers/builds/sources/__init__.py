"""Where each toolchain's builds come from. Another compiler is one more module, and a row in the table."""

from reproducers.builds.sources.base import BuildSource, Hosts
from reproducers.builds.sources.iree import IreeBuilds
from reproducers.builds.sources.mlir import MlirBuilds

__all__ = ["SOURCES", "BuildSource", "Hosts"]

SOURCES: dict[str, type[BuildSource]] = {source.toolchain.name: source for source in (IreeBuilds, MlirBuilds)}
