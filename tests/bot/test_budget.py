from reproducers.builds.budget import Budget
from tests.conftest import ROOT


def test_an_endless_run_ends_with_a_verdict_that_says_what_is_missing(triage, tmp_path):
    (tmp_path / "config.yaml").write_text("limits: {triage_seconds: 0.5}")
    report = ROOT / "tests/inputs/endless-run.md"
    said = triage("rerun", report, "--json", "--config", tmp_path / "config.yaml").json
    assert (said["status"], said["reason"], said["introduced"]) == ("inconclusive", "out-of-time", None)
    assert "status-cut-short" in [each["code"] for each in said["assumptions"]]
    assert "limits.triage_seconds" in said["comment"]


def test_the_budget_grows_with_the_program_up_to_a_limit():
    budget = Budget(180, program_bytes=1000)
    budget.allow_for(compile_seconds=1)
    assert budget.seconds == 180
    budget.allow_for(compile_seconds=10)
    assert round(budget.seconds) == 300
    assert Budget(180, program_bytes=1 << 30).seconds == 1800
