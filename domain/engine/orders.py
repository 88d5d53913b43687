"""Standing orders: Moot makes the do-nothing answer to a reaction for a seat that has asked not to be waited for."""

from collections.abc import Container, Iterator
from contextlib import suppress
from typing import Final

from domain.engine.conflict import Conflict
from domain.engine.dice_source import DiceSource
from domain.engine.events import AnsweredByOrder
from domain.engine.transaction import Author, Transaction
from domain.engine.turn import judge, require_gm
from domain.messages import EVERYONE, Act, Viewer
from domain.refusals import Refused

MAX_ANSWERS: Final = 500
"""In one request. It bounds the work of a game whose reactions never end."""


def due(conflict: Conflict) -> Iterator[Act]:
    """The do-nothing answers that the table is waiting for, from participants whose seats have standing orders."""
    for participant in conflict.standing.waiting_for if conflict.orders else ():
        if (seat := conflict.seating.get(participant)) in conflict.orders:
            for move in conflict.ruleset.moves(conflict.game, Viewer(seat, seating={participant: seat})):
                if move.declines and isinstance(move.command, Act) and move.command.actor == participant:
                    yield move.command


def answer_new(transaction: Transaction, before: Conflict | None) -> None:
    """Answers the questions that this request has raised. `before` is None if it opened the conflict.

    An undo raises none, or the GM could never take an answer back. A question that it left open stays open for as long
    as its turn lasts, so that the player can answer it for themself.
    """
    conflict, written = transaction.conflict, transaction.written
    if conflict.orders and written and written[0].entry.header.kind != "undo":
        _answer(transaction, held=[*due(before)] if before and before.turn == conflict.turn else ())


def answer_held(transaction: Transaction) -> None:
    """The GM lets the orders answer what an undo left open."""
    require_gm(transaction.viewer.gm, "carry out standing orders")
    if not any(due(transaction.conflict)):
        raise Refused("no_orders_held", "No standing order has anything to answer here.")
    _answer(transaction, held=())


def _answer(transaction: Transaction, held: Container[Act]) -> None:
    # The play before may have rolled dice, and must stand even if the conflict has no room left for an answer.
    with suppress(Refused):
        for _ in range(MAX_ANSWERS):
            if not (command := next((each for each in due(transaction.conflict) if each not in held), None)):
                return
            _send(transaction, command)


def _send(transaction: Transaction, command: Act) -> None:
    conflict = transaction.conflict
    seat, source = conflict.seating[command.actor], DiceSource(transaction.chance)
    turn = judge(conflict.ruleset, conflict.game, command, source, gm=False, origin=conflict.version + 1)
    request, *events = turn.events
    text = f"A standing order answers for {conflict.name_of(command.actor)}."
    mark = AnsweredByOrder(command.actor, text=text, audience=EVERYONE)
    transaction.write("play", [request, mark, *events], turn.state, by=Author(seat, conflict.orders[seat]))
