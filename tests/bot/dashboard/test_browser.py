"""The pages as a reader uses them, in headless Chromium."""

import shutil
import subprocess
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.config import Settings
from bot.triager import Options, Triager
from bot.weekly.build import build
from bot.weekly.html import to_html
from bot.weekly.week import Week
from db.engine import connect
from db.runs import StoredRuns
from db.scope import Scope
from db.verdicts import save
from reproducers.export.download import folders
from reproducers.extract.files import read_file
from reproducers.model import Run
from tests.bot.weekly.samples import history, hostile_stories, signature, thread
from tests.bot.weekly.serving import chromium, find_chromium, served
from tests.conftest import CACHE_DIR, ROOT
from tests.pasting import CAPTURED, on_path

pytestmark = pytest.mark.skipif(
    not find_chromium(), reason="No Chromium or Chrome on PATH; install one, or set TRIAGE_TEST_CHROMIUM."
)

HOSTILE = (
    """"'></title></pre><img class=injected src=x onerror=window.hit=1><script>window.hit=1</script>&lt;"""
)
PATHS = (
    "/",
    "/issues",
    "/issue?key=iree-org/iree%231",
    "/log?key=iree-org/iree%231&build=3.1.0",
    "/signatures",
)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    engine = connect(f"sqlite:///{tmp_path_factory.mktemp('site')}/triage.db")
    for issue, verdict in hostile_stories(HOSTILE):
        save(engine, issue, verdict)
    StoredRuns(engine).put("3.1.0", Run((HOSTILE,), 1, HOSTILE, HOSTILE + "x" * 500, 1, key="run"))
    crash = signature("crash", category="segfault")
    save(
        engine, thread(6, "Canonicalizer crashes", repo="llvm/llvm-project"), history("p" * 25 + "ffp", crash)
    )
    save(engine, thread(7, "Secret chip", repo="secret/plans", is_private=True), history("pf"))
    return engine


@pytest.fixture(scope="module")
def site(stored):
    with served(stored) as address:
        yield address


@pytest.fixture(scope="module")
def standalone(stored, tmp_path_factory):
    now, path = datetime.now(UTC), tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(to_html(build(stored, Week.of(now), Scope(), now)))
    return path.as_uri()


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """Without the content policy, so that escaping alone is on test."""
    with browser.new_context(bypass_csp=True) as context:
        yield context.new_page()


def test_titles_and_logs_holding_html_stay_text_and_nothing_is_loaded(page, site, standalone):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    urls = [standalone, *(site + path for path in PATHS)]
    page.goto(f"{site}/signatures")
    urls.append(page.get_by_role("link", name="injected").evaluate("link => link.href"))
    requested.clear()

    for url in urls:
        page.goto(url)
        assert HOSTILE in page.locator("main").inner_text(), url
        assert page.locator("script, img, .injected").count() == 0, url
        assert page.evaluate("window.hit") is None, url
    assert requested == urls


def test_a_search_holding_html_stays_text(page, site):
    page.goto(f"{site}/issues")
    page.get_by_label("Words or issue").fill(HOSTILE)
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**/issues?*")
    assert page.get_by_role("heading", level=1).inner_text() == "5 issues"
    assert page.get_by_label("Words or issue").input_value() == HOSTILE
    assert page.locator(".injected").count() == 0


def test_from_the_report_to_a_regression_and_its_log(page, site):
    page.goto(site)
    page.locator("#regressions").get_by_role("link", name="iree#1").click()
    page.wait_for_url("**/issue?*")
    assert page.locator(".matrix td").all_inner_texts() == ["✓", "▲"]
    assert page.locator("#reproducer pre").last.inner_text() == HOSTILE

    older = page.locator("#logs li").last
    assert not older.locator("pre").is_visible()
    older.locator("summary").click()
    assert older.locator("pre").inner_text() == HOSTILE

    page.get_by_role("link", name="Whole log").first.click()
    page.wait_for_url("**/log?*")
    assert "x" * 500 in page.locator("main").inner_text()


def test_from_filters_to_a_signature(page, site):
    page.goto(site)
    page.get_by_role("link", name="Issues", exact=True).click()
    for name, value in (("status", "fixed"), ("class", "segfault"), ("repo", "llvm/llvm-project")):
        page.locator(f"select[name={name}]").select_option(value)
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**/issues?*")
    assert page.locator(".listing .key").all_inner_texts() == ["llvm-project#6"]
    assert page.locator("select[name=class]").input_value() == "segfault"

    page.get_by_role("link", name="failed to legalize crash").click()
    page.wait_for_url("**/signature?*")
    assert "Canonicalizer crashes" in page.locator(".listing").inner_text()


