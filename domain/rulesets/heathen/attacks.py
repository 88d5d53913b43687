"""Attacks: reach, opposed rolls, area effects and reloading."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from operator import add, sub
from typing import Final, NamedTuple

from msgspec.structs import replace

from domain.cast import changed
from domain.dice import Dice, Sum
from domain.forms import choosing, passes
from domain.messages import EVERYONE, Act, Event, Notice, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Bar, Chapter, Headline, Move, Param, Result, Trial, Turn
from domain.rulesets.heathen.setup import Position, Side, Weapon
from domain.rulesets.heathen.state import UNARMED, Combat, Fighter, disengaged_if_gone, named
from domain.rulesets.heathen.turns import (
    acting,
    after_action,
    as_turn_of,
    finish_turn,
    require_unpaused,
    take_turn,
)
from domain.rulesets.heathen.zones import engage
from domain.text import Id, Name, itemised, listed, plain

Parts = list[tuple[int, str]]
"""The numbers that make up a total, each with its source."""


class Attack(Act, tag="heathen.attack"):
    """Attack with the named weapon, with `unarmed`, or by default with what is in hand."""

    target: Id
    weapon: Name | None = None


class Reload(Act, tag="heathen.reload"):
    """Load the named ranged weapon, or the first that is unloaded. It ends the turn."""

    weapon: Name | None = None


class Attacked(Event, tag="heathen.attacked"):
    """An attack was made, with a weapon that is now in hand or with none. A `shot` unloaded it."""

    participant: str
    targets: tuple[str, ...]
    weapon: str | None
    shot: bool

    def apply(self, state: Combat) -> Combat:
        if not self.weapon:
            return state
        weapons = _with_loaded(state.fighter(self.participant), self.weapon, not self.shot)
        return changed(state, self.participant, in_hand=self.weapon, weapons=weapons)


class Opposed(Notice, tag="heathen.opposed"):
    """The attacker's total was set against a defender's."""

    participant: str
    target: str
    attack: int
    defence: int


class Wounded(Event, tag="heathen.wounded"):
    """A character took damage, which leaves them `blood`."""

    participant: str
    damage: int
    blood: int

    def apply(self, state: Combat) -> Combat:
        return disengaged_if_gone(changed(state, self.participant, blood=self.blood), self.participant)


class Reloaded(Event, tag="heathen.reloaded"):
    """A ranged weapon was loaded."""

    participant: str
    weapon: str

    def apply(self, state: Combat) -> Combat:
        weapons = _with_loaded(state.fighter(self.participant), self.weapon, True)
        return changed(state, self.participant, weapons=weapons)


def _with_loaded(fighter: Fighter, weapon: str, loaded: bool) -> tuple[Weapon, ...]:
    return tuple(replace(each, loaded=loaded) if each.name == weapon else each for each in fighter.weapons)


class CombatRoll(NamedTuple):
    """d20 + weapon die + dominance, less conditions."""

    weapon: Weapon | None
    dominance: int
    penalty: int

    @classmethod
    def of(cls, fighter: Fighter, weapon: Weapon | None) -> "CombatRoll":
        return cls(weapon, fighter.dominance, fighter.penalty)

    @property
    def dice(self) -> list[Sum]:
        return [Sum(1, 20), Sum(1, self.weapon.die)] if self.weapon else [Sum(1, 20)]

    @property
    def modifiers(self) -> Parts:
        return [(self.dominance, "dominance"), (self.penalty, "for conditions")]

    def roll(self, turn: Turn[Combat], who: Fighter, purpose: str) -> Parts:
        parts = [(turn.roll(self.dice[0], who, purpose, EVERYONE), "on the d20")]
        if self.weapon:
            parts += [(turn.roll(self.dice[1], who, f"{purpose}_weapon", EVERYONE), f"for the {self.weapon.name}")]
        return parts + self.modifiers

    def chances(self) -> Mapping[int, float]:
        totals: Mapping[int, float] = {_total(self.modifiers): 1.0}
        for die in self.dice:
            totals = _combined(add, totals, die.chances())
        return totals


def _total(parts: Parts) -> int:
    return sum(value for value, _ in parts)


class Aim(NamedTuple):
    """An attack that the rules allow. `defenders` are the target, or if it `spreads` all whom it catches."""

    attacker: Fighter
    weapon: Weapon | None
    defenders: list[Fighter]
    spreads: bool

    @property
    def ranged(self) -> bool:
        return bool(self.weapon and self.weapon.ranged)

    @property
    def roll(self) -> CombatRoll:
        return CombatRoll.of(self.attacker, self.weapon)

    def risks(self, defender: Fighter) -> bool:
        """Whether a higher roll of theirs hurts the attacker. Not after a shot, nor an ally's in an area effect."""
        return not self.ranged and not (self.spreads and defender.side is self.attacker.side)

    def damage(self, defender: Fighter, difference: int) -> int:
        """Damage to the defender, or if negative to the attacker."""
        return difference if self.risks(defender) else max(difference, 0)


