"""Replies that are sent as they are made, for as long as their client stays."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import Final

from litestar.types import ASGIApp, Receive, Scope, Send

from service.api.endpoint import Reply

WHOLE_UP_TO_BYTES: Final = 256 * 1024


async def in_pieces(pieces: AsyncGenerator[bytes, None], media_type: bytes) -> ASGIApp:
    """A short reply is sent whole, and so has an ETag. A long one is made no faster than its client reads it."""
    start = bytearray()
    async for piece in pieces:
        start += piece
        if len(start) > WHOLE_UP_TO_BYTES:
            return partial(_send_in_pieces, bytes(start), pieces, media_type)
    return Reply(bytes(start), media_type=media_type)


async def _send_in_pieces(
    start: bytes, rest: AsyncGenerator[bytes, None], media_type: bytes, scope: Scope, receive: Receive, send: Send
) -> None:
    headers = [(b"content-type", media_type), (b"cache-control", b"no-store")]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    async with while_connected(receive), aclosing(rest):
        await send({"type": "http.response.body", "body": start, "more_body": True})
        async for piece in rest:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
    await send({"type": "http.response.body", "body": b"", "more_body": False})


@asynccontextmanager
async def while_connected(receive: Receive) -> AsyncIterator[None]:
    """Leaves the block when the client goes. Litestar's streams would cancel the database's clean-up as well."""

    async def listen(deadline: asyncio.Timeout) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        deadline.reschedule(0)

    with suppress(TimeoutError):
        async with asyncio.timeout(None) as deadline:
            listening = asyncio.create_task(listen(deadline))
            try:
                yield
            finally:
                listening.cancel()
