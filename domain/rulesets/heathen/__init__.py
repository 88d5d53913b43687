"""No Peace for the Heathen: narrative combat."""

from domain.messages import EVERYONE, Command, Event, declared_in
from domain.ruleset import Chapter, Ruleset
from domain.rulesets.heathen.evolve import evolve
from domain.rulesets.heathen.example import EXAMPLE, TITLE
from domain.rulesets.heathen.moves import moves
from domain.rulesets.heathen.odds import trials
from domain.rulesets.heathen.rules import CARRY_ON, RULES
from domain.rulesets.heathen.setup import HeathenSheet
from domain.rulesets.heathen.state import Combat, HeathenOutcome, standing

EVENTS = declared_in(__name__, Event)
for kind in EVENTS:
    kind.apply = lambda self, state: evolve(state, self)  # type: ignore[method-assign]

RULESET = Ruleset[Combat](
    name="No Peace for the Heathen: narrative combat",
    credit="Dominance and narrative combat from No Peace for the Heathen, by Knitted Bones.",
    example_title=TITLE,
    example=EXAMPLE,
    sheet=HeathenSheet,
    view_type=Combat,
    outcome_type=HeathenOutcome,
    blank=Combat(),
    chapters=[
        Chapter(rules=RULES, events=EVENTS, moves=moves, odds=dict.fromkeys(declared_in(__name__, Command), trials))
    ],
    carry_on=CARRY_ON,
    audience=lambda state, command: EVERYONE,
    view=lambda state, viewer: state,
    standing=standing,
)
