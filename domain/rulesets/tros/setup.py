"""What a GM writes down before an argument."""

from enum import auto
from typing import Annotated

from msgspec import Meta

from domain.messages import MAX_CAST, Message, Setup, Sheet
from domain.text import Choice, Id, Words

Attribute = Annotated[int, Meta(ge=1, le=30)]
TargetNumber = Annotated[int, Meta(ge=1, le=30)]
Count = Annotated[int, Meta(ge=0, le=1000)]
Modifier = Annotated[int, Meta(ge=-10, le=10)]


class Skill(Choice):
    """A social skill."""

    ACTING = auto()
    DIPLOMACY = auto()
    ETIQUETTE = auto()
    INTIMIDATE = auto()
    INTRIGUE = auto()
    LEADERSHIP = auto()
    ORATE = auto()
    PERSUASION = auto()
    RIDICULE = auto()
    SINCERITY = auto()


class Circumstance(Choice):
    """A fact about the scene that changes which skills fit."""

    POLITICAL = auto()
    FORMAL = auto()
    SUBORDINATE = auto()
    GOSSIP = auto()
    LIE = auto()


Circumstances = Annotated[tuple[Circumstance, ...], Meta(max_length=len(Circumstance))]


class TrosSheet(Sheet, kw_only=True):
    """One of the two who argue. `skills` gives the target number of each skill that they have."""

    goal: Annotated[Words, Meta(description="What they want the other to do.")] = ""
    wits: Annotated[Attribute, Meta(description="Dice for the pool, and the refresh of clever maneuvers.")]
    social: Annotated[Attribute, Meta(description="Dice for the pool, and the refresh of personal maneuvers.")]
    willpower: Annotated[Attribute, Meta(description="The dice that resist each blow.")]
    skills: Annotated[dict[Skill, TargetNumber], Meta(description="Each is a TN on a d10, so lower is better.")] = {}


class AudienceSheet(Sheet, kw_only=True):
    """A person or crowd whom both sides want to convince."""

    willpower: Attribute


class PlacateTie(Choice):
    """What a tied Placate does.

    The rule says that it also stops the refresh, and the example of play that it only bans.
    """

    BLOCKS_REFRESH = auto()
    BANS_ONLY = auto()


class AudienceBlows(Choice):
    """Whether the Audience has one count of blows, or one for each speaker."""

    SHARED = auto()
    PER_SPEAKER = auto()


class Options(Message):
    """The points on which the rule text can be read in two ways."""

    placate_tie: PlacateTie = PlacateTie.BLOCKS_REFRESH
    audience_blows: AudienceBlows = AudienceBlows.SHARED


class TrosSetup(Setup, tag="tros"):
    """An argument between two. With no `first_speaker`, they roll for it."""

    participants: Annotated[
        tuple[TrosSheet, ...], Meta(max_length=MAX_CAST, extra_json_schema={"minItems": 2, "maxItems": 2})
    ]
    first_speaker: Id | None = None
    audience: AudienceSheet | None = None
    circumstances: Circumstances = ()
    options: Options = Options()
