"""A conflict as it stands: the `Table` that everyone sees, and the `Drama` that adds the face-down cards."""

from collections import Counter
from enum import auto
from typing import Any, Literal

from msgspec.structs import replace

from domain.cast import changed, member_of
from domain.messages import Message, Outcome, Secret, State
from domain.refusals import Refused, absent
from domain.rulesets.torg.setup import MAX_COUNT, Options, TorgSheet
from domain.rulesets.torg.tables import (
    Action,
    Approved,
    Card,
    Cards,
    Condition,
    Fortune,
    Line,
    Printing,
    Result,
    SceneKind,
    Side,
    bonus,
    minus,
    plus,
    result_of,
)
from domain.text import Choice


class Place(Choice):
    """Where a hero keeps a card."""

    HAND = auto()
    POOL = auto()
    IN_PLAY = auto()


class Seizure(Choice):
    """Seize Initiative keeps the conflict card for another round, or has a new one flipped for this round."""

    KEEP = auto()
    FLIP = auto()


class Errand(Message):
    """A hero may give up `left` more cards from their hand, and then refills it. At a scene's end they must."""

    cause: Literal["leadership", "rally", "scene_end"]
    left: int


class Offer(Message):
    """A pool card that a hero would `give`, to `take` one from their partner's pool."""

    give: Card
    partner: str
    take: Card


class Status(Message):
    """What a conflict line can change about a character."""

    shock: int
    conditions: tuple[Condition, ...]
    actions: int


class Combatant(TorgSheet, kw_only=True):
    """All that is public about a participant.

    `guard` is the bonus of their Defend, and `defended` says that it has succeeded. `difficulty` is the one that the GM
    set for their next action. `to_pool` counts the cards that they may still move to their pool, and `owed` those that
    they drew from a real deck and the GM has yet to name.
    """

    present: bool = True
    conditions: tuple[Condition, ...] = ()
    actions: int = 0
    guard: int = 0
    defended: bool = False
    difficulty: int | None = None
    hand_size: int = 0
    pool: Cards = ()
    in_play: Cards = ()
    to_pool: int = 0
    owed: int = 0
    errand: Errand | None = None
    offer: Offer | None = None

    @property
    def passive_defense(self) -> int:
        return self.dexterity if self.defense is None else self.defense


class Round(Message):
    """A round. `card` is the conflict card, if one left the draw pile.

    `before` has each participant's status before the line took effect, for Seize Initiative to restore.
    """

    number: int
    card: Card | None
    line: Line
    approved: tuple[Approved, ...]
    before: dict[str, Status] = {}
    begun: bool = False
    seized: Seizure | None = None

    def approves(self, action: Action) -> bool:
        return Approved.ANY in self.approved or Approved(action) in self.approved

    @property
    def order(self) -> tuple[Side, Side]:
        """A side with a Flurry acts twice before the other."""
        first = self.line.initiative
        if self.line.of(first.other) is Fortune.FLURRY and self.line.of(first) is not Fortune.FLURRY:
            first = first.other
        return first, first.other


class Attempt(Message):
    """An action that has been rolled and can still be influenced.

    Its total is `value`, the bonus for `die`, and `plus` from cards; a `reported` total stands for the first two.
    `pending` says what an extra die waits for: a chance to cancel it, the actor's roll, or the GM's report. With
    `own_die`, the actor rolls it if it is not cancelled. `spent` lists who has used their one Possibility on this
    action, and `passed` who will add no more.
    """

    actor: str
    action: Action
    target: str
    helpers: tuple[str, ...]
    value: int
    difficulty: int
    reported: int | None = None
    die: int = 0
    stymied: bool = False
    plus: int = 0
    effect: int = 0
    foiled: bool = False
    pending: Literal["cancel", "roll", "report"] | None = None
    spent: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()
    own_die: bool = False

    @property
    def total(self) -> int:
        return (self.value + bonus(self.die) if self.reported is None else self.reported) + self.plus

    @property
    def result(self) -> Result:
        return Result.FAILURE if self.foiled else result_of(self.action, self.total - self.difficulty)


class Theft(Message):
    """A steal: at first the chance of one, and then the `card` that was taken from `source`."""

    victim: str
    villains: tuple[str, ...]
    action: Action
    card: Card | None = None
    source: Place | None = None


