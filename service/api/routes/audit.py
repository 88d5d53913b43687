"""The log, and what is made from it for people to check."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.json import encode

from domain.engine.export import export
from domain.engine.log import Header
from domain.messages import Message
from service.api.call import Call
from service.api.endpoint import SEATS, Reply, endpoint
from service.api.replies import Entry, EntryPage, SeenEvent
from service.api.requests import Limit, Version


class LogQuery(Message):
    after: Annotated[Version, Meta(description="Only entries with a higher version.")] = 0
    limit: Limit = 200


class ExportedEntry(Header):
    """An entry as it was hashed. A secret event also has its `salt`, or if it is sealed, its `digest`."""

    hash: str
    events: Sequence[SeenEvent]


class Export(Message):
    """A conflict's log up to `version`, whose hash is `head`."""

    format: int
    conflict: str
    version: int
    head: str
    entries: list[ExportedEntry]


@endpoint("GET /v1/conflicts/{id}/log", SEATS)
async def get_log(call: Call, query: LogQuery) -> EntryPage:
    """Read a conflict's entries, with versions above `after`. Those that were undone are there too."""
    conflict, log = await call.conflict(), call.moot.log
    page = await log.between(call.table, conflict.id, query.after, min(query.after + query.limit, conflict.version))
    struck = await log.struck(call.table, [each.entry for each in page], conflict.version)
    viewer = call.viewer(conflict.seating)
    items = [Entry.of(position, entry, struck.get(entry.header.version), viewer) for position, entry in page]
    items = await call.as_hashed(items, [(entry, viewer) for _, entry in page])
    return EntryPage(items, items[-1].version if items else query.after)


@endpoint("GET /v1/conflicts/{id}/export", SEATS, schema=Export)
async def export_log(call: Call) -> Reply:
    """Export the log as this seat may see it. `moot verify` checks the file offline."""
    conflict = await call.conflict()
    entries = await call.moot.log.entries(call.table, conflict.id, 0, conflict.version)
    records = await call.moot.log.records(call.table, conflict.id, conflict.version)
    body = await call.aside(lambda: encode(export(entries, records, call.viewer(conflict.seating))))
    return Reply(body, headers=[(b"content-disposition", f'attachment; filename="moot-{conflict.id}.json"'.encode())])
