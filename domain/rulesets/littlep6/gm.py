"""The GM's overrides."""

from collections.abc import Callable, Iterator
from typing import Annotated, Final

from msgspec import Meta

from domain.forms import REASON, override, someone
from domain.messages import Command, Event, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Param, Turn
from domain.rulesets.littlep6 import cast
from domain.rulesets.littlep6.bluffing import Announce, Respond, announce, respond
from domain.rulesets.littlep6.cast import goal_move, set_disposition
from domain.rulesets.littlep6.declaring import SitOut, sit_out
from domain.rulesets.littlep6.ending import Accept, Ended, accept, decide, end_combat
from domain.rulesets.littlep6.maneuvers import ChooseEffects, choose_effects
from domain.rulesets.littlep6.peeking import Change, change
from domain.rulesets.littlep6.points import condition_moves
from domain.rulesets.littlep6.setup import MAX_DP, Dp
from domain.rulesets.littlep6.state import COMBAT, Debate, Debater, LittleP6Outcome, this_round
from domain.rulesets.littlep6.tests import Reroll, RollOwn, reroll, roll_own
from domain.text import Id, Words, because, listed

_PLAINEST_ANSWERS: Final[dict[str, Callable[[Turn[Debate], str], None]]] = {
    "roll": lambda turn, who: roll_own(turn, RollOwn(who)),
    "reroll": lambda turn, who: reroll(turn, Reroll(who, again=False)),
    "announce": lambda turn, who: announce(turn, Announce(who)),
    "respond": lambda turn, who: respond(turn, Respond(who, "let_pass")),
    "choose_effects": lambda turn, who: choose_effects(turn, ChooseEffects(who, impede=True)),
}


class Adjust(Command, tag="littlep6.adjust"):
    """The GM sets a side's Disposition, or its base. At 0 DP the combat ends."""

    side: Id
    dp: Dp | None = None
    base: Annotated[int, Meta(ge=1, le=MAX_DP)] | None = None
    reason: Words = ""


class Pass(Command, tag="littlep6.pass"):
    """The GM passes for one who is awaited, or with no `participant` for all of them."""

    participant: Id | None = None


class CallOff(Command, tag="littlep6.call_off"):
    """The GM ends the debate. One that has been decided keeps its outcome."""

    reason: Words = ""


class Passed(Event, tag="littlep6.passed"):
    """The GM passed for a character, who takes no action this round."""

    participant: str

    def apply(self, state: Debate) -> Debate:
        return this_round(state, self.participant, declared=True)


def adjust(turn: Turn[Debate], command: Adjust) -> None:
    turn.state.require("adjust a Disposition", *COMBAT)
    side = turn.state.side(command.side)
    if command.dp is None and command.base is None:
        raise Refused("bad_adjustment", "Give a new `dp`, a new `base`, or both.")
    base = side.base if command.base is None else command.base
    dp = min(side.dp, base) if command.dp is None else command.dp
    if dp > base:
        raise Refused("bad_adjustment", f"{dp} DP is above the base of {base}; raise the `base` too.")
    set_disposition(turn, side, base, dp, "The GM", command.reason)
    if not dp:
        decide(turn)


def passable(state: Debate) -> list[str]:
    """Nobody can be passed into making an offer: the GM imposes terms instead."""
    return [] if state.phase == "compromise" and not state.offer else state.awaited


def pass_for(turn: Turn[Debate], command: Pass) -> None:
    awaited = passable(turn.state)
    if command.participant and command.participant not in awaited:
        raise Refused("not_awaited", f"There is nothing to pass on for {turn.state.debater(command.participant).name}.")
    if not awaited:
        raise Refused("not_awaited", "There is nobody to pass for.")
    for who in [command.participant] if command.participant else awaited:
        _pass(turn, turn.state.debater(who))


def _pass(turn: Turn[Debate], debater: Debater) -> None:
    if question := turn.state.question:
        _PLAINEST_ANSWERS[question.topic](turn, debater.id)
    elif turn.state.phase == "compromise":
        accept(turn, Accept(debater.id))
    elif debater.now.may_change:
        change(turn, Change(debater.id))
    elif debater.status == "undecided":
        sit_out(turn, SitOut(debater.id))
    else:
        turn.emit(Passed(debater.id, **aloud(f"The GM passes for {debater.name}.")))


def call_off(turn: Turn[Debate], command: CallOff) -> None:
    turn.state.require("call it off", *COMBAT, "compromise")
    if turn.state.outcome:
        text = f"The GM leaves the compromise unsettled{because(command.reason)}"
        turn.emit(Ended(turn.state.outcome, True, **aloud(text)))
    else:
        end_combat(turn, LittleP6Outcome("called_off"), f"The GM calls the debate off{because(command.reason)}")


def gm_moves(state: Debate) -> Iterator[Move]:
    if awaited := [state.debater(each) for each in passable(state)]:
        yield override(f"Pass for {listed(each.name for each in awaited)}", Pass())
    if awaited[1:]:
        yield override("Pass for one", Pass(awaited[0].id), someone("participant", "Who", awaited))
    for side in state.sides:
        yield goal_move(side)
        if state.phase in COMBAT:
            dp, base = Param.number("dp", "DP", 0, side.base), Param.number("base", "Base", 1, max(side.base, 20))
            yield override(f"Set the DP of {side.name}", Adjust(side.id, dp=side.dp), dp, REASON)
            yield override(f"Set the base DP of {side.name}", Adjust(side.id, base=side.base), base, REASON)
    yield from condition_moves(state)
    yield from cast.gm_moves(state)
    yield override("Call off", CallOff(), REASON)


CHAPTER: Final = Chapter[Debate](rules={Adjust: adjust, Pass: pass_for, CallOff: call_off}, events=[Passed])
