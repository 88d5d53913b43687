"""Reading the log."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Final, NamedTuple

from msgspec import DecodeError
from msgspec.json import Decoder

from domain.engine.chain import Record
from domain.engine.conflict import OpenDispute
from domain.engine.events import Disputed
from domain.engine.log import Entry, Header, decode_events
from projections.strikes import Strike, strikes
from service.store.database import Database, Row

REPLAY_PAGE: Final = 250

_decode_disputed: Final = Decoder(Disputed).decode

_ENTRIES: Final = """
    SELECT {step} AS step, position, hash,
           array_to_json(ARRAY(
               SELECT body FROM events v
               WHERE (v.table_id, v.conflict_id, v.version) = (e.table_id, e.conflict_id, e.version) ORDER BY index)
           ) AS body,
           key, conflict_id, version, base, kind, at, seat_id, seat_name, amends, repeats
    FROM entries e WHERE table_id = %(table)s AND {step} > {{after}} AND {step} <= %(last)s {where} ORDER BY {step}
"""
_OF_TABLE: Final = _ENTRIES.format(step="position", where="")
_OF_CONFLICT: Final = _ENTRIES.format(step="version", where="AND conflict_id = %(conflict)s")
_CORRECTIONS: Final = _ENTRIES.format(step="position", where="AND reach IS NOT NULL")
_REWINDS: Final = _ENTRIES.format(step="version", where="AND conflict_id = %(conflict)s AND reach <= %(reach)s")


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

    async def slices(self, table: str, conflict: str, after: int, last: int) -> AsyncIterator[list[Placed]]:
        """A conflict's entries up to version `last`, a few at a time."""
        asked = {"table": table, "conflict": conflict, "after": after, "last": last}
        async for rows in self._database.slices(_OF_CONFLICT, asked):
            yield [Placed(row[1], _entry(row)) for row in rows]

    async def between(self, table: str, conflict: str, after: int, last: int) -> list[Placed]:
        return [each async for placed in self.slices(table, conflict, after, last) for each in placed]

    async def entries(self, table: str, conflict: str, after: int, last: int) -> list[Entry]:
        return [each.entry async for placed in self.slices(table, conflict, after, last) for each in placed]

    async def whole(self, table: str, conflict: str, last: int) -> list[Entry]:
        """For a replay, which no seat can ask for. The database finds one page while this decodes another.

        Its pages are counted in entries, since cutting them by bytes more than doubles the database's work.
        """
        sql, entries, rows = _OF_CONFLICT.format(after="%(after)s"), list[Entry](), list[Row]()
        for after in range(0, last, REPLAY_PAGE):
            page = {"table": table, "conflict": conflict, "after": after, "last": min(after + REPLAY_PAGE, last)}
            rows, _ = await asyncio.gather(self._database.rows(sql, page), _decode_into(entries, rows))
        return [*entries, *map(_entry, rows)]

    async def of_table(self, table: str, after: int, last: int, limit: int) -> tuple[list[Placed], int]:
        """A slice of the entries up to position `last`, but for any that are damaged, and the position it reaches."""
        rows, _ = await self._database.slice(_OF_TABLE, {"table": table, "after": after, "last": last}, limit)
        return [*_undamaged(rows)], rows[-1][1] if rows else after

    async def ends_of_requests(self, table: str, after: int, limit: int) -> list[int]:
        """The position of the last entry that each of the next requests wrote."""
        sql = """SELECT position + wrote - 1 FROM entries WHERE table_id = %s AND position > %s AND wrote IS NOT NULL
                 ORDER BY position LIMIT %s"""
        return [position for (position,) in await self._database.rows(sql, [table, after, limit])]

    async def struck(self, table: str, page: Sequence[Entry], last: int) -> dict[int, Strike]:
        """Which of a run of one conflict's entries are undone, as of its version `last`."""
        among = {each.header.version for each in page}
        struck = strikes(page, among)
        if page and (final := page[-1].header).version < last:
            asked = {"table": table, "conflict": final.conflict, "after": final.version, "last": last}
            async for rows in self._database.slices(_REWINDS, asked | {"reach": max(among)}):
                struck = strikes(map(_entry, rows), among, struck)
        return struck

    async def reasons(self, table: str, disputes: Sequence[OpenDispute]) -> dict[tuple[str, int], str]:
        """Why each of these disputes was raised, by its conflict and id."""
        rows = await self._database.rows(
            """SELECT conflict_id, version, body FROM unnest(%s::uuid[], %s::integer[]) AS asked (conflict_id, version)
               JOIN events USING (conflict_id, version) WHERE table_id = %s AND index = 1""",
            [[each.conflict for each in disputes], [each.id for each in disputes], table],
        )
        reasons = {}
        for conflict, version, body in rows:
            with suppress(DecodeError):
                reasons[conflict, version] = _decode_disputed(body).reason
        return reasons

    async def records(self, table: str, conflict: str, last: int) -> list[Record]:
        rows = await self._database.rows(
            """SELECT body, salt FROM events WHERE table_id = %s AND conflict_id = %s AND version <= %s
               ORDER BY version, index""",
            [table, conflict, last],
        )
        return [Record(body.encode(), salt) for body, salt in rows]

    async def records_at(self, table: str, positions: list[int]) -> dict[int, list[Record]]:
        """All of a table's watchers ask for a new entry's at the same moment, and share one query."""
        if len(positions) > 1:
            return await self._records_at(table, positions)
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

    async def corrections(self, table: str, before: int | None, limit: int) -> list[int]:
        """The position of each undo and amendment, newest first."""
        sql = """SELECT position FROM entries WHERE table_id = %s AND reach IS NOT NULL AND position < %s
                 ORDER BY position DESC LIMIT %s"""
        rows = await self._database.rows(sql, [table, 2**62 if before is None else before, limit])
        return [position for (position,) in rows]

    async def corrections_between(self, table: str, first: int, last: int) -> AsyncIterator[list[Placed]]:
        """The undos and amendments from one position to another, a few at a time, but for any that are damaged."""
        async for rows in self._database.slices(_CORRECTIONS, {"table": table, "after": first - 1, "last": last}):
            yield [*_undamaged(rows)]

    async def answered(self, table: str, seat: str, key: str) -> Answered | None:
        rows = await self._database.rows(
            """SELECT conflict_id, version, version + wrote - 1, fingerprint FROM entries
               WHERE table_id = %s AND seat_id = %s AND key = %s""",
            [table, seat, key],
        )
        return Answered(*rows[0]) if rows else None


def _entry(row: Row) -> Entry:
    try:
        return Entry(Header(*row[5:]), decode_events(row[3]), row[2], row[4])
    except DecodeError:
        raise Damaged("an event cannot be decoded") from None


def _undamaged(rows: list[Row]) -> Iterator[Placed]:
    for row in rows:
        with suppress(Damaged):
            yield Placed(row[1], _entry(row))


async def _decode_into(entries: list[Entry], rows: list[Row]) -> None:
    entries += map(_entry, rows)
