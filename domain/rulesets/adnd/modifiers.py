"""The three lists of modifiers, and how the GM sets those of reaction and loyalty."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from math import trunc
from typing import Any, Final

from msgspec.structs import asdict, replace

from domain.cast import changed
from domain.forms import REASON, override
from domain.messages import Command, Event, Message, aloud, given
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Param, Turn
from domain.rulesets.adnd.help import field_param, phrase
from domain.rulesets.adnd.intimidation import intimidation
from domain.rulesets.adnd.setup import THREAT_HELP, AdndSheet, Loyalty, Misc, Role, Scene, Threat, Tougher, UpToFive
from domain.rulesets.adnd.state import Check, Encounter, Member, Modifier, natural, total_of, worth_naming
from domain.rulesets.adnd.tables import (
    ALIGNMENT_STEP,
    ASSOCIATION,
    GOOD_LEADER,
    LAWFUL_LEADER,
    LEAST_CHARISMA,
    LEVEL,
    MORALE,
    MOST_CHARISMA,
    PAY,
    PERFORMANCE_BONUSES,
    SCENE,
    STATUS,
    SUCCESS,
    THREATS,
    Alignment,
    Association,
    Kind,
    Level,
    Pay,
    Status,
    Tables,
)
from domain.text import Id, Words, because, listed, signed

THREATENED: Final = "threats"


class SceneChanges(Message, omit_defaults=True):
    """Some fields of a scene. The others stay as they are."""

    invaders: bool | None = None
    language_barrier: bool | None = None
    visitors_expected: bool | None = None
    civilized_region: bool | None = None
    manner: UpToFive | None = None
    tougher: Tougher | None = None
    weak: bool | None = None
    misc: Misc | None = None


class LoyaltyChanges(Message, omit_defaults=True):
    """Some of an ally's loyalty factors. The others stay as they are."""

    status: Status | None = None
    association: Association | None = None
    level: Level | None = None
    pay: Pay | None = None
    performance_bonuses: bool | None = None
    fairness: UpToFive | None = None
    threat: Threat | None = None
    others_best: Misc | None = None
    others_worst: Misc | None = None
    misc: Misc | None = None


class SetScene(Command, tag="adnd.set_scene"):
    """The GM sets the reaction modifiers of one group, or else of all: a whole `scene`, or only some `changes`."""

    scene: Scene | None = None
    group: Id | None = None
    changes: SceneChanges = SceneChanges()


class SetFactors(Command, tag="adnd.set_factors"):
    """The GM sets anyone's alignment, or an ally's factors: the whole `loyalty`, or only some `changes`."""

    participant: Id
    loyalty: Loyalty | None = None
    alignment: Alignment | None = None
    reason: Words = ""
    changes: LoyaltyChanges = LoyaltyChanges()


class SceneSet(Event, tag="adnd.scene_set"):
    """The reaction modifiers changed, for one group or for all."""

    group: str | None
    scene: Scene

    def apply(self, state: Encounter) -> Encounter:
        if self.group is not None:
            return changed(state, self.group, scene=self.scene)
        members = tuple(replace(each, scene=each.scene and self.scene) for each in state.participants)
        return replace(state, participants=members, scene=self.scene)


class Factors(Message):
    """The part of a sheet that moves only loyalty."""

    participant: str
    alignment: Alignment
    loyalty: Loyalty | None


class FactorsSet(Event, tag="adnd.factors_set"):
    """The GM wrote down alignments and loyalty factors."""

    factors: tuple[Factors, ...]

    def apply(self, state: Encounter) -> Encounter:
        for each in self.factors:
            state = changed(state, each.participant, alignment=each.alignment, loyalty=each.loyalty)
        return state


# What a check adds to its die.


def modifiers_of(state: Encounter, check: Check, face: int) -> tuple[Modifier, ...]:
    member = state.member(check.participant)
    leader = state.member(check.toward) if check.toward else None
    modifiers = [*natural(face), *leadership(state, check.kind, leader), *in_force(check.kind, member, leader)]
    modifiers += worth_naming([("GM's modifier", check.modifier)], secret=True)
    if member.loyalty and (threat := member.loyalty.threat):
        away_from_success = threat if total_of(face, modifiers) >= SUCCESS else -threat
        modifiers.append(Modifier(THREATENED, away_from_success, secret=True))
    return tuple(modifiers)


def leadership(state: Encounter, kind: Kind, leader: Member | None) -> list[Modifier]:
    """Ruling: a leader who is down adds no Charisma to a reaction check."""
    if leader and not leader.up and kind is Kind.REACTION:
        return [Modifier(f"{leader.name} is down", 0)]
    return charisma(state, kind, leader)


def charisma(state: Encounter, kind: Kind, of: Member | None) -> list[Modifier]:
    return [Modifier(f"{of.name}'s Charisma", state.tables.bonus(kind, of.charisma))] if of else []


