"""Which rule decides each command."""

from typing import Final

from domain.ruleset import Rules
from domain.rulesets.torg import actions, cardplay, cast, drawing, gm, influence, passing, rounds, stealing
from domain.rulesets.torg import commands as c
from domain.rulesets.torg.setup import TorgSetup
from domain.rulesets.torg.state import Drama

_RULES: Final[Rules[Drama]] = {
    TorgSetup: cast.start,
    c.TakeAction: actions.act,
    c.Spend: influence.spend,
    c.Cancel: influence.spend,
    c.Report: influence.report,
    c.Decline: passing.decline,
    c.Pass: passing.pass_for,
    c.Play: cardplay.play,
    c.Pool: cardplay.pool,
    c.Trade: cardplay.trade,
    c.Discard: drawing.discard,
    c.Deal: drawing.deal,
    c.Reshuffle: drawing.reshuffle,
    c.Steal: stealing.steal,
    c.Ante: stealing.ante,
    c.Flip: rounds.flip,
    c.EndScene: rounds.end_scene,
    c.Narrate: gm.narrate,
    c.Judge: gm.judge,
    c.Adjust: gm.adjust,
    c.Join: cast.join,
    c.Leave: cast.leave,
    c.CallOff: gm.call_off,
}
RULES: Final = _RULES
CARRY_ON: Final = influence.carry_on
