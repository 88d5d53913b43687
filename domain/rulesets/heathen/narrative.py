"""Changing the narrative, dominance included: a character declares, the GM sets a DC, and a d20 decides."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Annotated, Final, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from domain.cast import changed
from domain.forms import REASON, flag, merged, override, passes
from domain.messages import Act, Command, Event, Viewer, aloud
from domain.refusals import Refused, require_words
from domain.ruleset import Chapter, Move, Param, Trial, Turn
from domain.rulesets.heathen.aftermath import ItemLost, afflict
from domain.rulesets.heathen.checks import Check, check_trial
from domain.rulesets.heathen.forms import as_typed, condition_params, picking, targets
from domain.rulesets.heathen.setup import MAX_CONDITIONS, MAX_COUNT, Condition, Modifier, Position
from domain.rulesets.heathen.state import Change, Combat, Fighter, Intent
from domain.rulesets.heathen.turns import acting, after_action, require_no_drop, take_turn
from domain.rulesets.heathen.zones import Withdrew, move
from domain.text import Id, Name, Terms, Words, because

DC = Annotated[int, Meta(ge=1, le=40)]
LIKELY_DCS: Final = (5, 10, 15, 20)
USUAL_DC: Final = 10
DIFFICULTY: Final = Param.number("dc", "DC", 1, 40), Param.number("modifier", "Modifier", -10, 10)
HOW: Final = Param("how", "How", "text")
SOMEHOW: Final = "As told at the table"


class Attempt(Act, tag="heathen.attempt"):
    """Say `how` you would change the narrative. Only the GM can send a `dc` and `modifier`, which roll at once."""

    change: Change
    how: Terms
    target: Id | None = None
    condition: Condition | None = None
    to: Position | None = None
    item: Name | None = None
    dc: DC | None = None
    modifier: Modifier | None = None


class SetDC(Command, tag="heathen.set_dc"):
    """The GM sets the DC of the declared attempt. With `roll` false, its d20 is left for the player to roll."""

    dc: DC
    modifier: Modifier = 0
    roll: bool = True


class Roll(Act, tag="heathen.roll"):
    """Roll for the attempt whose DC the GM has set."""


class Veto(Command, tag="heathen.veto"):
    """The GM rules the declared attempt out. The turn goes on."""

    reason: Words = ""


class Declared(Event, tag="heathen.declared"):
    """A character said how they would change the narrative."""

    intent: Intent

    def apply(self, state: Combat) -> Combat:
        return replace(state, intent=self.intent)


class DCSet(Event, tag="heathen.dc_set"):
    """The GM set the DC of the declared attempt."""

    dc: int
    modifier: int

    def apply(self, state: Combat) -> Combat:
        assert state.intent
        return replace(state, intent=replace(state.intent, dc=self.dc, modifier=self.modifier))


class AttemptClosed(Event, tag="heathen.attempt_closed"):
    """The declared attempt succeeded, or came to nothing."""

    success: bool

    def apply(self, state: Combat) -> Combat:
        return replace(state, intent=None)


class DominanceChanged(Event, tag="heathen.dominance_changed"):
    """A character's dominance became `dominance`."""

    participant: str
    dominance: int

    def apply(self, state: Combat) -> Combat:
        return changed(state, self.participant, dominance=self.dominance)


class XPEarned(Event, tag="heathen.xp_earned"):
    """A character rose to their Max-Dom, and now has `xp`."""

    participant: str
    xp: int

    def apply(self, state: Combat) -> Combat:
        return changed(state, self.participant, xp=self.xp)


class Disarmed(Event, tag="heathen.disarmed"):
    """A character lost the weapon in their hand."""

    participant: str
    weapon: str

    def apply(self, state: Combat) -> Combat:
        disarmed = (*state.fighter(self.participant).disarmed, self.weapon)
        return changed(state, self.participant, in_hand=None, disarmed=disarmed)


