"""The fields of each game's setup that a table keeps from one conflict to the next."""

from typing import Any

from msgspec.json import decode, encode

from service.store.database import Database

_SAVE = """
    INSERT INTO house_rules SELECT id, %(ruleset)s, %(fields)s FROM tables WHERE id = %(table)s FOR KEY SHARE
    ON CONFLICT (table_id, ruleset) DO UPDATE SET fields = CASE
        WHEN %(keep_others)s THEN (house_rules.fields::jsonb || excluded.fields::jsonb)::json ELSE excluded.fields END
    RETURNING fields
"""


class HouseRules:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, table: str, ruleset: str) -> dict[str, Any]:
        sql = "SELECT fields FROM house_rules WHERE table_id = %s AND ruleset = %s"
        return _fields(await self._database.rows(sql, [table, ruleset]))

    async def save(self, table: str, ruleset: str, fields: dict[str, Any], *, keep_others: bool) -> dict[str, Any]:
        asked = {"table": table, "ruleset": ruleset, "fields": encode(fields).decode(), "keep_others": keep_others}
        return _fields(await self._database.rows(_SAVE, asked))


def _fields(rows: list[tuple[Any, ...]]) -> dict[str, Any]:
    return decode(rows[0][0], type=dict[str, Any]) if rows else {}
