"""The events that every game shares."""

from typing import TYPE_CHECKING, Literal

from msgspec import UNSET, UnsetType

from domain.engine.commands import TableCommand
from domain.engine.unions import AnyCommand, union
from domain.messages import Event, declared_in
from domain.rulesets import RULESETS


class CoreEvent(Event):
    """An event of the engine's own, which leaves the game's state alone."""

    ends_turn = False


class Requested(CoreEvent, tag="requested"):
    """The command that made this entry. It is always an entry's first event.

    A play's `origin` is the version at which it was first made, which it keeps through amendments.
    """

    command: AnyCommand | TableCommand
    origin: int = 0


class Said(CoreEvent, tag="said"):
    """Words spoken aloud, alone or with a command."""

    words: str


class Opened(CoreEvent, tag="opened"):
    """The conflict began."""

    title: str
    ruleset: str
    ref: str | None
    follows: str | None


class Relabelled(CoreEvent, tag="relabelled"):
    """The GM renamed the conflict, archived it, or took it out of the archive."""

    title: str
    archived: bool


class Seated(CoreEvent, tag="seated"):
    """A participant passed to a seat, or to the GM if `seat` is null. On a loan, `lent_by` is the owner's seat."""

    participant: str
    seat: str | None
    lent_by: str | UnsetType = UNSET


class Ordered(CoreEvent, tag="ordered"):
    """A seat gave standing orders, by which Moot declines its reactions, or withdrew them."""

    seat: str
    seat_name: str
    given: bool


class AnsweredByOrder(CoreEvent, tag="answered_by_order"):
    """Moot made this play, under the standing orders of the seat that plays `participant`."""

    participant: str


class Reissued(CoreEvent, tag="reissued"):
    """A seat was given a new token, so whoever issued it could have seen that seat's secrets."""

    seat: str


class Rolled(CoreEvent, tag="rolled"):
    """Dice were rolled: `count` at first, then any that rolled again. `kept` faces are from an earlier entry.

    `counted` has the indexes of the faces that count, and `target` the number that each die had to reach, if any.
    A roll that Moot 0.1 stored has neither. With `labels`, face 1 is drawn as the first of them, as on a Fudge die.
    """

    name: str
    participant: str | None
    purpose: str
    count: int
    sides: int
    faces: tuple[int, ...]
    source: Literal["server", "physical", "mixed"]
    kept: tuple[int, ...] = ()
    target: int | None = None
    counted: tuple[int, ...] | None = None
    labels: tuple[str, ...] | UnsetType = UNSET


class Totalled(CoreEvent, tag="totalled"):
    """What an ordinary roll came to. Its dice are the `rolled` events before it."""

    notation: str
    total: int
    label: str
    participant: str | None


class Revealed(CoreEvent, tag="revealed"):
    """The GM showed the table the private or blind roll of entry `version`. Its dice and its total follow."""

    version: int


class Drawn(CoreEvent, tag="drawn"):
    """Cards were taken at random from a pile."""

    name: str
    participant: str | None
    purpose: str
    cards: tuple[str, ...]


class Rewound(CoreEvent):
    """The game returned to version `to`, which `strikes` some entries and `restores` others."""

    to: int
    strikes: tuple[int, ...]
    restores: tuple[int, ...]
    reason: str


class Undone(Rewound, tag="undone"):
    """The GM returned the game to version `to`, which `strikes` some entries and `restores` others.

    Undoing an ordinary roll or talk leaves the game as it is, so `to` is then the version just before this entry.
    """


class Amended(Rewound, tag="amended"):
    """The GM corrected entry `version`. The next entries are its correction and then the `kept` ones, played again."""

    version: int
    kept: tuple[int, ...]
    dropped: tuple[int, ...]


class Explained(CoreEvent, tag="explained"):
    """The GM's reason for a ruling on a secret entry.

    It has that entry's audience, and the ruling's own `reason` is empty.
    """

    reason: str


class Dropped(CoreEvent, tag="dropped"):
    """Why an amendment could not keep entry `version`. All the plays after that entry are dropped with it."""

    version: int
    code: str
    reason: str


class Disputed(CoreEvent, tag="disputed"):
    """A seat flagged entry `version`. The dispute's id is the version of the entry that holds this event."""

    version: int
    reason: str
    roll: str | None


class Settled(CoreEvent, tag="settled"):
    """The GM closed a dispute."""

    dispute: int
    ruling: Literal["stands", "undone", "amended"]


if TYPE_CHECKING:
    AnyEvent = Event
else:
    AnyEvent = union([*declared_in(__name__, Event), *(kind for game in RULESETS.values() for kind in game.events)])
