"""Which entries are undone, by whom and why. It is computed from the undos and amendments, and never stored."""

from collections.abc import Iterable, Mapping, Set
from typing import Literal

from domain.engine.events import Amended, Rewound
from domain.engine.log import Entry
from domain.messages import Message


class Strike(Message):
    """The undo or amendment that struck an entry.

    The entry's `fate` is `undone`, or in an amendment: `amended` if it was the one corrected, `kept` if it was played
    again as a new entry, and otherwise `dropped`.
    """

    version: int
    seat: str | None
    seat_name: str
    reason: str
    fate: Literal["undone", "amended", "kept", "dropped"]


def strikes(
    entries: Iterable[Entry], among: Set[int] | None = None, before: Mapping[int, Strike] = {}
) -> dict[int, Strike]:
    """The versions that are struck after these entries, which are in order. Only undos and amendments matter.

    `among` limits the answer to some versions, and `before` is what earlier entries had struck.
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
