"""Builds with assertions, trunk builds, and the order of builds by their source."""

import io
import json
import platform
import tarfile
import zipfile
from compression import zstd
from dataclasses import replace
from datetime import timedelta

import pytest
import yaml

from bot.config import BuildSettings, Settings
from bot.github.comment_state import CommentState, news
from bot.services import Services
from db.engine import connect
from db.runs import StoredRuns
from reproducers.builds import flavour
from reproducers.builds.model import Build, Package, date_in
from reproducers.builds.selection import Catalogue
from reproducers.builds.sources.mlir import CONDA, SYSTEM, _release
from reproducers.model import Status, Verdict
from tests.conftest import CACHE_DIR, ROOT
from tests.fakes.downloads import Downloads, zipped

LIVE_ASSERTION = ROOT / "tests/hard-cases/mlir/silent-assert-live/issue.json"
NOTHING = Package("nothing", lambda folder: None)


def wheel_name(version):
    return f"mlir_native_tools-{version}-py3-none-linux_{platform.machine()}.whl"


@pytest.fixture(scope="module")
def real_tools(services, build):
    """The files of a real build with assertions."""
    with services.packages.use(build("mlir", "22.1.8+xtc").compiler) as folder:
        names = ("bin/mlir-opt", "lib/libMLIR.so", "lib/libLLVM.so")
        return {name: (folder / name).read_bytes() for name in names}


@pytest.fixture
def host():
    with Downloads() as server:
        yield server


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """It borrows the real packages, and keeps those of the fake hosts out of the user's cache."""
    (tmp_path / "cache/packages").mkdir(parents=True)
    for package in (ROOT / CACHE_DIR / "packages").glob("*"):
        is_trunk = package.name.startswith("mlir-native-tools")
        if package.name.startswith(("mlir-", "bubblewrap")) and package.suffix != ".partial" and not is_trunk:
            (tmp_path / "cache/packages" / package.name).symlink_to(package)
    (tmp_path / "cache/conda-index").symlink_to(ROOT / CACHE_DIR / "conda-index")
    monkeypatch.setenv("TRIAGE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def rerun(triage, host, own_cache, tmp_path, github):
    def run(*options, **builds):
        settings = {"builds": {"trunk_page": "", "assertion_manifest": ""} | builds}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings))
        return triage(
            "rerun", LIVE_ASSERTION, "--json", "--online", "--config", tmp_path / "config.yaml", *options
        ).json

    return run


def test_flavour_is_measured(mlir, build):
    assert flavour.has_assertions(mlir.runner, replace(build("mlir", "22.1.8+xtc"), expects_assertions=False))
    plain = next(each for each in mlir.source.releases if each.name == "21.1.8")
    assert not flavour.has_assertions(mlir.runner, replace(plain, expects_assertions=True))


def test_a_verdict_names_a_patched_build_and_a_setting_turns_it_off(rerun):
    said = rerun("--latest", "22.1.8")
    assert (said["status"], said["latest"]) == ("reproduces", "22.1.8+xtc")
    assert "with patches of its own" in said["comment"].partition("<details>")[0]
    said = rerun(patched=False)
    assert (said["status"], said["reason"]) == ("inconclusive", "no-assertions")


def test_trunk_is_the_latest_and_a_dead_link_is_stepped_over(rerun, host, real_tools):
    files = {f"mlir_native_tools-0.data/data/{name}": content for name, content in real_tools.items()}
    wheel = zipped(files, zipfile.ZIP_STORED)
    host.list_wheels(
        "/eudsl",
        {wheel_name(version): wheel.__bytes__ for version in ("20261230+0123abcde", "20270101+fedcba987")},
    )
    del host.files[f"/wheels/{wheel_name('20270101+fedcba987')}"]
    said = rerun(trunk_page=f"{host.url}/eudsl")
    assert (said["status"], said["latest"]) == ("reproduces", "trunk-20261230+0123abcde")
    assert said["builds"][-1] == "trunk-20261230+0123abcde" and "22.1.8+xtc" in said["builds"]
    assert said["gaps"] == ["trunk-20270101+fedcba987"]


