"""A conflict's state: cached, else read from its projections, else replayed and stored again.

The log's head says which state is current. A row that is missing, stale or undecodable is replaced when it is first
read, so an upgrade needs no step of its own.
"""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Final, TypeVar

import structlog
from cachetools import LRUCache
from msgspec import DecodeError
from msgspec.json import Decoder, encode
from psycopg import Error, OperationalError

from domain.engine.conflict import Conflict
from domain.engine.history import History
from domain.engine.log import Entry
from domain.refusals import Missing
from projections.summary import CHECKPOINT_EVERY, Projected, Summary, format_stamp, rebuild
from service.store.batcher import Batcher
from service.store.database import Database, Row, is_id
from service.store.log import Damaged, Log

T = TypeVar("T")

CACHED_CONFLICTS: Final = 4096
REPLAYS_AT_ONCE: Final = 2
_LAST_VERSION: Final = 2**31 - 1
_SUMMARY: Final = Decoder(Summary)
_CHECKPOINT: Final = Decoder(Conflict)

log = structlog.get_logger()

_HEADS: Final = """
    SELECT e.version, e.hash, CASE WHEN e.hash IS DISTINCT FROM asked.head THEN (
        SELECT state FROM summaries s
        WHERE (s.table_id, s.conflict_id, s.head, s.format) = (asked.table_id, asked.conflict_id, e.hash, %s)) END
    FROM ROWS FROM (json_to_recordset(%s) AS (table_id uuid, conflict_id uuid, head text)) WITH ORDINALITY AS asked
    LEFT JOIN LATERAL (
        SELECT version, hash FROM entries WHERE (table_id, conflict_id) = (asked.table_id, asked.conflict_id)
        ORDER BY version DESC LIMIT 1) e ON true
    ORDER BY asked.ordinality
"""

_NEAREST_CHECKPOINT: Final = """
    SELECT CASE WHEN format = %s THEN state END FROM checkpoints
    WHERE table_id = %s AND conflict_id = %s AND version <= %s ORDER BY version DESC LIMIT 1
"""

_FILTERS: Final = {
    "ruleset": "ruleset = %(ruleset)s",
    "ref": "ref = %(ref)s",
    "follows": "follows::text = %(follows)s",
    "finished": "finished = %(finished)s",
    "disputed": "disputed = %(disputed)s",
    "archived": "coalesce(archived, false) = %(archived)s",
    "participant": "%(participant)s = ANY (participants)",
    "seat": "%(seat)s = ANY (seats::text[])",
    "after": "position < %(after)s",
}


class Summaries:
    def __init__(self, database: Database, log: Log) -> None:
        self._database, self._log = database, log
        self._heads = Batcher(self._read_heads)
        self._replays: dict[tuple[str, str, int], asyncio.Task[Summary]] = {}
        self._room_to_replay = asyncio.Semaphore(REPLAYS_AT_ONCE)
        self.cache: LRUCache[tuple[str, str], Summary] = LRUCache(CACHED_CONFLICTS)
        """Holds only what has committed, and is never trusted to be the latest."""

    async def current(self, table: str, conflict: str) -> Summary:
        cached = self.cache.get((table, conflict))
        asked = {"table_id": table, "conflict_id": conflict, "head": cached.conflict.head if cached else None}
        version, head, state = await self._heads(asked) if is_id(conflict) else (None, None, None)
        if version is None:
            raise Missing("no_such_conflict", "There is no such conflict at this table.")
        if cached and head == cached.conflict.head:
            return cached
        summary = self.cache[table, conflict] = await self._read(table, conflict, version, state)
        return summary

    async def of_table(self, table: str, limit: int | None = None, **filters: object) -> list[tuple[int, Summary]]:
        """A table's conflicts with their positions, newest first, but for any that are too damaged to read.

        A filter that is None does not apply.
        """
        where = "".join(f" AND {_FILTERS[name]}" for name, value in filters.items() if value is not None)
        rows = await self._database.rows(
            f"""SELECT position, conflict_id, version, CASE WHEN format = %(format)s THEN state END FROM summaries
                WHERE table_id = %(table)s {where} ORDER BY position DESC LIMIT %(limit)s""",
            filters | {"table": table, "limit": limit, "format": format_stamp()},
        )
        found = []
        for position, *row in rows:
            with suppress(Damaged):
                found.append((position, await self._read(table, *row)))
        if limit and len(found) < len(rows) == limit:
            found += await self.of_table(table, limit - len(found), **filters | {"after": rows[-1][0]})
        return found

    async def history(self, table: str, conflict: str, since: int, last: int, lead: int = 0) -> History:
        """The log up to `last`, from far enough back to replay version `since`, and `lead` versions before it."""
        rows = await self._database.rows(_NEAREST_CHECKPOINT, [format_stamp(), table, conflict, since - lead])
        if rows and (start := _decoded(_CHECKPOINT, rows[0][0])):
            entries = await self._log.entries(table, conflict, start.version, last)
            oldest = min((entry.header.base for entry in entries[: since - start.version]), default=since)
            if oldest >= start.version:
                return History(start, entries)
            return await self.history(table, conflict, since, last, since - oldest)
        if rows or since - lead >= CHECKPOINT_EVERY:
            await self._replayed(table, conflict, last)
        return History.whole(await self._log.entries(table, conflict, 0, last))

    async def at(self, table: str, conflict: str, version: int) -> Conflict:
        with as_damage("it does not replay"):
            history = await self.history(table, conflict, version, version)
            return await asyncio.to_thread(history.at, version)

    async def _read(self, table: str, conflict: str, version: int, state: str | None) -> Summary:
        return _decoded(_SUMMARY, state) or await self._replayed(table, conflict, version)

    async def _replayed(self, table: str, conflict: str, version: int) -> Summary:
        """Requests that need the same replay share it, and it is finished even if they all leave."""
        key = table, conflict, version
        if key not in self._replays:
            self._replays[key] = asyncio.create_task(self._replay_and_store(*key))
            self._replays[key].add_done_callback(lambda _: self._replays.pop(key))
        return await asyncio.shield(self._replays[key])

    async def _replay_and_store(self, table: str, conflict: str, version: int) -> Summary:
        async with self._room_to_replay:
            try:
                entries, projected = await replay_log(self._log, table, conflict, version)
            except Damaged as damage:
                log.error("a conflict's log is damaged", conflict=conflict, why=str(damage))
                raise
            # The reader has its answer even if the disk is full or the table locked. A later one will store it.
            with suppress(OperationalError):
                await replace_projections(self._database, table, entries, projected, lock_timeout="1s")
        return projected.summary

    async def _read_heads(self, asked: list[dict[str, str | None]]) -> list[Row]:
        return await self._database.rows(_HEADS, [format_stamp(), encode(asked).decode()])


