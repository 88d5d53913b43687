"""The rule text's example of play. It gives success counts; the faces are made up to match them."""

from collections.abc import Sequence
from typing import Final

from domain.rulesets.tros.maneuvers import Maneuver
from domain.rulesets.tros.opening import Position
from domain.rulesets.tros.setup import Options, PlacateTie, Skill, TrosSetup, TrosSheet
from domain.rulesets.tros.tables import ManeuverName as M

TITLE: Final = "The secret manuscript"

EXAMPLE: Final = TrosSetup(
    participants=(
        TrosSheet(
            id="hawk",
            name="Night Hawk",
            goal="Peregrine hands over the manuscript peacefully",
            wits=3,
            social=2,
            willpower=6,
            skills={Skill.INTIMIDATE: 7},
        ),
        TrosSheet(
            id="peregrine",
            name="Peregrine",
            goal="Night Hawk leaves him time with the manuscript",
            wits=4,
            social=3,
            willpower=4,
            skills={Skill.SINCERITY: 7},
        ),
    ),
    first_speaker="peregrine",
    options=Options(placate_tie=PlacateTie.BANS_ONLY),
)

PLAY: Final[Sequence[tuple[Position | Maneuver, list[int]]]] = (
    (Position("hawk", 5), [8, 2, 6, 3, 5]),
    (Maneuver("peregrine", M.OBFUSCATE, Skill.SINCERITY, 9), [7, 1, 9, 4, 10, 6, 8, 2, 3, 5, 2, 9, 4, 1, 7]),
    (Maneuver("hawk", M.REFUSE, dice=3), [6, 9, 7]),
    (Maneuver("peregrine", M.GATHER_WITS), []),
    (Maneuver("hawk", M.INTIMIDATE, Skill.INTIMIDATE, 10), [7, 2, 6, 9, 1, 4, 8, 5, 3, 6, 6, 5, 2, 3]),
    (Maneuver("peregrine", M.PLACATE, Skill.SINCERITY, 7), [8, 7, 9, 2, 10, 4, 7]),
    (Maneuver("hawk", M.STEEL_YOURSELF), []),
    (Maneuver("peregrine", M.OBFUSCATE, Skill.SINCERITY, 8), [3, 7, 6, 1, 9, 5, 2, 4, 4, 8, 3, 6, 10, 5]),
    (Maneuver("hawk", M.STEEL_YOURSELF), []),
    (Maneuver("peregrine", M.OBFUSCATE, Skill.SINCERITY, 4), [6, 1, 4, 2]),
    (
        Maneuver("hawk", M.INTIMIDATE, Skill.INTIMIDATE, 17),
        [7, 3, 10, 1, 6, 8, 2, 5, 9, 4, 6, 3, 7, 2, 5, 1, 4, 8, 3, 6, 1],
    ),
)
