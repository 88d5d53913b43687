"""Opening conflicts, reading and renaming them, and saying who plays whom."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from domain.engine import seating
from domain.engine.transaction import Transaction
from domain.messages import Message, tag_of
from domain.text import Id, Name, Ref
from service.api.call import Call
from service.api.endpoint import GM, SEATS, endpoint
from service.api.inputs import body_of
from service.api.opening import opening, under_house_rules
from service.api.paging import page_of
from service.api.replies import Conflict, Result
from service.api.requests import Assignment, At, Cursor, Limit, NewConflict, OnlyRuleset


class ConflictFilters(Message):
    ruleset: OnlyRuleset = None
    finished: Annotated[bool | None, Meta(description="Only those that are finished, or only those that are not.")] = (
        None
    )
    ref: Annotated[Ref | None, Meta(description="Only those that were opened with this `ref`.")] = None
    follows: Annotated[Id | None, Meta(description="Only those that follow the conflict with this id.")] = None
    participant: Annotated[Id | None, Meta(description="Only those with this participant in their cast.")] = None
    archived: Annotated[bool, Meta(description="Give those that are archived instead.")] = False
    after: Annotated[Cursor | None, Meta(description="The `next` of the page before.")] = None
    limit: Limit = 50


class ConflictChange(Message):
    """What to change. An archived conflict is left out of the table's list, and is otherwise as it was."""

    title: Name | None = None
    archived: bool | None = None


class ConflictPage(Message):
    """Conflicts, newest first. While there are more, `next` is the `after` that gives them."""

    items: list[Conflict]
    next: int | None


@endpoint("POST /v1/tables/{table}/conflicts", GM, 201, [422], idempotent=True)
async def open_conflict(call: Call, body: NewConflict) -> Conflict:
    """Open a conflict. The table's house rules fill in what its setup leaves out."""

    async def decide() -> Transaction:
        if await call.moot.house_rules.get(call.table, tag_of(body.setup)):
            return await opening(call, await under_house_rules(call, body_of(call.sent, dict)))
        return await opening(call, body)

    _, conflict = await call.moot.referee.open(call.table, call.once, decide)
    return call.shown(conflict)


@endpoint("GET /v1/tables/{table}/conflicts", SEATS)
async def list_conflicts(call: Call, query: ConflictFilters) -> ConflictPage:
    """List a table's conflicts. A page also ends at 1 MiB."""
    found = call.moot.summaries.each_of_table(call.table, **asdict(query) | {"limit": query.limit + 1})
    shown = ((at, Conflict.of(each, call.viewer(each.seating))) async for at, each in found)
    items, last = await page_of(shown, query.limit)
    return ConflictPage(items, last if await anext(found, None) else None)


@endpoint("GET /v1/conflicts/{id}", SEATS)
async def get_conflict(call: Call, query: At) -> Conflict:
    """Read a conflict. With `at`, it is replayed to that version, and shown by today's seating."""
    return Conflict.of(*await call.conflict_at(query.at))


@endpoint("PATCH /v1/conflicts/{id}", GM, errors=[422])
async def change_conflict(call: Call, body: ConflictChange) -> Conflict:
    """Rename or archive a conflict. Its log says so."""

    async def decide(transaction: Transaction) -> None:
        seating.relabel(transaction, body.title, body.archived)

    return call.shown((await call.transact(decide)).conflict)


@endpoint("PUT /v1/conflicts/{id}/cast/{participant}", GM, errors=[422])
async def assign_participant(call: Call, body: Assignment) -> Result:
    """Say who plays a participant. The whole table sees the change."""
    participant = call.path["participant"]

    async def decide(transaction: Transaction) -> None:
        seats = await call.seats({participant: body.seat} if body.seat else {})
        seating.assign(transaction, participant, seats.get(participant))

    return call.result(await call.transact(decide))
