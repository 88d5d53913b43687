"""Disputed rolls: flagging them, and the GM's three answers."""

from collections.abc import Sequence
from typing import Final

from litestar.types import ASGIApp
from msgspec.json import encode
from msgspec.structs import asdict, replace

from domain.engine import amend, disputes, undo
from domain.engine.commands import Amend, Dismiss, Dispute, Undo
from domain.engine.conflict import OpenDispute
from domain.engine.events import Amended, Dropped
from domain.engine.secrecy import LOOK_BACK
from domain.engine.transaction import Transaction, require_version
from domain.engine.visibility import seen
from domain.messages import Event, Message
from domain.refusals import Missing, Refused
from service.api.call import Call
from service.api.endpoint import GM, PLAYERS, SEATS, Reply, endpoint
from service.api.replies import AmendmentResult, Conflict, DisputeResult, DroppedEntry, OutcomeChange, Result
from service.api.requests import AmendmentRequest, Dismissal, DisputeRequest, UndoRequest
from service.api.streaming import as_json, in_pieces
from service.referee import Receipt
from service.shares import aside

ENTRIES_IN_A_SLICE: Final = 200


class DisputeList(Message):
    """Open disputes, oldest first."""

    items: list[OpenDispute]


@endpoint("POST /v1/conflicts/{id}/disputes", PLAYERS, 201, [422], idempotent=True)
async def raise_dispute(call: Call, body: DisputeRequest) -> DisputeResult:
    """Dispute an entry. Play goes on meanwhile."""

    async def decide(transaction: Transaction) -> None:
        require_version(transaction.conflict, body.version)
        (entry,) = await call.moot.log.entries(call.table, transaction.conflict.id, body.version - 1, body.version)
        disputes.dispute(transaction, Dispute(body.version, body.reason, body.roll), entry)

    result = call.result(await call.transact(decide))
    return DisputeResult(**asdict(result), id=result.version)


@endpoint("GET /v1/tables/{table}/disputes", SEATS, schema=DisputeList)
async def list_disputes(call: Call) -> ASGIApp:
    """List the table's open disputes."""
    return await in_pieces(as_json(DisputeList([]), call.moot.summaries.disputes(call.table)))


@endpoint("POST /v1/conflicts/{id}/disputes/{dispute}/dismiss", GM, 201, [422], idempotent=True)
async def dismiss_dispute(call: Call, body: Dismissal) -> Result:
    """Let a disputed entry stand."""

    async def decide(transaction: Transaction) -> None:
        conflict, log = transaction.conflict, call.moot.log
        if not (found := {str(each.id): each for each in conflict.disputes}.get(call.path["dispute"])):
            raise Missing("no_such_dispute", "There is no such open dispute in this conflict.")
        (entry,) = await log.entries(call.table, conflict.id, found.version - 1, found.version)
        struck = await log.struck(call.table, [entry], conflict.version)
        disputes.dismiss(transaction, Dismiss(found.id, body.reason), entry, found.version in struck)

    return call.result(await call.transact(decide))


@endpoint("POST /v1/conflicts/{id}/undo", GM, 201, [409, 422], idempotent=True)
async def undo_play(call: Call, body: UndoRequest) -> Result:
    """Undo or redo. Nothing leaves the log, and dice that are rolled afterwards are fresh."""
    command = Undo(body.reason, body.entry, body.to, body.dispute)

    async def decide(transaction: Transaction) -> None:
        transaction.expect(body.expected_version)
        to = undo.destination(transaction, command)
        history = await call.history(transaction.conflict, to, lead=1)
        if (oldest := undo.oldest_struck(history, to)) <= history.start.version:
            history = await call.history(transaction.conflict, to, lead=to - oldest + 1)
        if len(history.entries) > ENTRIES_IN_A_SLICE:
            await aside(lambda: undo.undo(transaction, command, history))
        else:
            undo.undo(transaction, command, history)

    return call.result(await call.transact(decide))


@endpoint("POST /v1/conflicts/{id}/amendments", GM, 201, [200, 409, 422], idempotent=True)
async def amend_entry(call: Call, body: AmendmentRequest) -> AmendmentResult | Reply:
    """Correct an entry, and keep the play after it as far as that stays legal. A `preview` answers 200."""
    if body.command and body.setup:
        raise Refused("setup_or_command", "An amendment has a `command` or a `setup`, and not both.")
    command = Amend(body.version, body.reason, body.dice, body.roll, body.dispute)
    correction, previews = amend.Correction(command, body.command or body.setup, body.faces), []

    async def decide(transaction: Transaction) -> None:
        transaction.expect(body.expected_version)
        conflict = transaction.conflict
        require_version(conflict, body.version)
        history = await call.history(conflict, body.version - 1, lead=LOOK_BACK if conflict.confidants else 0)
        retrial = await aside(lambda: amend.Retrial(transaction, correction, history))
        if body.preview:
            previews.append(await aside(lambda: _foreseen(transaction, retrial.preview())))
        else:
            await aside(retrial.write)

    if body.preview:
        call.once = None
    receipt = await call.transact(decide)
    return Reply(encode(previews[-1])) if body.preview else await _done(call, receipt)


def _foreseen(transaction: Transaction, preview: amend.Preview) -> AmendmentResult:
    (judged, dropped, why, pending, stopped), before, viewer = preview, transaction.conflict, transaction.viewer
    after = replace(before, game=judged[-1].game) if judged else before
    events = seen([*([why] if why else []), *(judged[0].events if judged else [])], viewer)
    return AmendmentResult(
        kept=[each.original.header.version for each in judged[1:]],
        dropped=_dropped(dropped, events),
        changes=amend.changes((each[:2] for each in judged[1:]), viewer),
        outcome_change=None if stopped else OutcomeChange.between(before, after, viewer),
        pending=pending,
        stopped=stopped,
        version=before.version,
        events=events,
        conflict=Conflict.of(after, viewer),
    )


async def _done(call: Call, receipt: Receipt) -> AmendmentResult:
    """The reply to a stored amendment. It is made from the log, so that a request which is sent again gets the same."""
    (first, *later), after = receipt
    repeated = [each for each in later if each.header.repeats]
    amended, result, viewer = first.rewind, call.result(receipt), call.viewer(after.seating)
    assert isinstance(amended, Amended)
    last = first.header.version - 1
    history = await call.history(after, last, last, lead=last - amended.version + 1)
    pairs = [(history.entry(version), again.events) for version, again in zip(amended.kept, repeated, strict=True)]
    outcome = OutcomeChange.between(await aside(lambda: history.at(last)), after, viewer)
    dropped = _dropped(amended.dropped, result.events)
    return AmendmentResult(amended.kept, dropped, amend.changes(pairs, viewer), outcome, **asdict(result))


def _dropped(versions: Sequence[int], seen_events: Sequence[Event]) -> list[DroppedEntry]:
    if not versions:
        return []
    first, *rest = versions
    why = next((event for event in seen_events if isinstance(event, Dropped)), None)
    reason = (why.code, why.reason) if why else ("sealed", "It rests on a player's secret, and has to be played again.")
    later = f"It came after entry {first}, which was dropped."
    return [DroppedEntry(first, *reason), *(DroppedEntry(each, "after_dropped", later) for each in rest)]
