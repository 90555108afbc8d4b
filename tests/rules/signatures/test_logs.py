"""One file in `logs/` for each log: its exit code and signature on top, and the log below.

To add one, write `EXIT: CODE` (`quoted` for a reporter's), a blank line and the log. Then run
`pytest tests/rules/signatures --update-logs` and read the diff. Files whose names are equal up to
`--` show one bug.
"""

from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.model import Match
from rules.signatures import classify, compare, rejection

LOGS = sorted(Path(__file__).with_name("logs").glob("*.txt"))


def read(path):
    header, _, log = path.read_text().partition("\n\n")
    code = header.splitlines()[0].removeprefix("EXIT: ")
    return header, log, None if code == "quoted" else int(code)


def header_of(log, code):
    lines = [f"EXIT: {'quoted' if code is None else code}"]
    if found := classify(log, code):
        lines += [
            f"TITLE: {found.title}",
            f"CLASS: {found.category}, {found.kind}, {found.stage}, {found.component}",
        ]
        lines += [f"SPECIFIC: {'yes' if found.specific else 'no'}"]
    return "\n".join(lines)


def bug_of(path):
    return path.stem.partition("--")[0]


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_a_log_has_its_signature(path, request):
    header, log, code = read(path)
    if request.config.getoption("--update-logs", default=False):
        header = header_of(log, code)
        path.write_text(f"{header}\n\n{log}")
    assert header_of(log, code) == header


def test_one_bug_has_one_specific_signature_and_shares_it_with_no_other():
    ids = defaultdict(set)
    for path in LOGS:
        _, log, code = read(path)
        if (found := classify(log, code)) and found.specific and code is not None:
            ids[bug_of(path)].add(found.id)
    assert [bug for bug in ids if len(ids[bug]) > 1] == []
    assert len(set.union(*ids.values())) == len(ids) > 10


def test_logs_match_the_other_builds_of_their_bug_and_no_other_bug():
    logs = [(path, *read(path)[1:]) for path in LOGS if classify(*read(path)[1:])]
    wrong = []
    for reported, reported_log, _ in logs:
        for observed, observed_log, code in logs:
            if code is not None:
                match = compare(reported_log, observed_log, code)
                if match is (Match.DIFFERENT if bug_of(reported) == bug_of(observed) else Match.SAME):
                    wrong.append((reported.stem, observed.stem, match))
    assert wrong == []


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_line_ends_colours_and_quoting_change_nothing(path):
    _, log, _ = read(path)
    coloured = log.replace("error: ", "\x1b[0;1;31merror: \x1b[0m")
    replied = "".join(f"> {line}\n" for line in log.splitlines())
    for variant in ("\ufeff" + log.replace("\n", "\r\n"), coloured, replied):
        assert classify(variant) == classify(log)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(LOGS),
    st.integers(0, 2000),
    st.integers(0, 2000),
    st.text(max_size=8),
    st.sampled_from([None, 0, 1, 139]),
)
def test_a_log_cut_anywhere_is_still_read(path, start, length, noise, code):
    _, log, _ = read(path)
    cut = log[:start] + noise + log[start + length :]
    found = classify(cut, code)
    assert found.title if found else not code
    assert compare(cut, log, 1) in Match
    assert rejection(cut)
