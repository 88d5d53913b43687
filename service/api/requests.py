"""What clients send."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from domain.engine.commands import Reveal, Roll
from domain.engine.moves import Value
from domain.engine.transaction import Role
from domain.engine.unions import AnyCommand, AnySetup
from domain.messages import MAX_CAST, Message
from domain.text import Id, Name, Ref, Words

Version = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Cursor = Annotated[int, Meta(ge=0, le=2**53)]
Limit = Annotated[int, Meta(ge=1, le=1000, description="The most items to give.")]
OnlyRuleset = Annotated[Id | None, Meta(description="Only those of the game with this id.")]
Faces = Annotated[tuple[int, ...], Meta(max_length=2000, description="Physical dice, in the order of the rolls.")]
MoveId = Annotated[str, Meta(min_length=1, max_length=32)]
Values = Annotated[dict[str, Value], Meta(max_length=200, description="By each param's `path`. One may be left out.")]
Seating = Annotated[dict[Id, Id], Meta(max_length=MAX_CAST, description="The seat of each of these participants.")]


class At(Message):
    at: Annotated[Version | None, Meta(description="An earlier version to show.")] = None


class NewTable(Message):
    """A gaming group to make."""

    name: Name


class NewSeat(Message):
    """A seat to add. A player with `physical_dice` may send the faces of their own rolls."""

    name: Name
    role: Role
    physical_dice: bool = False
    ref: Ref | None = None


class SeatChange(Message):
    """The fields of a seat to change."""

    name: Name | UnsetType = UNSET
    role: Role | UnsetType = UNSET
    physical_dice: bool | UnsetType = UNSET
    ref: Ref | UnsetType | None = UNSET


class NewConflict(Message):
    """A conflict to open. The GM plays whoever has no seat. `follows` is the conflict that this one grew from."""

    title: Name
    setup: AnySetup
    seats: Seating = {}
    follows: Id | None = None
    ref: Ref | None = None
    faces: Faces = ()


class Assignment(Message):
    """The seat that is to play a participant, or null for the GM."""

    seat: Id | None


class OddsRequest(Message):
    """A `move` by its id, with `values` for its params, or else a whole `command`."""

    move: MoveId | None = None
    values: Values = {}
    command: AnyCommand | Roll | Reveal | None = None

    def __post_init__(self) -> None:
        if self.move and self.command:
            raise ValueError("Send a `move` or a `command`, and not both")
        if self.values and not self.move:
            raise ValueError("`values` go with a `move`")


class CommandRequest(OddsRequest):
    """A `move` by its id, with `values` for its params, or else a whole `command`. `say` is spoken aloud with either,
    even with a secret one. Alone, it is talk.

    With `faces_only`, a roll that lacks its faces is refused instead of rolled. With `seats`, a participant whom the
    GM brings in arrives already seated, so that the GM never sees their secrets.
    """

    expected_version: Version | None = None
    faces: Faces = ()
    faces_only: bool = False
    say: Words = ""
    seats: Seating = {}


class UndoRequest(Message):
    """Takes back `entry` and all play after it, or returns `to` any earlier version, even an undone one.

    With neither, it takes back the entry of the `dispute` that it settles, or else the last play in force.
    """

    reason: Words = ""
    entry: Version | None = None
    to: Version | None = None
    dispute: Version | None = None
    expected_version: Version | None = None


class AmendmentRequest(Message):
    """Corrects entry `version`: its `command` (or the opening's `setup`), its dice, or both.

    An ordinary roll takes only a new notation and label.
    Naming a `roll` keeps all the others. `faces` replace that roll's, or else those of the rolls in order.
    """

    version: Version
    reason: Words
    dice: Literal["keep", "reroll"]
    command: AnyCommand | Roll | None = None
    setup: AnySetup | None = None
    roll: Name | None = None
    faces: Faces = ()
    dispute: Version | None = None
    expected_version: Version | None = None
    preview: bool = False


class DisputeRequest(Message):
    """Flags entry `version` for the GM, or one `roll` of it."""

    version: Version
    reason: Words
    roll: Name | None = None


class Dismissal(Message):
    """Why the disputed entry stands."""

    reason: Words = ""
