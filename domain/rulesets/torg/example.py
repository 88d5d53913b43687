"""Two Storm Knights, a pulp villain with a sharp tongue, and his shocktroopers."""

from typing import Final

from domain.rulesets.torg.setup import TorgSetup, TorgSheet
from domain.rulesets.torg.tables import SceneKind, Side, Skill

TITLE: Final = "Ambush on the Cairo night train"

EXAMPLE: Final = TorgSetup(
    scene=SceneKind.DRAMATIC,
    participants=(
        TorgSheet(
            id="rook",
            name="Rook",
            side=Side.HEROES,
            possibilities=5,
            dexterity=13,
            charisma=7,
            skills={Skill.ATTACK: 16, Skill.MANEUVER: 14},
        ),
        TorgSheet(
            id="isolde",
            name="Isolde",
            side=Side.HEROES,
            possibilities=5,
            perception=11,
            charisma=11,
            skills={Skill.ATTACK: 10, Skill.TAUNT: 14, Skill.TRICK: 13},
        ),
        TorgSheet(
            id="scarab",
            name="Doctor Scarab",
            side=Side.VILLAINS,
            possibilities=3,
            mind=11,
            charisma=10,
            skills={Skill.ATTACK: 11, Skill.TAUNT: 12, Skill.TEST: 13, Skill.INTIMIDATION: 11},
        ),
        TorgSheet(
            id="troopers",
            name="Shocktrooper Squad",
            side=Side.VILLAINS,
            possibility_rated=False,
            members=4,
            dexterity=9,
            skills={Skill.ATTACK: 10, Skill.MANEUVER: 10},
        ),
    ),
)