def defence(defender: Fighter) -> CombatRoll:
    return CombatRoll.of(defender, defender.wielded)


def aim(state: Combat, command: Attack) -> Aim:
    attacker, target = state.fighter(command.actor), state.fighter(command.target).require_standing()
    if target.id == attacker.id:
        raise Refused("wrong_target", f"{attacker.name} has to attack someone else.")
    weapon = _weapon(attacker, command.weapon)
    if weapon and weapon.ranged:
        _require_shot(state, attacker, weapon, target)
    else:
        _require_melee(attacker, target)
    spreads = bool(weapon and weapon.area and target.close)
    defenders = [each for each in state.in_close() if each.id != attacker.id] if spreads else [target]
    return Aim(attacker, weapon, defenders, spreads)


def _weapon(attacker: Fighter, name: str | None) -> Weapon | None:
    if name is None:
        return attacker.wielded
    return None if plain(name) == UNARMED and not named(attacker.usable, name) else attacker.weapon(name)


def _require_melee(attacker: Fighter, target: Fighter) -> None:
    together = attacker.position is target.position and (target.close or target.side is attacker.side)
    if not together or target.position is Position.UNREACHABLE:
        raise Refused("wrong_zone", f"{target.name} is out of {attacker.name}'s reach: melee needs the same zone.")


def _require_shot(state: Combat, shooter: Fighter, weapon: Weapon, target: Fighter) -> None:
    if not weapon.loaded:
        raise Refused("unloaded", f"{shooter.name} must reload the {weapon.name} first.")
    if shooter.close and not target.close:
        raise Refused("wrong_zone", f"{shooter.name} is in the close zone, and can attack only those who are in it.")
    if shooter.close and state.round > 1 and (free := state.unengaged(shooter.side.other, but_by=shooter.id)):
        raise Refused("no_time_to_shoot", f"{shooter.name} cannot shoot: nobody else is holding {free[0].name} off.")


def attack(turn: Turn[Combat], command: Attack) -> None:
    attacker = take_turn(turn, command.actor)
    aimed = aim(turn.state, command)
    _announce(turn, aimed)
    parts = aimed.roll.roll(turn, attacker, "attack")
    victims = [_oppose(turn, aimed, parts, defender) for defender in aimed.defenders]
    after_action(turn, attacker, {victim.id for victim in victims if victim})


def _announce(turn: Turn[Combat], aimed: Aim) -> None:
    attacker, weapon, defenders, _ = aimed
    arms = f"with the {weapon.name}" if weapon else UNARMED
    text = f"{attacker.name} attacks {listed(each.name for each in defenders)} {arms}."
    ids, name = tuple(each.id for each in defenders), weapon.name if weapon else None
    turn.emit(Attacked(attacker.id, ids, name, aimed.ranged, **aloud(text)))
    for each in () if aimed.ranged else defenders:
        if each.side is not attacker.side and each.id not in turn.state.engaged_with(attacker.id):
            engage(turn, attacker, each)


def _oppose(turn: Turn[Combat], aimed: Aim, parts: Parts, defender: Fighter) -> Fighter | None:
    """Sets the attack roll against one defender's roll. Gives whoever is hurt."""
    attacker, against = aimed.attacker, defence(defender).roll(turn, defender, "defence")
    text = f"{attacker.name}'s {itemised(parts)} meets {defender.name}'s {itemised(against)}."
    turn.emit(Opposed(attacker.id, defender.id, _total(parts), _total(against), **aloud(text)))
    damage = aimed.damage(defender, _total(parts) - _total(against))
    if not damage:
        return None
    victim = turn.state.fighter(defender.id if damage > 0 else attacker.id)
    blood = max(victim.blood - abs(damage), 0)
    text = f"{victim.name} takes {abs(damage)} damage, and {f'has {blood} Blood left' if blood else 'is down'}."
    turn.emit(Wounded(victim.id, abs(damage), blood, **aloud(text)))
    return victim


