"""The aggregate: a game's state, and what the table has to remember around it."""

from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, Final

from msgspec.structs import replace

from domain.engine.chain import GENESIS
from domain.engine.events import Disputed, Opened, Ordered, Relabelled, Seated, Settled, Undone
from domain.engine.log import Entry, Header
from domain.engine.unions import AnyState
from domain.messages import EVERYONE, Event, Message, Secret, State, Viewer
from domain.ruleset import Ruleset, Standing
from domain.rulesets import RULESETS

NOBODY: Final = ""
"""Stands among the `confidants` for a secret that was told to no one."""
THE_GM: Final = ""
"""Stands for the GM among those who are `awaited`."""


class OpenDispute(Message):
    """A dispute that the GM has yet to settle. Its `id` is the version at which it was raised.

    `version` follows the disputed entry when an amendment repeats it, and `other_versions` are those that it has had.
    """

    id: int
    conflict: str
    version: int
    roll: str | None
    reason: str
    seat: str | None
    seat_name: str
    at: datetime
    other_versions: tuple[int, ...] = ()

    def following(self, gone: Container[int], come: Iterable[int]) -> "OpenDispute":
        """The dispute after a correction.

        If its entry is among those `gone`, it moves to the first that has `come` instead.
        """
        heir = next(iter(come), None) if self.version in gone else None
        others = (*(each for each in self.other_versions if each != heir), self.version)
        return replace(self, version=heir, other_versions=others) if heir else self


