"""What the party does of its own accord: choosing a leader, approaching someone, and rolling for advice."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from msgspec.structs import replace

from domain.forms import passes, someone, words
from domain.messages import EVERYONE, Act, Event, Notice, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Trial, Turn
from domain.rulesets.adnd.calls import subject, subjects
from domain.rulesets.adnd.checks import band_trial, defer, modifier_param, new_checks, odds_of, require_room, result_of
from domain.rulesets.adnd.help import actor_param, phrase
from domain.rulesets.adnd.modifiers import charisma
from domain.rulesets.adnd.setup import Misc, Role
from domain.rulesets.adnd.state import (
    MAX_MEETINGS,
    Check,
    Encounter,
    Meeting,
    Member,
    Modifier,
    Result,
    itemised,
    natural,
    total_of,
    worth_naming,
)
from domain.rulesets.adnd.tables import D20, BreakPoint, Kind
from domain.text import Id, Name, plain


class Lead(Act, tag="adnd.lead"):
    """Take the lead of the party, from the next break point on."""


class Approach(Act, tag="adnd.approach"):
    """Someone other than the leader engages one `individual` of a group. A group of one needs no name."""

    group: Id
    individual: Name | None = None


class Advise(Act, tag="adnd.advise"):
    """Roll for one's own character, which binds nobody. A reaction or loyalty may be `toward` someone."""

    kind: Kind
    toward: Id | None = None
    modifier: Misc = 0


class LeaderChanged(Event, tag="adnd.leader_changed"):
    """The party has another leader, or none."""

    leader: str | None

    def apply(self, state: Encounter) -> Encounter:
        return replace(state, leader=self.leader)


class Approached(Event, tag="adnd.approached"):
    """A character engaged an individual. Only a `first` meeting brings a check."""

    meeting: Meeting
    first: bool

    def apply(self, state: Encounter) -> Encounter:
        return replace(state, meetings=(*state.meetings, self.meeting)) if self.first else state


class Advised(Notice, tag="adnd.advised"):
    """A player rolled a check for their own character, which binds nobody."""

    participant: str
    kind: Kind
    modifiers: tuple[Modifier, ...]
    result: Result

    ends_turn = False


# The lead.


def lead(turn: Turn[Encounter], command: Lead) -> None:
    hand_lead_to(turn, _new_leader(turn.state, command.actor))


def _new_leader(state: Encounter, id: str) -> Member:
    character = state.require_under_way().active(id, Role.CHARACTER)
    if character.id == state.leader:
        raise Refused("already_leader", f"{character.name} already leads the party.")
    return character


def hand_lead_to(turn: Turn[Encounter], leader: Member | None) -> None:
    text = f"{leader.name if leader else 'Nobody'} now leads the party."
    turn.emit(LeaderChanged(leader.id if leader else None, **aloud(text)))


# A first approach.


def approach(turn: Turn[Encounter], command: Approach) -> None:
    meeting, checks = _meeting(turn.state, command, turn.origin)
    name, group = turn.state.member(command.actor).name, turn.state.member(command.group).name
    whom = f"{command.individual.strip()} of {group}" if command.individual else group
    text = f"{name} approaches {whom}." if checks else f"{name} has met {whom} before, so no check is due."
    turn.emit(Approached(meeting, bool(checks), **aloud(text)))
    defer(turn, checks)


def _meeting(state: Encounter, command: Approach, origin: int = 0) -> tuple[Meeting, list[Check]]:
    """The meeting, with its check if it is their first."""
    character, group = _approacher(state, command.actor), subject(state, Kind.REACTION, command.group)
    individual = command.individual and command.individual.strip()
    if group.size > 1 and not individual:
        raise Refused("which_individual", f"Say which `individual` of {group.name} is approached.")
    if group.size == 1 and individual:
        raise Refused("only_one", f"{group.name} is one creature, so there is no `individual` to name.")
    for met in state.meetings:
        if (met.character, met.group, plain(met.individual or "")) == (character.id, group.id, plain(individual or "")):
            return met, []
    _require_room_to_meet(state)
    (check,) = new_checks(state, Kind.REACTION, {group.id: [BreakPoint.FIRST_APPROACH]}, origin)
    check = replace(check, toward=character.id, individual=individual)
    return Meeting(character.id, group.id, individual, check.id), [check]


def _approacher(state: Encounter, id: str) -> Member:
    require_room(state)
    character = state.active(id, Role.CHARACTER)
    if character.id == state.leader:
        raise Refused("is_leader", f"{character.name} leads the party, so the group's own reaction applies.")
    return character


def _require_room_to_meet(state: Encounter) -> None:
    if len(state.meetings) >= MAX_MEETINGS:
        raise Refused("too_many_meetings", f"An encounter holds {MAX_MEETINGS} first approaches.")