def reload(turn: Turn[Combat], command: Reload) -> None:
    fighter = take_turn(turn, command.actor)
    weapons = [fighter.weapon(command.weapon)] if command.weapon else fighter.usable
    weapon = next((each for each in weapons if not each.loaded), None)
    if not weapon:
        raise Refused("nothing_to_reload", f"{fighter.name} has no unloaded {command.weapon or 'weapon'}.")
    turn.emit(Reloaded(fighter.id, weapon.name, **aloud(f"{fighter.name} reloads the {weapon.name}.")))
    finish_turn(turn, fighter)


# Moves and odds.


def moves(state: Combat, viewer: Viewer) -> Iterator[Move]:
    if not (actor := acting(state, viewer)):
        return
    for weapon in actor.usable if named(actor.usable, UNARMED) else [*actor.usable, None]:
        command = Attack(actor.id, "", weapon.name if weapon else UNARMED)
        enemies = state.standing(actor.side.other)
        in_reach = [each for each in enemies if passes(aim, state, replace(command, target=each.id))]
        label = f"Attack with the {weapon.name} (d{weapon.die}{', area' * weapon.area})" if weapon else "Attack unarmed"
        yield from choosing(in_reach, Move(label, command, help=_help(weapon), group="Attack"), "target", "Target")
    if unloaded := {each.name: each.name for each in actor.usable if not each.loaded}:
        which = Param.choice("weapon", "Weapon", unloaded, help="The weapon to load.")
        help = "Load a ranged weapon for its next shot. That hurts nobody, so it ends your turn safely."
        yield Move("Reload", Reload(actor.id, next(iter(unloaded))), (which,), help=help, group="Attack")


def _help(weapon: Weapon | None) -> str:
    roll = f"Roll d20{f' + d{weapon.die}' if weapon else ''} + dominance against the target's own roll"
    win = "Beat it, and they lose the difference in Blood and you act again"
    loss = "roll lower, and you lose the difference, and your turn ends"
    if weapon and weapon.ranged:
        loss = "a miss only ends your turn. The shot unloads the weapon"
    area = " In the close zone it catches everyone else there, allies too." if weapon and weapon.area else ""
    return f"{roll}. {win}; {loss}.{area}"


class Difference(Dice[int], frozen=True):
    """The difference between two combat rolls, as one reading.

    Die by die, there would be too many outcomes to follow.
    """

    attack: CombatRoll
    defence: CombatRoll

    def chances(self) -> Mapping[int, float]:
        return _combined(sub, self.attack.chances(), self.defence.chances())


class Tally(Dice[int], frozen=True):
    """One attack roll against many: reads how many defenders end on a difference that is listed beside their roll."""

    attack: CombatRoll
    defences: tuple[tuple[CombatRoll, frozenset[int]], ...]

    def chances(self) -> Mapping[int, float]:
        """The defenders' rolls are independent of each other once the attacker's total is known."""
        defences = [(roll.chances(), differences) for roll, differences in self.defences]
        tallies: dict[int, float] = defaultdict(float)
        for total, chance in self.attack.chances().items():
            counts: Mapping[int, float] = {0: chance}
            for rolls, differences in defences:
                counts_too = sum(share for roll, share in rolls.items() if total - roll in differences)
                counts = _combined(add, counts, {0: max(1 - counts_too, 0), 1: counts_too})
            for tally, share in counts.items():
                tallies[tally] += share
        return tallies


def _combined(
    operation: Callable[[int, int], int], left: Mapping[int, float], right: Mapping[int, float]
) -> Mapping[int, float]:
    """The chance of each result of an operation on two independent numbers."""
    chances: dict[int, float] = defaultdict(float)
    for (one, chance), (other, share) in product(left.items(), right.items()):
        chances[operation(one, other)] += chance * share
    return chances


def attack_odds(view: Combat, command: Attack) -> Iterator[Trial[Combat]]:
    require_unpaused(view)
    aimed = aim(view, command)
    yield as_turn_of(view, command.actor)
    for defender in aimed.defenders:
        yield _exchange(view, aimed, defender)
    if len(aimed.defenders) > 1:
        yield from _area_trials(view, aimed)


def _facts(aimed: Aim, defender: Fighter, difference: int) -> list[str]:
    """The keys of `chances` that come true."""
    damage = aimed.damage(defender, difference)
    facts = {"hit": damage > 0, "down": damage >= defender.blood, "hurt": damage < 0}
    return [*(key for key, true in facts.items() if true), f"damage_{damage}" if damage >= 0 else f"hurt_{-damage}"]


