"""The release that files are upgraded for, and the build that stands for it."""

import re

from reproducers.builds import history
from reproducers.builds.model import Build
from reproducers.builds.sources import BuildSource
from reproducers.model import BuildUnavailable, InputError
from rules.model import Release

NEWEST = "999"
_LAST_OF_THE_DAY = ".9999"
_VERSION = re.compile(r"(?:(iree|mlir|llvm)-?)?v?((\d+)(?:\.\d+){0,2}(?:rc\d+)?)?", re.IGNORECASE)


def release_named(build: str) -> Release:
    """Without a prefix, two digits before the first dot are LLVM's, and any other number is IREE's."""
    match = _VERSION.fullmatch(build.strip())
    if not match:
        raise InputError(f"`{build}` is not a version such as 3.14.0, 20240724.964 or, for MLIR, 17.")
    is_mlir = match[1].lower() != "iree" if match[1] else len(match[3] or "") == 2
    version = match[2] or NEWEST
    # A dated release is known by its day, and its build number only follows that.
    version += _LAST_OF_THE_DAY if re.fullmatch(r"\d{8}", version) else ""
    return Release("mlir" if is_mlir else "iree", version)


def build_for(source: BuildSource, release: Release) -> Build:
    """Raises BuildUnavailable for a version that has rules and no package, such as MLIR 18."""
    if release.version == NEWEST:
        return source.main_line(source.releases)[-1]
    version = release.version.removesuffix(_LAST_OF_THE_DAY)
    if builds := source.main_line(history.matching(source.releases, version)):
        return builds[0]
    raise BuildUnavailable(f"there is no build {version}; `triage builds` lists those that there are")