def _decoded(decoder: Decoder[T], state: str | None) -> T | None:
    try:
        return decoder.decode(state) if state else None
    except DecodeError:
        return None


async def replay_log(log: Log, table: str, conflict: str, version: int) -> tuple[list[Entry], Projected]:
    """A conflict's entries up to `version`, and their projections. The fold runs off the event loop."""
    entries = await log.entries(table, conflict, 0, version)
    if missing := {*range(1, version + 1)} - {entry.header.version for entry in entries}:
        raise Damaged(f"version {min(missing)} is missing")
    # The error is converted on the thread, since a future that is given a StopIteration never completes.
    return entries, await asyncio.to_thread(as_damage("it does not replay")(rebuild), entries)


@contextmanager
def as_damage(why: str) -> Iterator[None]:
    """A damaged log can make a fold raise anything at all, with a message that may quote a secret."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        raise Damaged(f"{why} ({type(error).__name__})") from None


async def replace_projections(
    database: Database, table: str, entries: list[Entry], projected: Projected, lock_timeout: str = "0"
) -> None:
    """Play at the table waits for this. Only a conflict that has just moved on is replayed meanwhile."""
    conflict = projected.summary.conflict.id
    async with database.transaction() as connection:
        await connection.execute(
            """SELECT set_config('lock_timeout', %s, true),
                      set_config('idle_in_transaction_session_timeout', '1min', true)""",
            [lock_timeout],
        )
        if not (await connection.execute("SELECT FROM tables WHERE id = %s FOR NO KEY UPDATE", [table])).rowcount:
            return
        if later := await Log(database).entries(table, conflict, len(entries), _LAST_VERSION):
            projected = await asyncio.to_thread(rebuild, entries + later)
        for name in ("summaries", "checkpoints"):
            await connection.execute(f"DELETE FROM {name} WHERE table_id = %s AND conflict_id = %s", [table, conflict])
        rows = summary_row(table, projected.summary), checkpoint_rows(projected.checkpoints)
        as_json = [each and encode(each).decode() for each in rows]
        await connection.execute("SELECT project(json_populate_record(NULL::summaries, %s), %s)", as_json)


def summary_row(table: str, summary: Summary) -> dict[str, Any]:
    conflict = summary.conflict
    standing = conflict.standing
    return {
        "table_id": table,
        "conflict_id": conflict.id,
        "version": conflict.version,
        "head": conflict.head,
        "format": format_stamp(),
        "ruleset": conflict.ruleset.id,
        "ref": conflict.ref,
        "follows": conflict.follows,
        "finished": standing.finished,
        "disputed": bool(conflict.disputes),
        "archived": conflict.archived,
        "participants": [each.id for each in standing.cast],
        "seats": sorted({*conflict.seating.values(), *conflict.lenders.values()}),
        "state": summary,
    }


def checkpoint_rows(checkpoints: Sequence[Conflict]) -> list[dict[str, Any]] | None:
    return [{"version": each.version, "state": each} for each in checkpoints] or None
