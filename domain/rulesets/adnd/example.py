"""A first encounter: a toll at a bridge."""

from typing import Final

from domain.rulesets.adnd.setup import AdndSetup, AdndSheet, Loyalty, Role, Scene
from domain.rulesets.adnd.tables import Alignment, Association, Level, Pay, Status

TITLE: Final = "The toll at Crow Bridge"

EXAMPLE: Final = AdndSetup(
    participants=(
        AdndSheet(id="isolde", name="Isolde", charisma=16, alignment=Alignment.LAWFUL_GOOD),
        AdndSheet(id="fenn", name="Fenn", charisma=13, alignment=Alignment.CHAOTIC_NEUTRAL),
        AdndSheet(
            id="hob",
            name="Hob",
            role=Role.ALLY,
            alignment=Alignment.NEUTRAL,
            loyalty=Loyalty(Status.OCCASIONAL_HELP, Association.UNDER_A_MONTH, Level.ZERO, Pay.PARTIAL_SHARE),
        ),
        AdndSheet(id="bandits", name="Crow Gang", role=Role.GROUP, size=10, charisma=12),
    ),
    scene=Scene(weak=True),
)
