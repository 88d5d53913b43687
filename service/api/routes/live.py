"""Following a table: by a stream, or by long-polling where a host cannot stream."""

import re
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing, suppress
from functools import partial
from time import monotonic
from typing import Annotated, Final, NamedTuple

import msgspec
from litestar.types import ASGIApp, Receive, Scope, Send
from msgspec import UNSET, Meta
from msgspec.structs import replace
from psycopg import OperationalError

from domain.messages import Message
from domain.refusals import Missing, Refused
from service.api.access import Unauthorized
from service.api.call import Call
from service.api.endpoint import SEATS, endpoint
from service.api.inputs import Malformed
from service.api.limits import Throttled
from service.api.paging import page_of
from service.api.replies import Board, Entry, EntryPage
from service.api.requests import Cursor, Limit
from service.api.streaming import while_connected
from service.feed import Posted
from service.shares import breathe, make_way

HEARTBEAT_SECONDS: Final = 10
_SENT_TOGETHER_BYTES: Final = 32 * 1024
EVENT_ID: Final = "^[0-9]{0,16}$"
_STREAM_HEADERS: Final = (
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
)


class News(NamedTuple):
    posts: Sequence[Posted]
    seats_changed: bool = False


class StreamQuery(Message):
    after: Annotated[Cursor | None, Meta(description="The cursor to start after.")] = None


class PollQuery(Message):
    after: Annotated[Cursor, Meta(description="The `next` of the last reply, or the table's `cursor`.")] = 0
    wait: Annotated[float, Meta(ge=0, le=60, description="The seconds to wait if there is no such entry yet.")] = 0
    limit: Limit = 200


@endpoint("GET /v1/tables/{table}/stream", SEATS, errors=[422], media_type="text/event-stream", schema=str)
async def stream_table(call: Call, query: StreamQuery) -> ASGIApp:
    """Follow a table by server-sent events. Each one's `data` is an Entry, and its `id` is that entry's cursor.

    It starts after `Last-Event-ID`, else after `after`, else now. A comment is sent after 10 idle seconds, and with
    boards, the comment `: seats` when a seat changes. It ends when its token is revoked, when the server stops, and
    when the database is away: connect again with the last `id`.
    """
    call.moot.streams.check(call.seat.id)
    return partial(_stream, call, await _start(call, _last_event_id(call, query.after)))


@endpoint("GET /v1/tables/{table}/log", SEATS, errors=[422])
async def poll_table(call: Call, query: PollQuery) -> EntryPage:
    """Read a table's entries after a cursor. If there are none yet, `wait` that many seconds for the next.

    A page also ends at 1 MiB, so only an empty one means that there are no more.
    """
    items, last = await page_of(_read(call, query.after, query.limit), query.limit)
    news = News([])
    if not items:
        await _start(call, query.after)
    if not items and query.wait:
        async with while_connected(call.request.receive), aclosing(_follow(call, query.after, query.wait)) as new:
            news = await anext(new, news)
        items, last = await page_of(_entries(call, news.posts), query.limit)
    return EntryPage(items, last or query.after, news.seats_changed or UNSET)


async def _read(call: Call, cursor: int, limit: int) -> AsyncGenerator[tuple[int, Entry], None]:
    async for posts in call.moot.feed.slices(call.table, cursor, limit):
        async for each in _entries(call, posts):
            yield each


def _last_event_id(call: Call, otherwise: int | None) -> int | None:
    header = call.request.headers.get("last-event-id", "")
    if not re.fullmatch(EVENT_ID, header):
        raise Malformed("Last-Event-ID is not a cursor.")
    return int(header) if header else otherwise


async def _start(call: Call, cursor: int | None) -> int:
    now = (await call.moot.tables.get(call.table)).cursor
    if cursor is not None and cursor > now:
        raise Refused("cursor_ahead", f"This table's log ends at cursor {now}, before {cursor}. Was it restored?")
    return now if cursor is None else cursor


async def _stream(call: Call, cursor: int, scope: Scope, receive: Receive, send: Send) -> None:
    """The first frame has no data, but gives a client that has seen no entry yet an id to resume from."""
    await send({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
    await send({"type": "http.response.body", "body": b"retry: 1000\nid: %d\n\n" % cursor, "more_body": True})
    with suppress(Unauthorized, Missing, Throttled, OperationalError):
        async with while_connected(receive), aclosing(_follow(call, cursor, HEARTBEAT_SECONDS)) as new:
            async for news in new:
                async for frames in _frames(call, news):
                    await send({"type": "http.response.body", "body": frames, "more_body": True})
    await send({"type": "http.response.body", "body": b"", "more_body": False})


async def _frames(call: Call, news: News) -> AsyncIterator[bytes]:
    frames = b"" if news.posts else b": seats\n\n" if news.seats_changed else b": heartbeat\n\n"
    async for cursor, entry in _entries(call, news.posts):
        if len(frames) > _SENT_TOGETHER_BYTES:
            yield frames
            frames = b""
            await breathe()
        frames += b"id: %d\ndata: %s\n\n" % (cursor, msgspec.json.encode(entry))
    yield frames


async def _follow(call: Call, cursor: int, patience: float) -> AsyncGenerator[News, None]:
    """New entries as they come, changes of seats, and no news whenever `patience` seconds pass without either."""
    feed = call.moot.feed
    with call.moot.streams.held(call.seat.id):
        make_way()
        async with feed.watching(call.table) as channel:
            signed_in, restores, deadline = None, channel.restores, monotonic() + patience
            while not feed.closed and channel.restores == restores:
                if signed_in != channel.seat_changes:
                    changed, signed_in = signed_in is not None, channel.seat_changes
                    await _sign_in_again(call)
                    if changed and call.with_board:
                        yield News([], seats_changed=True)
                elif cursor < channel.position or monotonic() >= deadline:
                    reached = max(cursor, channel.position)
                    posts = await feed.after(call.table, channel, cursor)
                    cursor = posts[-1].position if posts else reached
                    if posts or monotonic() >= deadline:
                        deadline = monotonic() + patience
                        yield News(posts)
                else:
                    await channel.wait(deadline - monotonic())


async def _sign_in_again(call: Call) -> None:
    if not (bearer := await call.moot.access.bearer_now(call.token_hash)):
        raise Unauthorized("This token has been revoked.")
    call.bearer = bearer


async def _entries(call: Call, posts: Sequence[Posted]) -> AsyncGenerator[tuple[int, Entry], None]:
    """Each entry as this seat is shown it, paired with its cursor."""
    latest = {post.conflict.id: post.conflict.version for post in posts}
    records = await call.records([post.position for post in posts])
    for position, entry, conflict, strike in posts:
        viewer = call.viewer(conflict.seating)
        shown = Entry.of(position, entry, strike, viewer, records.get(position, ()))
        with_board = call.with_board and entry.header.version == latest[conflict.id]
        yield position, replace(shown, board=Board.of(conflict, viewer)) if with_board else shown
