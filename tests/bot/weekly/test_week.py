from datetime import UTC, datetime, timedelta, timezone

import pytest

from bot.weekly.week import Week
from reproducers.model import InputError

NOW = datetime(2027, 1, 6, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2027-W01", "2027-W01"),
        (" 2026-w53\r\n", "2026-W53"),
        ("2026W5", "2026-W05"),
        ("Current", "2027-W01"),
        ("last", "2026-W53"),
    ],
)
def test_spellings(written, meant):
    assert str(Week.parse(written, NOW)) == meant


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("2025-W53", "2025 has no week 53"),
        ("2026-W00", "has no week 00"),
        ("2027-W02", "has not begun"),
        ("9999-W52", "has not begun"),
        ("0001-W01", "not a week"),
        ("2026-12-28", "not a week"),
        ("", "not a week"),
    ],
)
def test_refusals_name_the_cause(written, message):
    with pytest.raises(InputError, match=message):
        Week.parse(written, NOW)


def test_weeks_turn_at_midnight_utc():
    monday_in_tokyo = datetime(2027, 1, 4, 8, tzinfo=timezone(timedelta(hours=9)))
    assert str(Week.of(monday_in_tokyo)) == "2026-W53"
    assert Week.of(monday_in_tokyo).end == datetime(2027, 1, 4, tzinfo=UTC)
