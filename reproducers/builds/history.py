"""One toolchain's builds in order, and where in them a report belongs."""

from collections.abc import Sequence

from reproducers.builds.model import Build
from reproducers.model import InputError, Report
from rules.model import version_key


def in_order(builds: Sequence[Build]) -> list[Build]:
    """Of two with one name the later is kept, and a local build follows the release it is based on."""
    return sorted(
        {build.name: build for build in builds}.values(), key=lambda build: version_key(build.version)
    )


def named(builds: Sequence[Build], name: str) -> Build:
    """The build called `name`, or the newest that it is the start of: `17` names 17.0.6."""
    if matching := _matching(builds, name):
        return matching[-1]
    raise InputError(f"There is no build {name}. `triage builds` lists those that there are.")


def up_to(builds: Sequence[Build], latest: Build) -> list[Build]:
    return in_order([*(b for b in builds if version_key(b.version) < version_key(latest.version)), latest])


def between(builds: Sequence[Build], ends: Sequence[Build]) -> list[Build]:
    keys = [version_key(end.version) for end in ends]
    return in_order([*(b for b in builds if min(keys) < version_key(b.version) < max(keys)), *ends])


def at_version(builds: Sequence[Build], version: str) -> int | None:
    """The index of that version, or of the last build before it."""
    if not version:
        return None
    if matching := _matching(builds, version):
        return builds.index(matching[-1])
    if builds[0].toolchain == "mlir" and (same_major := _matching(builds, version.partition(".")[0])):
        return builds.index(same_major[-1])
    return max(sum(version_key(build.version) <= version_key(version) for build in builds) - 1, 0)


def at_report(builds: Sequence[Build], report: Report) -> int | None:
    """The index of the build that the reporter most likely had, if anything tells."""
    by_commit = [i for i, b in enumerate(builds) if report.commit and b.commit.startswith(report.commit)]
    if by_commit or report.version:
        return by_commit[0] if by_commit else at_version(builds, report.version)
    if report.date is None:
        return None
    return max((i for i, build in enumerate(builds) if build.date and build.date <= report.date), default=0)


def _matching(builds: Sequence[Build], name: str) -> list[Build]:
    name = name.strip().lower().removeprefix("v")
    exact = [build for build in builds if build.name.lower() == name]
    return exact or [build for build in builds if build.is_release and build.name.startswith(f"{name}.")]