# What each change needs, and does.


class Effect(NamedTuple):
    """`aim` completes "tries to ...", and `detail` is the field of the attempt that the change needs."""

    label: str
    aim: str
    apply: Callable[[Turn[Combat], Intent, Fighter], None]
    detail: str | None = None
    own_by_default: bool = False
    possible: Callable[[Intent, Fighter], bool] = lambda intent, target: True
    unless: str = ""


def _shift_dominance(turn: Turn[Combat], intent: Intent, target: Fighter) -> None:
    d = turn.state.fighter(intent.actor).d
    shifted = target.dominance + (d if intent.change is Change.RAISE_DOMINANCE else -d)
    dominance = max(turn.state.floor(target), min(shifted, target.max_dom))
    text = f"{target.name}'s dominance is {dominance}."
    turn.emit(DominanceChanged(target.id, dominance, **aloud(text)))
    if target.dominance < dominance == target.max_dom:
        text = f"{target.name} reaches Max-Dom, and earns 1 XP."
        turn.emit(XPEarned(target.id, min(target.xp + 1, MAX_COUNT), **aloud(text)))


def _disarm(turn: Turn[Combat], intent: Intent, target: Fighter) -> None:
    assert target.in_hand
    text = f"{target.name} loses the {target.in_hand}."
    turn.emit(Disarmed(target.id, target.in_hand, **aloud(text)))


def _afflict(turn: Turn[Combat], intent: Intent, target: Fighter) -> None:
    assert intent.condition
    afflict(turn, target, intent.condition)


def _take_out(turn: Turn[Combat], intent: Intent, target: Fighter) -> None:
    turn.emit(Withdrew(target.id, "out", **aloud(f"{target.name} is out of the fight.")))


def _move(turn: Turn[Combat], intent: Intent, target: Fighter) -> None:
    move(turn, target, intent.to or Position.RANGED)


def _take_item(turn: Turn[Combat], intent: Intent, target: Fighter) -> None:
    assert intent.item
    text = f"{turn.state.fighter(intent.actor).name} takes the {intent.item} from {target.name}."
    turn.emit(ItemLost(target.id, intent.item, intent.actor, **aloud(text)))


EFFECTS: Final[Mapping[Change, Effect]] = {
    Change.RAISE_DOMINANCE: Effect("Raise dominance", "raise {whose} dominance", _shift_dominance, own_by_default=True),
    Change.LOWER_DOMINANCE: Effect("Lower dominance", "lower {whose} dominance", _shift_dominance),
    Change.DISARM: Effect(
        "Disarm",
        "disarm {target}",
        _disarm,
        possible=lambda intent, target: bool(target.in_hand),
        unless="has no weapon in hand",
    ),
    Change.CONDITION: Effect(
        "Inflict a condition",
        "leave {target} {intent.condition}",
        _afflict,
        "condition",
        possible=lambda intent, target: len(target.conditions) < MAX_CONDITIONS,
        unless=f"already has {MAX_CONDITIONS} conditions",
    ),
    Change.TAKE_OUT: Effect("Put out of the fight", "put {target} out of the fight", _take_out),
    Change.MOVE: Effect(
        "Move someone",
        "get {target} to {intent.to.place}",
        _move,
        "to",
        own_by_default=True,
        possible=lambda intent, target: target.position is not intent.to,
        unless="is already there",
    ),
    Change.REACH: Effect(
        "Bring within reach",
        "bring {target} within reach",
        _move,
        possible=lambda intent, target: target.position is Position.UNREACHABLE,
        unless="is not in an unreachable position",
    ),
    Change.TAKE_ITEM: Effect(
        "Take an item",
        "take the {intent.item} from {target}",
        _take_item,
        "item",
        possible=lambda intent, target: intent.item in target.items and target.id != intent.actor,
        unless="has no such item to lose",
    ),
    Change.WORDS: Effect("Change the story", "change the story", lambda *_: None, own_by_default=True),
}


