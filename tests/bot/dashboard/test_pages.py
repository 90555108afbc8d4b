import io
import re
import zipfile
from dataclasses import replace

import httpx2
import pytest

from bot.dashboard.pages import PAGE_SIZE
from bot.weekly.build import build
from bot.weekly.html import to_html
from db import reports
from db.blobs import pack
from db.runs import StoredRuns
from db.scope import Scope
from db.verdicts import load, make_private, save
from reproducers.export.download import folder
from reproducers.model import (
    Assumed,
    Assumption,
    Cause,
    Command,
    Duplicate,
    Run,
    Translation,
    Witness,
    Workaround,
)
from tests.bot.weekly.samples import AFTER, DURING, WEEK, history, hostile_stories, signature, thread
from tests.bot.weekly.serving import served

SIGNED_IN = ("anyone", "pässword: long")
SECRET_PAGES = (
    "/issue?key=secret/plans%231",
    "/log?key=secret/plans%231&build=3.1.0",
    "/signature?id=classified",
    "/download?key=secret/plans%231",
    "/issue?key=classified.md",
)


@pytest.fixture
def client(engine, monkeypatch):
    monkeypatch.setenv("TRIAGE_DASHBOARD_PASSWORD", SIGNED_IN[1])
    with served(engine) as address, httpx2.Client(base_url=address, trust_env=False) as client:
        yield client


def add_secrets(engine):
    for issue, verdict in hostile_stories("classified"):
        save(engine, replace(issue, repo="secret/plans", is_private=True), verdict, DURING)
    save(engine, thread(9, "classified", repo="secret/plans", is_private=True), history("fp"), DURING)
    save(engine, thread(0, "classified", repo="", path="classified.md"), history("pf"), DURING)
    StoredRuns(engine).put("3.1.0", Run(("iree-compile",), 1, "", "classified", 1, key="run"))


def numbers(response):
    table = response.raise_for_status().text.partition('id="matrix"')[0]
    return [int(number) for number in re.findall(r'class="key"[^>]*>[\w-]+#(\d+)', table)]


def test_private_data_changes_no_byte_of_what_a_stranger_gets(engine, client):
    paths = (
        *("/?week=2025-W10", "/?week=2025-W11", "/?week=2025-W10&repo=secret/plans", "/issues?q=classified"),
        *("/issues?list=duplicates", "/issue?key=1", "/issue?key=9", "/issues?q=secret/plans%231"),
        *("/issues", "/issues?repo=secret/plans", "/signatures", "/signature?id=sig"),
        *("/issue?key=iree-org/iree%231", "/log?key=iree-org/iree%231&build=3.1.0", *SECRET_PAGES),
    )
    save(engine, thread(1), history("pf"), DURING)
    without = [(reply.status_code, reply.text) for reply in map(client.get, paths)]

    add_secrets(engine)
    twin = Duplicate("secret/plans#9", "classified", "Same signature.")
    save(engine, thread(1), history("pf", duplicates=(twin,)), DURING)

    assert [(reply.status_code, reply.text) for reply in map(client.get, paths)] == without
    assert client.get(SECRET_PAGES[3], auth=SIGNED_IN).headers["Content-Type"] == "application/zip"
    for path in (*SECRET_PAGES[:3], SECRET_PAGES[4], "/issue?key=iree-org/iree%231", "/?week=2025-W10"):
        assert "classified" in client.get(path, auth=SIGNED_IN).raise_for_status().text


def test_only_the_password_signs_in(engine, client, monkeypatch):
    add_secrets(engine)
    for header in ("Basic", "Basic !", "Basic YTpi", b"Basic \xff", "Bearer x"):
        assert client.get(SECRET_PAGES[0], headers={"Authorization": header}).status_code == 404
    assert client.get("/login").headers["WWW-Authenticate"].startswith("Basic")
    assert client.get("/login", auth=SIGNED_IN).headers["Cache-Control"] == "no-store"

    monkeypatch.setenv("TRIAGE_DASHBOARD_PASSWORD", "")
    assert client.get(SECRET_PAGES[0], auth=("anyone", "")).status_code == 404


