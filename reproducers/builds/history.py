"""One toolchain's builds in the order of their source, and where in them a report belongs."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from reproducers.builds.model import Build, date_in
from reproducers.model import InputError, Sighting
from rules.model import version_key

PROMOTION_DELAY = timedelta(days=30)  # A release is uploaded within this time of its source.
NEARLY_AS_OLD = timedelta(days=365)  # The oldest build may stand in for a reporter's this much older.
NEARLY_AS_NEW = timedelta(days=90)  # The latest build is still of a report's time this much later.


def in_order(releases: Sequence[Build]) -> list[Build]:
    return sorted(releases, key=lambda build: version_key(build.version))


def inserted(builds: Sequence[Build], build: Build, identify: Callable[[Build], Build]) -> list[Build]:
    """`builds` with one more, in the place of its source.

    A nightly goes by its date: an IREE release is an earlier nightly, so nightlies that carry its
    version can be newer than it. `identify` gives a release's true date, and may have to install it.
    """

    def comes_first(other: Build) -> bool:
        if build.is_release or not (build.date and other.date):
            return version_key(other.version) <= version_key(build.version)
        is_close = other.is_release and timedelta(0) < other.date - build.date < PROMOTION_DELAY
        return ((identify(other).date if is_close else None) or other.date) <= build.date

    others = [other for other in builds if other.name != build.name and not _is_same_point(other, build)]
    place = max((at + 1 for at, other in enumerate(others) if comes_first(other)), default=0)
    return [*others[:place], build, *others[place:]]


def named(builds: Sequence[Build], name: str) -> Build:
    """The build called `name`, or the newest that it is the start of: `17` names 17.0.6."""
    if found := matching(builds, name):
        return found[-1]
    raise InputError(f"There is no build {name}. `triage builds` lists those that there are.")


def matching(builds: Sequence[Build], name: str) -> list[Build]:
    """A version names its release in every flavour."""
    name = name.strip().lower().removeprefix("v")
    exact = [b for b in builds if name == b.name.lower() or (b.is_release and name == b.version)]
    return exact or [build for build in builds if build.is_release and build.version.startswith(f"{name}.")]


def reporters_builds(builds: Sequence[Build], sighting: Sighting) -> list[int]:
    """The indexes of the builds that are most like the reporter's: that very build, or the one before
    it and the one after. Empty when nothing tells, or when all builds are much newer."""
    if (exact := exact_build(builds, sighting)) is not None:
        return [exact]
    if not (sighting.version or sighting.date):
        return []
    after = next((at for at, build in enumerate(builds) if is_newer(build, sighting)), len(builds))
    oldest = builds[0].date
    if after == 0 and sighting.date and oldest and oldest - sighting.date > NEARLY_AS_OLD:
        return []
    return [at for at in (after - 1, after) if 0 <= at < len(builds)]


def exact_build(builds: Sequence[Build], sighting: Sighting) -> int | None:
    """The index of the build that the post names, or of one from the same release branch."""
    for at, build in enumerate(builds):
        if sighting.commit and build.commit.startswith(sighting.commit):
            return at
    if not sighting.version or sighting.is_main:
        return None
    same = matching(builds, sighting.version) or [b for b in builds if _is_on_branch(b, sighting.version)]
    return builds.index(same[-1]) if same else None


def covers(builds: Sequence[Build], sighting: Sighting) -> bool:
    """Whether the history has a build of the reporter's time: theirs, or one on each side of it."""
    if exact_build(builds, sighting) is not None or not (sighting.version or sighting.date):
        return True
    if is_newer(builds[0], sighting):
        return False
    newest = builds[-1].date
    is_recent = sighting.date is not None and newest is not None and sighting.date - newest < NEARLY_AS_NEW
    return is_newer(builds[-1], sighting) or (is_recent and not (sighting.version or sighting.is_main))


def is_newer(build: Build, sighting: Sighting) -> bool:
    """Whether the build's source is newer than what the author of the post can have run.

    With no version named, that is the main branch on the day of the post.
    """
    if build.is_local:  # A maintainer registers it to be the newest.
        return not sighting.version or version_key(build.version) >= version_key(sighting.version)
    if (day := date_in(sighting.version)) and build.date:  # A release may be that very nightly.
        return build.date > day
    if sighting.version and not (sighting.is_main and not build.is_release):
        is_named = not sighting.is_main and matching([build], sighting.version)
        is_same = is_named or (not sighting.is_main and _is_on_branch(build, sighting.version))
        return not is_same and version_key(build.version) > version_key(sighting.version)
    return build.date is None or sighting.date is None or build.date > sighting.date


def _is_on_branch(build: Build, version: str) -> bool:
    return bool(build.branch) and build.branch == version.partition(".")[0]


def _is_same_point(one: Build, other: Build) -> bool:
    """Patch releases are side branches of one point of history."""
    return bool(one.branch) and one.branch == other.branch