class TorgOutcome(Outcome, tag="torg"):
    """The GM ended the conflict after so many scenes, and perhaps named a winner."""

    winner: Side | None
    scenes: int
    reason: str


class Table(Message):
    """What lies face up. `antes` are stolen cards set aside; `untold` are results that await the GM's words."""

    participants: tuple[Combatant, ...] = ()
    options: Options = Options()
    scene: SceneKind = SceneKind.STANDARD
    scene_number: int = 1
    round: Round | None = None
    attempt: Attempt | None = None
    theft: Theft | None = None
    antes: tuple[Theft, ...] = ()
    discards: Cards = ()
    just_discarded: Card | None = None
    untold: tuple[str, ...] = ()
    outcome: TorgOutcome | None = None

    def member(self, id: str) -> Combatant:
        return member_of(self.participants, id)

    def character(self, id: str) -> Combatant:
        found = self.member(id)
        if not found.present:
            raise absent(found)
        return found

    def hero(self, id: str) -> Combatant:
        found = self.character(id)
        if found.side is not Side.HEROES:
            raise Refused("not_a_hero", f"{found.name} is a villain, and only heroes hold cards.")
        return found

    def present(self, side: Side | None = None) -> list[Combatant]:
        return [each for each in self.participants if each.present and side in (None, each.side)]

    def holder(self, hero: str) -> Secret:
        """Who sees a hand. The GM steals from it blind, unless they deal from a real deck."""
        return Secret(gm=self.options.real_deck, participants=(hero,))

    @property
    def face_up(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in Table.__struct_fields__}

    @property
    def unopposed(self) -> Side | None:
        """The side that has the scene to itself, if one has."""
        sides = {each.side for each in self.present()}
        return sides.pop() if len(sides) == 1 else None

    @property
    def confused(self) -> bool:
        return bool(self.round and self.round.line.heroes is Fortune.CONFUSED)


class Drama(Table, State, tag="torg", tag_field="ruleset"):
    """The draw pile is a count of each card, and has no order.

    A card is given its conflict lines only when it is flipped, from the printings of its name that are not yet
    `flipped`. So a line says nothing of which copy anyone holds.
    """

    hands: dict[str, Cards] = {}
    pile: dict[Card, int] = {}
    deck: tuple[Printing, ...] | None = None
    flipped: tuple[int, ...] = ()

    @property
    def draw_pile(self) -> Cards:
        return tuple(card for card in Card for _ in range(self.pile.get(card, 0)))

    def cards(self, hero: Combatant, place: Place) -> Cards:
        return {Place.HAND: self.hands.get(hero.id, ()), Place.POOL: hero.pool, Place.IN_PLAY: hero.in_play}[place]


# The small changes that events are made of.


def all_changed(state: Drama, **changes: Any) -> Drama:
    return replace(state, participants=tuple(replace(each, **changes) for each in state.participants))


def round_changed(state: Drama, **changes: Any) -> Drama:
    return replace(state, round=state.round and replace(state.round, **changes))


def begun(state: Drama) -> Drama:
    return round_changed(state, begun=True, before={})


def with_possibilities(state: Drama, who: str, change: int) -> Drama:
    return changed(state, who, possibilities=min(state.member(who).possibilities + change, MAX_COUNT))


def _holding(state: Drama, who: str, place: Place, cards: Cards) -> Drama:
    if place is Place.HAND:
        return replace(changed(state, who, hand_size=len(cards)), hands=state.hands | {who: cards})
    return changed(state, who, **{place.value: cards})


def put(state: Drama, who: str, place: Place, cards: Cards) -> Drama:
    return _holding(state, who, place, plus(state.cards(state.member(who), place), cards))


def take(state: Drama, who: str, place: Place, cards: Cards) -> Drama:
    return _holding(state, who, place, minus(state.cards(state.member(who), place), cards))


def from_pile(state: Drama, cards: Cards) -> Drama:
    return replace(state, pile=dict(Counter(state.pile) - Counter(cards)))


def onto_discards(state: Drama, cards: Cards) -> Drama:
    return replace(state, discards=plus(state.discards, cards), just_discarded=cards[-1])
