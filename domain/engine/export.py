"""A log as one seat may see it, in a form that can be checked offline."""

from collections.abc import Iterable
from typing import Any, Final

import msgspec
from msgspec.structs import asdict

from domain.engine.chain import Record
from domain.engine.log import Entry
from domain.engine.visibility import SEALED
from domain.messages import Viewer

FORMAT: Final = 1


def exported_entry(entry: Entry, records: Iterable[Record], viewer: Viewer) -> dict[str, Any]:
    """`records` are the entry's events as they were stored, for those are what was hashed."""
    return asdict(entry.header) | {"hash": entry.hash, "events": exported_events(entry, records, viewer)}


def exported_events(entry: Entry, records: Iterable[Record], viewer: Viewer) -> list[Any]:
    """The events as they were stored and hashed. Encoded again, an old one would gain today's defaults."""
    return [_event(record, viewer.sees(event.audience)) for event, record in zip(entry.events, records, strict=False)]


def sealed(digest: str) -> dict[str, Any]:
    return {"type": "sealed", **asdict(SEALED), "digest": digest}


def _event(record: Record, visible: bool) -> object:
    if not visible:
        return sealed(record.digest)
    return msgspec.json.decode(record.body) | {"salt": record.salt} if record.salt else msgspec.Raw(record.body)
