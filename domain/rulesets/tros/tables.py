"""The twelve maneuvers, as a table."""

from collections.abc import Mapping
from enum import auto
from typing import Final, Literal, NamedTuple

from domain.rulesets.tros.setup import Circumstance, Skill
from domain.text import Choice

POSITION_TN: Final = 7
REPEAT_COST: Final = 2
"""The successes that a Repeat loses."""
LIE_BONUS: Final = 2
"""The extra refresh for seizing on an Obfuscate that lost."""
COMPOSURE: Final = 2
"""The dice that an Insult loses against Compose Yourself."""


class ManeuverName(Choice):
    """What a speaker does with their turn."""

    REASON = auto()
    INSULT = auto()
    PLACATE = auto()
    INTIMIDATE = auto()
    OBFUSCATE = auto()
    AVOID = auto()
    DISMISS = auto()
    REFUSE = auto()
    REPEAT = auto()
    STEEL_YOURSELF = auto()
    GATHER_WITS = auto()
    COMPOSE_YOURSELF = auto()


class Manner(Choice):
    """The maneuver whose skills a Dismiss borrows."""

    REASON = auto()
    INTIMIDATE = auto()
    OBFUSCATE = auto()


class Fit(NamedTuple):
    """What a skill adds to its TN: `usually` (None if it cannot be used), but `then` in the circumstance `when`."""

    usually: int | None = 0
    when: Circumstance | None = None
    then: int = 0


class Mechanic(NamedTuple):
    refresh: Literal["wits", "social", "willpower"] | None = None
    refresh_bonus: int = 0
    skills: Mapping[Skill, Fit] = {}
    tn: int | None = None
    """Of a maneuver that rolls with no skill."""
    free_dice: int = 0
    contested: bool = False
    blow: int | None = None
    """A win deals a blow, and adds this to the TN of the Willpower roll."""
    drains: float = 0
    """The share of a winning margin that the opponent loses from their pool."""
    backfires: float = 0
    """The share of a losing margin that the speaker loses from theirs."""
    bans: tuple[ManeuverName, ...] = ()
    blunts: tuple[ManeuverName, ...] = ()
    """The replies whose winning margin is one less."""


CIRCUMSTANCES: Final = {
    Circumstance.POLITICAL: "The matter is one of politics, where Diplomacy fits best.",
    Circumstance.FORMAL: "The setting is formal, where Orate fits best.",
    Circumstance.SUBORDINATE: "The speaker addresses someone under their command, where Leadership fits best.",
    Circumstance.GOSSIP: "There is gossip to use, so Intrigue makes a better Insult.",
    Circumstance.LIE: "What is said is untrue, so Sincerity makes a worse Insult.",
}

M = ManeuverName
POLITICAL_BEST: Final = Fit(2, Circumstance.POLITICAL, 0)

MECHANICS: Final = {
    M.REASON: Mechanic(
        "wits",
        skills={
            Skill.PERSUASION: Fit(),
            Skill.DIPLOMACY: POLITICAL_BEST,
            Skill.ORATE: Fit(2, Circumstance.FORMAL, 0),
            Skill.LEADERSHIP: Fit(2, Circumstance.SUBORDINATE, 0),
        },
        contested=True,
        blow=0,
    ),
    M.INSULT: Mechanic(
        "wits",
        skills={
            Skill.RIDICULE: Fit(),
            Skill.INTRIGUE: Fit(2, Circumstance.GOSSIP, 0),
            Skill.SINCERITY: Fit(1, Circumstance.LIE, 2),
            Skill.ACTING: Fit(1),
        },
        contested=True,
        drains=1,
        bans=(M.REASON, M.OBFUSCATE),
    ),
    M.PLACATE: Mechanic(
        "social",
        skills={Skill.ETIQUETTE: Fit(), Skill.DIPLOMACY: POLITICAL_BEST, Skill.SINCERITY: Fit(1), Skill.ACTING: Fit(1)},
        contested=True,
        bans=(M.INTIMIDATE, M.INSULT, M.REFUSE),
    ),
    M.INTIMIDATE: Mechanic(
        "social",
        skills={
            Skill.INTIMIDATE: Fit(),
            Skill.DIPLOMACY: Fit(None, Circumstance.POLITICAL, 1),
            Skill.INTRIGUE: Fit(1),
            Skill.SINCERITY: Fit(1),
        },
        contested=True,
        blow=2,
        backfires=1,
    ),
    M.OBFUSCATE: Mechanic(
        "wits",
        skills={Skill.SINCERITY: Fit(), Skill.ACTING: Fit(), Skill.INTRIGUE: Fit(1)},
        contested=True,
        blow=0,
        drains=0.5,
        backfires=0.5,
    ),
    M.AVOID: Mechanic(
        "social",
        skills={
            Skill.ETIQUETTE: Fit(),
            Skill.RIDICULE: Fit(),
            Skill.DIPLOMACY: Fit(None, Circumstance.POLITICAL, 0),
            Skill.INTRIGUE: Fit(),
            Skill.ORATE: Fit(),
        },
        free_dice=2,
    ),
    M.DISMISS: Mechanic(contested=True, blow=3, backfires=0.5),
    M.REFUSE: Mechanic("willpower", tn=6),
    M.REPEAT: Mechanic(),
    M.STEEL_YOURSELF: Mechanic("willpower", 2, blunts=(M.INTIMIDATE, M.INSULT)),
    M.GATHER_WITS: Mechanic("wits", 2, tn=POSITION_TN, blunts=(M.REASON, M.OBFUSCATE)),
    M.COMPOSE_YOURSELF: Mechanic("social", 2, tn=POSITION_TN),
}

SILENCES: Final = (M.STEEL_YOURSELF, M.GATHER_WITS, M.COMPOSE_YOURSELF)
PROVOCATIONS: Final = (M.INSULT, M.INTIMIDATE, M.REFUSE)
REPEATABLE: Final = (M.REASON, M.INSULT, M.INTIMIDATE, M.OBFUSCATE)
SEIZES_ON_A_LIE: Final = (M.REASON, M.DISMISS, M.INSULT)
