"""What clients receive about a conflict. All of it is cut to one viewer here."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Final, Literal, Self

from cachetools import LRUCache
from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, astuple

from domain.board import Area, as_text
from domain.engine import conflict as aggregate
from domain.engine import log, orders
from domain.engine.amend import ChangedEntry
from domain.engine.chain import Record
from domain.engine.conflict import OpenDispute
from domain.engine.events import AnyEvent
from domain.engine.export import exported_events
from domain.engine.moves import Move, offered
from domain.engine.unions import AnyOutcome, AnyView
from domain.engine.visibility import Sealed, seen
from domain.messages import Event, Message, Sheet, View, Viewer
from domain.ruleset import Standing
from projections.strikes import Strike

if TYPE_CHECKING:
    SeenEvent = Event
else:
    SeenEvent = AnyEvent | Sealed

BOARD_CACHE_BYTES: Final = 32 * 2**20


class CastMember(Message):
    """A participant, and the `seat` that plays them, which is null for the GM.

    On a loan, `seat` is the deputy's and `lent_by` the owner's. `waiting_since` is null unless they are awaited.
    """

    id: str
    name: str
    ref: str | None
    seat: str | None
    lent_by: str | None
    standing_orders: bool
    waiting_since: datetime | None

    @classmethod
    def of(cls, conflict: aggregate.Conflict, sheet: Sheet) -> Self:
        seat, lender = conflict.seating.get(sheet.id), conflict.lenders.get(sheet.id)
        return cls(
            sheet.id, sheet.name, sheet.ref, seat, lender, seat in conflict.orders, conflict.awaited.get(sheet.id)
        )


class ConflictHeader(Message):
    """What a conflict is called, who is in it, and where it stands.

    `prompt` says in a sentence who is awaited and for what, or how it ended. `waiting_for` lists the participants who
    are awaited, and `waiting_since` is when the longest of the waits began. `held_orders` lists those whose standing
    orders would answer, but for an undo.
    """

    id: str
    title: str
    ruleset: str
    ref: str | None
    follows: str | None
    opened_at: datetime
    version: int
    hash: str
    finished: bool
    archived: bool
    cast: list[CastMember]
    prompt: str
    waiting_for: Sequence[str]
    waiting_for_gm: bool
    waiting_since: datetime | None
    held_orders: Sequence[str]
    disputes: Sequence[OpenDispute]


def _header(conflict: aggregate.Conflict, standing: Standing, view: View) -> ConflictHeader:
    return ConflictHeader(
        id=conflict.id,
        title=conflict.title,
        ruleset=conflict.ruleset.id,
        ref=conflict.ref,
        follows=conflict.follows,
        opened_at=conflict.opened_at,
        version=conflict.version,
        hash=conflict.head,
        finished=standing.finished,
        archived=conflict.archived,
        cast=[CastMember.of(conflict, each) for each in standing.cast],
        prompt=conflict.ruleset.prompt(view),
        waiting_for=standing.waiting_for,
        waiting_for_gm=standing.waiting_for_gm,
        waiting_since=min(conflict.awaited.values(), default=None),
        held_orders=[each.actor for each in orders.due(conflict)],
        disputes=conflict.disputes,
    )


class Board(Message):
    """All that a frontend needs to show a conflict to this seat and let it play, knowing nothing of the game.

    `areas` is the board as data, and `text` is the prompt and the same board as plain text.
    """

    version: int
    prompt: str
    text: str
    areas: Sequence[Area]
    moves: Sequence[Move]
    conflict: ConflictHeader

    @classmethod
    def of(cls, conflict: aggregate.Conflict, viewer: Viewer) -> "Board":
        """A seat's last board is kept, since its reply, its stream, its odds and its next move all need that one."""
        drawn_for, board = _last_boards.get((conflict.id, viewer.seat), (None, None))
        if not (board and drawn_for == viewer and board.conflict.hash == conflict.head):
            board = cls._drawn(conflict, viewer)
            _last_boards[conflict.id, viewer.seat] = viewer, board
        return board

    @classmethod
    def _drawn(cls, conflict: aggregate.Conflict, viewer: Viewer) -> Self:
        view = conflict.ruleset.view(conflict.game, viewer)
        header, areas = _header(conflict, conflict.standing, view), list(conflict.ruleset.board(view))
        text = as_text(header.prompt, areas)
        return cls(conflict.version, header.prompt, text, areas, offered(conflict, viewer, view), header)


