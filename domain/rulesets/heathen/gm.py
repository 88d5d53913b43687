"""What is left to the GM: passing, ending the combat, and correcting a character."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Final

from msgspec import Meta
from msgspec.structs import replace

from domain.cast import as_sheet, fresh_id, including
from domain.forms import REASON, flag, one_of, override
from domain.messages import MAX_CAST, Command, Event, Viewer, aloud, given
from domain.refusals import Refused, absent
from domain.ruleset import Chapter, Move, Param, Turn
from domain.rulesets.heathen.aftermath import drop_for, end, laid_to_rest, shake
from domain.rulesets.heathen.cast import Join, Leave, require_sound
from domain.rulesets.heathen.forms import as_typed, condition_params, names, picking
from domain.rulesets.heathen.setup import (
    MAX_CONDITIONS,
    MAX_COUNT,
    MAX_RATING,
    MAX_SLOTS,
    MAX_WEAPONS,
    Condition,
    Count,
    HeathenSheet,
    Modifier,
    Position,
    Rating,
    Side,
    Slots,
    Weapon,
)
from domain.rulesets.heathen.state import Combat, Fighter, HeathenOutcome, named, settled, without
from domain.rulesets.heathen.turns import begin_turn, finish_turn, require_under_way
from domain.rulesets.heathen.zones import Engage, LetGo, let_go
from domain.text import Id, Name, Words, because

SET_AS_GIVEN: Final = ("blood", "dex", "slots", "xp", "max_dom", "d", "dominance", "dead", "position")
PHRASES: Final = {
    "blood": "Blood {}",
    "dex": "DEX {:+}",
    "slots": "item slots {}",
    "xp": "XP {}",
    "max_dom": "Max-Dom {}",
    "d": "d {}",
    "dominance": "dominance {}",
    "position": "in {.place}",
    "in_hand": "the {} in hand",
    "add_item": "gains the {}",
    "remove_item": "loses the {}",
    "add_condition": "now {}",
    "remove_condition": "no longer {}",
    "add_weapon": "gains the {.name}",
    "remove_weapon": "loses the {}",
}


class Pass(Command, tag="heathen.pass"):
    """The GM passes for whoever is awaited. If they were to name a player, it is `next`, or else the first in line."""

    next: Id | None = None


class CallOff(Command, tag="heathen.call_off"):
    """The GM ends the combat. One that has ended keeps its outcome, and the items still owed are dropped."""

    reason: Words = ""


class Adjust(Command, tag="heathen.adjust"):
    """The GM changes a character. A `position` brings back one who fled or is out; `in_hand` returns a lost weapon."""

    participant: Id
    blood: Count | None = None
    dex: Modifier | None = None
    slots: Slots | None = None
    xp: Count | None = None
    max_dom: Rating | None = None
    d: Rating | None = None
    dominance: Annotated[int, Meta(ge=-MAX_RATING, le=MAX_RATING)] | None = None
    dead: bool | None = None
    position: Position | None = None
    in_hand: Name | None = None
    add_item: Name | None = None
    remove_item: Name | None = None
    add_condition: Condition | None = None
    remove_condition: Name | None = None
    add_weapon: Weapon | None = None
    remove_weapon: Name | None = None
    reason: Words = ""


class AnswerWaived(Event, tag="heathen.answer_waived"):
    """The GM let no adversary act."""

    def apply(self, state: Combat) -> Combat:
        return replace(state, phase="naming")


class Adjusted(Event, tag="heathen.adjusted"):
    """The GM changed a character, who is now as given."""

    fighter: Fighter

    def apply(self, state: Combat) -> Combat:
        return settled(replace(state, participants=including(state.participants, self.fighter)), self.fighter.id)


def pass_for(turn: Turn[Combat], command: Pass) -> None:
    state = turn.state
    if command.next and (state.phase != "naming" or state.overloaded or state.chase):
        raise Refused("not_naming", "Nobody is to be named as the next player just now.")
    if state.overloaded:
        drop_for(turn, state.overloaded)
    elif require_under_way(state).chase:
        for each in state.hunters:
            let_go(turn, LetGo(each.id))
    elif state.actor:
        finish_turn(turn, state.fighter(state.actor))
    elif state.phase == "answering":
        turn.emit(AnswerWaived(**aloud("No adversary answers.")))
    else:
        begin_turn(turn, command.next or state.candidates[0].id)


def call_off(turn: Turn[Combat], command: CallOff) -> None:
    if turn.state.outcome and turn.state.overloaded:
        drop_for(turn, turn.state.overloaded)
    else:
        require_under_way(turn.state)
        end(turn, HeathenOutcome("called_off", None), f"The GM ends the combat{because(command.reason)}")


def adjust(turn: Turn[Combat], command: Adjust) -> None:
    before = turn.state.fighter(command.participant)
    asked = given(command, *PHRASES, "dead")
    if not asked:
        raise Refused("bad_adjustment", f"Say what to change about {before.name}.")
    fighter = replace(before, **given(command, *SET_AS_GIVEN))
    fighter = _conditions_and_items(_weapons(_footing(turn.state, fighter, command), command), command)
    fighter = laid_to_rest(require_sound(fighter))
    text = f"The GM adjusts {fighter.name} ({_changes(before, asked)}){because(command.reason)}"
    news = [each for each in fighter.hindrances if each not in before.hindrances and not fighter.dead]
    turn.emit(Adjusted(fighter, **aloud(" ".join([text, *news]))))
    if turn.state.outcome and before.dead and not fighter.shaken:
        shake(turn, fighter)


def _changes(before: Fighter, asked: dict[str, object]) -> str:
    """A form sends every number, so those that stay as they were go unsaid."""
    changed = {field: value for field, value in asked.items() if value != getattr(before, field, None)} or asked
    phrases = PHRASES | {"dead": "dead" if asked.get("dead") else "alive"}
    return ", ".join(phrases[field].format(value) for field, value in changed.items())


def _footing(state: Combat, fighter: Fighter, command: Adjust) -> Fighter:
    if command.position or command.dominance:
        require_under_way(state)
    if command.position and fighter.presence == "absent":
        raise absent(fighter)
    floor = state.floor(fighter)
    dominance = max(floor, min(fighter.dominance, fighter.max_dom))
    if command.dominance not in (None, dominance):
        raise Refused("bad_adjustment", f"{fighter.name}'s dominance runs from {floor} to {fighter.max_dom}.")
    blood = 0 if command.dead and command.blood is None else fighter.blood
    return replace(
        fighter, dominance=dominance, blood=blood, presence="present" if command.position else fighter.presence
    )


def _weapons(fighter: Fighter, command: Adjust) -> Fighter:
    if command.remove_weapon:
        fighter = _less(fighter, fighter.find(fighter.weapons, command.remove_weapon, "weapon"))
    if command.add_weapon:
        fighter = _armed(fighter, command.add_weapon)
    if command.in_hand:
        name = fighter.find(fighter.weapons, command.in_hand, "weapon").name
        fighter = replace(fighter, in_hand=name, disarmed=tuple(each for each in fighter.disarmed if each != name))
    return fighter


def _less(fighter: Fighter, weapon: Weapon) -> Fighter:
    disarmed = tuple(each for each in fighter.disarmed if each != weapon.name)
    in_hand = None if fighter.in_hand == weapon.name else fighter.in_hand
    return replace(fighter, weapons=without(fighter.weapons, weapon), in_hand=in_hand, disarmed=disarmed)


def _armed(fighter: Fighter, weapon: Weapon) -> Fighter:
    """It replaces a weapon of the same name, and goes into an empty hand."""
    if old := named(fighter.weapons, weapon.name):
        fighter = _less(fighter, old)
    if len(fighter.weapons) == MAX_WEAPONS:
        raise Refused("at_the_limit", f"{fighter.name} already has {MAX_WEAPONS} weapons.")
    return replace(fighter, weapons=(*fighter.weapons, weapon), in_hand=fighter.in_hand or weapon.name)


def _conditions_and_items(fighter: Fighter, command: Adjust) -> Fighter:
    items, conditions = fighter.items, fighter.conditions
    if command.remove_item:
        items = without(items, fighter.find(items, command.remove_item, "item"))
    if command.remove_condition:
        conditions = without(conditions, fighter.find(conditions, command.remove_condition, "condition"))
    if command.add_condition:
        if len(conditions) == MAX_CONDITIONS:
            raise Refused("at_the_limit", f"{fighter.name} already has {MAX_CONDITIONS} conditions.")
        conditions += (command.add_condition,)
    fighter = replace(fighter, items=items, conditions=conditions)
    if command.add_item and not fighter.free_slots:
        raise Refused("no_free_slot", f"{fighter.name} has no free slot for the {command.add_item}.")
    return replace(fighter, items=(*items, command.add_item)) if command.add_item else fighter


# Moves.


pick = partial(picking, kind="override")


POSITION: Final = one_of("position", "Position", Position)


NUMBERS: Final = (
    Param.number("blood", "Blood", 0, MAX_COUNT),
    Param.number("dex", "DEX modifier", -10, 10),
    Param.number("slots", "Item slots", 0, MAX_SLOTS),
    Param.number("xp", "XP", 0, MAX_COUNT),
    Param.number("max_dom", "Max-Dom", 1, MAX_RATING),
    Param.number("d", "d", 1, MAX_RATING),
)


SPEAR: Final = Weapon("spear", 6)


NEWCOMERS: Final = {
    "Bring someone in": (SPEAR,),
    "Bring someone in with two weapons": (Weapon("bow", 6, ranged=True), Weapon("knife", 4)),
    "Bring someone in unarmed": (),
}


def overrides(state: Combat) -> Iterator[Move]:
    if state.phase == "naming" and not state.overloaded and not state.chase:
        yield from pick("Pass, and name the next player", Pass(), "next", names(state.candidates))
    elif state.phase != "ended" or state.overloaded:
        yield override("Pass for whoever is awaited", Pass())
    if state.phase != "ended":
        yield from _scene(state)
        yield from _joins(state)
        yield override("End the combat", CallOff(), REASON)
    yield from _for_anyone(state)
    for each in state.participants:
        yield from _sheet(each)


def _scene(state: Combat) -> Iterator[Move]:
    here = names(state.participants, lambda each: each.presence != "absent")
    yield from pick("Place someone", Adjust("", position=Position.CLOSE), "participant", here, POSITION, REASON)
    yield from pick("Take someone out of the scene", Leave(""), "participant", here, REASON)
    if players := names(state.in_close(Side.PLAYERS)):
        engage = Engage(next(iter(players)), "")
        params = Param.choice("one", "Player", players), flag("engaged", "Engaged")
        yield from pick("Engage or part enemies", engage, "other", names(state.in_close(Side.ADVERSARIES)), *params)
    for each in state.standing():
        dominance = Param.number("dominance", "Dominance", state.floor(each), each.max_dom)
        yield override(f"Set {each.name}'s dominance", Adjust(each.id, dominance=each.dominance), dominance, REASON)


def _joins(state: Combat) -> Iterator[Move]:
    for each in state.participants:
        if each.presence == "absent":
            sheet = as_sheet(HeathenSheet, each)
            yield override(f"Bring {each.name} back", Join(sheet), POSITION)
    if len(state.participants) < MAX_CAST:
        id = fresh_id(state.participants, "newcomer")
        yield from (_newcomer(label, id, weapons) for label, weapons in NEWCOMERS.items())


def _newcomer(label: str, id: str, weapons: tuple[Weapon, ...]) -> Move:
    sheet = HeathenSheet(id=id, name="Newcomer", side=Side.ADVERSARIES, blood=10, weapons=weapons)
    side = one_of("side", "Side", Side)
    fields = [Param("name", "Name", "text"), side, *NUMBERS]
    for n, which in enumerate(["Weapon in hand", "Second weapon"][: len(weapons)]):
        fields += _weapon_params(f"weapons.{n}", which)
    params = (replace(each, path=f"participant.{each.path}") for each in fields)
    return override(label, Join(sheet), *params, POSITION)


def _weapon_params(path: str, which: str = "Weapon") -> tuple[Param, ...]:
    return (
        Param(f"{path}.name", which, "text"),
        Param.choice(f"{path}.die", f"{which}: die", {sides: f"d{sides}" for sides in (4, 6, 8, 10, 12, 20)}),
        flag(f"{path}.ranged", f"{which}: ranged"),
        flag(f"{path}.area", f"{which}: area effect"),
    )


def _for_anyone(state: Combat) -> Iterator[Move]:
    def offer(label: str, command: Adjust, whom: dict[str, str], *params: Param) -> Iterator[Move]:
        return pick(label, command, "participant", whom, *params, REASON)

    among = partial(names, state.participants)
    yield from offer("Declare dead", Adjust("", dead=True), among(lambda each: not each.dead))
    yield from offer("Declare alive", Adjust("", dead=False), among(lambda each: each.dead))
    whom = among(lambda each: each.free_slots)
    yield from offer("Give an item", Adjust("", add_item="torch"), whom, Param("add_item", "Item", "text"))
    whom, wound = among(lambda each: len(each.conditions) < MAX_CONDITIONS), Condition("wounded")
    yield from offer("Give a condition", Adjust("", add_condition=wound), whom, *condition_params("add_condition"))
    whom = among(lambda each: len(each.weapons) < MAX_WEAPONS)
    yield from offer("Give a weapon", Adjust("", add_weapon=SPEAR), whom, *_weapon_params("add_weapon"))


def _sheet(fighter: Fighter) -> Iterator[Move]:
    adjust, name = Adjust(fighter.id), fighter.name
    numbers = [each for each in NUMBERS if not (fighter.dead and each.path == "blood")]
    as_now = replace(adjust, **{each.path: getattr(fighter, each.path) for each in numbers})
    yield override(f"Adjust {name}", as_now, *numbers, REASON)
    weapons = [each.name for each in fighter.weapons]
    for label, field, things in [
        (f"Take an item from {name}", "remove_item", fighter.items),
        (f"Rid {name} of a condition", "remove_condition", [each.name for each in fighter.conditions]),
        (f"Take a weapon from {name}", "remove_weapon", weapons),
        (f"Put a weapon in {name}'s hand", "in_hand", [each for each in weapons if each != fighter.in_hand]),
    ]:
        yield from pick(label, adjust, field, as_typed(things), REASON)


def moves(state: Combat, viewer: Viewer) -> Iterable[Move]:
    return overrides(state) if viewer.gm else ()


CHAPTER: Final = Chapter[Combat](
    rules={Pass: pass_for, CallOff: call_off, Adjust: adjust}, events=[AnswerWaived, Adjusted], moves=moves
)
