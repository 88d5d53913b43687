"""No Peace for the Heathen: narrative combat."""

from domain.ruleset import Campaign, Ruleset, Turn
from domain.rulesets.heathen import aftermath, attacks, cast, checks, gm, narrative, turns, zones
from domain.rulesets.heathen.board import board, prompt
from domain.rulesets.heathen.example import EXAMPLE, TITLE
from domain.rulesets.heathen.help import PRIMER
from domain.rulesets.heathen.setup import HeathenSheet, Side
from domain.rulesets.heathen.state import Combat, HeathenOutcome, standing


def carry_on(turn: Turn[Combat]) -> None:
    """What follows any command by itself, in order. A hunt is settled before the end of combat is checked."""
    aftermath.drop_for(turn, [each for each in turn.state.overloaded if each.presence == "absent"])
    zones.close_hunt(turn)
    if turn.state.phase == "ended" or turn.state.chase:
        return
    if not all(turn.state.standing(side) for side in Side):
        aftermath.fought_out(turn)
        return
    zones.collapse(turn)
    turns.end_turn_of_the_fallen(turn)
    narrative.lapse(turn)
    turns.begin_only_possible_turn(turn)


RULESET = Ruleset[Combat](
    name="No Peace for the Heathen: narrative combat",
    credit="Dominance and narrative combat from No Peace for the Heathen, by Knitted Bones.",
    primer=PRIMER,
    die=20,
    example_title=TITLE,
    example=EXAMPLE,
    sheet=HeathenSheet,
    view_type=Combat,
    outcome_type=HeathenOutcome,
    blank=Combat(),
    chapters=[each.CHAPTER for each in (checks, aftermath, attacks, narrative, zones, turns, cast, gm)],
    carry_on=carry_on,
    standing=standing,
    view=lambda state, viewer: state,
    prompt=prompt,
    board=board,
    campaign=Campaign(
        join=cast.Join, fallen=cast.fallen, wear=gm.WEAR, house_rules=("options",), warnings=cast.warnings
    ),
)
