"""Conditions and item slots, the end of combat, and spending XP."""

from collections.abc import Iterator
from enum import auto
from typing import Final

from msgspec.structs import replace

from domain.cast import changed
from domain.forms import passes
from domain.messages import Act, Event, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Turn
from domain.rulesets.heathen.forms import as_typed, picking
from domain.rulesets.heathen.setup import MAX_CONDITIONS, MAX_RATING, Condition
from domain.rulesets.heathen.state import Combat, Fighter, HeathenOutcome, without
from domain.text import Choice, Name

SHAKEN: Final = Condition("shaken", -1)


class Improvement(Choice):
    """What XP can buy one more of."""

    MAX_DOM = auto()
    D = auto()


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
    """The last blow ends the combat before the GM can say whom it killed, and only the living are shaken."""
    if fighter.dead and fighter.shaken and SHAKEN in fighter.conditions:
        return replace(fighter, conditions=without(fighter.conditions, SHAKEN), shaken=False)
    return fighter


def cost(state: Combat, on: Improvement) -> int:
    return state.options.d_cost if on is Improvement.D else state.options.max_dom_cost


def improved(state: Combat, command: SpendXP) -> Fighter:
    fighter, price = state.fighter(command.actor), cost(state, command.on)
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
    now = improved(turn.state, command)
    text = f"{now.name} spends {cost(turn.state, command.on)} XP, and has Max-Dom {now.max_dom} and d {now.d}."
    turn.emit(XPSpent(now.id, now.xp, now.max_dom, now.d, **aloud(text)))


def moves(state: Combat, viewer: Viewer) -> Iterator[Move]:
    for each in state.overloaded:
        yield from picking(f"Drop an item ({each.name})", Drop(each.id, ""), "item", as_typed(each.items))
    if state.phase == "ended":
        yield from _improvements(state)


def _improvements(state: Combat) -> Iterator[Move]:
    for each in state.participants:
        for on, label in (Improvement.MAX_DOM, "Max-Dom"), (Improvement.D, "d"):
            if passes(improved, state, command := SpendXP(each.id, on)):
                yield Move(f"Buy +1 {label} for {cost(state, on)} XP ({each.name})", command)


CHAPTER: Final = Chapter[Combat](
    rules={Drop: drop, SpendXP: spend_xp}, events=[Afflicted, ItemLost, Ended, XPSpent], moves=moves
)
