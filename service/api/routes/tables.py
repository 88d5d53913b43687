"""Tables: gaming groups, and what they keep from one conflict to the next."""

from typing import TYPE_CHECKING

from domain.engine.unions import union
from domain.messages import Message
from projections.characters import CHARACTERS, characters
from service.api.access import Token
from service.api.call import Call
from service.api.endpoint import ADMIN, GM, SEATS, endpoint
from service.api.requests import NewTable, OnlyRuleset
from service.api.routes.seats import link_for
from service.store.tables import Table

if TYPE_CHECKING:
    AnyCharacter = Message
else:
    AnyCharacter = union(CHARACTERS.values())


class CreatedTable(Message):
    """A new table, with the id, token and console link of its first GM's `seat`. The token is shown only now."""

    id: str
    name: str
    seat: str
    token: str
    link: str


class TableList(Message):
    """Tables, newest first."""

    items: list[Table]


class CharacterQuery(Message):
    ruleset: OnlyRuleset = None


class CharacterList(Message):
    """Characters, by game and id."""

    items: list[AnyCharacter]


@endpoint("POST /v1/tables", ADMIN, 201)
async def create_table(call: Call, body: NewTable) -> CreatedTable:
    """Make a table. It starts with one GM's seat."""
    token = Token.new()
    seat = await call.moot.tables.create(body.name, token.hash)
    return CreatedTable(seat.table, body.name, seat.id, token.text, link_for(call, token))


@endpoint("GET /v1/tables", ADMIN)
async def list_tables(call: Call) -> TableList:
    """List the tables."""
    return TableList(await call.moot.tables.all())


@endpoint("GET /v1/tables/{table}", [*SEATS, *ADMIN])
async def get_table(call: Call) -> Table:
    """Read a table."""
    return await call.moot.tables.get(call.table)


@endpoint("DELETE /v1/tables/{table}", ADMIN, 204)
async def erase_table(call: Call) -> None:
    """Erase a table. Its seats, its conflicts and its whole log go with it, for good."""
    await call.moot.tables.erase(call.table)
    call.moot.seats_changed(call.table)


@endpoint("GET /v1/tables/{table}/characters", GM)
async def list_characters(call: Call, query: CharacterQuery) -> CharacterList:
    """List the table's characters. Each has the sheet and seat of the last conflict that was opened with them."""
    found = await call.moot.summaries.of_table(call.table, ruleset=query.ruleset, latest_sheets=True)
    return CharacterList(characters(summary.conflict for _, summary in found))