# From the declaration to the roll.


def attempt(turn: Turn[Combat], command: Attempt) -> None:
    declare(turn, command)
    if command.dc is not None:
        set_dc(turn, SetDC(command.dc, command.modifier or 0))


def declare(turn: Turn[Combat], command: Attempt) -> None:
    if command.dc is not None or command.modifier is not None:
        turn.require_gm("set a DC or a modifier")
    actor = take_turn(turn, command.actor)
    intent = intended(turn.state, command)
    name = turn.state.fighter(intent.target).name
    target, whose = ("themselves", "their own") if intent.target == actor.id else (name, f"{name}'s")
    aim = EFFECTS[intent.change].aim.format(target=target, whose=whose, intent=intent)
    turn.emit(Declared(intent, **aloud(f"{actor.name} tries to {aim}{because(intent.how)}")))


def intended(state: Combat, command: Attempt) -> Intent:
    _require_complete(command)
    target = state.fighter(command.target or command.actor)
    item = command.item and target.find(target.items, command.item, "item")
    intent = Intent(command.actor, command.change, target.id, command.how, command.condition, command.to, item)
    _require_possible(state, intent)
    return intent


def _require_complete(command: Attempt) -> None:
    effect, change = EFFECTS[command.change], command.change
    require_words(command.how, "`how` the narrative is to be changed")
    if command.target is None and not effect.own_by_default:
        raise Refused("target_needed", f"The change `{change}` needs a `target`.")
    if command.modifier is not None and command.dc is None:
        raise Refused("bad_attempt", "A `modifier` is given together with the `dc`.")
    for field in "condition", "to", "item":
        if (needed := field == effect.detail) == (getattr(command, field) is None):
            raise Refused("bad_attempt", f"The change `{change}` {'needs' if needed else 'takes no'} `{field}`.")


def _require_possible(state: Combat, intent: Intent) -> None:
    effect, target = EFFECTS[intent.change], state.fighter(intent.target).require_standing()
    if not effect.possible(intent, target):
        raise Refused("impossible_change", f"{target.name} {effect.unless}.")


def declared(state: Combat) -> Intent:
    require_no_drop(state)
    if not state.intent:
        raise Refused("no_attempt", "Nobody has declared an attempt to change the narrative.")
    return state.intent


def set_dc(turn: Turn[Combat], command: SetDC) -> None:
    intent = declared(turn.state)
    text = f"The GM sets DC {command.dc}{f', with {command.modifier:+} to the roll' if command.modifier else ''}."
    turn.emit(DCSet(command.dc, command.modifier, **aloud(text)))
    if command.roll:
        roll(turn, Roll(intent.actor))


def check(state: Combat, dc: int, modifier: int) -> Check:
    return Check(state.fighter(declared(state).actor), "attempt", dc, modifier)


def check_as_set(state: Combat, id: str) -> Check:
    intent = declared(state)
    if intent.actor != id:
        raise Refused("not_your_turn", f"The attempt is {state.fighter(intent.actor).name}'s to roll.")
    if intent.dc is None:
        raise Refused("no_dc_yet", "The GM has yet to set the DC.")
    return check(state, intent.dc, intent.modifier)


def roll(turn: Turn[Combat], command: Roll) -> None:
    intent, actor = declared(turn.state), turn.state.fighter(command.actor)
    success = check_as_set(turn.state, actor.id).passes(turn)
    text = f"The narrative {'changes' if success else 'does not change'}."
    turn.emit(AttemptClosed(success, **aloud(text)))
    if success:
        EFFECTS[intent.change].apply(turn, intent, turn.state.fighter(intent.target))
    after_action(turn, actor, {intent.target} if success and intent.change is Change.CONDITION else set())


def veto(turn: Turn[Combat], command: Veto) -> None:
    declared(turn.state)
    turn.emit(AttemptClosed(False, **aloud(f"The GM rules the attempt out{because(command.reason)}")))


