"""Which issues a reader may see, and which of those they asked for."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, true

from db.schema.results import issues


@dataclass(frozen=True)
class Scope:
    """By default, public issues only."""

    private: bool = False  # Every private repository and local file too.
    home: str = ""  # The repository that it is read in, whose own issues are no secret there.
    repo: str = ""  # This repository alone.

    def condition(self) -> ColumnElement[bool]:
        allowed = true() if self.private else ~issues.c.is_private
        if self.home:
            allowed |= _in_repo(self.home)
        return allowed & _in_repo(self.repo) if self.repo else allowed


def _in_repo(repo: str) -> ColumnElement[bool]:
    return func.lower(issues.c.repo) == repo.lower()
