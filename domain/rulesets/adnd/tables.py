"""The Social Check Table, the Charisma bonuses, and the lists of break points and of modifiers."""

from bisect import bisect_right
from enum import auto
from functools import cached_property
from typing import Annotated, Final

from msgspec import Meta

from domain.dice import Sum
from domain.messages import Message
from domain.text import Choice, listed

D20: Final = Sum(1, 20)
BASE: Final = 10
SUCCESS: Final = 20
NATURALS: Final = {20: 5, 1: -5}
LEAST_CHARISMA: Final = 3
MOST_CHARISMA: Final = 19


class Phrase(Choice):
    """A name that can stand inside a sentence."""

    @cached_property
    def words(self) -> str:
        return self.replace("_", " ")


class Kind(Phrase):
    """One of the three checks."""

    REACTION = auto()
    MORALE = auto()
    LOYALTY = auto()


class Band(Phrase):
    """A result on the Social Check Table: seven of reaction, five of morale and six of loyalty, each worst first."""

    ATTACKS = auto()
    HOSTILE = auto()
    LEANS_NEGATIVE = auto()
    NEUTRAL = auto()
    LEANS_POSITIVE = auto()
    FRIENDLY = auto()
    ENTHUSIASTIC = auto()

    SURRENDERS = auto()
    FLEES_IN_PANIC = auto()
    RETREATS = auto()
    FIGHTING_WITHDRAWAL = auto()
    HOLDS = auto()

    NONE = auto()
    DISLOYAL = auto()
    LITTLE = auto()
    FAIR = auto()
    LOYAL = auto()
    FANATICAL = auto()

    @cached_property
    def words(self) -> str:
        return {"none": "no loyalty", "little": "little loyalty", "fair": "fair loyalty"}.get(self, super().words)


BANDS: Final = {Kind.REACTION: tuple(Band)[:7], Kind.MORALE: tuple(Band)[7:12], Kind.LOYALTY: tuple(Band)[12:]}

Figure = Annotated[int, Meta(ge=-50, le=50)]


def _column(kind: Kind) -> Meta:
    bands = [band.words for band in BANDS[kind][1:]]
    return Meta(min_length=len(bands), max_length=len(bands), description=f"The least total for {listed(bands)}.")


def _bonuses(kind: Kind) -> Meta:
    scores = MOST_CHARISMA - LEAST_CHARISMA + 1
    about = f"What each Charisma from {LEAST_CHARISMA} to {MOST_CHARISMA} adds to a {kind} check."
    return Meta(min_length=scores, max_length=scores, description=about)


ReactionBonuses = Annotated[tuple[Figure, ...], _bonuses(Kind.REACTION)]
LoyaltyBonuses = Annotated[tuple[Figure, ...], _bonuses(Kind.LOYALTY)]


class Tables(Message):
    """The Social Check Table and the Charisma bonuses, for a GM who has other figures."""

    reaction: Annotated[tuple[Figure, ...], _column(Kind.REACTION)] = (12, 16, 20, 22, 26, 30)
    morale: Annotated[tuple[Figure, ...], _column(Kind.MORALE)] = (10, 14, 17, 20)
    loyalty: Annotated[tuple[Figure, ...], _column(Kind.LOYALTY)] = (10, 15, 20, 25, 30)
    medium_bonus: ReactionBonuses = (-5, -4, -3, -2, -1, 0, 0, 0, 0, 0, 1, 2, 3, 5, 6, 7, 8)
    small_bonus: LoyaltyBonuses = (-2, -2, -1, -1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 3, 4)

    def column(self, kind: Kind) -> tuple[int, ...]:
        return {Kind.REACTION: self.reaction, Kind.MORALE: self.morale, Kind.LOYALTY: self.loyalty}[kind]

    def band(self, kind: Kind, total: int) -> Band:
        return BANDS[kind][bisect_right(self.column(kind), total)]

    def totals(self, kind: Kind, band: Band) -> str:
        """The totals that give a band, such as "12 to 15"."""
        column, at = self.column(kind), BANDS[kind].index(band)
        if at == len(column):
            return f"{column[-1]} or more"
        return f"{column[at - 1]} to {column[at] - 1}" if at else f"{column[0] - 1} or less"

    def succeeds(self, kind: Kind, band: Band) -> bool:
        return BANDS[kind].index(band) >= bisect_right(self.column(kind), SUCCESS)

    def bonus(self, kind: Kind, charisma: int) -> int:
        return (self.medium_bonus if kind is Kind.REACTION else self.small_bonus)[charisma - LEAST_CHARISMA]