def in_force(kind: Kind, member: Member, leader: Member | None) -> list[Modifier]:
    """What a participant's own situation adds to each check of this kind."""
    match kind:
        case Kind.REACTION:
            return worth_naming(reaction(member.scene or Scene()))
        case Kind.MORALE:
            return worth_naming(_morale(member))
        case Kind.LOYALTY:
            alignments = _alignments(member, leader) if leader else ()
            return worth_naming([*_loyalty(member.loyalty or Loyalty()), *alignments], secret=True)


def reaction(scene: Scene) -> Iterator[tuple[str, int]]:
    for fact in "invaders", "language_barrier", "visitors_expected", "civilized_region":
        yield fact.replace("_", " "), SCENE[fact] * getattr(scene, fact)
    yield "polite or kind" if scene.manner > 0 else "threatening or insulting", scene.manner
    yield "party seems tougher", scene.tougher
    yield "party seems weak", SCENE["weak"] * scene.weak
    yield "circumstances", scene.misc


def _morale(group: Member) -> Iterator[tuple[str, int]]:
    for point, value in MORALE.items():
        times = group.reached.get(point, 0)
        yield f"{point.words} ({times} times)" if times > 1 else point.words, value * times
    yield from intimidation(group)
    yield "own morale", group.morale


def _loyalty(factors: Loyalty) -> Iterator[tuple[str, int]]:
    yield factors.status.words, STATUS[factors.status]
    yield f"association of {factors.association.words}", ASSOCIATION[factors.association]
    yield f"level ({factors.level.words})", LEVEL[factors.level]
    yield f"pay ({factors.pay.words})", PAY[factors.pay]
    yield "performance bonuses", PERFORMANCE_BONUSES * factors.performance_bonuses
    yield "fair treatment" if factors.fairness > 0 else "callous treatment", factors.fairness
    yield "treatment of others", trunc((factors.others_best + factors.others_worst) / 4)
    yield "other factors", factors.misc


def _alignments(ally: Member, leader: Member) -> Iterator[tuple[str, int]]:
    yield "difference in alignment", ALIGNMENT_STEP * ally.alignment.steps_to(leader.alignment)
    yield "good leader", GOOD_LEADER * leader.alignment.endswith("good")
    yield "lawful leader", LAWFUL_LEADER * leader.alignment.startswith("lawful")


# Setting them.


def set_scene(turn: Turn[Encounter], command: SetScene) -> None:
    state = turn.state.require_under_way()
    group = state.here(command.group, Role.GROUP) if command.group else None
    scene = replace(command.scene or _scene_of(state, group), **_given(command.changes))
    modifiers = listed(f"{each.name} {each.value:+}" for each in worth_naming(reaction(scene)))
    text = f"The reaction of {group.name if group else 'every group'} is now modified by {modifiers}."
    turn.emit(SceneSet(command.group, scene, **aloud(text)))


def _scene_of(state: Encounter, group: Member | None) -> Scene:
    return group.scene if group and group.scene else state.scene


def _given(changes: SceneChanges | LoyaltyChanges) -> dict[str, Any]:
    return given(changes, *changes.__struct_fields__)


def set_factors(turn: Turn[Encounter], command: SetFactors) -> None:
    member = turn.state.member(command.participant)
    loyalty = command.loyalty or member.loyalty
    if changes := _given(command.changes):
        loyalty = replace(loyalty or Loyalty(), **changes)
    member = replace(member, loyalty=loyalty, alignment=command.alignment or member.alignment)
    require_fitting(member)
    note_factors(turn, [member], command.reason)


def require_fitting(sheet: AdndSheet) -> None:
    if sheet.role is Role.CHARACTER and sheet.size > 1:
        raise Refused("wrong_role", f"{sheet.name} has a size of {sheet.size}, so the role must be group or ally.")
    if sheet.role is not Role.GROUP and (sheet.morale or sheet.force):
        raise Refused("wrong_role", f"Only a group has `morale` or a `force`, and {sheet.name} is not one.")
    if sheet.role is not Role.ALLY and sheet.loyalty:
        raise Refused("wrong_role", f"Only an ally has loyalty factors, and {sheet.name} is not one.")
    if sheet.loyalty and sheet.loyalty.threat not in THREATS:
        raise Refused("bad_modifier", f"A threat is worth 2 to 6, or 0 for none, and not {sheet.loyalty.threat}.")


def note_factors(turn: Turn[Encounter], members: Sequence[Member], reason: str = "") -> None:
    """This is one event whatever the sheets hold, so that its seal says nothing."""
    factors = tuple(
        Factors(each.id, each.alignment, (each.loyalty or Loyalty()) if each.role is Role.ALLY else None)
        for each in members
    )
    text = f"The GM notes the alignment and any loyalty factors of {listed(m.name for m in members)}{because(reason)}"
    turn.emit(FactorsSet(factors, text=text, audience=turn.state.secrecy.loyalty.audience))


