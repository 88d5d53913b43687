"""The break points that the GM calls: an offer, a bribe, a dramatic moment, and the end of the encounter."""

from collections.abc import Iterator
from typing import Annotated, Final

from msgspec import Meta
from msgspec.structs import replace

from domain.forms import choosing, flag, passes
from domain.messages import Command, Event, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Trial, Turn
from domain.rulesets.adnd.checks import (
    Checking,
    When,
    drop,
    make_checks,
    new_checks,
    odds_of,
    on_terms,
    require_room,
    terms_params,
    when_param,
)
from domain.rulesets.adnd.help import QUESTIONS, phrase
from domain.rulesets.adnd.setup import Role
from domain.rulesets.adnd.state import Check, Encounter, Ending, Member
from domain.rulesets.adnd.tables import CALLED_BY_THE_GM, BreakPoint, Kind
from domain.text import Id, Words, because, listed


class Call(Checking, tag="adnd.call"):
    """The GM calls one check, of a group's reaction or morale or of an ally's loyalty, for these break points."""

    kind: Kind
    participant: Id
    break_points: Annotated[tuple[BreakPoint, ...], Meta(min_length=1, max_length=15)] = (BreakPoint.DRAMATIC,)
    roll: When = When.NOW


class End(Checking, tag="adnd.end"):
    """The GM ends the encounter. Each group that is still there makes a last reaction check, unless `waive` is set."""

    waive: bool = False


class CallOff(Command, tag="adnd.call_off"):
    """The GM ends the encounter with no further check."""

    reason: Words = ""


class Ended(Event, tag="adnd.ended"):
    """The encounter is over. Its results can still be revealed and overruled."""

    result: Ending

    def apply(self, state: Encounter) -> Encounter:
        return replace(state, ending=self.result)


def call(turn: Turn[Encounter], command: Call) -> None:
    make_checks(turn, _called(turn.state, command, turn.origin), command.roll)


def _called(state: Encounter, command: Call, origin: int = 0) -> list[Check]:
    kind = command.kind
    require_room(state)
    subject(state, kind, command.participant)
    for point in command.break_points:
        if point not in CALLED_BY_THE_GM[kind]:
            allowed = listed(CALLED_BY_THE_GM[kind], "or")
            advice = " Report what happened instead." if kind is Kind.MORALE else ""
            raise Refused("wrong_break_point", f"A {kind} check is called for {allowed}, and not {point}.{advice}")
    reasons = {command.participant: list(dict.fromkeys(command.break_points))}
    return on_terms(new_checks(state, kind, reasons, origin), command)


def subject(state: Encounter, kind: Kind, id: str) -> Member:
    """A participant who can make this kind of check. Those who have surrendered can still react."""
    if kind is not Kind.REACTION:
        return state.active(id, Role.GROUP if kind is Kind.MORALE else Role.ALLY)
    group = state.here(id, Role.GROUP)
    if not group.can_talk:
        raise Refused("not_standing", f"Nobody of {group.name} is left to talk to.")
    return group


def subjects(state: Encounter, kind: Kind) -> list[Member]:
    return [each for each in state.participants if passes(subject, state, kind, each.id)]


def end(turn: Turn[Encounter], command: End) -> None:
    make_checks(turn, _last_reactions(turn.state, command, turn.origin), When.LATER if command.waive else When.NOW)
    _close(turn, "ended", "The encounter ends.")


def _last_reactions(state: Encounter, command: End, origin: int = 0) -> list[Check]:
    groups = {each.id: [BreakPoint.END_OF_ENCOUNTER] for each in subjects(state.require_under_way(), Kind.REACTION)}
    return on_terms(new_checks(state, Kind.REACTION, groups, origin), command)


def call_off(turn: Turn[Encounter], command: CallOff) -> None:
    turn.state.require_under_way()
    _close(turn, "called_off", f"The GM calls the encounter off{because(command.reason)}")


def _close(turn: Turn[Encounter], ending: Ending, text: str) -> None:
    drop(turn, turn.state.due, "is waived, as the encounter is over.")
    turn.emit(Ended(ending, **aloud(text)))


def moves(state: Encounter, viewer: Viewer) -> Iterator[Move]:
    if not viewer.gm or state.ending:
        return
    for kind in Kind if passes(require_room, state) else ():
        if members := subjects(state, kind):
            yield _call_move(state, kind, members)
    waive = flag("waive", "Waive the last reaction checks", help="End without rolling them.")
    help = "The two sides part. Each group that is still there makes a last reaction check, and due checks are waived."
    params = *terms_params(state.secrecy.reaction), waive
    yield Move("End the encounter", End(), params, help=help, final=True, group="Finish")


def _call_move(state: Encounter, kind: Kind, members: list[Member]) -> Move:
    points = CALLED_BY_THE_GM[kind]
    why = phrase("break_points.0", "Break point", points, help="What calls for it. This does not change the roll.")
    params = (
        *[why] * (len(points) > 1),
        when_param(state, kind, state.leader),
        *terms_params(state.secrecy.of(kind)),
    )
    help = f"Call a check whenever the story wants one, to learn {QUESTIONS[kind]}."
    move = Move(f"Check {kind}", Call(kind, "", points[:1]), params, help=help, group="Other checks")
    return next(choosing(members, move, asks="Whose", help="Who makes the check."))


def _end_odds(view: Encounter, command: End) -> Iterator[Trial[Encounter]]:
    checks = _last_reactions(view, command)
    return odds_of(view, [] if command.waive else checks)


CHAPTER: Final = Chapter[Encounter](
    rules={Call: call, End: end, CallOff: call_off},
    events=[Ended],
    moves=moves,
    odds={Call: lambda view, command: odds_of(view, _called(view, command)), End: _end_odds},
)
