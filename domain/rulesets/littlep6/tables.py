"""The rulebook's names and tables."""

from enum import auto
from typing import Final, Literal, Self

from domain.text import Choice, plain

BASE_DP: Final = 3
POINTS: Final = (1, 2, 3, 0, 0, 1)
"""What each face of a d6 is worth."""
COIN: Final = (0, 1)
BLUFF_MARGIN: Final = 1
ACTION_DP: Final = 1
DOUBLED_DP: Final = 2
"""What an Attack or a Defend adds to its pool, for a character with the trait in `DOUBLING_TRAITS`."""

Grade = Literal["minor", "fair", "major"]
GRADES: Final[dict[Grade, tuple[int, str]]] = {
    "minor": (0, "a small part of its goal"),
    "fair": (2, "about half of its goal"),
    "major": (4, "nearly all of its goal"),
}
"""The fewest DP below its base at which a winner owes this compromise, and what the loser then gets."""


class Trait(Choice):
    """The twelve social traits, and the seven of ordinary play that give ADV in a debate."""

    TONGUE_LASHER = auto()
    SOCIAL_WARRIOR = auto()
    MANIPULATOR = auto()
    TRICKSTER = auto()
    DEFENCE_LAWYER = auto()
    DEFENDER = auto()
    EVASION = auto()
    STUBBORN = auto()
    HARD_TO_READ = auto()
    EMPATHETIC = auto()
    LIAR = auto()
    SCHEMER = auto()
    SCHOLAR = auto()
    MORAL = auto()
    LEADERSHIP = auto()
    FRIGHTENING = auto()
    CHARISMATIC = auto()
    EMPATHY = auto()
    INSIGHTFUL = auto()

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        spellings = {"lier": "liar", "defense_lawyer": "defence_lawyer"}
        return super()._missing_(spellings.get(plain(str(value)), value))


class Action(Choice):
    """What a point is used for."""

    ATTACK = auto()
    DEFEND = auto()
    FEINT = auto()
    MANEUVER = auto()
    WITHDRAW = auto()


class Kind(Choice):
    """How an action is tested. One that must `lose` is not rolled."""

    ATTRIBUTE = auto()
    ATTRIBUTE_DISADVANTAGE = auto()
    AGAINST = auto()
    LOSE = auto()


class Source(Choice):
    """Where an ADV or a DIS comes from, or the extra DP of `evidence`."""

    LOGIC = auto()
    ETHICS = auto()
    FEAR = auto()
    FLATTERY = auto()
    EMOTION = auto()
    FIRST_BELIEF = auto()
    SECOND_BELIEF = auto()
    THIRD_BELIEF = auto()
    EVIDENCE = auto()
    PROMISE = auto()
    TRAIT = auto()
    ROLEPLAY = auto()
    FITS_ACTION = auto()
    REPEATED = auto()
    ENVIRONMENT = auto()
    GM = auto()
    TEST = auto()
    FIGHT = auto()
    IMPEDE = auto()
    MANEUVER = auto()
    IMPROV = auto()
    EXPOSED = auto()
    WRONG_CALL = auto()


_ROWS: Final = {
    Action.ATTACK: (Kind.ATTRIBUTE, Kind.AGAINST, Kind.ATTRIBUTE, Kind.AGAINST, Kind.AGAINST),
    Action.DEFEND: (Kind.AGAINST, Kind.ATTRIBUTE_DISADVANTAGE, Kind.LOSE, Kind.AGAINST, Kind.ATTRIBUTE),
    Action.FEINT: (Kind.LOSE, Kind.ATTRIBUTE, Kind.AGAINST, Kind.ATTRIBUTE, Kind.LOSE),
    Action.MANEUVER: (Kind.AGAINST, Kind.AGAINST, Kind.ATTRIBUTE, Kind.ATTRIBUTE, Kind.LOSE),
}
ACTION_TABLE: Final = {yours: dict(zip(Action, row, strict=True)) for yours, row in _ROWS.items()}
"""Your action, then your target's. All but the Maneuver row is reconstructed."""

ADVANTAGE_TRAITS: Final = {
    Action.ATTACK: Trait.SOCIAL_WARRIOR,
    Action.DEFEND: Trait.DEFENDER,
    Action.FEINT: Trait.MANIPULATOR,
    Action.MANEUVER: Trait.EVASION,
}
DOUBLING_TRAITS: Final = {Action.ATTACK: Trait.TONGUE_LASHER, Action.DEFEND: Trait.DEFENCE_LAWYER}
APPEAL_TRAITS: Final = {
    Source.LOGIC: (Trait.SCHOLAR,),
    Source.ETHICS: (Trait.MORAL, Trait.LEADERSHIP),
    Source.FEAR: (Trait.FRIGHTENING,),
    Source.FLATTERY: (Trait.CHARISMATIC,),
    Source.EMOTION: (Trait.EMPATHY,),
}
BELIEFS: Final = (Source.FIRST_BELIEF, Source.SECOND_BELIEF, Source.THIRD_BELIEF)
