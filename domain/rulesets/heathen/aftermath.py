"""Conditions and item slots, the end of combat, and spending XP."""

from collections.abc import Iterator
from enum import auto
from itertools import product
from typing import ClassVar, Final

from msgspec.structs import replace

from domain.cast import changed
from domain.forms import passes, words
from domain.messages import Act, Event, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Param, Turn
from domain.rulesets.heathen.setup import MAX_CONDITIONS, MAX_RATING, Condition, HeathenOptions
from domain.rulesets.heathen.state import Combat, Fighter, HeathenOutcome, without
from domain.text import Choice, Name, listed

SHAKEN: Final = Condition("shaken", -1)
SOME_CONDITION: Final = Condition("wounded")
"""Keeps a listed command valid as it is. A move that is sent by its id must name its own."""


class Improvement(Choice):
    """What XP can buy one more of."""

    MAX_DOM = auto()
    D = auto()

    @property
    def label(self) -> str:
        return "d" if self is Improvement.D else "Max-Dom"


class Drop(Act, tag="heathen.drop"):
    """Give up an item, when there is no slot for all that one carries."""

    item: Name


class SpendXP(Act, tag="heathen.spend_xp"):
    """After the combat, buy one more Max-Dom or `d`."""

    on: Improvement


class Afflicted(Event, tag="heathen.afflicted"):
    """A character gained a condition."""

    participant: str
    condition: Condition

    def apply(self, state: Combat) -> Combat:
        conditions = (*state.fighter(self.participant).conditions, self.condition)
        return changed(state, self.participant, conditions=conditions, shaken=state.phase == "ended")


class ItemLost(Event, tag="heathen.item_lost"):
    """A character dropped an item, or it was taken `by` another."""

    participant: str
    item: str
    by: str | None

    # Several characters can owe a drop at once.
    ends_turn: ClassVar[bool] = False

    def apply(self, state: Combat) -> Combat:
        state = changed(state, self.participant, items=without(state.fighter(self.participant).items, self.item))
        return changed(state, self.by, items=(*state.fighter(self.by).items, self.item)) if self.by else state


class Ended(Event, tag="heathen.ended"):
    """The combat is over: dominance is 0 again, and weapons are picked up and loaded."""

    outcome: HeathenOutcome

    def apply(self, state: Combat) -> Combat:
        rested = tuple(map(_rested, state.participants))
        return Combat(rested, options=state.options, phase="ended", round=state.round, outcome=self.outcome)


class XPSpent(Event, tag="heathen.xp_spent"):
    """A character bought an improvement, and now has these numbers."""

    participant: str
    xp: int
    max_dom: int
    d: int

    ends_turn: ClassVar[bool] = False

    def apply(self, state: Combat) -> Combat:
        return changed(state, self.participant, xp=self.xp, max_dom=self.max_dom, d=self.d)


def _rested(fighter: Fighter) -> Fighter:
    weapons = tuple(replace(each, loaded=True) for each in fighter.weapons)
    return replace(fighter, dominance=0, disarmed=(), weapons=weapons)


def afflict(turn: Turn[Combat], fighter: Fighter, condition: Condition) -> None:
    owed = ", and must drop an item to make room" if fighter.items and not fighter.free_slots else ""
    turn.emit(Afflicted(fighter.id, condition, **aloud(f"{fighter.name} is {condition}{owed}.")))


def drop(turn: Turn[Combat], command: Drop) -> None:
    fighter = turn.state.fighter(command.actor)
    if not fighter.overloaded:
        raise Refused("nothing_to_drop", f"{fighter.name} does not have to drop anything.")
    item = fighter.find(fighter.items, command.item, "item")
    turn.emit(ItemLost(fighter.id, item, None, **aloud(f"{fighter.name} drops the {item}.")))


def drop_for(turn: Turn[Combat], fighters: list[Fighter]) -> None:
    """Those who are not there to choose give up the last items on their lists."""
    for each in fighters:
        while (fighter := turn.state.fighter(each.id)).overloaded:
            drop(turn, Drop(fighter.id, fighter.items[-1]))


def fought_out(turn: Turn[Combat]) -> None:
    winner = next((each.side for each in turn.state.standing()), None)
    text = f"The combat is over: {f'the {winner} hold the field' if winner else 'nobody is left standing'}."
    end(turn, HeathenOutcome("fought_out", winner), text)


