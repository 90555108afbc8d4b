"""Checks the current week's report against the stored verdicts, then takes the pictures in docs/images.

triage scan tests/cases && python -m benchmarks.report_picture
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sqlalchemy import select

from bot.config import load_settings
from db.engine import connect
from db.schema.results import issues
from db.verdicts import load
from reproducers.model import Status
from tests.bot.weekly.serving import chromium

IMAGES = Path(__file__).parent.parent / "docs" / "images"
WIDTH, HEIGHT = 1280, 1000


def main() -> None:
    reported, stored = _reported(json.loads(_report("--json"))), _stored()
    for name in sorted(reported | stored):
        print(f"{name:50} report {reported[name]:5}   stored {stored[name]:5}")
    if reported != stored or not stored:
        sys.exit("The report does not agree with the stored verdicts, or there are none.")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        _report("--out", f"{folder}/report.html")
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(f"file://{folder}/report.html")
        page.screenshot(path=IMAGES / "report.png")
        page.locator("#matrix").screenshot(path=IMAGES / "matrix.png")


def _report(*options: str) -> bytes:
    return subprocess.check_output(
        [Path(sys.executable).with_name("triage"), "report", "--week=current", *options]
    )


def _reported(report: dict) -> Counter[str]:
    counts = Counter(
        {
            f"{table} {count['name']}": count["now"]
            for table in ("statuses", "classes", "components")
            for count in report[table]
        }
    )
    totals = {section["id"]: section["total"] for section in (*report["actions"], report["oldest"])}
    counts.update({"open and closable": totals["fixed"], "open and failing": totals["oldest"]})
    return +counts


def _stored() -> Counter[str]:
    """From the verdicts themselves, not the summaries that the report reads."""
    engine, counts = connect(load_settings().database_url), Counter()
    with engine.connect() as connection:
        keys = connection.scalars(select(issues.c.key)).all()
    for thread, verdict in (load(engine, key) for key in keys):
        is_failing, signature = verdict.status is Status.REPRODUCES, verdict.signature
        is_open = thread.is_open and not thread.is_pull_request
        counts[f"statuses {verdict.status}"] += 1
        counts[f"classes {signature.category if signature else 'unclassified'}"] += is_failing
        counts[f"components {signature.component if signature else 'unknown'}"] += is_failing
        counts["open and closable"] += is_open and verdict.closable
        counts["open and failing"] += is_open and is_failing
    return +counts


if __name__ == "__main__":
    main()