# Advice.


def advise(turn: Turn[Encounter], command: Advise) -> None:
    advice(turn, command)


def advice(turn: Turn[Encounter], command: Advise) -> Result:
    state, kind = turn.state, command.kind
    actor, toward = _advised(state, command)
    face = turn.roll(D20, actor, "advice", EVERYONE)
    modifiers = (*natural(face), *charisma(state, kind, toward), *worth_naming([("own modifier", command.modifier)]))
    result = result_of(state, kind, total_of(face, modifiers))
    text = (
        f"{actor.name}'s advisory {kind} check: {itemised(face, modifiers)}."
        f" Total {result.total}: {result.band.words}. It binds nobody."
    )
    turn.emit(Advised(actor.id, kind, modifiers, result, **aloud(text)))
    return result


def _advised(state: Encounter, command: Advise) -> tuple[Member, Member | None]:
    actor = state.require_under_way().here(command.actor, Role.CHARACTER)
    if command.toward and command.kind is Kind.MORALE:
        raise Refused("no_charisma", "Morale takes nobody's Charisma, so it is not `toward` anyone.")
    return actor, state.here(command.toward) if command.toward else None


# Moves and odds.

_LEADER: Final = "The leader speaks for the party: their Charisma modifies reaction and loyalty checks."
_APPROACH: Final = (
    "Someone other than the leader engages one NPC. The first time, that NPC's own reaction check falls due, with this"
    " character's Charisma. It does not change how the group feels."
)


def moves(state: Encounter, viewer: Viewer) -> Iterator[Move]:
    own = [each for each in state.all_active(Role.CHARACTER) if viewer.plays(each.id)]
    if able := [each for each in own if passes(_new_leader, state, each.id)]:
        help = f"{_LEADER} A check that is already due keeps the old leader."
        yield Move("Take the lead", Lead(able[0].id), actor_param(able), help=help, group="Act")
    if (able := [each for each in own if passes(_approacher, state, each.id)]) and passes(_require_room_to_meet, state):
        yield from _approaches(state, able)
    if able := [each for each in own if passes(_advised, state, Advise(each.id, Kind.MORALE))]:
        yield from _advice_moves(state, able)


def _approaches(state: Encounter, actors: list[Member]) -> Iterator[Move]:
    listeners = subjects(state, Kind.REACTION)
    which = words("individual", "Which of them", help="A name or a few words, such as “the cook”.", required=True)
    for label, groups, individual in (
        ("Approach one of a group", [each for each in listeners if each.size > 1], "One"),
        ("Approach", [each for each in listeners if each.size == 1], None),
    ):
        if groups:
            whom = someone("group", "Group" if individual else "Whom", groups, help="Who is approached.")
            yield Move(
                label,
                Approach(actors[0].id, groups[0].id, individual),
                (*actor_param(actors), whom, *[which] * bool(individual)),
                help=_APPROACH,
                group="Act",
                pieces=tuple(each.id for each in groups),
                piece_param="group",
            )


def _advice_moves(state: Encounter, actors: list[Member]) -> Iterator[Move]:
    actor, params = actors[0].id, (*actor_param(actors), modifier_param())
    help = "Unsure whether your character would fight on? Roll for a hint. It binds nobody."
    yield Move("Advisory morale check", Advise(actor, Kind.MORALE), params, help=help, group="Act")
    others = sorted(state.all_here(), key=lambda each: (each.role is not Role.GROUP, each.id == actor))
    params = (
        phrase("kind", "Check", [Kind.REACTION, Kind.LOYALTY], help="Reaction is liking, and loyalty is staying true."),
        someone("toward", "Toward", others, help="Whom your character is judging. Their Charisma modifies the roll."),
        *params,
    )
    help = "Unsure how your character feels about someone? Roll for a hint. It binds nobody."
    command = Advise(actor, Kind.REACTION, others[0].id)
    yield Move("Advisory reaction or loyalty check", command, params, help=help, group="Act")


def _advice_odds(view: Encounter, command: Advise) -> Iterator[Trial[Encounter]]:
    actor, _ = _advised(view, command)
    yield band_trial(view, command.kind, actor.name, partial(advice, command=command))


CHAPTER: Final = Chapter[Encounter](
    rules={Lead: lead, Approach: approach, Advise: advise},
    events=[LeaderChanged, Approached, Advised],
    moves=moves,
    odds={Approach: lambda view, command: odds_of(view, _meeting(view, command)[1]), Advise: _advice_odds},
    glossary={"Approach": _APPROACH, "Leader": f"{_LEADER} A leader who is down adds nothing to a reaction check."},
)
