"""Each table's tally of dice and corrections. It catches up with the log when it is read, so play pays nothing."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import Final
from weakref import WeakValueDictionary

from msgspec import DecodeError
from msgspec.json import Decoder, decode, encode
from psycopg import IntegrityError, OperationalError

from domain.engine.events import Rolled, Seated
from projections.stamp import stamp
from projections.tally import THE_GM, Tally, tallied
from service.shares import aside
from service.store.database import Database, Row
from service.store.log import Damaged
from service.store.summaries import Summaries
from service.store.tables import no_such_table

PAGE: Final = 500
_FORMAT: Final = stamp(Tally)
_decode_event: Final = Decoder(Rolled | Seated).decode

_STORED: Final = """
    SELECT t.position, y.position, y.state FROM tables t
    LEFT JOIN tallies y ON y.table_id = t.id AND y.format = %s AND y.position <= t.position WHERE t.id = %s
"""
_STORE: Final = """
    INSERT INTO tallies VALUES (%s, %s, %s, %s) ON CONFLICT (table_id)
    DO UPDATE SET (position, format, state) = (excluded.position, excluded.format, excluded.state) RETURNING 1
"""
_IN_PAGE: Final = "e.table_id = %(table)s AND e.position > %(after)s AND e.position <= %(last)s"
_OF_ENTRY: Final = "(v.table_id, v.conflict_id, v.version) = (e.table_id, e.conflict_id, e.version)"

# An event is stored as canonical JSON, so LIKE finds its type without parsing a large setup. Only secrets have a salt.
# An entry's seatings come before its rolls, since whoever is brought in rolls as their new seat.
_ROLLS_AND_SEATINGS: Final = f"""
    SELECT e.conflict_id, e.version, body,
           CASE WHEN e.kind = 'roll' THEN CASE WHEN s.role = 'gm' THEN '' ELSE e.seat_id::text END END
    FROM entries e LEFT JOIN seats s ON (s.table_id, s.id) = (e.table_id, e.seat_id)
    JOIN LATERAL (SELECT body, index FROM events v WHERE {_OF_ENTRY} AND index > 0 AND salt IS NULL
                  AND body::text LIKE ANY (ARRAY['%%"type":"rolled"%%', '%%"type":"seated"%%']) OFFSET 0) v ON true
    WHERE {_IN_PAGE} ORDER BY e.position, body::text LIKE '%%"type":"rolled"%%', index
"""
_MADE: Final = f"""
    SELECT coalesce(seat_id::text, ''), kind, count(*) FROM entries e
    WHERE {_IN_PAGE} AND (kind IN ('undo', 'amendment') OR kind = 'dispute' AND EXISTS (
        SELECT FROM events v WHERE {_OF_ENTRY} AND body::text LIKE '%%"type":"disputed"%%'))
    GROUP BY 1, 2
"""


class Tallies:
    def __init__(self, database: Database, summaries: Summaries) -> None:
        self._database, self._summaries = database, summaries
        self._following: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def current(self, table: str) -> Tally:
        async with self._following.setdefault(table, asyncio.Lock()):
            if not (rows := await self._database.rows(_STORED, [_FORMAT, table])):
                raise no_such_table()
            [(head, position, state)] = rows
            try:
                tally = decode(state or "", type=Tally)
            except DecodeError:
                tally, position = Tally(), 0
            for after in range(position, head, PAGE):
                tally = await self._with_page(tally, table, after, last := min(after + PAGE, head))
                # The reader has its answer even if the disk is full, or the table has just been erased.
                with suppress(OperationalError, IntegrityError):
                    await self._database.rows(_STORE, [table, last, _FORMAT, encode(tally).decode()])
            return tally

    async def _with_page(self, tally: Tally, table: str, after: int, last: int) -> Tally:
        page = {"table": table, "after": after, "last": last}
        rows, made = await self._database.rows(_ROLLS_AND_SEATINGS, page), await self._database.rows(_MADE, page)
        opened = await self._database.rows(f"SELECT conflict_id FROM entries e WHERE {_IN_PAGE} AND version = 1", page)
        seatings: dict[str, dict[str, str | None]] = {conflict: {} for (conflict,) in opened}
        for conflict, version, *_ in rows:
            if conflict not in seatings:
                seatings[conflict] = {}
                with suppress(Damaged):
                    seatings[conflict] |= (await self._summaries.at(table, conflict, version - 1)).seating
        return await aside(lambda: tallied(tally, _by_seat(rows, seatings), made))


def _by_seat(rows: list[Row], seatings: dict[str, dict[str, str | None]]) -> Iterator[tuple[str, Rolled]]:
    """An ordinary roll is its roller's. Any other belongs to the seat that plays its participant."""
    for conflict, _, body, roller in rows:
        with suppress(DecodeError):
            match event := _decode_event(body):
                case Seated():
                    seatings[conflict][event.participant] = event.seat
                case Rolled():
                    player = seatings[conflict].get(event.participant or "")
                    yield (player if roller is None else roller) or THE_GM, event
