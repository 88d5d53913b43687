"""Playing: the board, what can be done, its odds, and doing it."""

from functools import partial

from msgspec.structs import replace

from domain.engine import asides, moves, odds, play
from domain.engine.commands import Reveal, Roll
from domain.engine.conflict import Conflict
from domain.engine.transaction import Transaction, require_version
from domain.engine.turn import require_gm
from domain.messages import Command, Message, Viewer
from service.api.call import Call
from service.api.endpoint import PLAYERS, SEATS, endpoint
from service.api.inputs import Malformed
from service.api.replies import Board, Result
from service.api.requests import At, CommandRequest, OddsRequest
from service.shares import aside


class MoveList(Message):
    """The moves at this `version` of the conflict."""

    version: int
    items: list[moves.Move]


@endpoint("GET /v1/conflicts/{id}/board", SEATS)
async def get_board(call: Call, query: At) -> Board:
    """Read this seat's board. One from an earlier version has no moves."""
    board = Board.of(*await call.conflict_at(query.at))
    is_past = query.at is not None and query.at < (await call.conflict()).version
    return replace(board, moves=()) if is_past else board


@endpoint("GET /v1/conflicts/{id}/moves", SEATS)
async def list_moves(call: Call) -> MoveList:
    """List what this seat may do now."""
    board = Board.of(*await call.conflict_at(None))
    return MoveList(board.version, [*board.moves])


@endpoint("POST /v1/conflicts/{id}/commands", PLAYERS, 201, [409, 422], idempotent=True)
async def send_command(call: Call, body: CommandRequest) -> Result:
    """Make a move, roll dice or talk. A move that is no longer on offer is refused as `stale_move`.

    A whole command is judged on the latest state, unless it has an `expected_version`.
    """
    if not (body.move or body.command or body.say):
        raise Malformed("Send a `move`, a `command`, or something to `say`.")

    async def decide(transaction: Transaction) -> None:
        transaction.expect(body.expected_version)
        match _command(body, transaction.conflict, transaction.viewer, whole=True):
            case None:
                asides.talk(transaction, body.say)
            case Roll() as roll:
                asides.roll(transaction, roll, body.faces, body.faces_only, body.say)
            case Reveal(version) as reveal:
                require_gm(transaction.viewer.gm, "reveal a roll")  # Before the log is read for it.
                require_version(transaction.conflict, version)
                asides.reveal(transaction, reveal, await call.history(transaction.conflict, version - 1))
            case command:
                seats = await call.seats(body.seats) if body.seats else None
                play.play(transaction, command, body.faces, body.faces_only, body.say, seats)

    return call.result(await call.transact(decide))


@endpoint("POST /v1/conflicts/{id}/odds", SEATS, errors=[409, 422])
async def get_odds(call: Call, body: OddsRequest) -> odds.Odds:
    """Ask the odds of a move or a command. They come from this seat's view alone, and nothing is stored."""
    conflict, viewer = await call.conflict_at(None)
    if not (command := _command(body, conflict, viewer, whole=False)):
        raise Malformed("Send a `move` or a `command`.")
    if isinstance(command, Roll):
        return await aside(partial(asides.odds, command))
    return await aside(partial(odds.odds, conflict, viewer, command))


def _command(body: OddsRequest, conflict: Conflict, viewer: Viewer, whole: bool) -> Command | None:
    if not body.move:
        return body.command
    return moves.command_of(Board.of(conflict, viewer).moves, body.move, body.values, whole)