def lapse(turn: Turn[Combat]) -> None:
    """An attempt that the GM's changes have made impossible is dropped, and the turn goes on."""
    if intent := turn.state.intent:
        try:
            _require_possible(turn.state, intent)
        except Refused as refusal:
            turn.emit(AttemptClosed(False, **aloud(f"The attempt lapses. {refusal.why}")))


# Moves and odds.


def moves(state: Combat, viewer: Viewer) -> Iterator[Move]:
    if actor := acting(state, viewer):
        yield from _attempts(state, actor, viewer)
    elif passes(declared, state):
        yield from _settling(declared(state))


def _settling(intent: Intent) -> Iterator[Move]:
    params = *DIFFICULTY, flag("roll", "Roll it now")
    if intent.dc is None:
        yield Move("Set the DC", SetDC(USUAL_DC), params)
    else:
        yield Move(f"Roll against DC {intent.dc}", Roll(intent.actor))
        yield override("Change the DC, or roll for them", SetDC(intent.dc, intent.modifier), *params)
    yield override("Rule the attempt out", Veto(), REASON)


def _attempts(state: Combat, actor: Fighter, viewer: Viewer) -> Iterator[Move]:
    enemies = state.standing(actor.side.other)
    friends = [actor, *(each for each in state.standing(actor.side) if each.id != actor.id)]
    params = (HOW, *DIFFICULTY) if viewer.gm else (HOW,)

    def offer(label: str, command: Attempt, among: list[Fighter], *details: Param) -> Iterator[Move]:
        return picking(label, command, "target", targets(state, intended, command, among), *details, *params)

    for change, effect in EFFECTS.items():
        label, command = effect.label, Attempt(actor.id, change, SOMEHOW, dc=USUAL_DC if viewer.gm else None)
        match change:
            case Change.WORDS:
                yield Move(label, command, params)
            case Change.CONDITION:
                command = replace(command, condition=Condition("wounded"))
                yield from offer(label, command, enemies, *condition_params("condition"))
            case Change.MOVE:
                for to in Position:
                    yield from offer(f"{label} to {to.place}", replace(command, to=to), enemies + friends)
            case Change.TAKE_ITEM:
                yield from merged(_thefts(label, command, enemies, params), "target", "Target", "{label} from {name}")
            case _:
                yield from offer(label, command, friends if effect.own_by_default else enemies)


def _thefts(
    label: str, command: Attempt, enemies: list[Fighter], params: tuple[Param, ...]
) -> Iterator[tuple[Fighter, Move]]:
    for enemy in enemies:
        yield from ((enemy, move) for move in picking(label, command, "item", as_typed(enemy.items), *params))


def attempt_odds(view: Combat, command: Attempt) -> Iterator[Trial[Combat]]:
    def supposing(dc: int, turn: Turn[Combat]) -> Check:
        declare(turn, command)
        return check(turn.state, dc, command.modifier or 0)

    for dc in [command.dc] if command.dc else LIKELY_DCS:
        yield check_trial(view, partial(supposing, dc), "success" if command.dc else f"success_at_dc_{dc}")


def set_dc_odds(view: Combat, command: SetDC) -> Iterator[Trial[Combat]]:
    yield check_trial(view, lambda turn: check(view, command.dc, command.modifier))


def roll_odds(view: Combat, command: Roll) -> Iterator[Trial[Combat]]:
    yield check_trial(view, lambda turn: check_as_set(view, command.actor))


CHAPTER: Final = Chapter[Combat](
    rules={Attempt: attempt, SetDC: set_dc, Roll: roll, Veto: veto},
    events=[Declared, DCSet, AttemptClosed, DominanceChanged, XPEarned, Disarmed],
    moves=moves,
    odds={Attempt: attempt_odds, SetDC: set_dc_odds, Roll: roll_odds},
)