def test_a_published_report_is_kept_until_its_repository_turns_private(engine, client):
    save(engine, thread(1, "Old title", repo="some/repo"), history("pf"), DURING)
    report = pack(build(engine, WEEK, Scope(), AFTER))
    reports.store(engine, reports.Publication(str(WEEK), "some/repo#7", AFTER, report, "", "url"))
    save(engine, thread(1, "New title", repo="some/repo"), history("pf"), AFTER)
    assert "Old title" in client.get("/?week=2025-W10").text

    make_private(engine, "some/repo")
    save(engine, *load(engine, "some/repo#1"))  # As a recheck does.

    assert "some/repo" not in client.get("/?week=2025-W10").text
    assert "Old title" in client.get("/?week=2025-W10", auth=SIGNED_IN).text


def test_a_saved_issue_is_public_only_if_its_repository_is_known_to_be(engine, client):
    save(engine, thread(1, repo="open/repo"), history("pf"))
    save(engine, thread(2, repo="secret/plans", is_private=True), history("pf"))
    for number, repo in ((2, "secret/plans"), (3, "open/repo"), (4, "unknown/repo"), (5, "iree-org/iree")):
        save(engine, thread(number, repo=repo, path="issue.json"), history("pf"))
    assert numbers(client.get("/issues")) == [5, 3, 1]


def test_filters(engine, client):
    save(engine, thread(1, "100% wrong"), history("pf", signature(category="crash")))
    save(engine, thread(2, is_open=False), history("fp", signature(category="crash")))
    save(engine, thread(3, repo="llvm/llvm-project"), history("pf"))
    expected = {
        "status=Reproduces": [3, 1],
        "class=crash": [2, 1],
        "repo=llvm/llvm-project": [3],
        "status=reproduces&class=crash&repo=iree-org/iree": [1],
        "state=closed": [2],
        "q=%25+WRONG": [1],
        "q=_": [],
        "q=%232%00": [2],
        "q=wrong+100": [1],
        "q=legalize+bug": [3, 2],
        "q=https://github.com/LLVM/llvm-project/issues/3%23issuecomment-5": [3],
        "list=regressions": [3, 1],
        "list=regressions&repo=llvm/llvm-project": [3],
        "list=came-back": [],
    }
    assert {query: numbers(client.get(f"/issues?{query}")) for query in expected} == expected
    assert "<h1>1 signature<" in client.get("/signatures?q=legalize").text


def test_pages_of_a_list_hold_each_issue_once(engine, client):
    for number in range(1, PAGE_SIZE + 4):
        save(engine, thread(number), history("pf"))
    first, second, beyond = (numbers(client.get(f"/signature?id=sig&page={page}")) for page in (1, 2, 3))
    assert (first + second, beyond) == (list(range(PAGE_SIZE + 3, 0, -1)), [])


def test_bad_requests_are_explained_and_nothing_can_be_written(client):
    for path in ("/?week=soon", "/issues?page=0", f"/issues?page={'9' * 30}", "/signatures?status=odd"):
        assert client.get(path).status_code == 400
    for path in ("/issue", "/log", "/signature"):
        assert client.get(path).status_code == 404
    for path in ("/", "/issues", "/signatures"):
        assert (client.get(path).status_code, client.post(path).status_code) == (200, 405)


def test_an_issue_shows_its_witness_assumptions_cause_and_workarounds(engine, client):
    told = {
        "witness": Witness("3.1.0", "the reported error", is_strong=True),
        "assumptions": (Assumption(Assumed.GUESSED_BACKEND, "The backend was guessed."),),
        "notes": ("The backend was guessed.",),
        "cause": Cause(
            "3.1.0", "The cast has no lowering.", op="arith.truncf", evidence=("It passes in f32.",)
        ),
        "workarounds": (Workaround("Use f32.", changes_precision=True),),
    }
    save(engine, thread(1), history("pf", **told))
    text = client.get("/issue?key=1").text
    shown = (
        "the reported error",
        "was guessed",
        "no lowering",
        "arith.truncf",
        "in f32",
        "changes precision",
    )
    assert [text.count(words) for words in shown] == [1] * len(shown)


