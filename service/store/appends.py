"""Writing to the log: a request's entries and projections are stored together, or not at all."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple

from msgspec import Raw
from msgspec.json import encode
from msgspec.structs import asdict

from domain.engine.events import Seated
from domain.engine.transaction import Written
from domain.refusals import Refused
from projections.summary import Projected
from service import shares
from service.store.batcher import Batcher
from service.store.database import Database
from service.store.summaries import checkpoint_rows, summary_row

_LOCKED: Final = -1
_LONGEST_PAUSE_SECONDS: Final = 0.2
_BATCHED_BYTES: Final = 32 * 1024


class Once(NamedTuple):
    """A seat's idempotency key, and a hash of the request that it came with."""

    seat: str
    key: str
    fingerprint: str


def key_reused() -> Refused:
    return Refused("idempotency_key_reused", "This Idempotency-Key has already been used for another request.")


class Append(NamedTuple):
    table: str
    previous: str | None
    """The head hash that the entries were decided on."""
    written: Sequence[Written]
    projected: Projected
    once: Once | None


class _Row(NamedTuple):
    table: str
    json: bytes


class Appends:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._batched = Batcher(self._append_all, halve_above=16)

    async def append(self, append: Append, meanwhile: Callable[[], object] | None = None) -> int | None:
        """Gives the table's position before the entries, or None if the append lost a race.

        `meanwhile` is work that this process can do while the database does its own.

        A batch passes over a table whose row is locked. Its appends wait here, where they hold up no other table's.
        """
        row, pause = _Row(append.table, encode(_as_row(append))), 0.001
        while (position := await self._send(row, meanwhile)) == _LOCKED:
            await asyncio.sleep(pause)
            pause, meanwhile = min(pause * 1.5, _LONGEST_PAUSE_SECONDS), None
        if meter := shares.current():
            meter.written += len(row.json)
        return position

    async def _send(self, row: _Row, meanwhile: Callable[[], object] | None) -> int | None:
        """A large append goes alone, so that no other table's waits for it."""
        if len(row.json) > _BATCHED_BYTES:
            return (await self._append_all([row]))[0]
        position = self._batched(row)
        if meanwhile:
            await asyncio.sleep(0)  # Lets the batch leave first.
            meanwhile()
        return await position

    async def _append_all(self, batch: list[_Row]) -> list[int | None]:
        tables = f"{{{','.join({each.table for each in batch})}}}"
        rows = encode([Raw(each.json) for each in batch]).decode()
        return [position for (position,) in await self._database.rows("SELECT append(%s, %s)", [tables, rows])]


def _as_row(append: Append) -> dict[str, Any]:
    seat, key, fingerprint = append.once or (None, None, None)
    return {
        "table_id": append.table,
        "conflict_id": append.projected.conflict.id,
        "previous": append.previous,
        "seat_id": seat,
        "key": key,
        "fingerprint": fingerprint,
        "wrote": len(append.written),
        "seated": _newly_seated(append.written) or None,
        "entries": [_entry_row(n, each) for n, each in enumerate(append.written, 1)],
        "events": [
            {"version": each.conflict.version, "index": index, "body": Raw(body), "salt": salt}
            for each in append.written
            for index, (body, salt) in enumerate(each.records)
        ],
        "summary": summary_row(append.table, append.projected.summary),
        "checkpoints": checkpoint_rows(append.projected.checkpoints),
    }


def _newly_seated(written: Sequence[Written]) -> list[str]:
    """The append loses if one of these seats has meanwhile been deleted, or made a spectator."""
    return [event.seat for each in written for event in each.entry.events if type(event) is Seated and event.seat]


def _entry_row(n: int, written: Written) -> dict[str, Any]:
    entry = written.entry
    rewind = entry.header.kind != "play" and entry.rewind
    reach = min(rewind.strikes + rewind.restores) if rewind else None
    return asdict(entry.header) | {"n": n, "hash": entry.hash, "reach": reach}
