"""Undo and redo: a new entry that names the version to return to. No ruleset has undo code."""

from collections.abc import Sequence

from msgspec.structs import replace

from domain.engine.commands import Undo
from domain.engine.conflict import Conflict
from domain.engine.disputes import find_dispute, settled
from domain.engine.events import Amended, Undone
from domain.engine.history import History
from domain.engine.log import Entry
from domain.engine.secrecy import confided
from domain.engine.transaction import Transaction, require_version
from domain.engine.turn import require_gm
from domain.messages import EVERYONE
from domain.refusals import Refused
from domain.text import because, listed


def destination(transaction: Transaction, command: Undo) -> int:
    """The version to return to, which for a named entry is the one before it."""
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


def oldest_struck(history: History, to: int) -> int:
    """A return to version `to` may strike an entry from before it, which has been restored since."""
    return min((min(each.restores) for each in history.rewinds_after(to) if each.restores), default=to + 1)


def undo(transaction: Transaction, command: Undo, history: History) -> None:
    """`history` must start before the `destination`, and before the `oldest_struck`."""
    to, conflict = destination(transaction, command), transaction.conflict
    named = history.entry(to + 1) if command.to is None else None
    earlier, strikes, restores = (
        (conflict, *_reversal_of_aside(history, named)) if named and named.is_aside else _return(history, to, named)
    )
    reason, explained = confided(transaction, command.reason, history.entry((strikes or [to])[0]).events)
    deeds = [f"{deed} {entries(each)}" for deed, each in [("takes back", strikes), ("restores", restores)] if each]
    text = f"{transaction.sender.name} {listed(deeds)}{because(reason)}"
    undone = Undone(earlier.version, tuple(strikes), tuple(restores), reason, text=text, audience=EVERYONE)
    gone = {*strikes, named and named.header.version}
    asked = None if command.dispute is None else find_dispute(conflict, command.dispute)
    ended = [
        settled(each, "undone")
        for each in conflict.disputes
        if each == asked or (each.version in gone and not {*each.other_versions} & {*restores})
    ]
    transaction.note("undo", replace(command, reason=reason), "undo", [undone, *explained, *ended], earlier)


def _return(history: History, to: int, named: Entry | None) -> tuple[Conflict, list[int], list[int]]:
    """The conflict at version `to`, and the plays that returning to it strikes and restores."""
    earlier, (strikes, restores) = history.at(to), history.changes_since(to)
    if named and named.header.kind in ("seating", "dispute", "label"):
        raise Refused("not_a_play", f"Entry {to + 1} is about seating, a dispute or the title: none is rewound.")
    if named and named.header.kind == "play" and to + 1 not in strikes:
        raise _already_undone(history, to + 1)
    if not earlier.last_play:
        raise Refused("nothing_to_undo", "The opening cannot be undone; amend it, or end the conflict.")
    if not strikes and not restores:
        raise Refused("nothing_to_undo", f"The game already stands as it did at version {to}.")
    return earlier, strikes, restores


def _reversal_of_aside(history: History, entry: Entry) -> tuple[list[int], list[int]]:
    """What to strike and to restore: a roll or talk alone, or the opposite of what a correction of one did."""
    version, rewind = entry.header.version, entry.rewind
    if not rewind:
        if history.is_struck(version):
            raise _already_undone(history, version)
        return [version], []
    strikes, restores = [version + 1] if isinstance(rewind, Amended) else [*rewind.restores], [*rewind.strikes]
    if any({*strikes, *restores} & {*each.strikes, *each.restores} for each in history.rewinds_after(version)):
        raise Refused("already_undone", f"What entry {version} did has been changed since: name the later entry.")
    return strikes, restores


def _already_undone(history: History, version: int) -> Refused:
    return Refused("already_undone", superseded(history, version) or f"Entry {version} has already been undone.")


def superseded(history: History, version: int) -> str | None:
    successor = history.successor(version)
    return f"Since an amendment, entry {successor} stands for entry {version}: name that one." if successor else None


def entries(versions: Sequence[int]) -> str:
    if len(versions) > 5:
        return f"{len(versions)} entries from {versions[0]} to {versions[-1]}"
    return f"{'entry' if len(versions) == 1 else 'entries'} {listed(versions)}"
