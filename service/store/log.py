"""Reading the log."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Final, NamedTuple

from msgspec import DecodeError
from msgspec.json import Decoder

from domain.engine.chain import Record
from domain.engine.events import AnyEvent
from domain.engine.log import Entry, Header
from projections.strikes import Strike, strikes
from service.store.database import Database, Params, Row

_decode_events: Final = Decoder(tuple[AnyEvent, ...]).decode

_ENTRIES: Final = """
    SELECT position, hash,
           array_to_json(ARRAY(
               SELECT body FROM events v
               WHERE (v.table_id, v.conflict_id, v.version) = (e.table_id, e.conflict_id, e.version) ORDER BY index)),
           key, conflict_id, version, base, kind, at, seat_id, seat_name, amends, repeats
    FROM entries e WHERE table_id = %s
"""
_RANGE: Final = "conflict_id = %s AND version > %s AND version <= %s ORDER BY version"
PAGE: Final = 400


class Damaged(Exception):
    """A conflict's stored log is not the one that was written. The message says how, and quotes none of it."""


class Placed(NamedTuple):
    """An entry, and its position among all of its table's."""

    position: int
    entry: Entry


class Answered(NamedTuple):
    """Where to find the request that first came with an idempotency key."""

    conflict: str
    first: int
    last: int
    fingerprint: str


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading: dict[tuple[str, tuple[int, ...]], asyncio.Task[dict[int, list[Record]]]] = {}

    async def between(self, table: str, conflict: str, after: int, last: int) -> list[Placed]:
        return await self._select(_RANGE, [table, conflict, after, last])

    async def entries(self, table: str, conflict: str, after: int, last: int) -> list[Entry]:
        """A page at a time: other requests get their turn, and the database finds one while this decodes another."""

        def page(start: int) -> Awaitable[list[Row]]:
            return self._database.rows(f"{_ENTRIES} AND {_RANGE}", [table, conflict, start, min(start + PAGE, last)])

        entries, rows = list[Entry](), await page(after)
        while len(rows) == PAGE and (after := after + PAGE) < last:
            rows, _ = await asyncio.gather(page(after), _decode_into(entries, rows))
        return [*entries, *map(_entry, rows)]

    async def of_table(self, table: str, after: int, last: int, limit: int) -> tuple[list[Placed], int]:
        """The next entries up to position `last`, but for any that are damaged, and the position that they reach."""
        sql = f"{_ENTRIES} AND position > %s AND position <= %s ORDER BY position LIMIT %s"
        placed = []
        for row in await self._database.rows(sql, [table, after, last, limit]):
            after = row[0]
            with suppress(Damaged):
                placed.append(Placed(after, _entry(row)))
        return placed, after

    async def ends_of_requests(self, table: str, after: int, limit: int) -> list[int]:
        """The position of the last entry that each of the next requests wrote."""
        sql = """SELECT position + wrote - 1 FROM entries WHERE table_id = %s AND position > %s AND wrote IS NOT NULL
                 ORDER BY position LIMIT %s"""
        return [position for (position,) in await self._database.rows(sql, [table, after, limit])]

    async def struck(self, table: str, page: Sequence[Entry], last: int) -> dict[int, Strike]:
        """Which of a run of one conflict's entries are undone, as of its version `last`."""
        if not page or page[0].header.version >= last:
            return {}
        first, final = page[0].header, page[-1].header
        where = "conflict_id = %s AND version > %s AND version <= %s AND reach <= %s ORDER BY version"
        rewinds = await self._select(where, [table, first.conflict, first.version, last, final.version])
        return strikes(each.entry for each in rewinds)

    async def records(self, table: str, conflict: str, last: int) -> list[Record]:
        rows = await self._database.rows(
            """SELECT body, salt FROM events WHERE table_id = %s AND conflict_id = %s AND version <= %s
               ORDER BY version, index""",
            [table, conflict, last],
        )
        return [Record(body.encode(), salt) for body, salt in rows]

    async def records_at(self, table: str, positions: list[int]) -> dict[int, list[Record]]:
        """All of a table's watchers ask for a new entry's at the same moment, and share one query."""
        if (key := (table, tuple(positions))) not in self._reading:
            self._reading[key] = asyncio.create_task(self._records_at(table, positions))
            self._reading[key].add_done_callback(lambda _: self._reading.pop(key))
        return await asyncio.shield(self._reading[key])

    async def _records_at(self, table: str, positions: list[int]) -> dict[int, list[Record]]:
        sql = """SELECT position, body, salt FROM entries JOIN events USING (table_id, conflict_id, version)
                 WHERE table_id = %s AND position = ANY (%s::bigint[]) ORDER BY position, index"""
        records: dict[int, list[Record]] = {position: [] for position in positions}
        for position, body, salt in await self._database.rows(sql, [table, positions]):
            records[position].append(Record(body.encode(), salt))
        return records

    async def spans(self, table: str, start: datetime | None, end: datetime | None) -> list[Row]:
        """Each conflict that was played between two times: its id, its first and last versions, and the first time."""
        sql = """SELECT conflict_id, min(version), max(version), min(at) FROM entries
                 WHERE table_id = %s AND tstzrange(%s, %s, '[]') @> at AND kind NOT IN ('seating', 'dispute', 'label')
                 GROUP BY conflict_id ORDER BY min(position)"""
        return await self._database.rows(sql, [table, start, end])

    async def corrections(self, table: str, before: int | None, limit: int) -> list[Row]:
        """The position, conflict and version of each undo and amendment, newest first."""
        sql = """SELECT position, conflict_id, version FROM entries WHERE table_id = %s AND reach IS NOT NULL
                 AND position < %s ORDER BY position DESC LIMIT %s"""
        return await self._database.rows(sql, [table, 2**62 if before is None else before, limit])

    async def answered(self, table: str, seat: str, key: str) -> Answered | None:
        rows = await self._database.rows(
            """SELECT conflict_id, version, version + wrote - 1, fingerprint FROM entries
               WHERE table_id = %s AND seat_id = %s AND key = %s""",
            [table, seat, key],
        )
        return Answered(*rows[0]) if rows else None

    async def _select(self, where: str, params: Params) -> list[Placed]:
        rows = await self._database.rows(f"{_ENTRIES} AND {where}", params)
        return [Placed(row[0], _entry(row)) for row in rows]


def _entry(row: Row) -> Entry:
    try:
        return Entry(Header(*row[4:]), _decode_events(row[2]), row[1], row[3])
    except DecodeError:
        raise Damaged("an event cannot be decoded") from None


async def _decode_into(entries: list[Entry], rows: list[Row]) -> None:
    entries += map(_entry, rows)
