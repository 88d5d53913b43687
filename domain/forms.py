"""The parts that every game's moves are made of."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Final, Protocol, TypedDict, Unpack

from msgspec.structs import replace

from domain.messages import Command, Sheet
from domain.refusals import Refused
from domain.ruleset import Move, Param, ParamOptions
from domain.text import Choice, capitalised

REASON: Final = Param("reason", "Reason", "text", help="Why, for the log. It may be left empty.")
TERMS: Final = Param("terms", "Terms", "text", help="What would be agreed, in your own words.", required=True)
SOME_TERMS: Final = "As agreed at the table"
"""Keeps a listed command valid as it is. A move that is sent by its id must bring terms of its own."""


class MoveOptions(TypedDict, total=False):
    help: str
    final: bool
    group: str
    pieces: tuple[str, ...]
    piece_param: str | None
    short: str


class Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...


def flag(path: str, label: str, **options: Unpack[ParamOptions]) -> Param:
    return Param(path, label, "bool", **options)


def words(path: str, label: str, **options: Unpack[ParamOptions]) -> Param:
    return Param(path, label, "text", **options)


def one_of(
    path: str,
    label: str,
    choices: Iterable[Choice],
    explained: Mapping[Any, str] | None = None,
    **options: Unpack[ParamOptions],
) -> Param:
    return Param.choice(path, label, {each: each.label for each in choices}, explained, **options)


def someone(path: str, label: str, among: Iterable[Named], **options: Unpack[ParamOptions]) -> Param:
    return Param.choice(path, label, {each.id: each.name for each in among}, **options)


def override(label: str, command: Command, *params: Param, **options: Unpack[MoveOptions]) -> Move:
    """A move by which the GM goes off script."""
    return Move(label, command, params, "override", **options)


def passes(check: Callable[..., object], *arguments: Any) -> bool:
    """Whether a rule's own check lets a command through, so that a move needs no second copy of it."""
    try:
        check(*arguments)
    except Refused:
        return False
    return True


def merged(
    offers: Iterable[tuple[Sheet, Move]], field: str = "actor", asks: str = "Who", alone: str = "{name}: {label}"
) -> Iterator[Move]:
    """Joins moves that differ only in `field` into one, with a param labelled `asks`. `alone` labels the others."""
    alike: dict[Move, list[Sheet]] = defaultdict(list)
    for who, move in offers:
        alike[_naming(move, field, "")].append(who)
    return (for_any_of(cast, move, field, asks, alone) for move, cast in alike.items())


def for_any_of(
    cast: Sequence[Sheet], move: Move, field: str = "actor", asks: str = "Who", alone: str = "{name}: {label}"
) -> Move:
    """One move for all of `cast`, which sits on each of their pieces."""
    label = capitalised(move.label)
    pieces = tuple(each.id for each in cast)
    move = _naming(move, field, cast[0].id)._replace(pieces=pieces, short=move.short or label)
    if len(cast) == 1:
        return move._replace(label=alone.format(name=cast[0].name, label=move.label))
    who = someone(field, asks, cast, help="Who makes this move." if field == "actor" else "Whom this is about.")
    return move._replace(label=label, params=(who, *move.params), piece_param=field)


def _naming(move: Move, field: str, id: str) -> Move:
    return move._replace(command=replace(move.command, **{field: id}))
