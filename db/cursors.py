"""How far each of a repository's listings has been read."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Engine, select

from db.engine import upsert
from db.schema.automation import cursors


@dataclass(frozen=True)
class Cursor:
    engine: Engine
    repo_id: int
    name: str

    def get(self) -> datetime | None:
        query = select(cursors.c.position).where(
            cursors.c.repo_id == self.repo_id, cursors.c.name == self.name
        )
        with self.engine.connect() as connection:
            position: datetime | None = connection.scalar(query)
        return position

    def start_at(self, position: datetime) -> datetime:
        """Where it is, which for a new cursor is `position`."""
        return self.get() or self.set(position)

    def set(self, position: datetime) -> datetime:
        with self.engine.begin() as connection:
            insert = upsert(connection, cursors).values(
                repo_id=self.repo_id, name=self.name, position=position
            )
            connection.execute(
                insert.on_conflict_do_update(index_elements=["repo_id", "name"], set_={"position": position})
            )
        return position
