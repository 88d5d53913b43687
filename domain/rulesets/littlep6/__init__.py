"""LittleP6: social combat."""

from domain.messages import Command, Event, declared_in
from domain.ruleset import Chapter, Ruleset
from domain.rulesets.littlep6.evolve import evolve
from domain.rulesets.littlep6.example import EXAMPLE, TITLE
from domain.rulesets.littlep6.moves import moves
from domain.rulesets.littlep6.odds import trials
from domain.rulesets.littlep6.pieces import LittleP6Outcome
from domain.rulesets.littlep6.rules import CARRY_ON, RULES
from domain.rulesets.littlep6.setup import LittleP6Sheet
from domain.rulesets.littlep6.state import Debate, standing
from domain.rulesets.littlep6.view import audience, view

EVENTS = declared_in(__name__, Event)
for kind in EVENTS:
    kind.apply = lambda self, state: evolve(state, self)  # type: ignore[method-assign]

RULESET = Ruleset[Debate](
    name="LittleP6: social combat",
    credit="Social Combat from LittleP6 (little-p6.vercel.app), after the conflicts of Luke Crane's Mouse Guard.",
    example_title=TITLE,
    example=EXAMPLE,
    sheet=LittleP6Sheet,
    view_type=Debate,
    outcome_type=LittleP6Outcome,
    blank=Debate(),
    chapters=[
        Chapter(rules=RULES, events=EVENTS, moves=moves, odds=dict.fromkeys(declared_in(__name__, Command), trials))
    ],
    carry_on=CARRY_ON,
    audience=audience,
    view=view,
    standing=standing,
)
