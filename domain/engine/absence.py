"""Brings a conflict into line with what its players have arranged at the table: their loans and standing orders.

Each change is a public entry, and like all seating it is never rewound.
"""

from collections.abc import Mapping

from domain.engine.commands import Assign, Order
from domain.engine.conflict import Conflict
from domain.engine.events import Ordered, Seated
from domain.engine.transaction import Sender, Transaction
from domain.messages import EVERYONE


def follow(transaction: Transaction, seats: Mapping[str, Sender]) -> None:
    """`seats` are all of the table's, by id. In a finished conflict, loans end and nothing else changes."""
    for participant in transaction.conflict.owners:
        _follow_loan(transaction, participant, seats)
    if not transaction.conflict.standing.finished:
        for seat in dict.fromkeys(transaction.conflict.seating.values()):
            if seat in seats:
                _follow_orders(transaction, seats[seat])


def may_have_fallen_behind(before: Conflict, transaction: Transaction) -> bool:
    """Whether a request has seated someone, or by going back has reopened the conflict or restored a participant."""
    after = transaction.conflict
    if not (transaction.written and after.seating and transaction.written[0].entry.header.goes_back):
        return after.seating != before.seating
    was, now = before.standing, after.standing
    return was.finished > now.finished or not {each.id for each in now.cast} <= {each.id for each in was.cast}


def _follow_loan(transaction: Transaction, participant: str, seats: Mapping[str, Sender]) -> None:
    conflict = transaction.conflict
    name, player = conflict.name_of(participant), conflict.seating[participant]
    owner, lent = seats.get(conflict.owners[participant]), participant in conflict.lenders
    deputy = seats.get(owner.loans.get(participant, "")) if owner else None
    if deputy and deputy.seat == player:
        return
    standing = conflict.standing
    if owner and owner.seat and deputy and not standing.finished and any(participant == it.id for it in standing.cast):
        text = f"{owner.name} lends {name} to {deputy.name}."
        event = Seated(participant, deputy.seat, owner.seat, text=text, audience=EVERYONE)
    elif not lent:
        return
    elif owner and owner.role != "spectator":
        event = Seated(participant, owner.seat, text=f"{name} goes back to {owner.name}.", audience=EVERYONE)
    elif player in seats and seats[player].role != "spectator":
        text = f"{name} stays with {seats[player].name}, for the lender no longer plays."
        event = Seated(participant, player, text=text, audience=EVERYONE)
    else:
        event = Seated(participant, None, text=f"The GM takes over {name}.", audience=EVERYONE)
    transaction.note("seating", Assign(participant, event.seat), "loan", [event])


def _follow_orders(transaction: Transaction, sender: Sender) -> None:
    """A seat that was renamed gives its orders again, since their answers carry its name."""
    seat, name, given = sender.seat or "", sender.name, sender.standing_orders
    if transaction.conflict.orders.get(seat) != (name if given else None):
        deed = "gives standing orders: do not wait for their reactions" if given else "withdraws their standing orders"
        event = Ordered(seat, name, given, text=f"{name} {deed}.", audience=EVERYONE)
        transaction.note("seating", Order(seat, given), "standing orders", [event])
