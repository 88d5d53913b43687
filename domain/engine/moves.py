"""The moves on offer to a seat, each under an id that means this move, at this turn, in answer to these terms."""

from base64 import urlsafe_b64encode
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from domain import ruleset
from domain.cast import find
from domain.engine.conflict import Conflict
from domain.engine.odds import has_odds
from domain.engine.turn import may_send
from domain.engine.typed import fault_in, tidied
from domain.engine.unions import AnyCommand
from domain.messages import Act, Command, Message, View, Viewer
from domain.refusals import Refused, Stale
from domain.ruleset import Param
from domain.text import is_blank, listed, plain, whole_number

Value = str | int | bool | None


class Move(Message):
    """Something that this seat may do now. To do it, send its `id`, with `values` for any of its `params`.

    An `override` is one of the GM's adjustments or early endings. A `final` move ends the conflict or gives it up, so
    ask before sending it. One that `declines` is the do-nothing answer to a chance to react. `actor` is null for the
    GM's own moves, and where a param chooses the actor.

    A move may be listed under its `group`, or drawn on the `pieces` of the board that it applies to, under its `short`
    label if it has one. There the piece's id is the value of the param whose path is `piece_param`.
    """

    id: str
    label: str
    kind: Literal["play", "override"]
    actor: str | None
    help: str
    command: AnyCommand
    params: Sequence[Param]
    has_odds: bool
    final: bool
    declines: bool
    group: str
    pieces: Sequence[str]
    piece_param: str | None
    short: str


def legal(conflict: Conflict, viewer: Viewer) -> list[ruleset.Move]:
    moves = conflict.ruleset.moves(conflict.game, viewer)
    return [_with_unique_newcomer(conflict, move) for move in moves if may_send(viewer, move.command)]


def _with_unique_newcomer(conflict: Conflict, move: ruleset.Move) -> ruleset.Move:
    """A game's fresh id is only fresh in this cast. In the table's roster it could be an earlier newcomer's."""
    join: Any = move.command
    if type(move.command) is not conflict.ruleset.campaign.join or find(conflict.standing.cast, join.participant.id):
        return move
    sheet = replace(join.participant, id=f"{join.participant.id}:{conflict.id}:{conflict.turn}")
    return move._replace(command=replace(join, participant=sheet))


def offered(conflict: Conflict, viewer: Viewer, view: View) -> list[Move]:
    """`view` is this viewer's view of the conflict."""
    return [
        Move(
            id=id,
            label=move.label,
            kind=move.kind,
            actor=_actor(move),
            help=move.help,
            command=move.command,
            params=[_with_value(param, move.command) for param in move.params],
            has_odds=has_odds(conflict.ruleset, view, move.command),
            final=move.final,
            declines=move.declines,
            group=move.group,
            pieces=move.pieces,
            piece_param=move.piece_param,
            short=move.short,
        )
        for id, move in _by_id(conflict, viewer).items()
    ]


def command_of(on_offer: Sequence[Move], id: str, values: Mapping[str, Value], whole: bool = True) -> Command:
    """The command that a move stands for, with these values. If it need not be `whole`, none is required."""
    if not (move := find(on_offer, id)):
        raise Stale("stale_move", "That move is no longer on offer, for the game has moved on. Nothing was stored.")
    params = {param.path: param for param in move.params}
    for path in values.keys() - params.keys():
        raise Refused("bad_value", f"This move has no param {path!r}. It has {listed(params)}.", field=f"values.{path}")
    chosen = {path: _checked(params[path], value) for path, value in values.items() if not _is_empty(value)}
    for param in move.params:
        if whole and param.required and param.path not in chosen:
            raise Refused("value_needed", f"“{param.label}” must be filled in.", field=f"values.{param.path}")
    if not chosen:
        return move.command
    try:
        fields = msgspec.json.encode(with_values(move.command, chosen))
        return tidied(msgspec.json.decode(fields, type=type(move.command)))
    except msgspec.ValidationError as error:
        path, why = fault_in(error)
        label = params[path].label if path in params else path or move.label
        raise Refused("bad_value", f"{label}: {why}", field=f"values.{path}") from None


def with_values(command: Command, values: Mapping[str, Value]) -> Any:
    """The command's fields as JSON values, with these in their places."""
    fields = msgspec.json.decode(msgspec.json.encode(command))
    for path, value in values.items():
        *way, last = path.split(".")
        holder = _at(fields, way)
        holder[int(last) if isinstance(holder, list) else last] = value
    return fields


def _by_id(conflict: Conflict, viewer: Viewer) -> dict[str, ruleset.Move]:
    """An id is a hash of nothing but what the seat can see, so every server gives the same one, and none leaks."""
    turn = conflict.id, viewer.seat, conflict.turn, conflict.played_this_turn.get(viewer.seat or "")
    return {_digest([turn, move.label, move.command]): move for move in legal(conflict, viewer)}


def _digest(meaning: object) -> str:
    return urlsafe_b64encode(blake2b(msgspec.json.encode(meaning), digest_size=12).digest()).decode()


def _actor(move: ruleset.Move) -> str | None:
    fixed = isinstance(move.command, Act) and all(param.path != "actor" for param in move.params)
    return move.command.actor if fixed else None  # type: ignore[attr-defined]


def _with_value(param: Param, command: Command) -> Param:
    if param.required or param.value is not None:
        return param
    value = _at(command, param.path.split("."))
    return param if value is None or value is msgspec.UNSET else replace(param, value=value)


def _at(holder: Any, way: Sequence[str]) -> Any:
    for step in way:
        if isinstance(holder, dict):
            holder = holder.get(step)
        else:
            holder = holder[int(step)] if isinstance(holder, (list, tuple)) else getattr(holder, step, None)
    return holder


def _is_empty(value: Value) -> bool:
    return value is None or (isinstance(value, str) and is_blank(value))


def _checked(param: Param, value: Value) -> Value:
    """A number or a choice may come as it was typed, as it does from a chat box or a text field."""
    match param:
        case Param(type="int", min=int(least), max=int(most)):
            number = whole_number(value) if isinstance(value, str) else value
            if type(number) is int and least <= number <= most:
                return number
            wanted = f"a whole number from {least} to {most}"
        case Param(type="choice", options=tuple(options), labels=tuple(labels)):
            alike = [each for each in options if plain(str(each)) == plain(str(value))]
            if exact := [each for each in alike if str(each) == str(value) or len(alike) == 1]:
                return exact[0]
            wanted = f"one of {listed(labels, 'or')}"
        case _:
            kind, wanted = (bool, "true or false") if param.type == "bool" else (str, "text")
            if type(value) is kind:
                return value
    raise Refused("bad_value", f"“{param.label}” must be {wanted}.", field=f"values.{param.path}")
