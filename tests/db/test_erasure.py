"""An issue that is gone from GitHub leaves no text behind."""

import zlib
from compression import zstd
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bot.config import Settings
from bot.services import Services
from bot.weekly.build import build
from bot.weekly.markdown import to_markdown
from db import reports, repositories, schema, verdicts, what_ifs
from db.backlog import Backlog, StoredComment
from db.blobs import pack
from db.erasure import erase
from db.runs import StoredRuns
from db.scope import Scope
from reproducers.model import Duplicate, Run
from reproducers.sandbox.job import Job
from tests.bot.weekly.samples import AFTER, DURING, WEEK, history, hostile_stories, thread
from tests.conftest import CACHE_DIR

SECRET = "a leaked password"


def tables_holding(engine, text):
    def plain(value):
        for decompress in (zlib.decompress, zstd.decompress):
            with suppress(zlib.error, zstd.ZstdError, TypeError):
                return repr(decompress(value))
        return repr(value)

    with engine.connect() as connection:
        return {
            name
            for name, table in schema.metadata.tables.items()
            if any(text in plain(value) for row in connection.execute(table.select()) for value in row)
        }


def test_an_erased_issue_is_in_no_table_and_other_issues_keep_their_own(engine):
    issue, verdict = next(hostile_stories(SECRET))
    repositories.remember(engine, 7, "old/name", False, "old/name")
    repositories.remember(engine, 7, issue.repo, False, issue.repo)
    for key, user in (("run", ""), ("uncited", issue.key), ("before the rename", "Old/Name#1")):
        StoredRuns(engine, user).put("3.1.0", Run((SECRET,), 1, SECRET, SECRET, 1, key=key))
    for user in (issue.key, "iree-org/iree#11"):
        StoredRuns(engine, user).put("3.1.0", Run(("iree-compile", "--help"), 0, "", "", 1, key="shared"))
    verdicts.save(engine, issue, verdict, DURING)
    verdicts.save(engine, issue, replace(verdict, notes=()), AFTER, {"3.1.0": {"a": SECRET.encode() * 2}})
    what_ifs.save(engine, issue, verdict)
    twins = Duplicate(issue.key, SECRET, "same signature"), Duplicate("iree-org/iree#12", "Bug 12", "too")
    verdicts.save(engine, thread(11), history("pf", duplicates=twins), DURING)
    what_ifs.save(engine, thread(11), history("pf", duplicates=twins))
    Backlog(engine, 7).put_issues({1: pack(SECRET), 11: pack("kept")})
    Backlog(engine, 7).put_comments([StoredComment(5, 1, pack(SECRET))])
    report = build(engine, WEEK, Scope(), AFTER)
    posted = reports.Publication(str(WEEK), "a/b#1", AFTER, pack(report), to_markdown(report), "url")
    reports.store(engine, posted)
    assert len(tables_holding(engine, SECRET)) == 9

    erase(engine, issue.key)

    assert tables_holding(engine, SECRET) == set()
    if engine.dialect.name == "sqlite":
        files = Path(engine.url.database).parent.iterdir()
        assert not any(SECRET.encode() in file.read_bytes() for file in files)
    assert verdicts.load(engine, "iree-org/iree#11")[1] == history("pf", duplicates=twins[1:])
    assert StoredRuns(engine).get("shared") and len(list(Backlog(engine, 7))) == 1
    assert reports.find(engine, str(WEEK), "a/b#1").url == "url"
    assert reports.first_posted(engine, str(WEEK)) is None


def test_the_runs_of_a_triage_that_gave_no_verdict_go_too(engine):
    services = Services(Settings(cache_dir=CACHE_DIR), StoredRuns(engine))
    with services.session("iree", runs=StoredRuns(engine, "iree-org/iree#1")) as session:
        session.runner.run(None, Job(("sh", "-c", f"echo {SECRET}")))
    assert tables_holding(engine, SECRET) == {"contents"}
    erase(engine, "iree-org/iree#1")
    assert tables_holding(engine, SECRET) == set()