def _rough_bytes(kept: tuple[Viewer, Board]) -> int:
    """Encoding a board to measure it would add a tenth to the cost of drawing it."""
    _, board = kept
    reasons = sum(len(each.reason) for each in board.conflict.disputes)
    parts = sum(1 + len(move.params) for move in board.moves)
    return min(4096 + 4 * reasons + 16 * len(board.text) + 512 * parts, BOARD_CACHE_BYTES)


_last_boards: Final = LRUCache[tuple[str, str | None], tuple[Viewer, Board]](BOARD_CACHE_BYTES, _rough_bytes)


class Conflict(ConflictHeader):
    """A conflict as this seat may see it. `view` and `outcome` have a shape of their own in each game."""

    view: AnyView
    outcome: AnyOutcome | None
    board: Board | UnsetType = UNSET

    @classmethod
    def of(cls, conflict: aggregate.Conflict, viewer: Viewer, with_board: bool = False) -> "Conflict":
        standing, view = conflict.standing, conflict.ruleset.view(conflict.game, viewer)
        board = Board.of(conflict, viewer) if with_board else UNSET
        fields: tuple[Any, ...] = *astuple(_header(conflict, standing, view)), view, standing.outcome, board
        return Conflict(*fields)


class Entry(log.Header):
    """One accepted request, with its place (`cursor`) among all of the table's.

    An entry that an amendment wrote `amends` or `repeats` an earlier one. `undone_by` says who struck it, and why. The
    seat that sent it is shown its Idempotency-Key as `key`.
    """

    cursor: int
    hash: str
    undone: bool
    undone_by: Strike | None
    events: Sequence[SeenEvent]
    key: str | UnsetType = UNSET
    board: Board | UnsetType = UNSET

    @classmethod
    def of(
        cls, cursor: int, entry: log.Entry, strike: Strike | None, viewer: Viewer, records: Sequence[Record] = ()
    ) -> Self:
        """Given its `records`, its events are as they were hashed."""
        return cls(
            **asdict(entry.header),
            cursor=cursor,
            hash=entry.hash,
            undone=strike is not None,
            undone_by=strike,
            events=exported_events(entry, records, viewer) if records else seen(entry.events, viewer),
            key=entry.key if entry.key and entry.header.seat == viewer.seat else UNSET,
        )


class Result(Message, kw_only=True):
    """What a request did."""

    version: int
    events: Sequence[SeenEvent]
    conflict: Conflict
    board: Board | UnsetType = UNSET

    @classmethod
    def of(
        cls, entries: Sequence[log.Entry], conflict: aggregate.Conflict, viewer: Viewer, with_board: bool
    ) -> "Result":
        """Plays that an amendment only repeats are left out, so that a chat log does not post them again."""
        events = [event for entry in entries if not entry.header.repeats for event in entry.events]
        return Result(
            version=conflict.version,
            events=seen(events, viewer),
            conflict=Conflict.of(conflict, viewer),
            board=Board.of(conflict, viewer) if with_board else UNSET,
        )


class DisputeResult(Result):
    """What raising a dispute did. `id` names the dispute to an undo, an amendment or a dismissal."""

    id: int


class DroppedEntry(Message):
    """A later play that an amendment could not keep."""

    version: int
    code: str
    reason: str


class OutcomeChange(Message):
    """The conflict's prompt `before` and `after` an amendment that changes its outcome, or whether it has one."""

    before: str
    after: str

    @classmethod
    def between(cls, before: aggregate.Conflict, after: aggregate.Conflict, viewer: Viewer) -> Self | None:
        prompts = (each.ruleset.prompt(each.ruleset.view(each.game, viewer)) for each in (before, after))
        return None if before.standing.outcome == after.standing.outcome else cls(*prompts)


class AmendmentResult(Result):
    """What an amendment did to the plays after the corrected one, or in a preview, what it would do.

    A preview that `stopped` at a fresh die, or at secrets, lists the plays still to be judged as `pending`, and
    cannot know the outcome.
    """

    kept: Sequence[int]
    dropped: Sequence[DroppedEntry]
    changes: Sequence[ChangedEntry]
    outcome_change: OutcomeChange | None
    pending: Sequence[int] = ()
    stopped: Literal["fresh_dice", "secrets"] | None = None


class EntryPage(Message):
    """Entries in order. Send `next` as `after` to get the entries that follow them, now or later.

    `seats_changed` is true if a seat was added, changed or deleted while a long poll `?with=board` was waiting.
    """

    items: Sequence[Entry]
    next: int
    seats_changed: bool | UnsetType = UNSET
