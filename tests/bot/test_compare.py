"""`triage compare`, and `/triage compare` on a pull request."""

import platform
import re
import shutil
import sqlite3
import uuid
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from bot.compare import pull_request, rendering
from bot.compare.backlog import Comparison, Entry, compare
from bot.config import Settings
from bot.targets import Target
from bot.triager import Options, Triager
from db import verdicts
from db.engine import connect
from reproducers.builds.model import TOOL_FOLDERS, Package
from reproducers.compare.difference import Change, Difference
from reproducers.extract.files import read_file
from reproducers.model import Assumed, Assumption, InputError, Observation, Outcome, Post, Reason, Thread
from tests.bot.source_builds import CONVOLUTION, EXP2, installed
from tests.conftest import CACHE_DIR
from tests.fakes import github_routes
from tests.fakes.downloads import Downloads, zipped

# From the one to the other, the convolution breaks and exp2 is fixed.
OLDER, NEWER = "20230404.479", "20230419.494"
REPO = "iree-org/iree"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("backlog") / "triage.db"
    triager = Triager(Settings(cache_dir=CACHE_DIR), connect(f"sqlite:///{path}"), Options())
    threads = replace(read_file(CONVOLUTION), is_open=False), read_file(EXP2)
    for thread in threads:
        triager.triage(thread, Options())
    return path, *(thread.key for thread in threads)


@pytest.fixture
def backlog(stored, tmp_path, monkeypatch):
    """A copy of the database, and the keys of the convolution and of exp2."""
    path, *keys = stored
    with closing(sqlite3.connect(path)) as original, closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        original.backup(copy)
    monkeypatch.setenv("TRIAGE_DATABASE_URL", f"sqlite:///{tmp_path}/copy.db")
    return connect(f"sqlite:///{tmp_path}/copy.db"), *keys


def test_it_lists_what_differs_and_leaves_the_verdicts(backlog, triage):
    engine, convolution, exp2 = backlog
    before = verdicts.load(engine, convolution), verdicts.load(engine, exp2)

    printed = triage("compare", OLDER, NEWER, code=3).stdout
    broken, fixed = printed.split("### ")[1:]
    assert broken.startswith("Broken") and convolution in broken and "(closed)" in broken
    assert fixed.startswith("Fixed") and exp2 in fixed

    said = triage("compare", "3.6.0", "3.7.0", "--json").json
    assert ([each["key"] for each in said["fixed"]], said["broken"], said["unchanged"]) == (
        [convolution],
        [],
        1,
    )
    assert min(said["fixed"][0][end]["runs"] for end in ("base", "new")) > 1
    assert (verdicts.load(engine, convolution), verdicts.load(engine, exp2)) == before


def test_folders_need_no_settings_and_a_doubted_fix_is_undecided(backlog, triage, iree):
    engine, convolution, _ = backlog
    thread, verdict = verdicts.load(engine, convolution)
    doubted = replace(verdict, reason=Reason.OTHER_FAILURE, explanation="Another program still fails.")
    verdicts.save(engine, thread, doubted)

    said = triage("compare", installed(iree, "3.6.0"), installed(iree, "3.7.0"), "--json").json

    assert not said["fixed"]
    assert [(each["key"], each["note"]) for each in said["undecided"]] == [(convolution, doubted.explanation)]


def test_bad_input_gets_a_clear_error(triage, tmp_path):
    assert "holds no iree-compile" in triage("compare", "3.6.0", tmp_path, code=2).stderr
    assert "no IREE build 17" in triage("compare", "3.6.0", "17", code=2).stderr
    assert "triage scan" in triage("compare", "3.6.0", "3.7.0", code=2).stderr


def test_a_long_list_is_cut_and_its_text_stays_text():
    seen = Observation("1", Outcome.FAIL, "`@team` <img src=x>")
    found = Difference(Change.FIXED, seen, assumptions=(Assumption(Assumed.WRAPPED_IR, "[a](b)"),))
    entries = tuple(Entry(f"a/b#{number}", "@team [x](y)\n# Big", True, found) for number in range(1, 2000))

    printed = rendering.as_markdown(Comparison("iree", "1", "2", entries), 20_000)

    assert len(printed) < 20_000 and re.search(r"- and 1,9\d\d more\n$", printed)
    assert not re.search(r"@team \[|\n# Big|\[a\]\(b\)", printed)