def _exchange(view: Combat, aimed: Aim, defender: Fighter) -> Trial[Combat]:
    """The roll against one defender. Among several it gives only keys, which start with the defender's id."""
    dice, attacker, alone = Difference(0, 0, aimed.roll, defence(defender)), aimed.attacker, len(aimed.defenders) == 1
    prefix, chart = "" if alone else f"{defender.id}/", f"Damage to {defender.name}"
    rows: dict[Headline, Callable[[int], bool]] = {
        Headline(f"{defender.name} is hurt"): lambda damage: damage > 0,
        Headline(f"{defender.name} goes down"): lambda damage: damage >= defender.blood,
        Headline("Nobody is hurt, and the turn ends"): lambda damage: damage == 0,
    }
    if aimed.risks(defender):
        chart += f", or below 0 to {attacker.name}"
        rows[_backfires(attacker)] = lambda damage: damage < 0
        rows[Headline(f"{attacker.name} goes down")] = lambda damage: -damage >= attacker.blood

    def play(turn: Turn[Combat]) -> Iterator[Result]:
        difference = turn.roll(dice, attacker, "attack", EVERYONE)
        yield from (prefix + key for key in _facts(aimed, defender, difference))
        if alone:
            damage = aimed.damage(defender, difference)
            yield Bar(chart, damage)
            yield from (row for row, holds in rows.items() if holds(damage))

    keys = ["hit", "down", "hurt", *(key for each in _spread(aimed, defender) for key in _facts(aimed, defender, each))]
    return Trial(view, [*(prefix + key for key in keys), *(rows if alone else ())], play)


def _spread(aimed: Aim, defender: Fighter) -> range:
    """Every difference that the two rolls can have."""
    attacks, defences = aimed.roll.chances(), defence(defender).chances()
    return range(min(attacks) - max(defences), max(attacks) - min(defences) + 1)


def _backfires(attacker: Fighter) -> Headline:
    cost = "an adversary answers" if attacker.side is Side.PLAYERS else "the turn ends"
    return Headline(f"{attacker.name} is hurt, and {cost}")


def _area_trials(view: Combat, aimed: Aim) -> Iterator[Trial[Combat]]:
    enemies = [each for each in aimed.defenders if each.side is not aimed.attacker.side]
    allies = [each for each in aimed.defenders if each.side is aimed.attacker.side]
    for among, fact, row, chart in [
        (enemies, "hit", Headline("At least one enemy is hurt"), "Enemies hurt"),
        (enemies, "down", Headline("At least one enemy goes down"), "Enemies down"),
        (allies, "hit", Headline("At least one ally is hurt"), "Allies hurt"),
        (allies, "down", Headline("At least one ally goes down"), None),
        (list(filter(aimed.risks, aimed.defenders)), "hurt", _backfires(aimed.attacker), None),
    ]:
        if among:
            dice = Tally(0, 0, aimed.roll, tuple((defence(each), _differences(aimed, each, fact)) for each in among))
            yield Trial(view, [row], partial(_tallied, dice, row, chart))


def _differences(aimed: Aim, defender: Fighter, fact: str) -> frozenset[int]:
    """The differences between the two rolls at which a fact comes true."""
    return frozenset(each for each in _spread(aimed, defender) if fact in _facts(aimed, defender, each))


def _tallied(dice: Tally, row: Headline, chart: str | None, turn: Turn[Combat]) -> Iterator[Result]:
    if tally := turn.roll(dice, None, "attack", EVERYONE):
        yield row
    if chart:
        yield Bar(chart, tally)


CHAPTER: Final = Chapter[Combat](
    rules={Attack: attack, Reload: reload},
    events=[Attacked, Opposed, Wounded, Reloaded],
    moves=moves,
    odds={Attack: attack_odds},
    glossary={
        "Area weapon": "In the close zone, its one roll meets the roll of everyone else there, allies too. An ally who"
        " rolls higher does not hurt the attacker. In a ranged zone it hits the target alone.",
        "Blood": "Hit points. The loser of an attack loses the difference between the two rolls, and at 0 is down.",
        "Down": "At 0 Blood, and unable to act until the GM gives them some. Only the GM says whether they are dead.",
        "Ranged weapon": "A shot never hurts the shooter, but unloads the weapon. From a ranged zone it reaches anyone."
        " From the close zone it reaches only that zone, and after round 1 only while others engage every enemy there.",
        "Unarmed": "With no weapon in hand, a character attacks and defends with no weapon die.",
        "Weapon": "Its die is added to the d20 of an attack. A character defends with the one in hand, which is the"
        " last that they attacked with. Melee needs the same zone.",
    },
)