# Moves.

_CHOICES: Final[Mapping[str, tuple[Mapping[Any, int], str]]] = {
    "status": (STATUS, "What they are to the leader."),
    "association": (ASSOCIATION, "How long they have been with the party."),
    "level": (LEVEL, "Their experience. Untrained, zero and veteran are all of level 0."),
    "pay": (PAY, "What they get for their service."),
}
_ALIGNMENT: Final = (
    f"It modifies loyalty alone: {GOOD_LEADER:+} for a good leader, {LAWFUL_LEADER:+} for a lawful one, and"
    f" {ALIGNMENT_STEP:+} for each step between the leader's alignment and the ally's."
)


def scene_move(state: Encounter, group: Member | None = None) -> Move:
    scene, seldom = asdict(_scene_of(state, group)), ("visitors_expected", "civilized_region", "misc")
    params = [field_param(Scene, f"changes.{each}", value=scene[each], advanced=each in seldom) for each in scene]
    whom = "this group's reaction checks" if group else "the reaction checks of every group, and of any that join"
    return override(
        f"Set the scene for {group.name if group else 'every group'}",
        SetScene(group=group.id if group else None),
        *params,
        help=f"Say what modifies {whom}, from now on.",
        group="The scene",
        pieces=(group.id,) if group else (),
        short="Set the scene" if group else "",
    )


def factors_move(member: Member) -> Move:
    label = "Loyalty factors" if member.loyalty else "Alignment"
    factors = loyalty_params("changes", member.loyalty, up_front=True) if member.loyalty else ()
    return override(
        f"{label} of {member.name}",
        SetFactors(member.id),
        *factors,
        alignment_param("alignment", member.alignment, advanced=bool(factors)),
        replace(REASON, advanced=bool(factors)),
        help="Change what modifies loyalty checks. The players are not told, unless loyalty checks are open.",
        group="The cast",
        pieces=(member.id,),
        short=label,
    )


@lru_cache
def loyalty_params(path: str, now: Loyalty, up_front: bool) -> tuple[Param, ...]:
    def param(field: str) -> Param:
        if field in _CHOICES:
            table, help = _CHOICES[field]
            labels = {each: f"{each.words.capitalize()} ({signed(value)})" for each, value in table.items()}
            return Param.choice(f"{path}.{field}", field.title(), labels, help=help)
        if field == "threat":
            return Param.choice(f"{path}.threat", "Threats", {n: str(n or "None") for n in THREATS}, help=THREAT_HELP)
        return field_param(Loyalty, f"{path}.{field}")

    usual = (*_CHOICES, "fairness") if up_front else ()
    return tuple(
        replace(param(each), value=getattr(now, each), advanced=each not in usual) for each in now.__struct_fields__
    )


@cache
def alignment_param(path: str, now: Alignment, advanced: bool = False) -> Param:
    return phrase(path, "Alignment", Alignment, help=_ALIGNMENT, value=now, advanced=advanced)


def _worth(table: Mapping[Any, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {signed(value)}" for name, value in table.items())


def _bonuses(kind: Kind) -> str:
    return ", ".join(
        f"{n:+} at {score}" for score in range(LEAST_CHARISMA, MOST_CHARISMA + 1) if (n := Tables().bonus(kind, score))
    )


CHAPTER: Final = Chapter[Encounter](
    rules={SetScene: set_scene, SetFactors: set_factors},
    events=[SceneSet, FactorsSet],
    glossary={
        "Alignment": f"A creature's outlook, from lawful good to chaotic evil. {_ALIGNMENT}",
        "Charisma": "Force of personality. The leader's gives a bonus to reaction and loyalty checks. The whole"
        " score is added to an Intimidate check.",
        "Reaction bonus": "What this character's Charisma adds to a reaction check, when they lead or approach someone."
        f" By score, on the standard table: {_bonuses(Kind.REACTION)}.",
        "Loyalty bonus": "What the leader's Charisma adds to an ally's loyalty check."
        f" By score, on the standard table: {_bonuses(Kind.LOYALTY)}.",
        "Reaction modifiers": f"What the scene adds to a group's reaction checks: {_worth(SCENE)}, and the GM's figures"
        " for the party's manner and for seeming tougher. The leader's reaction bonus is added to them.",
        "Morale modifiers": f"What a group's next morale roll adds: {_worth(MORALE)}, any intimidation, and its own"
        " morale. Break points stay and add up, but half replaces a quarter.",
        "Loyalty modifiers": "What an ally's lot adds to their loyalty checks. "
        + " ".join(f"{field.title()}: {_worth(table)}." for field, (table, _) in _CHOICES.items())
        + " Treatment, bonuses and alignment count too, and the leader's loyalty bonus is added to them.",
        "Threats": THREAT_HELP,
    },
)
