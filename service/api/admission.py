"""Lets a seat's requests in a few at a time, and holds each one's place until its client has taken the reply."""

import asyncio
from typing import Final

from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, ReceiveMessage, Scope, Send
from prometheus_client import Counter

from service import shares
from service.api.limits import BYTES_A_MINUTE, OPEN_REQUESTS_FOR_A_SEAT, AtOnce, Rate
from service.settings import DEFAULT_RATE_LIMIT
from service.shares import Meter, Shares
from service.store.seats import Seat

RESTED: Final = Counter(
    "moot_rested_seconds", "How long seats and tables were held back for being past their share.", registry=None
)
_BUFFERED_BYTES: Final = 64 * 1024
"""uvicorn makes a sender wait while more than this is unsent."""


class Admission:
    def __init__(self, rate_limit: int) -> None:
        self.shares, self._seats = Shares(bool(rate_limit), RESTED.inc), dict[Meter, str]()
        most = rate_limit and OPEN_REQUESTS_FOR_A_SEAT
        self._open = AtOnce(most, "too_many_requests", f"A seat can have {most} requests open at once.")
        size = rate_limit and BYTES_A_MINUTE * max(rate_limit, DEFAULT_RATE_LIMIT) // DEFAULT_RATE_LIMIT
        self._written = Rate(size, "too_much_written", f"A seat can write {size >> 20:,} MiB a minute.")

    async def admit(self, seat: Seat | None, table: str, *, writes: bool) -> None:
        """The admin has a share of its own for each table that it names, and no other limit."""
        meter = shares.current()
        assert meter, "the application is `metered`"
        if not seat:
            await meter.enter(f"admin {table}", f"admin {table}", writes=writes, is_play=False)
            return
        self._open.open(seat.id)
        self._seats[meter] = seat.id
        await meter.enter(seat.id, seat.table, writes=writes, is_play=True)
        if writes:
            self._written.spend(seat.id, 0)

    def metered(self, app: ASGIApp) -> ASGIApp:
        async def metering(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["type"] != ScopeType.HTTP:
                return await app(scope, receive, send)
            meter = Meter(self.shares)

            async def receiving() -> ReceiveMessage:
                message = await receive()
                if message["type"] == "http.request":
                    meter.written += len(message["body"])
                return message

            async def sending(message: Message) -> None:
                if message["type"] == "http.response.body" and len(message["body"]) > _BUFFERED_BYTES:
                    # The second, empty part waits until the client has taken the first.
                    await send({"type": "http.response.body", "body": message["body"], "more_body": True})
                    message["body"] = b""
                await send(message)

            def is_abandoned() -> bool:
                return scope["method"] == "GET" and scope["state"]["transport"].is_closing()

            try:
                return await meter.run(app(scope, receiving, sending), is_abandoned)
            except asyncio.CancelledError:
                if not is_abandoned():
                    raise
                # uvicorn takes a missing reply for a fault, unless it has heard that the client is gone.
                while (await receive())["type"] != "http.disconnect":
                    pass
            finally:
                meter.make_way()
                if seat := self._seats.pop(meter, None):
                    self._open.close(seat)
                    if meter.written:
                        self._written.owe(seat, meter.written)

        return metering
