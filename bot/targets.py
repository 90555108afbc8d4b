"""The builds that a person names: a version, or a folder."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.services import Services
from reproducers.builds import flavour
from reproducers.builds.local import built_package, tools_root
from reproducers.builds.model import Build
from reproducers.builds.selection import Catalogue
from reproducers.builds.unlisted import folder_build, toolchains_in
from reproducers.model import BuildUnavailable, InfrastructureError, InputError
from rules.toolchains import TOOLCHAINS

_VERSION = re.compile(r"(?:v|trunk-)?\d[\w.+-]*", re.IGNORECASE)
_NIGHTLY = re.compile(r"rc\d{8}|^trunk-", re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    """A version means that release in any flavour, so it can stand for two builds."""

    plain: Build
    with_assertions: Build | None = None

    def build(self, wants_assertions: bool) -> Build:
        return (self.with_assertions if wants_assertions else None) or self.plain

    def check_unchanged(self) -> None:
        """Runs from before a rebuild and from after it are not of one build."""
        build, folder = self.plain, self.plain.compiler.source
        if build.is_local and isinstance(folder, Path) and built_package(folder) != build.compiler:
            raise InfrastructureError(f"{build.name} was rebuilt while it was being run.")


def named(services: Services, name: str, toolchain: str = "") -> Target:
    """Raises InputError for a version that does not exist, and BuildUnavailable for a build that does
    not start. A version goes before a folder of that name, which `./` selects."""
    if not name.strip():
        raise InputError("A build is a version such as 3.14.0, or a folder.")
    toolchains = [toolchain] if toolchain else list(TOOLCHAINS)
    folder = Path(name).expanduser()
    if _VERSION.fullmatch(name.strip()):
        for each in toolchains:
            with suppress(InputError):
                return _version(services, name, each)
        if not folder.is_dir():
            titles = " or ".join(TOOLCHAINS[each].title for each in toolchains)
            raise InputError(
                f"There is no {titles} build {name}. `triage builds` lists those that there are."
            )
    return _folder(services, name, tools_root(folder.resolve()), toolchains)


def pair(services: Services, first: str, second: str, toolchain: str = "") -> tuple[Target, Target]:
    """Two builds of one toolchain. Raises InputError if either cannot be used."""
    targets = []
    for name in (first, second):
        try:
            targets.append(named(services, name, toolchain))
        except BuildUnavailable as error:
            raise InputError(f"{name} cannot be used: {error}.") from None
        toolchain = targets[0].plain.toolchain
    return targets[0], targets[1]


def _version(services: Services, name: str, toolchain: str) -> Target:
    is_nightly = bool(_NIGHTLY.search(name))
    with services.session(toolchain, online=is_nightly) as session:
        source, local = session.source, services.local_builds(toolchain)
        nightlies = source.nightlies() if is_nightly else ()
        target = Target(*(Catalogue(source, nightlies, local, wants).named(name) for wants in (False, True)))
    with services.packages.use(target.plain.compiler):  # A dead link shows here, and not at every issue.
        return target


def _folder(services: Services, name: str, folder: Path, toolchains: Sequence[str]) -> Target:
    if not folder.is_dir():
        raise InputError(f"There is no folder {name}.")
    held = toolchains_in(folder)
    if held and set(held).isdisjoint(toolchains):
        wanted = TOOLCHAINS[toolchains[0]].title
        raise InputError(f"{name} is a build of {TOOLCHAINS[held[0]].title}, but {wanted} is needed.")
    if not held:
        tools = " or ".join(flavour.main_tool(TOOLCHAINS[each]) for each in toolchains)
        raise BuildUnavailable(f"it holds no {tools} in `bin` or `tools`")
    with services.session(next(each for each in toolchains if each in held)) as session:
        return Target(folder_build(session.source, folder, name))
