"""Who is in the combat: the opening, and those who come and go."""

from collections.abc import Iterable
from itertools import chain, count
from typing import Final

from msgspec.structs import asdict, replace

from domain.cast import admit, including
from domain.messages import Command, Event, aloud
from domain.refusals import Refused, absent, require_distinct
from domain.ruleset import Chapter, Turn
from domain.rulesets.heathen.setup import HeathenOptions, HeathenSetup, HeathenSheet, Position, Side, Weapon
from domain.rulesets.heathen.state import Combat, Fighter, named, settled
from domain.rulesets.heathen.turns import begin_turn, require_under_way
from domain.rulesets.heathen.zones import Withdrew, collapse, engage
from domain.text import Id, Words, because, listed

ROOM_TO_NUMBER: Final = 118


class Join(Command, tag="heathen.join"):
    """The GM brings a character in, or brings back one who was taken out with `heathen.leave`."""

    participant: HeathenSheet
    position: Position = Position.CLOSE


class Leave(Command, tag="heathen.leave"):
    """The GM takes a character out of the scene."""

    participant: Id
    reason: Words = ""


class Started(Event, tag="heathen.started"):
    """The combat began."""

    participants: tuple[Fighter, ...]
    options: HeathenOptions

    def apply(self, state: Combat) -> Combat:
        return Combat(self.participants, options=self.options)


class Joined(Event, tag="heathen.joined"):
    """A character came into the combat, or came back."""

    fighter: Fighter

    def apply(self, state: Combat) -> Combat:
        return settled(replace(state, participants=including(state.participants, self.fighter)), self.fighter.id)


def start(turn: Turn[Combat], setup: HeathenSetup) -> None:
    require_distinct(each.id for each in setup.participants)
    cast = tuple(enlisted(each, setup.positions.get(each.id, Position.CLOSE)) for each in setup.participants)
    sides = [[each.name for each in cast if each.side is side and each.standing] for side in Side]
    hindrances = [sentence for each in cast for sentence in each.hindrances]
    if not all(sides):
        why = "A combat needs a player and an adversary who have Blood left."
        raise Refused("empty_side", " ".join([why, *hindrances]))
    text = " ".join([f"A combat begins: {' against '.join(map(listed, sides))}.", *hindrances])
    turn.emit(Started(cast, setup.options, **aloud(text)))
    for id in setup.positions:
        turn.state.fighter(id)
    for pair in setup.engagements:
        one, other = turn.state.fighter(pair.one), turn.state.fighter(pair.other)
        if one.standing and other.standing:
            engage(turn, one, other)
    collapse(turn)
    if setup.first:
        begin_turn(turn, setup.first)


def enlisted(sheet: HeathenSheet, position: Position) -> Fighter:
    """A sheet may have been saved while a drop was owed. Play then waits for that drop."""
    sheet = replace(sheet, weapons=_told_apart(sheet.weapons))
    in_hand = sheet.weapons[0].name if sheet.weapons else None
    return require_sound(Fighter(**asdict(sheet), position=position, in_hand=in_hand))


def _told_apart(weapons: Iterable[Weapon]) -> tuple[Weapon, ...]:
    """Commands name a weapon, so the second of two pistols is "pistol 2"."""
    distinct: list[Weapon] = []
    for weapon in weapons:
        names = chain([weapon.name], (f"{weapon.name[:ROOM_TO_NUMBER]} {n}" for n in count(2)))
        distinct.append(replace(weapon, name=next(name for name in names if not named(distinct, name))))
    return tuple(distinct)


def require_sound(fighter: Fighter) -> Fighter:
    if fighter.dead and fighter.blood:
        raise Refused("dead", f"{fighter.name} cannot both be dead and have Blood.")
    for weapon in fighter.weapons:
        if not weapon.ranged and not weapon.loaded:
            raise Refused("bad_weapon", f"The {weapon.name} is not a ranged weapon, so it cannot be unloaded.")
    return fighter


def join(turn: Turn[Combat], command: Join) -> None:
    sheet = command.participant
    admit(require_under_way(turn.state).participants, sheet.id, lambda each: each.presence == "absent")
    fighter = enlisted(sheet, command.position)
    text = " ".join([f"{sheet.name} joins the {sheet.side}, in {command.position.place}.", *fighter.hindrances])
    turn.emit(Joined(fighter, **aloud(text)))


def leave(turn: Turn[Combat], command: Leave) -> None:
    fighter = turn.state.fighter(command.participant)
    if fighter.presence == "absent":
        raise absent(fighter)
    text = f"{fighter.name} leaves the scene{because(command.reason)}"
    turn.emit(Withdrew(fighter.id, "absent", **aloud(text)))


CHAPTER: Final = Chapter[Combat](rules={HeathenSetup: start, Join: join, Leave: leave}, events=[Started, Joined])