class Conflict(Message):
    """Only `game` and `last_play` are rewound by an undo."""

    id: str
    game: AnyState
    title: str
    ref: str | None
    follows: str | None
    opened_at: datetime
    archived: bool = False
    version: int = 0
    head: str = GENESIS
    last_play: int = 0
    moved: int = 0
    """The last version that changed the game. Seating and disputes do not."""
    turn: int = 0
    """The last version that withdrew every move on offer: a rewind, or a play with a public event that `ends_turn`."""
    played_this_turn: dict[str, int] = {}
    """Each seat's last play since then, which withdrew that seat's own moves."""
    awaited: dict[str, datetime] = {}
    """When each wait began. It begins again after a break, a rewind, or a play by that seat which ended a turn."""
    seating: dict[str, str] = {}
    lenders: dict[str, str] = {}
    """The seat that owns each participant whom a deputy plays."""
    orders: dict[str, str] = {}
    """The name of each seat that plays here and has given standing orders."""
    disputes: tuple[OpenDispute, ...] = ()
    confidants: tuple[str, ...] = ()
    """The participants who have ever known something that the GM was not told."""

    @classmethod
    def blank(cls, id: str, opened: Opened, at: datetime) -> "Conflict":
        return cls(id, RULESETS[opened.ruleset].blank, opened.title, opened.ref, opened.follows, at)

    @property
    def ruleset(self) -> Ruleset[Any]:
        return _RULESET_OF[type(self.game)]

    @property
    def standing(self) -> Standing:
        return self.ruleset.standing(self.game)

    @property
    def owners(self) -> dict[str, str]:
        """The seating as it would be if every loan ended."""
        return self.seating | self.lenders

    def name_of(self, participant: str) -> str:
        return next((sheet.name for sheet in self.standing.cast if sheet.id == participant), participant)

    def hides_from(self, gm: Viewer) -> set[str]:
        """The participants whose secrets this GM cannot see."""
        return {each for each in self.confidants if each == NOBODY or not gm.plays(each)}

    def rewound_to(self, earlier: "Conflict") -> "Conflict":
        # Amending the opening goes back to before the setup, where there is no game to show.
        return replace(self, game=earlier.game if earlier.last_play else self.game, last_play=earlier.last_play)

    def after(self, entry: Entry, game: State | None = None) -> "Conflict":
        """Fold one entry in.

        A caller that has just judged it passes the `game` after it, which saves applying its events.
        """
        header, conflict = entry.header, self
        is_play, new_turn = header.kind == "play", header.goes_back
        moved = is_play or new_turn
        for event in entry.events:
            if type(event) in _TABLE_EVENTS or event.audience != EVERYONE:
                conflict = conflict._noting(event, header)
            elif event.ends_turn:
                new_turn = True
        if header.repeats:
            disputes = (each.following([header.repeats], [header.version]) for each in conflict.disputes)
            conflict = replace(conflict, disputes=tuple(disputes))
        played, game = self.played_this_turn, self._evolved(entry) if game is None else game
        return replace(
            conflict,
            game=game,
            version=header.version,
            head=entry.hash,
            last_play=header.version if is_play else self.last_play,
            moved=header.version if moved else self.moved,
            turn=header.version if new_turn else self.turn,
            awaited=self._awaited(game, header, new_turn) if moved else self.awaited,
            played_this_turn={} if new_turn else played | {header.seat or "": header.version} if is_play else played,
        )

    def _awaited(self, game: State, header: Header, new_turn: bool) -> dict[str, datetime]:
        standing, since = self.ruleset.standing(game), {} if header.goes_back else self.awaited
        if new_turn:
            seat = header.seat if header.seat in self.seating.values() else None
            since = {who: at for who, at in since.items() if self.seating.get(who) != seat}
        awaited = [*standing.waiting_for, THE_GM] if standing.waiting_for_gm else standing.waiting_for
        return {who: since.get(who, header.at) for who in awaited}

    def _evolved(self, entry: Entry) -> State:
        game = self.game if self.last_play or entry.header.kind != "play" else self.ruleset.blank
        for event in entry.events:
            game = event.apply(game)
        return game

    def _noting(self, event: Event, header: Header) -> "Conflict":
        match event:
            case Relabelled(title, archived):
                return replace(self, title=title, archived=archived)
            case Seated(participant, seat, lent_by):
                seating = _with(self.seating, participant, seat)
                lenders = _with(self.lenders, participant, lent_by or None)
                orders = {each: name for each, name in self.orders.items() if each in seating.values()}
                return replace(self, seating=seating, lenders=lenders, orders=orders)
            case Ordered(seat, name, given):
                return replace(self, orders=_with(self.orders, seat, name if given else None))
            case Disputed(version, reason, roll):
                by = header.seat, header.seat_name, header.at
                dispute = OpenDispute(header.version, self.id, version, roll, reason, *by)
                return replace(self, disputes=(*self.disputes, dispute))
            case Undone(strikes=strikes, restores=restores):
                disputes = (each.following(strikes, {*each.other_versions} & {*restores}) for each in self.disputes)
                return replace(self, disputes=tuple(disputes))
            case Settled(settled):
                return replace(self, disputes=tuple(each for each in self.disputes if each.id != settled))
            case Event(audience=Secret(gm=False, participants=told)):
                return replace(self, confidants=tuple(sorted({*self.confidants, *(told or [NOBODY])})))
        return self


_TABLE_EVENTS: Final = {Relabelled, Seated, Ordered, Disputed, Undone, Settled}
_RULESET_OF: Final = {type(game.blank): game for game in RULESETS.values()}


def _with(mapping: dict[str, str], key: str, value: str | None) -> dict[str, str]:
    """None removes the key."""
    return {each: held for each, held in (mapping | {key: value}).items() if held}


def before_opening(first: Entry) -> Conflict:
    opened = next(event for event in first.events if isinstance(event, Opened))
    return Conflict.blank(first.header.conflict, opened, first.header.at)


def replay(start: Conflict, entries: Sequence[Entry]) -> Iterator[Conflict]:
    """The conflict after each entry. No undo or amendment among them may return to a version before `start`."""
    revisited = {entry.header.base for entry in entries if entry.header.goes_back}
    conflict, earlier = start, {start.version: start}
    for entry in entries:
        if entry.header.base != conflict.version:
            conflict = conflict.rewound_to(earlier[entry.header.base])
        conflict = conflict.after(entry)
        if conflict.version in revisited:
            earlier[conflict.version] = conflict
        yield conflict
