"""ISO weeks, from Monday to Sunday in UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bot.markdown import printable, shorten
from reproducers.model import InputError

FIRST_YEAR = 2000


@dataclass(frozen=True, order=True)
class Week:
    start: datetime

    @classmethod
    def of(cls, moment: datetime) -> Week:
        year, number, _ = moment.astimezone(UTC).isocalendar()
        return cls(datetime.fromisocalendar(year, number, 1).replace(tzinfo=UTC))

    @classmethod
    def parse(cls, written: str, now: datetime) -> Week:
        """`2027-W01`, `current` or `last`. The week must have begun."""
        name, current = written.strip().lower(), cls.of(now)
        if name in ("current", "last"):
            return current if name == "current" else current.plus(-1)
        match = re.fullmatch(r"([0-9]{4})-?w([0-9]{1,2})", name)
        if not match or int(match[1]) < FIRST_YEAR:
            shown = shorten(printable(written), 40)
            raise InputError(f"`{shown}` is not a week. Give one such as {current}, or `current` or `last`.")
        try:
            week = cls(datetime.fromisocalendar(int(match[1]), int(match[2]), 1).replace(tzinfo=UTC))
        except ValueError:
            raise InputError(f"{match[1]} has no week {match[2]}.") from None
        if week > current:
            raise InputError(f"{week} has not begun. The current week is {current}.")
        return week

    @property
    def end(self) -> datetime:
        return self.start + timedelta(weeks=1)

    def plus(self, weeks: int) -> Week:
        return Week(self.start + timedelta(weeks=weeks))

    def __str__(self) -> str:
        return f"{self.start:%G-W%V}"