def test_signing_in_shows_private_issues(browser, site, monkeypatch):
    monkeypatch.setenv("TRIAGE_DASHBOARD_PASSWORD", "open sesame")
    with browser.new_context(http_credentials={"username": "me", "password": "open sesame"}) as context:
        page = context.new_page()
        page.goto(f"{site}/issue?key=secret/plans%237")
        assert "Secret chip" not in page.content()
        page.get_by_role("link", name="Sign in").click()
        page.get_by_text("Signed in").wait_for()
        assert page.get_by_role("heading", level=1).inner_text() == "Secret chip"


def test_after_going_back_the_filters_agree_with_the_rows(page, site):
    page.goto(f"{site}/issues")
    for status in ("fixed", "changed"):
        page.locator("select[name=status]").select_option(status)
        page.get_by_label("Words or issue").fill("" if status == "fixed" else "anything")
        page.get_by_role("button", name="Filter").click()
        page.wait_for_url(f"**/issues?status={status}*")
    page.go_back()
    page.wait_for_timeout(100)  # The browser fills a form in after the page has loaded.
    assert set(page.locator(".listing .status").all_inner_texts()) == {"fixed"}
    assert page.locator("select[name=status]").input_value() == "fixed"
    assert page.get_by_label("Words or issue").input_value() == ""


def test_an_unknown_path_leads_back_to_the_pages(page, site):
    assert page.goto(f"{site}/no/such/page").status == 404
    page.get_by_role("link", name="Issues", exact=True).click()
    page.wait_for_url(f"{site}/issues")


@pytest.mark.parametrize(
    ("report", "builds", "bug"),
    [
        ("examples/f16-convolution.md", ("3.6.0", "3.7.0"), "failed to legalize operation 'vector.bitcast'"),
        ("tests/cases/iree/reverse-after-slice-wrong/issue.json", ("3.10.0", "3.11.0"), "[FAILED]"),
    ],
    ids=["compile error", "wrong values"],
)
def test_a_copied_command_shows_the_bug(page, tmp_path, build, report, builds, bug):
    """So does the download, and the commands on the page of a build that passes do not."""
    engine = connect(f"sqlite:///{tmp_path}/triage.db")
    issue = replace(read_file(ROOT / report), repo="iree-org/iree", number=1)
    options = Options(latest=builds[1], bounds=builds)
    triager = Triager(Settings(cache_dir=CACHE_DIR), engine, options)
    with triager.judged(issue, options) as (verdict, investigation):
        save(engine, issue, verdict, folders=folders(investigation))

    def paste(commands, name, folder):
        with on_path(triager.services.packages, build("iree", name)) as environment:
            done = subprocess.run(["sh"], input=commands, cwd=folder, env=environment, **CAPTURED)
        return done.returncode, bug in done.stdout

    def download():
        with page.expect_download() as started:
            page.get_by_role("link", name="Download").click()
        shutil.unpack_archive(started.value.path(), tmp_path, "zip")
        return tmp_path / started.value.suggested_filename.removesuffix(".zip")

    with served(engine) as address:
        page.goto(f"{address}/issue?key=1")
        assert builds[0] in page.locator("#reproducer h2").inner_text()
        assert builds[0] in page.locator("#witness").inner_text()
        page.locator("#reproducer .command").click()
        copied = page.evaluate("getSelection().toString()")
        (tmp_path / "repro.mlir").write_text(page.locator("#reproducer .ir").inner_text())
        assert paste(copied, builds[0], tmp_path) == (1, True)
        assert paste("sh commands.sh", builds[0], download()) == (1, True)

        page.goto(f"{address}/log?key=1&build={builds[1]}")
        assert paste(page.locator(".command").inner_text(), builds[1], download()) == (0, False)


def test_no_page_is_wider_than_a_phone(page, site, standalone):
    page.set_viewport_size({"width": 360, "height": 740})
    for url in (standalone, *(site + path for path in (*PATHS, "/signature?id=crash"))):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, url


def test_the_chart_follows_the_dark_scheme(page, standalone):
    colours = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.goto(standalone)
        colours.append(page.evaluate("getComputedStyle(document.body).color"))
        assert page.evaluate("getComputedStyle(document.querySelector('.trend text')).fill") == colours[-1]
    assert colours[0] != colours[1]
