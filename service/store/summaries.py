"""Current state: cached, else read from the projection, else replayed. The log's head says which is current."""

from collections.abc import Sequence
from typing import Any, Final

from cachetools import LRUCache
from msgspec.json import Decoder, encode

from domain.engine.conflict import Conflict
from domain.refusals import Missing
from projections.summary import Summary, format_stamp, rebuild
from service.store.batcher import Batcher
from service.store.database import Database, Row, is_id
from service.store.log import Log

CACHED_CONFLICTS: Final = 4096
_decode: Final = Decoder(Summary).decode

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

_FILTERS: Final = {
    "ruleset": "ruleset = %(ruleset)s",
    "ref": "ref = %(ref)s",
    "follows": "follows::text = %(follows)s",
    "finished": "finished = %(finished)s",
    "disputed": "disputed = %(disputed)s",
    "participant": "%(participant)s = ANY (participants)",
    "seat": "%(seat)s = ANY (seats::text[])",
    "after": "position < %(after)s",
    "latest_sheets": """conflict_id IN (
        SELECT DISTINCT ON (ruleset, participant) conflict_id FROM summaries, unnest(participants) AS participant
        WHERE table_id = %(table)s ORDER BY ruleset, participant, position DESC)""",
}


class Summaries:
    def __init__(self, database: Database, log: Log) -> None:
        self._database, self._log = database, log
        self._heads = Batcher(self._read_heads)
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
        """A table's conflicts with their positions, newest first. A filter that is None does not apply."""
        where = "".join(f" AND {_FILTERS[name]}" for name, value in filters.items() if value is not None)
        rows = await self._database.rows(
            f"""SELECT position, conflict_id, version, CASE WHEN format = %(format)s THEN state END FROM summaries
                WHERE table_id = %(table)s {where} ORDER BY position DESC LIMIT %(limit)s""",
            filters | {"table": table, "limit": limit, "format": format_stamp()},
        )
        return [(position, await self._read(table, *row)) for position, *row in rows]

    async def _read(self, table: str, conflict: str, version: int, state: str | None) -> Summary:
        return _decode(state) if state else rebuild(await self._log.entries(table, conflict, 0, version)).summary

    async def _read_heads(self, asked: list[dict[str, str | None]]) -> list[Row]:
        return await self._database.rows(_HEADS, [format_stamp(), encode(asked).decode()])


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
        "participants": [each.id for each in standing.cast],
        "seats": sorted(conflict.seating.values()),
        "state": summary,
    }


def checkpoint_rows(checkpoints: Sequence[Conflict]) -> list[dict[str, Any]] | None:
    return [{"version": each.version, "state": each} for each in checkpoints] or None
