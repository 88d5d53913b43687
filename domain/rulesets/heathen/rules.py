"""The course of a combat, and which rule decides each command."""

from typing import Final

from domain.ruleset import Rules, Turn
from domain.rulesets.heathen import aftermath, attacks, cast, gm, narrative, turns, zones
from domain.rulesets.heathen import commands as c
from domain.rulesets.heathen.adjust import adjust
from domain.rulesets.heathen.setup import HeathenSetup, Side
from domain.rulesets.heathen.state import Combat, HeathenOutcome


def carry_on(turn: Turn[Combat]) -> None:
    """What follows from any command with no choice by anyone. A hunt is settled before all else."""
    aftermath.drop_for(turn, [each for each in turn.state.overloaded if each.presence == "absent"])
    zones.close_hunt(turn)
    if turn.state.phase == "ended" or turn.state.chase:
        return
    sides = [side for side in Side if turn.state.standing(side)]
    if len(sides) < len(Side):
        text = f"The combat is over: {f'the {sides[0]} hold the field' if sides else 'nobody is left standing'}."
        aftermath.end(turn, HeathenOutcome("fought_out", sides[0] if sides else None), text)
    else:
        zones.collapse(turn)
        _pass_the_turn(turn)


def _pass_the_turn(turn: Turn[Combat]) -> None:
    if turn.state.actor and not (actor := turn.state.fighter(turn.state.actor)).standing:
        turns.finish_turn(turn, actor)
    narrative.lapse(turn)
    if len(candidates := turn.state.candidates) == 1:
        turns.begin_turn(turn, candidates[0].id)


_RULES: Final[Rules[Combat]] = {
    HeathenSetup: cast.start,
    c.Attack: attacks.attack,
    c.Reload: attacks.reload,
    c.Attempt: narrative.attempt,
    c.SetDC: narrative.set_dc,
    c.Roll: narrative.roll,
    c.Veto: narrative.veto,
    c.ChangeZone: zones.change_zone,
    c.Flee: zones.flee,
    c.Hunt: zones.hunt,
    c.LetGo: zones.let_go,
    c.EndTurn: turns.end_turn,
    c.NameNext: turns.name_next,
    c.Answer: turns.answer,
    c.Drop: aftermath.drop,
    c.SpendXP: aftermath.spend_xp,
    c.Engage: gm.engage,
    c.Adjust: adjust,
    c.Pass: gm.pass_for,
    c.CallOff: gm.call_off,
    c.Join: cast.join,
    c.Leave: cast.leave,
}
RULES: Final = _RULES
CARRY_ON: Final = carry_on