def end(turn: Turn[Combat], outcome: HeathenOutcome, text: str) -> None:
    turn.emit(Ended(outcome, **aloud(text)))
    for each in turn.state.participants:
        shake(turn, each)


def shake(turn: Turn[Combat], fighter: Fighter) -> None:
    if not fighter.dead and fighter.presence != "absent" and len(fighter.conditions) < MAX_CONDITIONS:
        afflict(turn, fighter, SHAKEN)


def laid_to_rest(fighter: Fighter) -> Fighter:
    """Takes shaken back from one who is declared dead after the end, since only the living gain it."""
    if fighter.dead and fighter.shaken and SHAKEN in fighter.conditions:
        return replace(fighter, conditions=without(fighter.conditions, SHAKEN), shaken=False)
    return fighter


def cost(options: HeathenOptions, on: Improvement) -> int:
    return options.d_cost if on is Improvement.D else options.max_dom_cost


def improved(state: Combat, command: SpendXP) -> Fighter:
    fighter, price = state.fighter(command.actor), cost(state.options, command.on)
    if state.phase != "ended":
        raise Refused("wrong_phase", "XP is spent after the combat.")
    if fighter.dead:
        raise Refused("dead", f"{fighter.name} is dead.")
    if fighter.xp < price:
        raise Refused("not_enough_xp", f"That costs {price} XP, and {fighter.name} has {fighter.xp}.")
    if (rating := getattr(fighter, command.on)) == MAX_RATING:
        raise Refused("at_the_limit", f"{fighter.name} cannot improve that beyond {MAX_RATING}.")
    return replace(fighter, xp=fighter.xp - price, **{command.on.value: rating + 1})


def spend_xp(turn: Turn[Combat], command: SpendXP) -> None:
    now, price = improved(turn.state, command), cost(turn.state.options, command.on)
    text = f"{now.name} spends {price} XP, and has Max-Dom {now.max_dom} and d {now.d}."
    turn.emit(XPSpent(now.id, now.xp, now.max_dom, now.d, **aloud(text)))


# Moves.


def moves(state: Combat, viewer: Viewer) -> Iterator[Move]:
    for each in state.overloaded:
        label, command = f"Drop an item ({each.name})", Drop(each.id, each.items[0])
        help = "Items and conditions each fill a slot, and you have too few. The item that you choose is gone."
        yield Move(label, command, (item_param(each),), help=help, pieces=(each.id,), short="Drop an item")
    for each, on in product(state.participants if state.phase == "ended" else (), Improvement):
        if passes(improved, state, purchase := SpendXP(each.id, on)):
            label = f"Buy +1 {on.label} for {cost(state.options, on)} XP"
            gain = "move dominance further with each attempt" if on is Improvement.D else "build dominance higher"
            help = f"From now on you can {gain}. XP that you keep can be spent after a later combat."
            yield Move(f"{label} ({each.name})", purchase, help=help, group="Spend XP", pieces=(each.id,), short=label)


def item_param(owner: Fighter) -> Param:
    return Param.choice("item", "Item", {each: each for each in owner.items}, help="The item that they lose.")


def condition_params(path: str) -> tuple[Param, Param]:
    return (
        words(f"{path}.name", "Condition", help="A word for it, such as lame or blinded.", required=True),
        Param.number(f"{path}.modifier", "Its modifier", -10, 0, help="Added to every d20 that its bearer rolls."),
    )


CHAPTER: Final = Chapter[Combat](
    rules={Drop: drop, SpendXP: spend_xp},
    events=[Afflicted, ItemLost, Ended, XPSpent],
    moves=moves,
    glossary={
        "Condition": "A lasting harm. It fills an item slot, and its number is added to each d20 that they roll.",
        "Free slots": "Item slots that hold no item or condition. Each makes it 1 easier to leave a zone.",
        "Items": "Each fills one slot. Whoever gains an item or a condition with no slot free must drop an item.",
        "Shaken": f"The condition, worth {SHAKEN.modifier}, that everyone alive gains when a combat ends. It lasts"
        " until the GM removes it.",
        "XP": "Earned by rising to Max-Dom, and spent after a combat. Unless the GM has set other costs, "
        + listed(f"+1 {on.label} costs {cost(HeathenOptions(), on)}" for on in Improvement)
        + ".",
    },
)