@pytest.fixture
def pull(github, iree, monkeypatch):
    """A pull request whose base has the older compiler as its CI package, and whose head the newer."""
    commits = {"base": uuid.uuid4().hex + "0" * 8, "head": uuid.uuid4().hex + "1" * 8}
    first = uuid.uuid4().int % 10**9
    runs = {(commits["base"], "push"): first, (commits["head"], "pull_request"): first + 1}
    monkeypatch.setattr(github_routes, "ROUTES", added := [])
    route, repo = github_routes.route, github_routes.REPO

    @route("GET", repo + "/pulls/{pull_number}")
    def get_pull(call):
        return {end: {"sha": sha} for end, sha in commits.items()}

    @route("GET", repo + "/actions/runs")
    def list_runs(call):
        run = runs.get((call.query["head_sha"], call.query["event"]))
        return {"workflow_runs": [{"id": run, "path": ".github/workflows/pkgci.yml"}] if run else []}

    @route("GET", repo + "/actions/runs/{run_id}/artifacts")
    def list_artifacts(call):
        return {"artifacts": [{"id": int(call.names["run_id"]), "expired": False}]}

    @route("GET", repo + "/actions/artifacts/{artifact_id}/{archive_format}", 302)
    def download_artifact(call):
        call.reply_headers["Location"] = f"{host.url}/{call.names['artifact_id']}"

    def packages(version):
        folder = installed(iree, version)
        patterns = "iree_compiler.libs/*", *(f"{TOOL_FOLDERS[0]}/{name}" for name in ("iree-*", "libIREE*"))
        files = (path for pattern in patterns for path in folder.glob(pattern))
        wheel = zipped(
            {str(path.relative_to(folder)): path.read_bytes() for path in files}, zipfile.ZIP_STORED
        )
        return zipped(
            {f"iree_compiler-0.dev0-py3-none-linux_{platform.machine()}.whl": wheel}, zipfile.ZIP_STORED
        )

    monkeypatch.setattr("tests.fakes.github.ROUTES", added)
    github.repo(REPO)
    with Downloads() as host:
        host.files = {f"/{first}": lambda: packages(OLDER), f"/{first + 1}": lambda: packages(NEWER)}
        yield Thread("A change", (Post(""),), REPO, 5, is_pull_request=True), runs
    for name in (f"iree-commit-{commits['base']}", f"iree-pull-request-{first + 1}"):
        shutil.rmtree(iree.runner.packages.folder / name, ignore_errors=True)


def test_a_pull_request_is_told_what_it_fixes_and_brings_back(backlog, settings, pull):
    engine, convolution, exp2 = backlog
    for key in (convolution, exp2):  # As if they had been read from GitHub.
        thread, verdict = verdicts.load(engine, key)
        verdicts.save(engine, replace(thread, path=""), verdict)
    verdicts.save(engine, replace(thread, path="", repo="other/secret", is_private=True), verdict)
    triager, (thread, runs) = Triager(settings, engine, Options()), pull

    broken, fixed = pull_request.reply(triager, thread).split("### ")[1:]

    assert broken.startswith("Broken") and convolution in broken
    assert fixed.startswith("Fixed") and exp2 in fixed and "secret" not in fixed
    runs.popitem()
    with pytest.raises(InputError, match=r"Its head, \w+, has no CI packages"):
        pull_request.reply(triager, thread)
    with pytest.raises(InputError, match="not one"):
        pull_request.reply(triager, replace(thread, is_pull_request=False))


def test_a_fault_of_the_bot_is_no_difference_and_names_no_file(backlog, settings, build, tmp_path):
    def install(_):
        raise OSError(f"{tmp_path} is full")

    older = build("iree", OLDER)
    unwritable = replace(older, compiler=Package(f"test-{uuid.uuid4().hex}", install))

    comparison = compare(Triager(settings, backlog[0], Options()), Target(older), Target(unwritable))

    assert [(entry.difference.change, entry.is_fault) for entry in comparison.entries] == [
        (Change.SKIPPED, True)
    ] * 2
    assert "### Not compared" in (printed := rendering.as_markdown(comparison)) and "is full" not in printed
