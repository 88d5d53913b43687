"""What a GM writes down before the first scene."""

from typing import Annotated, Final

from msgspec import Meta

from domain.messages import MAX_CAST, Message, Setup, Sheet
from domain.rulesets.torg.tables import MAX_DECK, Printing, SceneKind, Side, Skill

MAX_COUNT: Final = 1000
MAX_VALUE: Final = 100
Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
Rating = Annotated[int, Meta(ge=1, le=MAX_VALUE)]
Value = Annotated[int, Meta(ge=0, le=MAX_VALUE)]
Skills = Annotated[dict[Skill, Value], Meta(max_length=len(Skill))]


class TorgSheet(Sheet, kw_only=True):
    """A hero, a villain, or a mob of villains who act as one. An attribute of 8 is ordinary, and 13 superb."""

    side: Side
    possibility_rated: Annotated[
        bool, Meta(description="If not, they are an Ord: they have no Possibilities, and roll again less often.")
    ] = True
    possibilities: Annotated[Count, Meta(description="Each buys an extra die, cancels one, or antes on a card.")] = 0
    dexterity: Annotated[Rating, Meta(description="Stands in for Attack, Maneuver and Defense.")] = 8
    strength: Annotated[Rating, Meta(description="For damage, which the table settles itself.")] = 8
    toughness: Annotated[Rating, Meta(description="Against damage, which the table settles itself.")] = 8
    perception: Annotated[Rating, Meta(description="Stands in for Trick.")] = 8
    mind: Annotated[Rating, Meta(description="Stands in for Test.")] = 8
    charisma: Annotated[Rating, Meta(description="Stands in for Taunt.")] = 8
    spirit: Annotated[Rating, Meta(description="Stands in for Intimidation.")] = 8
    skills: Annotated[Skills, Meta(description="Whole values, with the attribute included. 0 is unskilled.")] = {}
    defense: Annotated[
        Value | None, Meta(description="The difficulty of an Attack on them. It is their Dexterity unless given.")
    ] = None
    members: Annotated[Rating, Meta(description="How many villains act as this one. A hero is always 1.")] = 1
    shock: Annotated[Count, Meta(description="The fatigue and stun that they have taken so far.")] = 0


class Options(Message):
    """The table's own rules."""

    steal_on_attack: Annotated[
        bool, Meta(description="An approved Attack steals a card too, and there is no ante for it.")
    ] = False
    real_deck: Annotated[
        bool, Meta(description="The table uses printed cards. The GM names each one drawn, and so sees every hand.")
    ] = False


class TorgSetup(Setup, tag="torg"):
    """A run of scenes with one deck: the default one of 156 cards, unless `deck` lists another."""

    participants: Annotated[tuple[TorgSheet, ...], Meta(max_length=MAX_CAST, extra_json_schema={"minItems": 1})]
    scene: Annotated[
        SceneKind, Meta(description="The first scene. Villains lead more often in a Dramatic one, and so steal more.")
    ] = SceneKind.STANDARD
    deck: Annotated[tuple[Printing, ...], Meta(min_length=1, max_length=MAX_DECK)] | None = None
    options: Options = Options()
