"""Disputed rolls: flagging them, and the GM's three answers."""

from collections.abc import Sequence

from msgspec.json import encode
from msgspec.structs import asdict, replace

from domain.engine import amend, disputes, undo
from domain.engine.commands import Amend, Dismiss, Dispute, Undo
from domain.engine.conflict import OpenDispute
from domain.engine.events import Amended, Dropped
from domain.engine.history import History
from domain.engine.transaction import Transaction, require_version
from domain.engine.visibility import seen
from domain.messages import Event, Message
from domain.refusals import Missing, Refused
from service.api.call import Call
from service.api.endpoint import GM, PLAYERS, SEATS, Reply, endpoint
from service.api.replies import AmendmentResult, Conflict, DisputeResult, DroppedEntry, Result
from service.api.requests import AmendmentRequest, Dismissal, DisputeRequest, UndoRequest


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


@endpoint("GET /v1/tables/{table}/disputes", SEATS)
async def list_disputes(call: Call) -> DisputeList:
    """List the table's open disputes."""
    found = await call.moot.summaries.of_table(call.table, disputed=True)
    return DisputeList(sorted((each for _, summary in found for each in summary.conflict.disputes), key=lambda d: d.at))


@endpoint("POST /v1/conflicts/{id}/disputes/{dispute}/dismiss", GM, 201, [422], idempotent=True)
async def dismiss_dispute(call: Call, body: Dismissal) -> Result:
    """Let a disputed entry stand."""

    async def decide(transaction: Transaction) -> None:
        ids = {str(each.id): each.id for each in transaction.conflict.disputes}
        if call.path["dispute"] not in ids:
            raise Missing("no_such_dispute", "There is no such open dispute in this conflict.")
        disputes.dismiss(transaction, Dismiss(ids[call.path["dispute"]], body.reason))

    return call.result(await call.transact(decide))


@endpoint("POST /v1/conflicts/{id}/undo", GM, 201, [409, 422], idempotent=True)
async def undo_play(call: Call, body: UndoRequest) -> Result:
    """Undo or redo. Nothing leaves the log, and dice that are rolled afterwards are fresh."""
    command = Undo(body.reason, body.entry, body.to, body.dispute)

    async def decide(transaction: Transaction) -> None:
        transaction.expect(body.expected_version)
        undo.undo(
            transaction, command, await call.history(transaction.conflict, undo.destination(transaction, command))
        )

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
        require_version(transaction.conflict, body.version)
        history = await call.history(transaction.conflict, body.version - 1)
        if body.preview:
            previews.append(await call.aside(lambda: _preview(transaction, correction, history)))
        else:
            await call.aside(lambda: amend.amend(transaction, correction, history))

    if body.preview:
        call.once = None
    receipt = await call.transact(decide)
    if body.preview:
        return Reply(encode(previews[-1]))
    result, amended = call.result(receipt), receipt.entries[0].rewind
    assert isinstance(amended, Amended)
    dropped = _dropped(amended.dropped, result.events)
    return AmendmentResult(amended.kept, dropped, **asdict(result))


def _preview(transaction: Transaction, correction: amend.Correction, history: History) -> AmendmentResult:
    judged, dropped, why, pending, stopped = amend.preview(transaction, correction, history)
    conflict = replace(transaction.conflict, game=judged[-1].game) if judged else transaction.conflict
    events = seen([*([why] if why else []), *(judged[0].events if judged else [])], transaction.viewer)
    kept = [each.original.header.version for each in judged[1:]]
    shown = Conflict.of(conflict, transaction.viewer)
    return AmendmentResult(
        kept, _dropped(dropped, events), pending, stopped, version=conflict.version, events=events, conflict=shown
    )


def _dropped(versions: Sequence[int], seen_events: Sequence[Event]) -> list[DroppedEntry]:
    if not versions:
        return []
    first, *rest = versions
    why = next((event for event in seen_events if isinstance(event, Dropped)), None)
    reason = (why.code, why.reason) if why else ("sealed", "It is no longer legal, for a reason that is secret.")
    later = f"It came after entry {first}, which was dropped."
    return [DroppedEntry(first, *reason), *(DroppedEntry(each, "after_dropped", later) for each in rest)]
