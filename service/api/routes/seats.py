"""Seats and their tokens."""

from collections.abc import Callable
from typing import Annotated

from msgspec import UNSET, Meta
from msgspec.structs import asdict, replace

from domain.engine import seating
from domain.engine.transaction import Transaction
from domain.messages import Message
from domain.refusals import Refused
from service.api.access import Token, Unauthorized, hash_of
from service.api.call import Call
from service.api.endpoint import ADMIN, GM, SEATS, endpoint
from service.api.requests import NewSeat, SeatChange
from service.store.seats import Seat, Seats
from service.store.tables import Table

MANAGERS = [*GM, *ADMIN]


class IssuedSeat(Seat):
    """A seat with a new token, which is shown only now, and a console link that carries it."""

    token: str
    link: str


class SeatList(Message):
    """A table's seats, oldest first."""

    items: list[Seat]


class Claim(Message):
    """The token to swap for, if the client makes it: `moot_` and 32 random bytes in URL-safe base64, unpadded.

    A client that stores its own token first loses nothing if the reply is lost: it tries that token. Without one, Moot
    makes a token, and only the reply has it.
    """

    token: Annotated[str, Meta(min_length=48, max_length=48, pattern="^moot_[A-Za-z0-9_-]{43}$")] | None = None


class Me(Message):
    """Whose token this is. A `private` token came from a swap, so nobody else has seen it."""

    seat: Seat
    table: Table
    private: bool


@endpoint("POST /v1/tables/{table}/seats", MANAGERS, 201, [422])
async def add_seat(call: Call, body: NewSeat) -> IssuedSeat:
    """Add a seat. If another has its name, it is numbered: the second Sam is Sam 2."""
    token = Token.new()
    async with call.moot.changing_seats(call.table) as seats:
        return _issued(call, await seats.add(body.name, body.role, body.physical_dice, body.ref, token.hash), token)


@endpoint("GET /v1/tables/{table}/seats", [*SEATS, *ADMIN])
async def list_seats(call: Call) -> SeatList:
    """List a table's seats."""
    return SeatList(await call.moot.tables.seats(call.table))


@endpoint("PATCH /v1/tables/{table}/seats/{seat}", MANAGERS, errors=[422])
async def change_seat(call: Call, body: SeatChange) -> Seat:
    """Change a seat. The participants of one that becomes a spectator pass to the GM."""
    changes = {field: value for field, value in asdict(body).items() if value is not UNSET}
    async with call.moot.changing_seats(call.table) as seats:
        seat = await seats.save(replace(await seats.get(call.path["seat"]), **changes))
        await seats.require_a_gm()
    if seat.role == "spectator":
        await _release(call, seat.id)
    return seat


@endpoint("DELETE /v1/tables/{table}/seats/{seat}", MANAGERS, 204, [422])
async def delete_seat(call: Call) -> None:
    """Delete a seat. Its tokens stop working, and its participants pass to the GM."""
    # It is a spectator until its participants are released, so that a retry after a crash still finds it.
    await change_seat.route(call, SeatChange(role="spectator"))
    async with call.moot.changing_seats(call.table) as seats:
        await seats.delete(call.path["seat"])


@endpoint("POST /v1/tables/{table}/seats/{seat}/token", MANAGERS, 201, [422])
async def reissue_token(call: Call) -> IssuedSeat:
    """Replace all of a seat's tokens with a new one. Each unfinished conflict in which it plays says so in its log."""
    async with call.moot.changing_seats(call.table) as seats:
        seat = await seats.get(call.path["seat"])
    await _in_each_conflict(
        call, seat.id, lambda transaction: seating.announce_reissue(transaction, seat.id, seat.name), False
    )
    token = Token.new()
    async with call.moot.changing_seats(call.table) as seats:
        return _issued(call, await seats.reissue((await seats.get(seat.id)).id, token.hash), token)


@endpoint("GET /v1/me", SEATS)
async def get_me(call: Call) -> Me:
    """Read this token's seat and table."""
    return Me(call.seat, await call.moot.tables.get(call.table), bool(call.bearer and call.bearer.private))


@endpoint("POST /v1/me/token", SEATS, 201, [422])
async def swap_token(call: Call, body: Claim) -> IssuedSeat:
    """Swap this token for one that the GM never saw. The old one stops working."""
    token = Token(body.token, hash_of(body.token)) if body.token else Token.new()
    async with call.moot.changing_seats(call.table) as seats:
        await _require_still_held(call, seats)
        if await seats.knows(token.hash):
            raise Refused("token_in_use", "That token is in use. Make a new one at random.")
        await seats.revoke(call.seat.id, call.token_hash)
        return _issued(call, await seats.add_token(call.seat.id, token.hash, private=True), token)


@endpoint("POST /v1/me/devices", SEATS, 201, [422])
async def add_device(call: Call) -> IssuedSeat:
    """Make a further token for this seat. Its link signs a second device in."""
    token = Token.new()
    async with call.moot.changing_seats(call.table) as seats:
        await _require_still_held(call, seats)
        return _issued(call, await seats.add_token(call.seat.id, token.hash), token)


def link_for(call: Call, token: Token) -> str:
    """Browsers never send a fragment, so the token reaches no proxy's log."""
    return f"{call.base_url}/#token={token.text}"


def _issued(call: Call, seat: Seat, token: Token) -> IssuedSeat:
    return IssuedSeat(**asdict(seat), token=token.text, link=link_for(call, token))


async def _require_still_held(call: Call, seats: Seats) -> None:
    if not await seats.holds(call.seat.id, call.token_hash):
        raise Unauthorized("This token has been revoked.")


async def _release(call: Call, seat: str) -> None:
    await _in_each_conflict(call, seat, lambda transaction: seating.release(transaction, seat), None)


async def _in_each_conflict(call: Call, seat: str, write: Callable[[Transaction], None], finished: bool | None) -> None:
    async def decide(transaction: Transaction) -> None:
        write(transaction)

    for _, summary in await call.moot.summaries.of_table(call.table, seat=seat, finished=finished):
        await call.transact(decide, summary.conflict.id)
