"""What a player arranges so that the table need not wait for them: standing orders, and loans of their characters."""

from domain.engine import orders
from domain.engine.transaction import Transaction
from domain.messages import Message
from domain.refusals import Missing
from domain.text import Id
from service.api.call import Call
from service.api.endpoint import GM, PLAYER, endpoint
from service.api.opening import is_character_id
from service.api.replies import Result
from service.store.seats import Seat


class Loan(Message):
    """The `seat` of the player who is to be the deputy."""

    seat: Id


class Resumption(Message):
    """A request to let standing orders answer. It is refused if the game has moved on since `expected_version`."""

    expected_version: int | None = None


@endpoint("PUT /v1/me/standing-orders", PLAYER)
async def give_standing_orders(call: Call) -> Seat:
    """Ask not to be waited for. In each of the table's conflicts, Moot declines this seat's reactions at once.

    It never passes a turn. A reaction that is awaited already is declined now.
    """
    return await _set_orders(call, True)


@endpoint("DELETE /v1/me/standing-orders", PLAYER)
async def withdraw_standing_orders(call: Call) -> Seat:
    """Have the table wait for this seat's reactions again."""
    return await _set_orders(call, False)


@endpoint("POST /v1/conflicts/{id}/standing-orders", GM, 201, [409, 422], idempotent=True)
async def resume_standing_orders(call: Call, body: Resumption) -> Result:
    """Let standing orders answer the reactions that an undo left open, which are the conflict's `held_orders`."""

    async def decide(transaction: Transaction) -> None:
        transaction.expect(body.expected_version)
        orders.answer_held(transaction)

    return call.result(await call.transact(decide))


@endpoint("PUT /v1/me/loans/{character}", PLAYER, errors=[422])
async def lend_character(call: Call, body: Loan) -> Seat:
    """Lend a character to another player, in every unfinished conflict and in those to come.

    The deputy plays them and sees their secrets, in place of this seat.
    """
    character = _character_in_path(call)
    if not await _owns(call, character):
        raise _not_its_own()
    async with call.moot.changing_seats(call.table) as seats:
        seat = await seats.lend(call.seat.id, character, body.seat)
    await call.in_each_conflict(call.follow_absences, seat=seat.id, participant=character)
    return seat


@endpoint("DELETE /v1/me/loans/{character}", PLAYER)
async def take_character_back(call: Call) -> Seat:
    """End a loan. If there is none, nothing changes."""
    character = _character_in_path(call)
    async with call.moot.changing_seats(call.table) as seats:
        seat = await seats.take_back(call.seat.id, character)
    await call.in_each_conflict(call.follow_absences, seat=seat.id, participant=character)
    return seat


async def _set_orders(call: Call, given: bool) -> Seat:
    async with call.moot.changing_seats(call.table) as seats:
        seat = await seats.set_orders(call.seat.id, given)
    await call.in_each_conflict(call.follow_absences, seat=seat.id, finished=False)
    return seat


async def _owns(call: Call, character: str) -> bool:
    """Whether this seat owns the character: on the roster, or in a conflict that is under way, as with an extra."""
    seat, moot = call.seat.id, call.moot
    saved, _ = await moot.rosters.page(call.table, 1, ids=[character], seat=seat)
    playing = await moot.summaries.of_table(call.table, seat=seat, participant=character, finished=False)
    return bool(saved) or any(each.owners.get(character) == seat for _, each in playing)


def _character_in_path(call: Call) -> str:
    if is_character_id(character := call.path["character"]):
        return character
    raise _not_its_own()


def _not_its_own() -> Missing:
    return Missing("no_such_character", "This seat has no such character of its own.")
