"""Which rule decides each command."""

from typing import Final

from domain.ruleset import Rules, Turn
from domain.rulesets.littlep6 import (
    bluffing,
    cast,
    declaring,
    effects,
    ending,
    gm,
    improv,
    judging,
    peeking,
    settling,
    testing,
)
from domain.rulesets.littlep6 import commands as c
from domain.rulesets.littlep6.setup import LittleP6Setup
from domain.rulesets.littlep6.state import Debate

_RULES: Final[Rules[Debate]] = {
    LittleP6Setup: cast.start,
    c.SetGoal: cast.set_goal,
    c.Declare: declaring.declare,
    c.SitOut: declaring.sit_out,
    c.Peek: peeking.peek,
    c.Change: peeking.change,
    c.Improvise: improv.improvise,
    c.RollOwn: bluffing.roll_own,
    c.Reroll: settling.reroll,
    c.Announce: bluffing.announce,
    c.Respond: bluffing.respond,
    c.ChooseEffects: effects.choose_effects,
    c.Offer: ending.offer,
    c.Accept: ending.accept,
    c.ChangeBelief: ending.change_belief,
    c.Reveal: declaring.reveal,
    c.Judge: judging.judge,
    c.Resolve: testing.resolve,
    c.RuleImprov: improv.rule_improv,
    c.DisallowImprov: improv.disallow_improv,
    c.SetCondition: gm.set_condition,
    c.ResetGoal: cast.reset_goal,
    c.Impose: ending.impose,
    c.Adjust: gm.adjust,
    c.Pass: gm.pass_for,
    c.Join: cast.join,
    c.Leave: cast.leave,
    c.CallOff: gm.call_off,
}


def carry_on(turn: Turn[Debate]) -> None:
    """Any command may be the last that the table was waiting for, even a character's leaving."""
    settling.carry_on(turn)
    ending.close_if_agreed(turn)


RULES: Final = _RULES
CARRY_ON: Final = carry_on
