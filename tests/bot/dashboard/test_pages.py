import re
from dataclasses import replace

import httpx
import pytest

from bot.dashboard.pages import PAGE_SIZE
from bot.weekly.build import build
from db import reports
from db.blobs import pack
from db.runs import StoredRuns
from db.scope import Scope
from db.verdicts import load, make_private, save
from reproducers.model import Duplicate, Run
from tests.bot.weekly.samples import AFTER, DURING, WEEK, history, hostile_stories, signature, thread
from tests.bot.weekly.serving import served

SIGNED_IN = ("anyone", "pässword: long")
SECRET_PAGES = (
    "/issue?key=secret/plans%231",
    "/log?key=secret/plans%231&build=3.1.0",
    "/signature?id=classified",
    "/issue?key=classified.md",
)


@pytest.fixture
def client(engine, monkeypatch):
    monkeypatch.setenv("TRIAGE_DASHBOARD_PASSWORD", SIGNED_IN[1])
    with served(engine) as address, httpx.Client(base_url=address, trust_env=False) as client:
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
        *("/issues", "/issues?repo=secret/plans", "/signatures", "/signature?id=sig"),
        *("/issue?key=iree-org/iree%231", "/log?key=iree-org/iree%231&build=3.1.0", *SECRET_PAGES),
    )
    save(engine, thread(1), history("pf"), DURING)
    without = [(reply.status_code, reply.text) for reply in map(client.get, paths)]

    add_secrets(engine)
    twin = Duplicate("secret/plans#9", "classified", "Same signature.")
    save(engine, thread(1), history("pf", duplicates=(twin,)), DURING)

    assert [(reply.status_code, reply.text) for reply in map(client.get, paths)] == without
    for path in (*SECRET_PAGES, "/issue?key=iree-org/iree%231", "/?week=2025-W10"):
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
    }
    assert {query: numbers(client.get(f"/issues?{query}")) for query in expected} == expected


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
