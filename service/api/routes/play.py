"""Playing: what can be done, its odds, and doing it."""

from collections.abc import Sequence
from typing import Literal

from domain.engine import odds, play
from domain.engine.transaction import Transaction
from domain.engine.unions import AnyCommand
from domain.messages import Message
from domain.ruleset import Param
from service.api.call import Call
from service.api.endpoint import PLAYERS, SEATS, endpoint
from service.api.replies import Result
from service.api.requests import CommandRequest, OddsRequest


class Move(Message):
    """Something that this seat may do now. An `override` is one of the GM's adjustments or early endings."""

    label: str
    kind: Literal["play", "override"]
    command: AnyCommand
    params: Sequence[Param]


class MoveList(Message):
    """The moves at this `version` of the conflict."""

    version: int
    items: list[Move]


@endpoint("GET /v1/conflicts/{id}/moves", SEATS)
async def list_moves(call: Call) -> MoveList:
    """List what this seat may do now. Each command is accepted as it is, or varied within its params."""
    conflict = await call.conflict()
    moves = play.moves(conflict, call.viewer(conflict.seating))
    return MoveList(conflict.version, [Move(each.label, each.kind, each.command, each.params) for each in moves])


@endpoint("POST /v1/conflicts/{id}/commands", PLAYERS, 201, [409, 422], idempotent=True)
async def send_command(call: Call, body: CommandRequest) -> Result:
    """Send a command. Without `expected_version` it is judged on the latest state."""

    async def decide(transaction: Transaction) -> None:
        transaction.expect(body.expected_version)
        seats = await call.seats(body.seats) if body.seats else None
        play.play(transaction, body.command, body.faces, body.faces_only, body.say, seats)

    entries, conflict = await call.transact(decide)
    return Result.of(entries, conflict, call.viewer(conflict.seating))


@endpoint("POST /v1/conflicts/{id}/odds", SEATS, errors=[422])
async def get_odds(call: Call, body: OddsRequest) -> odds.Odds:
    """Ask the odds of a command. They come from this seat's view alone, and nothing is stored."""
    conflict = await call.conflict()
    viewer = call.viewer(conflict.seating)
    return await call.aside(lambda: odds.odds(conflict, viewer, body.command))
