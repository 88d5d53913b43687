"""Each table's characters and their revisions. The roster catches up with the log before it is read or edited."""

import asyncio
import unicodedata
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, Final
from weakref import WeakValueDictionary

from msgspec.json import Decoder, decode, encode
from msgspec.structs import replace

from domain.refusals import Missing, Refused
from domain.rulesets import RULESETS
from projections.characters import Appearance, Revision, Roster, Saved, Step
from service.shares import aside
from service.store.database import Connection, Database, Row
from service.store.steps import Steps
from service.store.tables import no_such_table

MAX_CHARACTERS: Final = 5000
PAGE_BYTES: Final = 2 * 2**20

Key = tuple[str, str]

# A seat that has since gone, or become a spectator's, plays nobody.
_CHARACTER: Final = """ruleset, state, (
    SELECT id FROM seats s WHERE (s.table_id, s.id) = (c.table_id, c.seat) AND role <> 'spectator')"""
_FILTERS: Final = {
    "ruleset": "ruleset = %(ruleset)s",
    "ids": "id = ANY (%(ids)s)",
    "names": "name = ANY (%(names)s)",
    "ref": "ref = %(ref)s",
    "seat": "seat = %(seat)s",
    "template": "template = %(template)s",
    "retired": "retired = %(retired)s",
    "after": "(ruleset, id) > (split_part(%(after)s, '/', 1), split_part(%(after)s, '/', 2))",
}
_STORE: Final = """
    WITH c AS (
        INSERT INTO characters SELECT * FROM json_populate_recordset(NULL::characters, %(characters)s)
        ON CONFLICT (table_id, ruleset, id) DO UPDATE SET (name, ref, seat, template, retired, state)
        = (excluded.name, excluded.ref, excluded.seat, excluded.template, excluded.retired, excluded.state)
    ), a AS (
        INSERT INTO appearances SELECT * FROM json_populate_recordset(NULL::appearances, %(appearances)s)
        ON CONFLICT (table_id, conflict_id) DO UPDATE SET state = excluded.state
    )
    INSERT INTO character_records SELECT * FROM json_populate_recordset(NULL::character_records, %(records)s)
"""


class Rosters:
    def __init__(self, database: Database, steps: Steps) -> None:
        self._database, self._steps = database, steps
        self._busy: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def page(self, table: str, limit: int, **filters: Any) -> tuple[list[Saved[Any]], bool]:
        """Characters by game and id, and whether there are more. A filter that is None does not apply."""
        await self._catch_up(table)
        filters["names"] = filters.get("names") and [*map(matched, filters["names"])]
        where = "".join(f" AND {_FILTERS[name]}" for name, value in filters.items() if value is not None)
        sql = f"SELECT {_CHARACTER} FROM characters c WHERE table_id = %(table)s {where} ORDER BY ruleset, c.id"
        rows, more = await self._bounded(sql, "state", limit, filters | {"table": table})
        return await aside(lambda: [*map(_saved, rows)]), more

    async def these(self, table: str, ruleset: str, ids: Iterable[str]) -> dict[str, Saved[Any]]:
        await self._catch_up(table)
        async with self._database.connection() as connection:
            found = await _load(connection, table, {(ruleset, id) for id in ids})
        return {id: saved for (_, id), saved in found.items()}

    async def get(self, table: str, ruleset: str, id: str) -> Saved[Any]:
        if saved := (await self.these(table, ruleset, [id])).get(id):
            return saved
        raise no_such_character()

    async def history(self, table: str, key: Key, before: int, limit: int) -> tuple[list[Revision], bool]:
        """A character's revisions, newest first, and whether there are more."""
        sql = """SELECT record FROM character_records WHERE (table_id, ruleset, id) = (%(table)s, %(ruleset)s, %(id)s)
                 AND revision < %(before)s ORDER BY revision DESC"""
        asked = {"table": table, "ruleset": key[0], "id": key[1], "before": before}
        rows, more = await self._bounded(sql, "record", limit, asked)
        return await aside(lambda: [decode(record, type=Revision) for (record,) in rows]), more

    async def sheets_at(self, table: str, ruleset: str, revisions: Mapping[str, int]) -> dict[str, Any]:
        """Each of these characters' sheets as it was at that revision."""
        rows = await self._database.rows(
            """SELECT id, record->'sheet' FROM character_records WHERE table_id = %s AND ruleset = %s
               AND (id, revision) IN (SELECT * FROM unnest(%s::text[], %s::integer[]))""",
            [table, ruleset, [*revisions], [*revisions.values()]],
        )
        return {id: decode(sheet, type=RULESETS[ruleset].sheet) for id, sheet in rows}

    @asynccontextmanager
    async def editing(self, table: str, key: Key) -> AsyncIterator[Roster]:
        """A roster that holds this character, if there is one. What the block saves in it is stored."""
        await self._catch_up(table)
        async with self._busy.setdefault(table, asyncio.Lock()), self._database.transaction() as connection:
            await _lock(connection, table)
            roster = Roster(await _load(connection, table, {key}), {})
            was_listed = key in roster.characters and not roster.characters[key].retired
            yield roster
            if roster.revisions:
                if not was_listed:
                    await _require_room(connection, table)
                await connection.execute(_STORE, _as_rows(table, roster))

    async def _catch_up(self, table: str) -> None:
        sql = """SELECT t.position, coalesce(r.position, 0) FROM tables t
                 LEFT JOIN rosters r ON r.table_id = t.id WHERE t.id = %s"""
        async with self._busy.setdefault(table, asyncio.Lock()):
            if not (rows := await self._database.rows(sql, [table])):
                raise no_such_table()
            [(head, position)] = rows
            while position < head:
                steps, reached = await self._steps.page(table, position)
                position = await self._follow(table, position, steps, reached if reached > position else head)

    async def _follow(self, table: str, start: int, steps: list[Step], reached: int) -> int:
        """Gives the position that the roster has reached, which another process may have moved on from `start`."""
        games = {step.conflict.id: step.conflict.ruleset.id for step in steps}
        keys = await aside(lambda: _cast_of(steps))
        async with self._database.transaction() as connection:
            position, upgraded_at = await _lock(connection, table)
            if position != start:
                return position
            sql = "SELECT conflict_id, state FROM appearances WHERE table_id = %s AND conflict_id = ANY (%s::uuid[])"
            rows = await (await connection.execute(sql, [table, [*games]])).fetchall()
            appearances = {conflict: _appearances(games[conflict]).decode(state) for conflict, state in rows}
            keys |= {(games[conflict], id) for conflict, known in appearances.items() for id in known}
            roster = Roster(await _load(connection, table, keys), appearances, upgraded_at)
            await connection.execute(_STORE, await aside(lambda: _followed(table, roster, steps)))
            await connection.execute("UPDATE rosters SET position = %s WHERE table_id = %s", [reached, table])
        return reached

    async def _bounded(self, sql: str, body: str, limit: int, params: dict[str, Any]) -> tuple[list[Row], bool]:
        """The first rows of a query, until there are `limit` or their `body` columns fill a page."""
        rows = await self._database.rows(
            f"""SELECT * FROM (
                    SELECT *, lead(true) OVER (),
                           sum(octet_length({body}::text)) OVER (ROWS UNBOUNDED PRECEDING) AS bytes
                    FROM ({sql} LIMIT %(limit)s + 1) AS found) AS measured
                WHERE bytes - octet_length({body}::text) < {PAGE_BYTES} LIMIT %(limit)s""",
            params | {"limit": limit},
        )
        return [row[:-2] for row in rows], bool(rows and rows[-1][-2])