class BreakPoint(Phrase):
    """An occasion for a check: `dramatic` for any, then five of reaction, twelve of morale and fourteen of loyalty."""

    DRAMATIC = auto()

    START_OF_ENCOUNTER = auto()
    FIRST_APPROACH = auto()
    OFFER = auto()
    FACT_REVEALED = auto()
    END_OF_ENCOUNTER = auto()

    FIRST_ENEMY_DOWN = auto()
    FIRST_ALLY_DOWN = auto()
    ENEMY_LEADER_DOWN = auto()
    OWN_LEADER_DOWN = auto()
    FRIGHTENING_COMBATANT = auto()
    HORRIFIC_EVENT = auto()
    QUARTER_OF_OWN_FORCE_DOWN = auto()
    QUARTER_OF_ENEMY_FORCE_DOWN = auto()
    HALF_OF_OWN_FORCE_DOWN = auto()
    HALF_OF_ENEMY_FORCE_DOWN = auto()
    ENEMY_ROUTED = auto()
    ENEMY_GREATLY_SUPERIOR = auto()

    OFFERED_A_BRIBE = auto()
    COERCED_AGAINST_LEADER = auto()
    OPPORTUNITY_TO_STEAL = auto()
    PROMISE_BROKEN = auto()
    INSULTED = auto()
    HORRIFIC_ENCOUNTER = auto()
    ORDERED_TO_HELP_NEW_ALLY = auto()
    ARGUMENT_WITH_ALLY = auto()
    ORDERED_INTO_DANGER = auto()
    ENDANGERED_WITHOUT_CONSENT = auto()
    FIGHTING_SUPERIOR_FOE = auto()
    OFFERED_SURRENDER_TERMS = auto()
    LEADER_DOWN = auto()
    PERSONAL_RESOURCES_DIMINISHED = auto()


MORALE: Final = {
    BreakPoint.FIRST_ENEMY_DOWN: +1,
    BreakPoint.FIRST_ALLY_DOWN: -1,
    BreakPoint.ENEMY_LEADER_DOWN: +3,
    BreakPoint.OWN_LEADER_DOWN: -3,
    BreakPoint.FRIGHTENING_COMBATANT: -2,
    BreakPoint.HORRIFIC_EVENT: -4,
    BreakPoint.QUARTER_OF_OWN_FORCE_DOWN: -2,
    BreakPoint.QUARTER_OF_ENEMY_FORCE_DOWN: +2,
    BreakPoint.HALF_OF_OWN_FORCE_DOWN: -4,
    BreakPoint.HALF_OF_ENEMY_FORCE_DOWN: +4,
    BreakPoint.ENEMY_ROUTED: +6,
    BreakPoint.ENEMY_GREATLY_SUPERIOR: -1,
}
REPLACED_BY: Final = {
    BreakPoint.QUARTER_OF_OWN_FORCE_DOWN: BreakPoint.HALF_OF_OWN_FORCE_DOWN,
    BreakPoint.QUARTER_OF_ENEMY_FORCE_DOWN: BreakPoint.HALF_OF_ENEMY_FORCE_DOWN,
}
CALLED_BY_THE_GM: Final = {
    Kind.REACTION: (BreakPoint.OFFER, BreakPoint.FACT_REVEALED, BreakPoint.DRAMATIC),
    Kind.MORALE: (BreakPoint.DRAMATIC,),
    Kind.LOYALTY: (*tuple(BreakPoint)[18:], BreakPoint.DRAMATIC),
}
"""The other break points follow from the course of the encounter."""

SCENE: Final = {"invaders": -4, "language_barrier": -2, "visitors_expected": +3, "civilized_region": +2, "weak": -2}


class Status(Phrase):
    """What an ally is to the leader."""

    CASUAL_ALLY = auto()
    CAPTURED_AND_COERCED = auto()
    SLAVE = auto()
    HENCHMAN = auto()
    LONG_TERM_HIRELING = auto()
    OCCASIONAL_HELP = auto()


class Association(Phrase):
    """How long an ally has been with the party."""

    UNDER_A_MONTH = auto()
    UP_TO_A_YEAR = auto()
    UP_TO_FIVE_YEARS = auto()
    OVER_FIVE_YEARS = auto()


class Level(Phrase):
    """An ally's experience. The first three are all of level 0."""

    UNTRAINED = auto()
    ZERO = auto()
    VETERAN = auto()
    FIRST = auto()
    SECOND_OR_HIGHER = auto()


class Pay(Phrase):
    """What an ally is paid."""

    UNPAID = auto()
    LOW_AND_INCONSTANT = auto()
    PARTIAL_SHARE = auto()
    EQUAL_SHARE = auto()


STATUS: Final = dict(zip(Status, (-2, -3, -6, +1, 0, -1), strict=True))
ASSOCIATION: Final = dict(zip(Association, (-1, 0, +2, +5), strict=True))
LEVEL: Final = dict(zip(Level, (-4, -2, 0, +1, +4), strict=True))
PAY: Final = dict(zip(Pay, (-4, -2, 0, +2), strict=True))
THREATS: Final = (0, 2, 3, 4, 5, 6)
PERFORMANCE_BONUSES: Final = +2
GOOD_LEADER: Final = +2
LAWFUL_LEADER: Final = +2
ALIGNMENT_STEP: Final = -1


class Alignment(Phrase):
    """One of the nine alignments, or `unknown`, which moves no check."""

    LAWFUL_GOOD = auto()
    NEUTRAL_GOOD = auto()
    CHAOTIC_GOOD = auto()
    LAWFUL_NEUTRAL = auto()
    NEUTRAL = auto()
    CHAOTIC_NEUTRAL = auto()
    LAWFUL_EVIL = auto()
    NEUTRAL_EVIL = auto()
    CHAOTIC_EVIL = auto()
    UNKNOWN = auto()

    def steps_to(self, other: "Alignment") -> int:
        """Ruling: steps are counted along both axes, and none is diagonal."""
        if Alignment.UNKNOWN in (self, other):
            return 0
        (row, column), (other_row, other_column) = (divmod(list(Alignment).index(each), 3) for each in (self, other))
        return abs(row - other_row) + abs(column - other_column)
