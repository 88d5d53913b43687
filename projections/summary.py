"""The main read model: a summary of each conflict for lists, and checkpoints that keep a replay short."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Final, NamedTuple

from domain.engine.conflict import Conflict, before_opening, replay
from domain.engine.log import Entry
from projections.stamp import stamp

CHECKPOINT_EVERY: Final = 16


class Listing(NamedTuple):
    """What a list of conflicts can be filtered by, and play can change."""

    finished: bool
    disputed: bool
    archived: bool
    participants: list[str]
    seats: list[str]


class Projected(NamedTuple):
    """`summary` is the last state that is a checkpoint or that changed the listing. Only it needs to be stored."""

    conflict: Conflict
    summary: Conflict | None
    checkpoints: list[Conflict]


@cache
def format_stamp() -> str:
    """Marks each stored summary and checkpoint. A row with another stamp is replayed and stored again."""
    return stamp(Conflict)


def listing(conflict: Conflict) -> Listing:
    standing, seats = conflict.standing, sorted({*conflict.seating.values(), *conflict.lenders.values()})
    return Listing(standing.finished, bool(conflict.disputes), conflict.archived, [c.id for c in standing.cast], seats)


def project(before: Conflict | None, steps: Iterable[tuple[Entry, Conflict]]) -> Projected:
    """Fold in entries, each with the conflict after it. Every rewind gets a checkpoint, so that none is replayed."""
    listed, summary, checkpoints = before and listing(before), None, []
    for entry, conflict in steps:
        was, listed = listed, listing(conflict)
        if conflict.version % CHECKPOINT_EVERY == 0 or entry.header.goes_back:
            checkpoints.append(summary := conflict)
        elif listed != was:
            summary = conflict
    return Projected(conflict, summary, checkpoints)


def rebuild(entries: Sequence[Entry]) -> Projected:
    return project(None, zip(entries, replay(before_opening(entries[0]), entries), strict=True))