def matched(name: str) -> str:
    """A name as it is looked up: case, spacing and the keyboard that typed it do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def no_such_character() -> Missing:
    return Missing("no_such_character", "This table has no such character.")


async def _lock(connection: Connection, table: str) -> tuple[int, int]:
    """The roster has a lock of its own, so that play never waits for it. Gives its `position` and `upgraded_at`."""
    sql = """INSERT INTO rosters SELECT id FROM tables WHERE id = %s FOR KEY SHARE
             ON CONFLICT (table_id) DO UPDATE SET position = rosters.position RETURNING position, upgraded_at"""
    if not (row := await (await connection.execute(sql, [table])).fetchone()):
        raise no_such_table()
    return row[0], row[1]


async def _load(connection: Connection, table: str, keys: set[Key]) -> dict[Key, Saved[Any]]:
    sql = f"""SELECT {_CHARACTER} FROM characters c
              WHERE table_id = %s AND (ruleset, id) IN (SELECT * FROM unnest(%s::text[], %s::text[]))"""
    found = await connection.execute(sql, [table, [ruleset for ruleset, _ in keys], [id for _, id in keys]])
    return {saved.key: saved for saved in map(_saved, await found.fetchall())}


async def _require_room(connection: Connection, table: str) -> None:
    sql = f"SELECT FROM characters WHERE table_id = %s AND NOT retired OFFSET {MAX_CHARACTERS - 1} LIMIT 1"
    if (await connection.execute(sql, [table])).rowcount:
        raise Refused("too_many_characters", f"A table has {MAX_CHARACTERS:,} characters at the most; retire some.")


def _cast_of(steps: list[Step]) -> set[Key]:
    return {(step.conflict.ruleset.id, each.id) for step in steps for each in step.conflict.standing.cast}


def _followed(table: str, roster: Roster, steps: list[Step]) -> dict[str, str]:
    for step in steps:
        roster.follow(step)
    return _as_rows(table, roster)


def _as_rows(table: str, roster: Roster) -> dict[str, str]:
    rows: dict[str, list[dict[str, Any]]] = {
        "characters": [
            {"ruleset": each.ruleset, "id": each.sheet.id, "name": matched(each.sheet.name), "ref": each.sheet.ref}
            | {"seat": each.seat, "template": each.template, "retired": each.retired, "state": each}
            for each in roster.characters.values()
        ],
        "appearances": [{"conflict_id": conflict, "state": known} for conflict, known in roster.appearances.items()],
        "records": [
            {"ruleset": ruleset, "id": each.sheet["id"], "revision": each.revision, "record": each}
            for ruleset, each in roster.revisions
        ],
    }
    return {name: encode([row | {"table_id": table} for row in these]).decode() for name, these in rows.items()}


def _saved(row: Row) -> Saved[Any]:
    ruleset, state, seat = row
    return replace(_character(ruleset).decode(state), seat=seat)


@cache
def _character(ruleset: str) -> Decoder[Saved[Any]]:
    return Decoder(Saved[RULESETS[ruleset].sheet])  # type: ignore[misc]


@cache
def _appearances(ruleset: str) -> Decoder[dict[str, Appearance[Any]]]:
    return Decoder(dict[str, Appearance[RULESETS[ruleset].sheet]])  # type: ignore[misc]