def test_an_unpatched_release_goes_before_the_patched_one(rerun, host, real_tools):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, content in real_tools.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    long_window = {zstd.CompressionParameter.compression_level: -5, zstd.CompressionParameter.window_log: 31}
    host.files["/mlir.tar.zst"] = zstd.compress(packed.getvalue(), options=long_window)
    architecture = platform.machine().removesuffix("_64")
    asset = {
        "version": "22.1.8",
        "platform": "linux",
        "architecture": architecture,
        "download_url": f"{host.url}/mlir.tar.zst",
    }
    host.files["/manifest.json"] = json.dumps([asset, asset | {"version": "0123abcde" * 4}]).encode()
    said = rerun("--latest", "22.1.8", assertion_manifest=f"{host.url}/manifest.json")
    assert (said["status"], said["latest"]) == ("reproduces", "22.1.8+assertions")


def test_one_trunk_build_a_week_outlasts_its_link(host, tmp_path):
    days = ["20261214", "20261216", "20261222", "20261224"]
    host.list_wheels(
        "/eudsl", {wheel_name(f"{day}+0123abcde"): zipped({"x.data/data/bin/mlir-opt": b"1"}) for day in days}
    )
    del host.files[f"/wheels/{wheel_name('20261224+0123abcde')}"]
    settings = Settings(cache_dir=str(tmp_path), builds=BuildSettings(trunk_page=f"{host.url}/eudsl"))
    services = Services(settings, StoredRuns(connect(f"sqlite:///{tmp_path}/runs.db")))
    with services.session("mlir", online=True) as session:
        session.source.keep_nightlies()
    host.list_wheels("/eudsl", {})
    with services.session("mlir", fresh=True, online=True) as session:
        assert [f"{build.date:%Y%m%d}" for build in session.source.nightlies()] == ["20261216", "20261222"]


def test_a_newer_patch_release_does_not_displace_the_test_passes(mlir):
    listed = [("15.0.6", SYSTEM), ("15.0.7", CONDA), ("18.1.8", CONDA), ("23.1.0", CONDA)]
    line = mlir.source.main_line([_release(version, NOTHING, origin) for version, origin in listed])
    assert [[each.name for each in (build, *build.fallbacks)] for build in line] == [
        ["15.0.6", "15.0.7"],
        ["18.1.8"],
        ["23.1.0"],
    ]


def test_a_local_build_follows_the_release_that_it_is_based_on(iree):
    mine = Build("iree", "3.6.0+mine", "3.6.0", None, NOTHING, NOTHING, is_release=False, is_local=True)
    names = [build.name for build in Catalogue(iree.source, local=[mine]).history("3.6.0+mine")]
    assert names[-3:] == ["3.5.0", "3.6.0", "3.6.0+mine"]


def test_a_release_that_is_older_than_the_last_nightly_brings_nothing_back(iree, monkeypatch):
    """Replays the real releases from 3.1.0 to 3.11.0. Each bug is fixed in the first nightly after the one that
    became the release, which is before that release is uploaded."""
    all_releases = iree.source.releases
    promoted = [build for build in all_releases if build.name in {f"3.{minor}.0" for minor in range(1, 12)}]
    at_risk = 0
    for release in promoted:
        source_day = iree.source.identify(release).date
        days = [
            source_day + timedelta(days=after) for after in range(-1, (release.date - source_day).days + 2)
        ]
        state, said = CommentState(), []
        # On the day of the upload the nightlies may fail to be listed, which makes the release the latest.
        for day, are_listed in [*((day, True) for day in days), (days[-1], False)]:
            nightlies = [nightly(release.version, each) for each in days if each <= day and are_listed]
            uploaded = [build for build in all_releases if build.date < day + timedelta(days=1)]
            monkeypatch.setitem(vars(iree.source), "releases", uploaded)
            latest = iree.source.identify(Catalogue(iree.source, nightlies).history()[-1])
            status = Status.FIXED if latest.date > source_day else Status.REPRODUCES
            verdict = Verdict(status, "iree", latest=latest.name, latest_date=latest.date)
            said += filter(None, [news(state, verdict, is_open=True)])
            state = state.after(verdict)
        at_risk += release.date.date() > source_day.date()
        assert [sentence.split(".")[0] for sentence in said] == ["**Now fixed"], release.name
    assert at_risk >= 8


def nightly(version, day):
    name = f"{version}rc{day:%Y%m%d}"
    return Build("iree", name, name, date_in(name), NOTHING, NOTHING, "0123abcde", is_release=False)
