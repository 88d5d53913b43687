"""What a GM writes down before a debate."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from domain.messages import MAX_CAST, Message, Setup, Sheet
from domain.rulesets.littlep6.tables import ACTION_TABLE, Action, Kind, Trait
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

    side: Annotated[Id | None, Meta(description="The side that they argue for. With none, they look on.")] = None
    mental: Annotated[
        Level, Meta(title="Mental", description="The d6 that they roll, and the total that others need against them.")
    ]
    traits: Annotated[tuple[Trait, ...], Meta(max_length=len(Trait))] = ()
    beliefs: Annotated[
        tuple[Words, ...], Meta(max_length=3, description="Each gives +1 ADV to a point that draws on it.")
    ] = ()
    moral_code: Annotated[bool, Meta(description="An appeal to ethics works only on one who has a moral code.")] = True


class SideSheet(Message):
    """One side of the argument. Its goal is hidden from the other side until the combat ends."""

    id: Id
    name: Name
    goal: Annotated[Words, Meta(description="What it wants. Its players can also write this in the first round.")] = ""


class EffectCosts(Message):
    """The margin that each Maneuver effect costs."""

    impede: Annotated[Cost, Meta(description="The margin that buys +1 DIS on the target's next action.")] = 1
    advantage: Annotated[Cost, Meta(description="The margin that buys +1 ADV on your own next action.")] = 2
    disarm: Annotated[Cost, Meta(description="The margin that takes a trait from the target.")] = 3


class Options(Message):
    """How this debate is played. `action_table` replaces cells of the table, by your action and then your target's."""

    declare_in_any_order: Annotated[bool, Meta(description="Everyone may declare at once, and not in turn.")] = False
    during_fight: Annotated[bool, Meta(description="The declarer and their target have +1 DIS on every roll.")] = False
    action_table: Annotated[
        dict[Action, Row], Meta(max_length=len(Action), description="Other tests, by your action and your target's.")
    ] = {}
    effect_costs: EffectCosts = EffectCosts()
    feint_dp: Annotated[
        Cost, Meta(title="Feint DP", description="What a successful Feint adds to the attack pool.")
    ] = 2

    def test_for(self, yours: Action, theirs: Action) -> Kind:
        return self.action_table.get(yours, {}).get(theirs, ACTION_TABLE[yours][theirs])


class LittleP6Setup(Setup, tag="littlep6"):
    """A debate between two sides. The `declarer` starts it against a `target`: by default, the first of each side."""

    sides: Annotated[tuple[SideSheet, ...], Meta(max_length=MAX_CAST, extra_json_schema={"minItems": 2, "maxItems": 2})]
    participants: Annotated[tuple[LittleP6Sheet, ...], Meta(max_length=MAX_CAST, extra_json_schema={"minItems": 2})]
    declarer: Annotated[Id | None, Meta(description="Who starts the debate.")] = None
    target: Annotated[Id | None, Meta(description="The opponent whom the declarer takes on.")] = None
    declarer_goes: Annotated[Literal["first", "second"], Meta(description="Before their target, or after.")] = "first"
    options: Options = Options()
