"""Tables, and who sits at them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any, NamedTuple
from uuid import uuid4

from domain.messages import Message
from domain.refusals import Missing
from service.store.database import Database, is_id
from service.store.seats import SEAT_COLUMNS, Seat, Seats


class Table(Message):
    """A gaming group. `cursor` is that of its last entry: a stream that starts there gives all that is new."""

    id: str
    name: str
    created_at: datetime
    cursor: int


class Bearer(NamedTuple):
    """Who holds a token, and whether it is one that was never in a link."""

    seat: Seat
    private: bool


class Tables:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, name: str, gm_token_hash: str) -> Seat:
        table = str(uuid4())
        async with self._database.transaction() as connection:
            await connection.execute("INSERT INTO tables (id, name) VALUES (%s, %s)", [table, name])
            return await Seats(connection, table).add("GM", "gm", False, None, gm_token_hash)

    async def all(self) -> list[Table]:
        rows = await self._database.rows("SELECT id, name, created_at, position FROM tables ORDER BY created_at DESC")
        return [Table(*row) for row in rows]

    async def get(self, table: str) -> Table:
        return Table(*await self._the_table("SELECT id, name, created_at, position FROM tables WHERE id = %s", table))

    async def erase(self, table: str) -> None:
        await self._the_table("DELETE FROM tables WHERE id = %s RETURNING id", table)

    async def seats(self, table: str) -> list[Seat]:
        sql = f"SELECT {SEAT_COLUMNS} FROM seats s WHERE table_id = %s ORDER BY created_at, id"
        if rows := is_id(table) and await self._database.rows(sql, [table]):
            return [Seat(*row) for row in rows]
        raise no_such_table()

    async def bearers(self, hashes: list[str]) -> list[Bearer | None]:
        sql = f"""SELECT t.hash, t.private, {SEAT_COLUMNS} FROM tokens t
                  JOIN seats s ON (s.table_id, s.id) = (t.table_id, t.seat_id) WHERE t.hash = ANY (%s)"""
        found = {row[0]: Bearer(Seat(*row[2:]), row[1]) for row in await self._database.rows(sql, [hashes])}
        return [found.get(each) for each in hashes]

    async def heads(self, tables: Sequence[str]) -> dict[str, tuple[int, int]]:
        """The position and the epoch of each table that still exists."""
        sql = "SELECT id, position, epoch FROM tables WHERE id = ANY (%s::uuid[])"
        return {id: (position, epoch) for id, position, epoch in await self._database.rows(sql, [list(tables)])}

    @asynccontextmanager
    async def changing(self, table: str) -> AsyncIterator[Seats]:
        """A transaction on a table's seats, which has the table to itself."""
        async with self._database.transaction(table) as connection:
            bump = "UPDATE tables SET epoch = epoch + 1 WHERE id = %s"
            if not is_id(table) or not (await connection.execute(bump, [table])).rowcount:
                raise no_such_table()
            yield Seats(connection, table)

    async def _the_table(self, sql: str, table: str) -> tuple[Any, ...]:
        if rows := is_id(table) and await self._database.rows(sql, [table]):
            return rows[0]
        raise no_such_table()


def no_such_table() -> Missing:
    return Missing("no_such_table", "There is no such table.")
