"""From releases through nightlies to one commit, with real release wheels relabelled as both."""

import platform
import shutil
import zipfile

import pytest

from reproducers.builds import wheels
from reproducers.builds.download import download
from tests.conftest import CASES
from tests.fakes.downloads import Downloads, zipped
from tests.fakes.github import FakeGitHub
from tests.fakes.github_routes import REPO, Answer, route

BAD, GOOD = "20230404.479", "20230419.494"
NIGHTLIES = {
    "20230406.481": BAD,
    "20230409.484": BAD,
    "20230412.487": BAD,
    "20230413.488": GOOD,
    "20230416.491": GOOD,
}
# The commits after the last bad nightly. The third has lost its artifact, and the fifth is the fix.
COMMITS = {str(digit) * 40: release for digit, release in enumerate([BAD, BAD, None, BAD, GOOD], start=1)}


@route("GET", REPO + "/compare/{basehead}")
def compare(call):
    commits = [
        {"sha": sha, "commit": {"message": "A change", "committer": {"date": "2023-04-12T10:00:00Z"}}}
        for sha in COMMITS
    ]
    return {"status": "ahead", "total_commits": len(commits), "commits": commits}


@route("GET", REPO + "/actions/runs")
def list_runs(call):
    return {
        "workflow_runs": [
            {"id": 9, "path": ".github/workflows/lint.yml"},
            {"id": int(call.query["head_sha"][0]), "path": ".github/workflows/pkgci.yml"},
        ]
    }


@route("GET", REPO + "/actions/runs/{run_id}/artifacts")
def list_artifacts(call):
    return {
        "artifacts": [{"id": int(call.names["run_id"]), "expired": not COMMITS[call.names["run_id"] * 40]}]
    }


@route("GET", REPO + "/actions/artifacts/{artifact_id}/{archive_format}", 302)
def download_artifact(call):
    assert call.login
    call.reply_headers["Location"] = f"{call.github.blobs}/artifacts/{call.names['artifact_id']}"


@pytest.fixture(scope="module")
def real_wheels():
    listed = wheels.list_index("", ["iree-compiler", "iree-runtime"])
    return {
        (wheel.version, wheel.project.replace("-", "_")): download(wheel.url, wheel.sha256).getvalue()
        for wheel in listed
        if wheel.version in (BAD, GOOD)
    }


def labelled(real_wheels, release, version):
    return {
        f"{project}-{version}-cp311-cp311-manylinux_2_28_{platform.machine()}.whl": content
        for (name, project), content in real_wheels.items()
        if name == release
    }


@pytest.fixture
def hosts(real_wheels, tmp_path, monkeypatch):
    def no_history(call):
        if ".git/" in call.path or "/commits/" in call.path:
            raise Answer(404, "Not Found")

    with Downloads() as host, FakeGitHub() as github:
        files = {
            name: content
            for version, release in NIGHTLIES.items()
            for name, content in labelled(real_wheels, release, version).items()
        }
        host.list_wheels("/nightlies.html", {name: content.__bytes__ for name, content in files.items()})
        for commit, release in COMMITS.items():
            host.files[f"/artifacts/{commit[0]}"] = lambda release=release: zipped(
                labelled(real_wheels, release, "0.dev0"), zipfile.ZIP_STORED
            )
        github.repo("iree-org/iree")
        github.blobs, github.before = host.url, no_history
        (tmp_path / "config.yaml").write_text(f"builds: {{nightly_page: '{host.url}/nightlies.html'}}")
        monkeypatch.setenv("TRIAGE_CONFIG", str(tmp_path / "config.yaml"))
        monkeypatch.setenv("TRIAGE_CACHE_DIR", str(tmp_path / "cache"))
        for name, value in github.environment.items():
            monkeypatch.setenv(name, value)
        yield host
    shutil.rmtree(tmp_path / "cache")


def test_a_bisect_goes_from_releases_through_nightlies_to_one_commit(hosts, triage, monkeypatch):
    rerun = ("rerun", CASES / "iree/exp2-undefined-symbol/issue.json", "--json", "--latest", GOOD)
    assert triage(*rerun).json["fixed"] == [BAD, GOOD]
    assert not hosts.requests

    verdict = triage(*rerun, "--online").json
    assert (verdict["status"], verdict["fixed"]) == ("fixed", ["4" * 10, "5" * 10])
    assert verdict["edges"][0]["commits"] == ["4" * 40, "5" * 40]
    assert verdict["gaps"] == ["3" * 10]
    outcomes = [seen["outcome"] for seen in verdict["timeline"] if seen["outcome"] != "skip"]
    assert outcomes == sorted(outcomes)
    assert not any(authorization for _, authorization in hosts.requests)

    monkeypatch.delenv("GITHUB_TOKEN")
    assert triage(*rerun, "--online").json["fixed"] == ["20230412.487", "20230413.488"]
