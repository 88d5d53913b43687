"""Rebuilding the projections from the log, one conflict at a time, which is safe while servers run."""

from collections.abc import Sequence
from typing import Any, Final

from msgspec.json import decode, encode

from domain.engine.log import Entry
from projections.summary import format_stamp, rebuild
from service.store.database import Database
from service.store.log import Log
from service.store.summaries import checkpoint_rows, summary_row

_THIS_CONFLICT: Final = "table_id = %(table)s AND conflict_id = %(conflict)s"
_LAST_VERSION: Final = 2**31 - 1

_EVERY_CONFLICT: Final = """
    SELECT table_id, conflict_id FROM entries WHERE version = 1
    UNION SELECT table_id, conflict_id FROM summaries UNION SELECT table_id, conflict_id FROM checkpoints ORDER BY 1, 2
"""

# One statement, so that all its parts are of one moment.
_STORED: Final = f"""
    SELECT (SELECT coalesce(max(version), 0) FROM entries WHERE {_THIS_CONFLICT}),
           (SELECT position FROM entries WHERE {_THIS_CONFLICT} AND version = 1),
           (SELECT to_json(s) FROM summaries s WHERE {_THIS_CONFLICT}),
           (SELECT json_agg(json_build_object('version', version, 'state', CASE WHEN format = %(format)s THEN state END)
                            ORDER BY version) FROM checkpoints WHERE {_THIS_CONFLICT})
"""


async def every_conflict(database: Database) -> list[tuple[str, str]]:
    return [(table, conflict) for table, conflict in await database.rows(_EVERY_CONFLICT)]


async def rebuild_conflict(database: Database, table: str, conflict: str, *, check: bool) -> bool:
    """Whether the stored projections differed from the log's. Only a repair locks or writes anything."""
    key = {"table": table, "conflict": conflict, "format": format_stamp()}
    [(version, position, *stored)] = await database.rows(_STORED, key)
    entries = await Log(database).entries(table, conflict, 0, version)
    if len(entries) < version:  # Its table has just been erased.
        return False
    summary, checkpoints = rows = _rows(table, entries)
    expected = decode(encode([summary and summary | {"position": position}, checkpoints]))
    differs: bool = [each and decode(each) for each in stored] != expected
    if differs and not check:
        await _repair(database, key, entries, rows)
    return differs


async def _repair(database: Database, key: dict[str, str], entries: list[Entry], rows: Sequence[Any]) -> None:
    """Play at the table waits for this. Only a conflict that has just moved on is replayed meanwhile."""
    async with database.transaction() as connection:
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '1min'")
        if not (await connection.execute("SELECT FROM tables WHERE id = %(table)s FOR NO KEY UPDATE", key)).rowcount:
            return
        if later := await Log(database).entries(key["table"], key["conflict"], len(entries), _LAST_VERSION):
            rows = _rows(key["table"], entries + later)
        for projection in ("summaries", "checkpoints"):
            await connection.execute(f"DELETE FROM {projection} WHERE {_THIS_CONFLICT}", key)
        if entries:
            as_json = [each and encode(each).decode() for each in rows]
            await connection.execute("SELECT project(json_populate_record(NULL::summaries, %s), %s)", as_json)


def _rows(table: str, entries: Sequence[Entry]) -> tuple[Any, Any]:
    if not entries:
        return None, None
    summary, checkpoints = rebuild(entries)
    return summary_row(table, summary), checkpoint_rows(checkpoints)
