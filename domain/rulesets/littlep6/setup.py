"""What a GM writes down before a debate."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from domain.messages import MAX_CAST, Message, Setup, Sheet
from domain.rulesets.littlep6.tables import Action, Kind, Trait
from domain.text import Id, Name, Words

MAX_LEVEL: Final = 10
MAX_EDGE: Final = 5
MAX_ROUNDS: Final = 20
MAX_DP: Final = 1000
Modifier = Annotated[int, Meta(ge=-MAX_EDGE, le=MAX_EDGE, description="So many ADV, or below 0 so many DIS.")]
Rounds = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
Dp = Annotated[int, Meta(ge=0, le=MAX_DP)]
Level = Annotated[int, Meta(ge=1, le=MAX_LEVEL)]
Cost = Annotated[int, Meta(ge=1, le=30)]
Row = Annotated[dict[Action, Kind], Meta(max_length=len(Action))]


class LittleP6Sheet(Sheet, kw_only=True):
    """A character, with their Mental Attribute Level. One with no `side` is a bystander."""

    side: Id | None = None
    mental: Level
    traits: Annotated[tuple[Trait, ...], Meta(max_length=len(Trait))] = ()
    beliefs: Annotated[tuple[Words, ...], Meta(max_length=3)] = ()
    moral_code: bool = True


class SideSheet(Message):
    """One side of the argument. Its goal is hidden from the other side until the combat ends."""

    id: Id
    name: Name
    goal: Words = ""


class EffectCosts(Message):
    """The margin that each Maneuver effect costs."""

    impede: Cost = 1
    advantage: Cost = 2
    disarm: Cost = 3


class Options(Message):
    """How this debate is played. `action_table` replaces cells of the table, by your action and then your target's."""

    declare_in_any_order: bool = False
    during_fight: bool = False
    action_table: Annotated[dict[Action, Row], Meta(max_length=len(Action))] = {}
    effect_costs: EffectCosts = EffectCosts()
    feint_dp: Cost = 2


class LittleP6Setup(Setup, tag="littlep6"):
    """A debate between two sides. The `declarer` starts it against a `target`: by default, the first of each side."""

    sides: Annotated[tuple[SideSheet, ...], Meta(max_length=MAX_CAST)]
    participants: Annotated[tuple[LittleP6Sheet, ...], Meta(max_length=MAX_CAST)]
    declarer: Id | None = None
    target: Id | None = None
    declarer_goes: Literal["first", "second"] = "first"
    options: Options = Options()
