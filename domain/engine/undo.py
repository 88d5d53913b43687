"""Undo and redo: a new entry that names the version to return to. No ruleset has undo code."""

from collections.abc import Sequence

from domain.engine.commands import Undo
from domain.engine.conflict import Conflict
from domain.engine.disputes import find_dispute, settled
from domain.engine.events import Undone
from domain.engine.history import History
from domain.engine.transaction import Transaction, require_version
from domain.engine.turn import require_gm
from domain.messages import EVERYONE
from domain.refusals import Refused
from domain.text import because, listed


def destination(transaction: Transaction, command: Undo) -> int:
    """The version to return to, from which `undo` needs the history."""
    require_gm(transaction.viewer.gm, "undo")
    if command.to is not None and command.entry is not None:
        raise Refused("entry_or_to", "An undo names an `entry` to take back or a version to return `to`, not both.")
    version = _entry(transaction.conflict, command) if command.to is None else command.to
    require_version(transaction.conflict, version)
    return version - 1 if command.to is None else version


def _entry(conflict: Conflict, command: Undo) -> int:
    if command.entry is not None:
        return command.entry
    return conflict.last_play if command.dispute is None else find_dispute(conflict, command.dispute).version


def undo(transaction: Transaction, command: Undo, history: History) -> None:
    to = destination(transaction, command)
    earlier = history.at(to)
    strikes, restores = history.changes_since(to)
    if command.to is None:
        _require_in_force(history, to + 1, strikes)
    if not earlier.last_play:
        raise Refused("nothing_to_undo", "The opening cannot be undone; amend it, or end the conflict.")
    if not strikes and not restores:
        raise Refused("nothing_to_undo", f"The game already stands as it did at version {to}.")
    deeds = [f"{deed} {entries(each)}" for deed, each in [("takes back", strikes), ("restores", restores)] if each]
    text = f"{transaction.sender.name} {listed(deeds)}{because(command.reason)}"
    undone = Undone(to, tuple(strikes), tuple(restores), command.reason, text=text, audience=EVERYONE)
    transaction.note(
        "undo", command, "undo", [undone, *settled(transaction.conflict, command.dispute, "undone")], earlier
    )


def _require_in_force(history: History, version: int, in_force: Sequence[int]) -> None:
    kind = history.entry(version).header.kind
    if kind in ("seating", "dispute", "label"):
        raise Refused("not_a_play", f"Entry {version} is about seating, a dispute or the title: none is rewound.")
    if kind == "play" and version not in in_force:
        raise Refused("already_undone", superseded(history, version) or f"Entry {version} has already been undone.")


def superseded(history: History, version: int) -> str | None:
    successor = history.successor(version)
    return f"Since an amendment, entry {successor} stands for entry {version}: name that one." if successor else None


def entries(versions: Sequence[int]) -> str:
    if len(versions) > 5:
        return f"{len(versions)} entries from {versions[0]} to {versions[-1]}"
    return f"{'entry' if len(versions) == 1 else 'entries'} {listed(versions)}"
