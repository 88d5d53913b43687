"""Disputes: a seat flags an entry, and the GM lets it stand or settles it."""

from typing import Final, Literal

from msgspec.structs import replace

from domain.engine.commands import Dismiss, Dispute
from domain.engine.conflict import Conflict, OpenDispute
from domain.engine.events import Disputed, Drawn, Rolled, Settled
from domain.engine.log import Entry
from domain.engine.secrecy import confided
from domain.engine.transaction import Transaction
from domain.engine.turn import require_gm
from domain.messages import EVERYONE, Viewer
from domain.refusals import Forbidden, Missing, Refused
from domain.text import because, listed, plain

MAX_OPEN_DISPUTES: Final = 20
"""For each seat, in one conflict."""
MAX_OPEN_DISPUTES_IN_ALL: Final = 200


def dispute(transaction: Transaction, command: Dispute, entry: Entry) -> None:
    if transaction.sender.role == "spectator":
        raise Forbidden("spectator", "A spectator cannot dispute an entry.")
    if sum(each.seat == transaction.sender.seat for each in transaction.conflict.disputes) >= MAX_OPEN_DISPUTES:
        raise Refused("too_many_disputes", f"A seat can have {MAX_OPEN_DISPUTES} disputes open in one conflict.")
    if len(transaction.conflict.disputes) >= MAX_OPEN_DISPUTES_IN_ALL:
        raise Refused("too_many_disputes", f"A conflict can have {MAX_OPEN_DISPUTES_IN_ALL} disputes open.")
    roll = command.roll and find_roll(entry, command.roll, transaction.viewer)
    text = f"{transaction.sender.name} disputes entry {command.version}{because(command.reason)}"
    event = Disputed(command.version, command.reason, roll, text=text, audience=EVERYONE)
    transaction.note("dispute", command, "dispute", [event])


def dismiss(transaction: Transaction, command: Dismiss, entry: Entry, struck: bool) -> None:
    """`entry` is the disputed one. It may have been `struck` before the dispute was raised, and then does not stand."""
    require_gm(transaction.viewer.gm, "dismiss a dispute")
    found = find_dispute(transaction.conflict, command.dispute, Missing)
    reason, explained = confided(transaction, command.reason, entry.events)
    events = [settled(found, "undone" if struck else "stands", reason), *explained]
    transaction.note("dispute", replace(command, reason=reason), "dismiss", events)


def settled(dispute: OpenDispute, ruling: Literal["stands", "undone", "amended"], reason: str = "") -> Settled:
    verdict = "the entry stands" if ruling == "stands" else f"play is {ruling}"
    text = f"{dispute.seat_name}'s dispute of entry {dispute.version} is settled, and {verdict}{because(reason)}"
    return Settled(dispute.id, ruling, text=text, audience=EVERYONE)


def find_dispute(conflict: Conflict, id: int, refusal: type[Refused] = Refused) -> OpenDispute:
    for each in conflict.disputes:
        if each.id == id:
            return each
    raise refusal("no_such_dispute", f"There is no open dispute {id} in this conflict.")


def find_roll(entry: Entry, asked: str, viewer: Viewer) -> str:
    """A roll's name, given that name or a purpose that only one roll has. A hidden roll is as good as absent."""
    rolls = [event for event in entry.events if isinstance(event, Rolled | Drawn) and viewer.sees(event.audience)]
    found = [roll for roll in rolls if roll.name == asked]
    found = found or [roll for roll in rolls if plain(asked) in (plain(roll.name), roll.purpose)]
    if len(found) == 1:
        return found[0].name
    names = listed(roll.name for roll in rolls)
    raise Refused(
        "no_such_roll", f"{asked!r} does not name one roll of entry {entry.header.version}, which has {names}."
    )
