"""Which entries are undone, by whom and why. It is computed from the undos and amendments, and never stored."""

from collections.abc import Iterable, Mapping, Set
from typing import Literal

from domain.engine.events import Amended, Rewound
from domain.engine.log import Entry
from domain.messages import Message


class Strike(Message):
    """The entry that took a play out of force. An amendment `amended` it, `kept` it as a new entry, or `dropped` it."""

    version: int
    seat: str | None
    seat_name: str
    reason: str
    fate: Literal["undone", "amended", "kept", "dropped"]


def strikes(
    entries: Iterable[Entry], among: Set[int] | None = None, before: Mapping[int, Strike] = {}
) -> dict[int, Strike]:
    """The struck versions, or those `among` some, given a conflict's entries in order. Only those that rewind matter.

    `before` is what the earlier entries had struck.
    """
    struck = dict(before)
    for entry in entries:
        header = entry.header
        if header.kind != "play" and (rewind := entry.rewind):
            for version in struck.keys() & rewind.restores:
                del struck[version]
            for version in rewind.strikes if among is None else among & {*rewind.strikes}:
                struck[version] = Strike(
                    header.version, header.seat, header.seat_name, rewind.reason, _fate(rewind, version)
                )
    return struck


def _fate(rewind: Rewound, version: int) -> Literal["undone", "amended", "kept", "dropped"]:
    if not isinstance(rewind, Amended):
        return "undone"
    if version == rewind.version:
        return "amended"
    return "dropped" if rewind.dropped and version >= rewind.dropped[0] else "kept"
