"""Torg: Drama Deck rounds, with villains who steal cards."""

from domain.messages import Command, Event, declared_in
from domain.ruleset import Chapter, Ruleset
from domain.rulesets.torg.evolve import evolve
from domain.rulesets.torg.example import EXAMPLE, TITLE
from domain.rulesets.torg.moves import moves
from domain.rulesets.torg.odds import trials
from domain.rulesets.torg.rules import CARRY_ON, RULES
from domain.rulesets.torg.setup import TorgSheet
from domain.rulesets.torg.state import Drama, TorgOutcome
from domain.rulesets.torg.view import TorgView, audience, view
from domain.rulesets.torg.waiting import standing

EVENTS = declared_in(__name__, Event)
for kind in EVENTS:
    kind.apply = lambda self, state: evolve(state, self)  # type: ignore[method-assign]

RULESET = Ruleset[Drama](
    name="Torg: villains steal cards",
    credit="A house rule by Jasyn Jones, with commentary by Jim Ogle, for Torg by West End Games.",
    example_title=TITLE,
    example=EXAMPLE,
    sheet=TorgSheet,
    view_type=TorgView,
    outcome_type=TorgOutcome,
    blank=Drama(),
    chapters=[
        Chapter(rules=RULES, events=EVENTS, moves=moves, odds=dict.fromkeys(declared_in(__name__, Command), trials))
    ],
    carry_on=CARRY_ON,
    audience=audience,
    view=view,
    standing=standing,
)
