"""Lists and installs conda packages without root. rattler checks each one's hash."""

import asyncio
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

lazy import rattler
lazy from rattler import exceptions

from reproducers.builds.listings import digest
from reproducers.builds.model import Package
from reproducers.model import BuildUnavailable, InfrastructureError


@dataclass(frozen=True)
class CondaRelease:
    version: str
    build: str
    sha256: str


@dataclass(frozen=True)
class Channel:
    name: str
    index_folder: Path

    def releases(self, project: str) -> list[CondaRelease]:
        """The newest packaging of each version."""
        query = rattler.Gateway(self.index_folder).query(
            [self.name], [rattler.Subdir.current()], [project], recursive=False
        )
        try:
            records = [record for found in asyncio.run(query) for record in found]
        except exceptions.GatewayError as error:
            raise InfrastructureError(f"Could not list the releases of {project}: {error}") from None
        newest = {str(record.version): record for record in sorted(records, key=lambda r: r.build_number)}
        return [CondaRelease(name, str(r.build), (r.sha256 or b"").hex()) for name, r in newest.items()]

    def package(
        self, name: str, specs: Sequence[str], mount: str = "", without: Collection[str] = ()
    ) -> Package:
        """`specs` with what they need. `mount` is where the folder appears in the sandbox."""
        return Package(
            f"{name}-{digest(self.name, specs)}", lambda folder: self._install(folder, specs, mount, without)
        )

    def _install(self, folder: Path, specs: Sequence[str], mount: str, without: Collection[str]) -> None:
        downloads = folder / ".downloads"

        async def install() -> None:
            records = await rattler.solve(
                [self.name],
                specs,
                gateway=rattler.Gateway(self.index_folder),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            await rattler.install(
                [record for record in records if not record.name.normalized.startswith(tuple(without))],
                folder,
                cache_dir=downloads,
                execute_link_scripts=False,
                show_progress=False,
                alternative_target_prefix=mount or folder.with_suffix(""),
            )

        try:
            asyncio.run(install())
        except exceptions.SolverError:
            raise BuildUnavailable(f"{self.name} lacks something that {specs[0]} needs") from None
        except (exceptions.GatewayError, exceptions.InstallerError) as error:
            raise InfrastructureError(f"Could not install {specs[0]}: {error}") from None
        for unused in (downloads, folder / "include"):
            shutil.rmtree(unused, ignore_errors=True)
        for archive in folder.glob("lib/*.a"):
            archive.unlink()
