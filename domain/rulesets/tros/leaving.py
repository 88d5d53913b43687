"""Breaking off and escalating, and being cornered."""

from collections.abc import Iterator
from typing import Final

from domain.cast import changed
from domain.forms import override, passes
from domain.messages import Act, Command, Event, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Trial, Turn
from domain.rulesets.tros.maneuvers import (
    Maneuver,
    dice_param,
    maneuver,
    maneuver_odds,
    plan,
    refresh,
    require_speaker,
    require_under_way,
)
from domain.rulesets.tros.setup import Count
from domain.rulesets.tros.state import Arguer, Argument
from domain.rulesets.tros.tables import M
from domain.rulesets.tros.victory import end_unresolved
from domain.text import Id

CORNERED: Final = "Unable to get away. For this character, breaking off is only a Refuse."


class BreakOff(Act, tag="tros.break_off"):
    """Walk away. For someone who is cornered this is a Refuse, which rolls `dice`."""

    dice: Count = 0


class Escalate(Act, tag="tros.escalate"):
    """Come to blows, which ends the argument."""


class Corner(Command, tag="tros.corner"):
    """The GM says whether a participant is unable to get away."""

    participant: Id
    cornered: bool = True


class Cornered(Event, tag="tros.cornered"):
    """A participant lost their way out, or found one."""

    participant: str
    cornered: bool

    def apply(self, state: Argument) -> Argument:
        return changed(state, self.participant, cornered=self.cornered)


def break_off(turn: Turn[Argument], command: BreakOff) -> None:
    arguer = require_speaker(turn.state, command.actor)
    if arguer.cornered:
        maneuver(turn, _as_refusal(command))
    elif command.dice:
        raise Refused("no_roll", f"{arguer.name} is not cornered, so breaking off takes no dice.")
    else:
        end_unresolved(turn, "broke_off", f"{arguer.name} breaks off, and nothing is resolved.")


def _as_refusal(command: BreakOff) -> Maneuver:
    return Maneuver(command.actor, M.REFUSE, dice=command.dice)


def escalate(turn: Turn[Argument], command: Escalate) -> None:
    arguer = require_speaker(turn.state, command.actor)
    end_unresolved(turn, "escalated", f"{arguer.name} escalates: the time for words is over.")


def corner(turn: Turn[Argument], command: Corner) -> None:
    arguer = require_under_way(turn.state).arguer(command.participant)
    text = f"{arguer.name} {'cannot' if command.cornered else 'can'} get away."
    turn.emit(Cornered(arguer.id, command.cornered, **aloud(text)))


def moves(state: Argument, viewer: Viewer) -> Iterator[Move]:
    if not (state.speaker and passes(require_speaker, state, state.speaker)):
        return
    speaker, leave, group = state.arguer(state.speaker), BreakOff(state.speaker), "Stop talking"
    if not speaker.cornered:
        yield Move("Break off", leave, help="Walk away. The argument ends, and nobody wins.", final=True, group=group)
    elif passes(plan, state, _as_refusal(leave)):
        dice, help = dice_param(refresh(state, speaker, M.REFUSE)[1]), "You cannot get away, so this is a Refuse."
        yield Move("Break off (cornered: a Refuse)", leave, (dice,), help=help, group=group)
    help = "Come to blows. The argument ends with no winner, and the fight is left to other rules."
    yield Move("Escalate", Escalate(speaker.id), help=help, final=True, group=group)


def corner_move(arguer: Arguer) -> Move:
    verb, help = ("Free", "Let them break off again.") if arguer.cornered else ("Corner", CORNERED)
    command = Corner(arguer.id, not arguer.cornered)
    return override(f"{verb} {arguer.name}", command, help=help, pieces=(arguer.id,), short=verb)


def break_off_odds(view: Argument, command: BreakOff) -> Iterator[Trial[Argument]]:
    if view.arguer(command.actor).cornered:
        yield from maneuver_odds(view, _as_refusal(command))


CHAPTER: Final = Chapter[Argument](
    rules={BreakOff: break_off, Escalate: escalate, Corner: corner},
    events=[Cornered],
    moves=moves,
    odds={BreakOff: break_off_odds},
    glossary={"Cornered": CORNERED},
)
