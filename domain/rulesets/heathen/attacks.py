"""Attacks: reach, opposed rolls, area effects and reloading."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Final, NamedTuple

from msgspec.structs import replace

from domain.cast import changed
from domain.dice import Dice, Sum
from domain.messages import EVERYONE, Act, Event, Notice, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Trial, Turn
from domain.rulesets.heathen.checks import D20
from domain.rulesets.heathen.forms import as_typed, picking, targets
from domain.rulesets.heathen.setup import Position, Weapon
from domain.rulesets.heathen.state import UNARMED, Combat, Fighter, named, settled
from domain.rulesets.heathen.turns import acting, after_action, finish_turn, require_unpaused, take_turn
from domain.rulesets.heathen.zones import engage
from domain.text import Id, Name, listed, plain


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
        return settled(changed(state, self.participant, blood=self.blood), self.participant)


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

    dice: tuple[Sum, ...]
    bonus: int

    @classmethod
    def of(cls, fighter: Fighter, weapon: Weapon | None) -> "CombatRoll":
        return cls((D20, Sum(1, weapon.die)) if weapon else (D20,), fighter.dominance + fighter.penalty)

    def total(self, turn: Turn[Combat], who: Fighter, purpose: str) -> int:
        purposes = zip(self.dice, [purpose, f"{purpose}_weapon"], strict=False)
        return self.bonus + sum(turn.roll(die, who, each, EVERYONE) for die, each in purposes)


class Aim(NamedTuple):
    """An attack that the rules allow. `defenders` are the target, or all whom an area effect catches."""

    attacker: Fighter
    weapon: Weapon | None
    defenders: list[Fighter]

    @property
    def ranged(self) -> bool:
        return bool(self.weapon and self.weapon.ranged)

    @property
    def roll(self) -> CombatRoll:
        return CombatRoll.of(self.attacker, self.weapon)

    def damage(self, difference: int) -> int:
        """Damage to the defender, or if negative to the attacker, which a ranged attack never does."""
        return max(difference, 0) if self.ranged else difference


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
    spreads = weapon and weapon.area and target.close
    defenders = [each for each in state.in_close() if each.id != attacker.id] if spreads else [target]
    return Aim(attacker, weapon, defenders)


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
    total = aimed.roll.total(turn, attacker, "attack")
    victims = [_oppose(turn, aimed, total, defender) for defender in aimed.defenders]
    after_action(turn, attacker, {victim.id for victim in victims if victim})


def _announce(turn: Turn[Combat], aimed: Aim) -> None:
    attacker, weapon, defenders = aimed
    arms = f"with the {weapon.name}" if weapon else UNARMED
    text = f"{attacker.name} attacks {listed(each.name for each in defenders)} {arms}."
    ids, name = tuple(each.id for each in defenders), weapon.name if weapon else None
    turn.emit(Attacked(attacker.id, ids, name, aimed.ranged, **aloud(text)))
    for each in () if aimed.ranged else defenders:
        if each.side is not attacker.side and each.id not in turn.state.engaged_with(attacker.id):
            engage(turn, attacker, each)


def _oppose(turn: Turn[Combat], aimed: Aim, total: int, defender: Fighter) -> Fighter | None:
    """Gives whoever is hurt by it."""
    attacker, against = aimed.attacker, defence(defender).total(turn, defender, "defence")
    text = f"{attacker.name}'s {total} meets {defender.name}'s {against}."
    turn.emit(Opposed(attacker.id, defender.id, total, against, **aloud(text)))
    damage = aimed.damage(total - against)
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


def moves(state: Combat, viewer: Viewer) -> Iterator[Move]:
    if not (actor := acting(state, viewer)):
        return
    enemies = state.standing(actor.side.other)
    arms = {each.name: f"Attack with the {each.name} (d{each.die})" for each in actor.usable}
    for weapon, label in (arms if named(actor.usable, UNARMED) else arms | {UNARMED: "Attack unarmed"}).items():
        attack = Attack(actor.id, "", weapon)
        yield from picking(label, attack, "target", targets(state, aim, attack, enemies))
    yield from picking("Reload", Reload(actor.id), "weapon", as_typed(w.name for w in actor.usable if not w.loaded))


class Difference(Dice[int], frozen=True):
    """One combat roll less another, as a single reading: die by die, they fall in too many ways to follow."""

    attack: CombatRoll
    defence: CombatRoll

    def chances(self) -> Mapping[int, float]:
        totals = {self.attack.bonus - self.defence.bonus: 1.0}
        for sign, die in [*product([1], self.attack.dice), *product([-1], self.defence.dice)]:
            before, totals = totals, defaultdict(float)
            for (total, chance), (face, share) in product(before.items(), die.chances().items()):
                totals[total + sign * face] += chance * share
        return totals


def attack_odds(view: Combat, command: Attack) -> Iterator[Trial[Combat]]:
    require_unpaused(view)
    aimed = aim(view, command)
    yield from (_attack(view, aimed, defender) for defender in aimed.defenders)


def _attack(view: Combat, aimed: Aim, defender: Fighter) -> Trial[Combat]:
    """An area effect has these odds for each defender, apart from the others."""
    dice = Difference(0, 0, aimed.roll, defence(defender))
    prefix = f"{defender.id}/" if len(aimed.defenders) > 1 else ""

    def play(turn: Turn[Combat]) -> Iterator[str]:
        take_turn(turn, aimed.attacker.id)
        damage = aimed.damage(turn.roll(dice, aimed.attacker, "attack", EVERYONE))
        facts = {"hit": damage > 0, "down": damage >= defender.blood, "hurt": damage < 0, _amount(damage): True}
        return (prefix + label for label, true in facts.items() if true)

    amounts = map(_amount, sorted({aimed.damage(each) for each in dice.chances()}))
    return Trial(view, [prefix + label for label in ("hit", "down", "hurt", *amounts)], play)


def _amount(damage: int) -> str:
    return f"damage_{damage}" if damage >= 0 else f"hurt_{-damage}"


CHAPTER: Final = Chapter[Combat](
    rules={Attack: attack, Reload: reload},
    events=[Attacked, Opposed, Wounded, Reloaded],
    moves=moves,
    odds={Attack: attack_odds},
)
