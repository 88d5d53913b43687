"""Changing the narrative, dominance included: a character declares, the GM sets a DC, and a d20 decides."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any, Final, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from domain.cast import changed
from domain.forms import REASON, choosing, flag, merged, override, passes, words
from domain.messages import Act, Command, Event, Viewer, aloud, given
from domain.refusals import Refused, require_words
from domain.ruleset import Chapter, Headline, Move, Param, Result, Trial, Turn
from domain.rulesets.heathen.aftermath import SOME_CONDITION, ItemLost, afflict, condition_params, item_param
from domain.rulesets.heathen.checks import Check
from domain.rulesets.heathen.setup import MAX_CONDITIONS, MAX_COUNT, Condition, Modifier, Position
from domain.rulesets.heathen.state import Change, Combat, Fighter, Intent
from domain.rulesets.heathen.turns import acting, after_action, require_no_drop, take_turn
from domain.rulesets.heathen.zones import Withdrew, move
from domain.text import Id, Name, Terms, Words, because

MAX_DC: Final = 40
DC = Annotated[int, Meta(ge=1, le=MAX_DC)]
LIKELY_DCS: Final = (5, 10, 15, 20)
USUAL_DC: Final = 10
XP_FOR_MAX_DOM: Final = 1
HOW: Final = words("how", "How", help="What you do, in your own words. The GM sets the DC by it.", required=True)
SOMEHOW: Final = "As told at the table"
"""Keeps a listed command valid as it is. A move that is sent by its id must say how."""
DC_PARAM: Final = Param.number(
    "dc", "DC", 1, MAX_DC, help=f"What the d20 must reach. {USUAL_DC} is about an even chance."
)
MODIFIER: Final = Param.number("modifier", "Modifier", -10, 10, help="Added to the d20, such as their DEX.", value=0)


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
    """The GM sets the DC of the declared attempt. With `roll` false, its d20 is left for the player to roll.

    A `dc` or `modifier` that is left out stays as it was set before. At first the modifier is 0.
    """

    dc: DC | None = None
    modifier: Modifier | None = None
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
    """A kind of change. `aim` completes "tries to ...", and `detail` is the field of the attempt that it needs.

    `unless` says of a target why it is not `possible`.
    """

    label: str
    aim: str
    help: str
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
        text = f"{target.name} reaches Max-Dom, and earns {XP_FOR_MAX_DOM} XP."
        turn.emit(XPEarned(target.id, min(target.xp + XP_FOR_MAX_DOM, MAX_COUNT), **aloud(text)))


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
    Change.RAISE_DOMINANCE: Effect(
        "Raise dominance",
        "raise {whose} dominance",
        "Gain the upper hand, or give it to an ally: dominance rises by your d, up to Max-Dom.",
        _shift_dominance,
        own_by_default=True,
    ),
    Change.LOWER_DOMINANCE: Effect(
        "Lower dominance",
        "lower {whose} dominance",
        "Trip, blind or cow an enemy: their dominance falls by your d.",
        _shift_dominance,
    ),
    Change.DISARM: Effect(
        "Disarm",
        "disarm {target}",
        "The target loses the weapon in their hand, until the GM returns it or the combat ends.",
        _disarm,
        possible=lambda intent, target: bool(target.in_hand),
        unless="has no weapon in hand",
    ),
    Change.CONDITION: Effect(
        "Inflict a condition",
        "leave {target} {intent.condition}",
        "The target gains a condition. That hurts them, so you then act again.",
        _afflict,
        "condition",
        possible=lambda intent, target: len(target.conditions) < MAX_CONDITIONS,
        unless=f"already has {MAX_CONDITIONS} conditions",
    ),
    Change.TAKE_OUT: Effect(
        "Put out of the fight",
        "put {target} out of the fight",
        "Knock out, capture or otherwise remove an enemy, whatever their Blood.",
        _take_out,
    ),
    Change.MOVE: Effect(
        "Move someone",
        "get {target} to {intent.to.place}",
        "Push, pull or climb: you or someone else ends up there, engaged with nobody.",
        _move,
        "to",
        own_by_default=True,
        possible=lambda intent, target: target.position is not intent.to,
        unless="is already there",
    ),
    Change.REACH: Effect(
        "Bring within reach",
        "bring {target} within reach",
        "Get an enemy out of an unreachable position, and into their ranged zone.",
        _move,
        possible=lambda intent, target: target.position is Position.UNREACHABLE,
        unless="is not in an unreachable position",
    ),
    Change.TAKE_ITEM: Effect(
        "Take an item",
        "take the {intent.item} from {target}",
        "Snatch an item. With no free slot for it, you must then drop something.",
        _take_item,
        "item",
        possible=lambda intent, target: intent.item in target.items and target.id != intent.actor,
        unless="has no such item to lose",
    ),
    Change.WORDS: Effect(
        "Change the story",
        "change the story",
        "Anything else that you can describe. It changes no number on the board.",
        lambda *_: None,
        own_by_default=True,
    ),
}


# From the declaration to the roll.


def attempt(turn: Turn[Combat], command: Attempt) -> None:
    declare(turn, command)
    if command.dc is not None:
        set_dc(turn, SetDC(command.dc, command.modifier))


def declare(turn: Turn[Combat], command: Attempt) -> None:
    if command.dc is not None or command.modifier is not None:
        turn.require_gm("set a DC or a modifier")
    take_turn(turn, command.actor)
    intent = intended(turn.state, command)
    turn.emit(Declared(intent, **aloud(f"{in_words(turn.state, intent)}{because(intent.how)}")))


def in_words(state: Combat, intent: Intent) -> str:
    name = state.fighter(intent.target).name
    target, whose = ("themselves", "their own") if intent.target == intent.actor else (name, f"{name}'s")
    aim = EFFECTS[intent.change].aim.format(target=target, whose=whose, intent=intent)
    return f"{state.fighter(intent.actor).name} tries to {aim}"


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
    check = _check_as_ruled(turn.state, command)
    text = f"The GM sets DC {check.dc}{f', with {check.modifier:+} to the roll' if check.modifier else ''}."
    turn.emit(DCSet(check.dc, check.modifier, **aloud(text)))
    if command.roll:
        roll(turn, Roll(check.who.id))


def _check(state: Combat, intent: Intent) -> Check:
    if intent.dc is None:
        raise Refused("no_dc_yet", "The GM has yet to set the DC.")
    return Check(state.fighter(intent.actor), "attempt", intent.dc, intent.modifier, "from the GM")


def _check_as_ruled(state: Combat, command: SetDC) -> Check:
    return _check(state, replace(declared(state), **given(command, "dc", "modifier")))


def _check_as_set(state: Combat, id: str) -> Check:
    intent = declared(state)
    if intent.actor != id:
        raise Refused("not_your_turn", f"The attempt is {state.fighter(intent.actor).name}'s to roll.")
    return _check(state, intent)


def roll(turn: Turn[Combat], command: Roll) -> None:
    intent, actor = declared(turn.state), turn.state.fighter(command.actor)
    success = _check_as_set(turn.state, actor.id).succeeds(turn)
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
    now = flag("roll", "Roll it now", help="Clear this to leave the d20 to the player.")
    params = replace(DC_PARAM, value=intent.dc), replace(MODIFIER, value=intent.modifier), now
    if intent.dc is None:
        yield Move("Set the DC", SetDC(USUAL_DC), params, help="Judge how hard the attempt is, as it was described.")
    else:
        help = "Roll the d20 for your attempt. With the GM's modifier, and less your conditions, it must reach the DC."
        yield Move(f"Roll against DC {intent.dc}", Roll(intent.actor), help=help)
        help = "Think again about the difficulty, or roll for a player who is away."
        yield override("Change the DC, or roll for them", SetDC(), *params, help=help)
    yield override("Rule the attempt out", Veto(), REASON, help="It cannot be done. They may try something else.")


def _attempts(state: Combat, actor: Fighter, viewer: Viewer) -> Iterator[Move]:
    enemies = state.standing(actor.side.other)
    friends = [actor, *(each for each in state.standing(actor.side) if each.id != actor.id)]
    asked = (HOW, DC_PARAM, replace(MODIFIER, advanced=True)) if viewer.gm else (HOW,)

    def move(change: Change, *params: Param, **details: Any) -> Move:
        effect, command = EFFECTS[change], Attempt(actor.id, change, SOMEHOW, dc=USUAL_DC if viewer.gm else None)
        label = f"{effect.label} to {details['to'].place}" if change is Change.MOVE else effect.label
        ends = "If it fails, your turn ends." if change is Change.CONDITION else "Either way your turn ends."
        help = f"{effect.help} Roll a d20 against the GM's DC. {ends}"
        return Move(label, replace(command, **details), (*params, *asked), help=help, group="Change the narrative")

    def at(targets: list[Fighter], move: Move) -> Iterator[Move]:
        possible = [each for each in targets if passes(intended, state, replace(move.command, target=each.id))]
        return choosing(possible, move, "target", "Target")

    for change, effect in EFFECTS.items():
        match change:
            case Change.WORDS:
                yield move(change)
            case Change.CONDITION:
                yield from at(enemies, move(change, *condition_params("condition"), condition=SOME_CONDITION))
            case Change.MOVE:
                for to in Position:
                    yield from at(enemies + friends, move(change, to=to))
            case Change.TAKE_ITEM:
                thefts = [(each, move(change, item_param(each), item=each.items[0])) for each in enemies if each.items]
                for theft in merged(thefts, "target", "Target", "{label} from {name}"):
                    yield theft._replace(short=theft.label)
            case _:
                yield from at(friends if effect.own_by_default else enemies, move(change))


def attempt_odds(view: Combat, command: Attempt) -> Iterator[Trial[Combat]]:
    """Until the GM has set a DC, the odds are given for several."""

    def declaring(turn: Turn[Combat]) -> Iterable[Result]:
        declare(turn, command)
        return ()

    yield Trial(view, (), declaring)
    check = _check(view, replace(intended(view, command), dc=command.dc or USUAL_DC, modifier=command.modifier or 0))
    if command.dc:
        yield check.trial(view, "succeeds")
    else:
        results = {dc: (f"success_at_dc_{dc}", Headline(f"Success if the GM sets DC {dc}")) for dc in LIKELY_DCS}
        yield check.trial_against(view, results)


def set_dc_odds(view: Combat, command: SetDC) -> Iterator[Trial[Combat]]:
    yield _check_as_ruled(view, command).trial(view, "succeeds")


def roll_odds(view: Combat, command: Roll) -> Iterator[Trial[Combat]]:
    yield _check_as_set(view, command.actor).trial(view, "succeeds")


CHAPTER: Final = Chapter[Combat](
    rules={Attempt: attempt, SetDC: set_dc, Roll: roll, Veto: veto},
    events=[Declared, DCSet, AttemptClosed, DominanceChanged, XPEarned, Disarmed],
    moves=moves,
    odds={Attempt: attempt_odds, SetDC: set_dc_odds, Roll: roll_odds},
    glossary={
        "Attempt": "A try at changing the narrative. The player says how, the GM sets a DC, and a d20 decides.",
        "d": "How far one successful attempt by this character raises or lowers anyone's dominance.",
        "Disarmed": "This weapon cannot be used until the GM returns it or the combat ends.",
        "Dominance": "The upper hand. It is added to every attack and defence roll, but not to rolls against a DC."
        " It starts at 0, attempts change it, and it returns to 0 when the combat ends.",
        "Max-Dom": f"The highest that this character's dominance can go. Each rise to it earns {XP_FOR_MAX_DOM} XP.",
        "Modifier": "What the GM adds to the d20 of this attempt.",
        "Out of the fight": "Knocked out, captured or otherwise removed by an attempt, and no longer standing.",
    },
)
