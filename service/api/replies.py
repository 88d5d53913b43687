"""What clients receive about a conflict. All of it is cut to one viewer here."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Literal, Self

from msgspec.structs import asdict

from domain.engine import conflict as aggregate
from domain.engine import log
from domain.engine.conflict import OpenDispute
from domain.engine.events import AnyEvent
from domain.engine.unions import AnyOutcome, AnyView
from domain.engine.visibility import Sealed, seen
from domain.messages import Event, Message, Viewer
from projections.strikes import Strike

if TYPE_CHECKING:
    SeenEvent = Event
else:
    SeenEvent = AnyEvent | Sealed


class CastMember(Message):
    """A participant, and the seat that plays them. With none, the GM does."""

    id: str
    name: str
    ref: str | None
    seat: str | None


class Conflict(Message):
    """A conflict as this seat may see it. `waiting_for` lists the participants who are awaited."""

    id: str
    title: str
    ruleset: str
    ref: str | None
    follows: str | None
    opened_at: datetime
    version: int
    hash: str
    finished: bool
    cast: list[CastMember]
    waiting_for: Sequence[str]
    waiting_for_gm: bool
    disputes: Sequence[OpenDispute]
    view: AnyView
    outcome: AnyOutcome | None

    @classmethod
    def of(cls, conflict: aggregate.Conflict, viewer: Viewer) -> Self:
        ruleset = conflict.ruleset
        standing = ruleset.standing(conflict.game)
        return cls(
            id=conflict.id,
            title=conflict.title,
            ruleset=ruleset.id,
            ref=conflict.ref,
            follows=conflict.follows,
            opened_at=conflict.opened_at,
            version=conflict.version,
            hash=conflict.head,
            finished=standing.finished,
            cast=[CastMember(each.id, each.name, each.ref, conflict.seating.get(each.id)) for each in standing.cast],
            waiting_for=standing.waiting_for,
            waiting_for_gm=standing.waiting_for_gm,
            disputes=conflict.disputes,
            view=ruleset.view(conflict.game, viewer),
            outcome=standing.outcome,
        )


class Entry(log.Header):
    """One accepted request, with its place (`cursor`) among all of the table's.

    An entry that an amendment wrote `amends` or `repeats` an earlier one. `undone_by` says who struck it, and why.
    """

    cursor: int
    hash: str
    undone: bool
    undone_by: Strike | None
    events: Sequence[SeenEvent]

    @classmethod
    def of(cls, cursor: int, entry: log.Entry, strike: Strike | None, viewer: Viewer) -> Self:
        return cls(
            **asdict(entry.header),
            cursor=cursor,
            hash=entry.hash,
            undone=strike is not None,
            undone_by=strike,
            events=seen(entry.events, viewer),
        )


class Result(Message):
    """What a request did."""

    version: int
    events: Sequence[SeenEvent]
    conflict: Conflict

    @classmethod
    def of(cls, entries: Sequence[log.Entry], conflict: aggregate.Conflict, viewer: Viewer) -> "Result":
        """Plays that an amendment only repeats are left out, so that a chat log does not post them again."""
        events = [event for entry in entries if not entry.header.repeats for event in entry.events]
        return Result(conflict.version, seen(events, viewer), Conflict.of(conflict, viewer))


class DisputeResult(Result):
    """What raising a dispute did. `id` names the dispute to an undo, an amendment or a dismissal."""

    id: int


class DroppedEntry(Message):
    """A later play that an amendment could not keep."""

    version: int
    code: str
    reason: str


class AmendmentResult(Result):
    """What an amendment did to the plays after the corrected one, or in a preview, what it would do.

    A preview that `stopped` at a fresh die, or at secrets, lists the plays still to be judged as `pending`.
    """

    kept: Sequence[int]
    dropped: Sequence[DroppedEntry]
    pending: Sequence[int] = ()
    stopped: Literal["fresh_dice", "secrets"] | None = None


class EntryPage(Message):
    """Entries in order. `next` is the `after` that gives those beyond them, now or later."""

    items: Sequence[Entry]
    next: int
