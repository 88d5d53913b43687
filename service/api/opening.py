"""From what the GM wrote down to an open conflict: with today's sheets, and under the table's house rules."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, TypeGuard, TypeVar
from uuid import uuid4

from msgspec import ValidationError, convert, to_builtins
from msgspec.json import encode
from msgspec.structs import replace

from domain.engine import orders
from domain.engine.play import open_conflict
from domain.engine.transaction import Transaction
from domain.messages import MAX_CAST, Sheet
from domain.refusals import Missing, Refused
from domain.ruleset import Ruleset
from domain.rulesets import RULESETS
from domain.text import Id, listed
from projections.characters import Saved
from projections.sheets import merged
from service.api.call import Call
from service.api.inputs import Malformed, decoded
from service.api.requests import NewConflict
from service.referee import DICE
from service.store.drafts import Plan

Fields = dict[str, Any]
P = TypeVar("P", bound=Plan)


def game_in_path(call: Call) -> Ruleset[Any]:
    if game := RULESETS.get(call.path["ruleset"]):
        return game
    raise Missing("no_such_ruleset", f"There is no such game. There are {listed(RULESETS)}.")


async def opening(call: Call, body: NewConflict) -> Transaction:
    """The opening as the rules judge it. Nothing is stored."""
    if body.follows:
        try:
            await call.moot.summaries.current(call.table, body.follows)
        except Missing:
            raise Refused("no_such_conflict", "`follows` names no conflict at this table.") from None
    seats = await call.seats(body.seats)
    asked = body.title, body.setup, seats, body.ref, body.follows, body.faces
    transaction = open_conflict(str(uuid4()), call.sender, datetime.now(UTC), DICE, *asked)
    if any(seat.standing_orders or seat.loans for seat in seats.values()):
        await call.follow_absences(transaction)
        orders.answer_new(transaction, None)
    return transaction


async def under_house_rules(call: Call, body: Fields) -> NewConflict:
    """Reads a request to open a conflict, once the house rules have filled in what its setup leaves out."""
    game = Plan(setup=body["setup"]).game
    rules = await call.moot.house_rules.get(call.table, game) if game else {}
    new: NewConflict = decoded(encode(body | {"setup": _filled(body["setup"], rules)}).decode(), NewConflict)
    return new


def _filled(given: Any, defaults: Any) -> Any:
    if isinstance(given, dict) and isinstance(defaults, dict):
        return defaults | {key: _filled(value, defaults.get(key)) for key, value in given.items()}
    return given


async def as_of_now(call: Call, plan: P, earlier: Plan) -> P:
    """The plan, with a revision in `based_on` for each of its characters. 0 is for one who is not saved yet.

    Where it gives none, a sheet that is unchanged from the `earlier` plan keeps that plan's, and any other takes the
    roster's present one.
    """
    sheets, before = sheets_in(plan), sheets_in(earlier)
    saved = await call.moot.rosters.these(call.table, plan.game, sheets) if plan.game else {}

    def revision(id: str) -> int:
        if id in before and (sheets[id] == before[id] or not _follows(earlier, id, saved)):
            return earlier.based_on[id]
        return saved[id].revision if id in saved else 0

    return replace(plan, based_on={id: plan.based_on.get(id, revision(id)) for id in sheets})


def _follows(plan: Plan, id: str, saved: Mapping[str, Saved[Any]]) -> bool:
    """Of those who were first saved after they were put in a plan, only players' characters follow the roster."""
    return id in saved and bool(plan.based_on[id] or saved[id].seat)


async def up_to_date(call: Call, plan: P) -> P:
    """The plan, with all that has happened to its saved characters since it was made."""
    if not plan.game:
        return plan
    game, rosters = RULESETS[plan.game], call.moot.rosters
    saved = await rosters.these(call.table, game.id, plan.based_on)
    followed = {id: plan.based_on[id] or 1 for id in saved if _follows(plan, id, saved)}
    then = await rosters.sheets_at(call.table, game.id, followed)
    based_on = dict(plan.based_on)

    def current(fields: Any) -> Any:
        if not (planned := sheet_in(game, fields)) or planned.id not in then:
            return fields
        based_on[planned.id] = saved[planned.id].revision
        sheet = merged(game, saved[planned.id].sheet, then[planned.id], planned)
        return fields if sheet == planned else to_builtins(sheet)

    cast = {"participants": [*map(current, cast_of(plan))]} if cast_of(plan) else {}
    wings = [*map(current, plan.wings)]
    seated = {seat.id for seat in await call.moot.tables.seats(call.table) if seat.role != "spectator"}
    seats = {who: seat for who, seat in plan.seats.items() if seat in seated}
    return replace(plan, setup=plan.setup | cast, wings=wings, based_on=based_on, seats=seats)


def cast_of(plan: Plan) -> list[Any]:
    return cast if isinstance(cast := plan.setup.get("participants"), list) else []


def sheets_in(plan: Plan) -> dict[str, Fields]:
    """The sheets of the plan's cast and wings, by id. Those with no valid id yet are left out."""
    sheets = (each for each in (*cast_of(plan)[:MAX_CAST], *plan.wings) if isinstance(each, dict))
    return {each["id"]: each for each in sheets if is_character_id(each.get("id"))}


def is_character_id(id: Any) -> TypeGuard[str]:
    try:
        return bool(convert(id, Id))
    except ValidationError:
        return False


def sheet_in(game: Ruleset[Any], fields: Any) -> Sheet | None:
    """None if it is unfinished."""
    try:
        sheet: Sheet = decoded(encode(fields).decode(), game.sheet)
    except Malformed:
        return None
    return sheet
