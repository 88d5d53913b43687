"""The main read model: one summary for each conflict, and checkpoints that keep a replay short."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Final, NamedTuple

from domain.engine.conflict import Conflict, before_opening, replay
from domain.engine.log import Entry
from domain.messages import Message
from projections.stamp import stamp

CHECKPOINT_EVERY: Final = 16


class Summary(Message):
    conflict: Conflict


class Projected(NamedTuple):
    summary: Summary
    checkpoints: list[Conflict]


@cache
def format_stamp() -> str:
    """Marks each stored summary and checkpoint. A row with another stamp is replayed and stored again."""
    return stamp(Summary)


def project(summary: Summary, steps: Iterable[tuple[Entry, Conflict]]) -> Projected:
    """Fold in entries, each with the conflict after it. Every rewind gets a checkpoint, so that none is replayed."""
    conflict, checkpoints = summary.conflict, []
    for entry, conflict in steps:
        if conflict.version % CHECKPOINT_EVERY == 0 or entry.header.base != conflict.version - 1:
            checkpoints.append(conflict)
    return Projected(Summary(conflict), checkpoints)


def rebuild(entries: Sequence[Entry]) -> Projected:
    start = before_opening(entries[0])
    return project(Summary(start), zip(entries, replay(start, entries), strict=True))
