"""A log as one seat may see it, in a form that can be checked offline."""

from collections.abc import Iterable, Sequence
from typing import Any, Final

import msgspec
from msgspec.structs import asdict

from domain.engine.chain import Record
from domain.engine.log import Entry
from domain.engine.visibility import SEALED
from domain.messages import Viewer

FORMAT: Final = 1


def export(entries: Sequence[Entry], records: Iterable[Record], viewer: Viewer) -> dict[str, Any]:
    """`records` are the entries' events as they were stored, for those are what was hashed."""
    stored, last = iter(records), entries[-1]
    exported = [
        asdict(entry.header)
        | {"hash": entry.hash, "events": [_event(next(stored), viewer.sees(each.audience)) for each in entry.events]}
        for entry in entries
    ]
    about = {"format": FORMAT, "conflict": last.header.conflict, "version": last.header.version, "head": last.hash}
    return about | {"entries": exported}


def sealed(digest: str) -> dict[str, Any]:
    return {"type": "sealed", **asdict(SEALED), "digest": digest}


def _event(record: Record, visible: bool) -> object:
    if not visible:
        return sealed(record.digest)
    return msgspec.json.decode(record.body) | {"salt": record.salt} if record.salt else msgspec.Raw(record.body)