def test_an_issue_is_found_by_its_number_or_address_unless_that_can_be_two(engine, client):
    save(engine, thread(5), history("pf"))
    for key in ("5", "%235", "IREE-org/iree%235", "https://github.com/iree-org/iree/issues/5"):
        assert "<h1>Bug 5<" in client.get(f"/issue?key={key}").text
    save(engine, thread(5, repo="llvm/llvm-project"), history("pf"))
    assert "iree-org/iree#5 or llvm/llvm-project#5" in client.get("/issue?key=5").text


def test_the_earlier_of_two_duplicates_names_the_later(engine, client):
    for number in (1, 12):
        save(engine, thread(number), history("pf"))
    save(engine, thread(30), history("pf", duplicates=(Duplicate("iree-org/iree#12", "Bug 12", "alike"),)))
    assert numbers(client.get("/issue?key=12")) == [30]
    assert numbers(client.get("/issue?key=1")) == []


def test_a_long_program_is_a_whole_download_and_a_log_has_the_output(engine, client):
    ir, commands = "// A line.\n" * 30_000, [Command("mlir-opt", ("--cse", "--load-pass-plugin=x.so"))]
    _, verdict = next(hostile_stories("text"))
    save(
        engine, thread(1), verdict, folders={"3.1.0": folder("MLIR 3", commands, {"repro.mlir": ir.encode()})}
    )
    StoredRuns(engine).put("3.1.0", Run(("mlir-opt",), 0, "", "", 1, output=b"the wrong IR", key="run"))
    page = client.get("/issue?key=1").text
    assert "whole in the download" in page and "A line" not in page
    assert ">mlir-opt repro.mlir --cse<" in page and "unsafe outside the sandbox: --load-pass-plugin" in page
    archive = zipfile.ZipFile(io.BytesIO(client.get("/download?key=1").content))
    assert archive.read("iree-1-3.1.0/repro.mlir").decode() == ir
    assert "the wrong IR" in client.get("/log?key=1&build=3.1.0").text

    save(engine, thread(1), replace(verdict, upgraded=Translation("", tuple(commands))))
    assert "Its files are not stored" in client.get("/issue?key=1").text
    assert client.get("/download?key=1").status_code == 404

    with_inputs = Translation("module {}", (Command("iree-run-module", ("--input=@huge.npy",)),))
    save(engine, thread(1), replace(verdict, upgraded=with_inputs))
    assert client.get("/download?key=1").status_code == 404


def test_a_list_of_the_report_can_be_read_in_full_in_any_later_week(engine, client):
    for number in range(1, 83):
        save(engine, thread(number), history("fp"), DURING)
    save(engine, thread(90), history("fpf"), DURING)
    listed = [numbers(client.get(f"/issues?list=fixed&page={page}")) for page in (1, 2, 3)]
    assert sum(map(len, listed)) == 82
    assert numbers(client.get("/issues?list=came-back")) == [90]
    assert set(numbers(client.get("/"))) >= set(range(1, 83))
    assert 'href="issues?list=came-back"' in client.get("/").text
    assert 'issues/1"' in to_html(build(engine, WEEK, Scope(), AFTER))


def test_no_data_is_not_a_quiet_week(engine, client):
    for path in ("/", "/issues", "/signatures"):
        assert "is stored yet" in client.get(path).text
    save(engine, thread(1), history("pf"), DURING)
    assert "is stored for the repository iree-org/ire." in client.get("/?repo=iree-org/ire").text
    assert "no issue was stored by then" in client.get("/?week=2025-W01").text


def test_signing_in_leads_only_to_our_own_pages(client):
    def target(wanted):
        return client.get("/login", params={"next": wanted}, auth=SIGNED_IN).headers["Location"]

    assert target("issue?key=a/b%231") == "./issue?key=a%2Fb%231"
    assert {target(other) for other in ("//localhost/issue", "http://localhost", "/\\localhost", "")} == {
        "./"
    }


def test_a_database_that_cannot_be_read_is_a_503(engine, client):
    with engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE issues RENAME TO gone")
    reply = client.get("/issues")
    assert (reply.status_code, "<header>" in reply.text) == (503, True)
