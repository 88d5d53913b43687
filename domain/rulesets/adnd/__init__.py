"""AD&D: reaction, morale and loyalty on a d20."""

from domain.messages import Command, Event, declared_in
from domain.ruleset import Chapter, Ruleset
from domain.rulesets.adnd.evolve import evolve
from domain.rulesets.adnd.example import EXAMPLE, TITLE
from domain.rulesets.adnd.moves import moves
from domain.rulesets.adnd.odds import trials
from domain.rulesets.adnd.rules import RULES
from domain.rulesets.adnd.setup import AdndSheet
from domain.rulesets.adnd.state import AdndOutcome, Encounter, standing
from domain.rulesets.adnd.view import audience, view

EVENTS = declared_in(__name__, Event)
for kind in EVENTS:
    kind.apply = lambda self, state: evolve(state, self)  # type: ignore[method-assign]

RULESET = Ruleset[Encounter](
    name="AD&D: reaction, morale and loyalty",
    credit="Malcolm Sheppard's d20 version of the social checks in Gary Gygax's Dungeon Masters Guide.",
    example_title=TITLE,
    example=EXAMPLE,
    sheet=AdndSheet,
    view_type=Encounter,
    outcome_type=AdndOutcome,
    blank=Encounter(),
    chapters=[
        Chapter(rules=RULES, events=EVENTS, moves=moves, odds=dict.fromkeys(declared_in(__name__, Command), trials))
    ],
    audience=audience,
    view=view,
    standing=standing,
)
