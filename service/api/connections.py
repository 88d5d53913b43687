"""A client's connection. One that keeps the server waiting is closed, and gives way first when sockets run short.

uvicorn by itself times out only the silence after a reply, and accepts sockets until the process has no file left.
"""

import sys
from asyncio import Transport
from contextlib import suppress
from functools import cache
from time import monotonic
from typing import Any, ClassVar, Final

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

REQUEST_SECONDS: Final = 20
"""To send a request. Each `SLOWEST_BYTES_A_SECOND` of its body add a second."""
SLOWEST_BYTES_A_SECOND: Final = 1000
IDLE_SECONDS: Final = 75
"""Between requests, and for a reply of which the client takes nothing."""
MAX_HEAD_BYTES: Final = 64 * 1024
MAX_PIPELINED: Final = 32
OWN_FILES: Final = 128
"""Kept for the database, the log, and sockets that have only just been accepted."""


@cache
def most_connections() -> int:
    """Raises the limit on open files first. It is often 1,024, and 256 on macOS, whose ceiling is 10,240."""
    if sys.platform == "win32":
        return 512 - OWN_FILES  # All that Python's select() takes there.
    import resource

    soft, hard = (2**20 if n == resource.RLIM_INFINITY else n for n in resource.getrlimit(resource.RLIMIT_NOFILE))
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised := max(soft, min(hard, 10_240)), hard))
        soft = raised
    return max(soft - OWN_FILES, soft // 2)


class _HeadWithBody:
    """A reply's view of its socket, which holds the head back until the first of the body is written."""

    def __init__(self, transport: Transport) -> None:
        self._transport, self.close, self.is_closing = transport, transport.close, transport.is_closing
        self._head: bytes | None = None

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
        else:
            self._transport.write(self._head + data)
            self._head = b""


class OneWrite(HttpToolsProtocol):
    """uvicorn writes a reply's head and its body apart, which costs two system calls and wakes the client twice."""

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        if self.scope["method"] != "HEAD" and not self.expect_100_continue:
            self.cycle.transport = _HeadWithBody(self.transport)  # type: ignore[assignment]


class Connection(OneWrite):
    _deadlines: ClassVar[dict["Connection", float]] = {}
    """The connections that wait for their clients, from the one that has waited longest."""
    _head_bytes: int | None = None
    """How much has come of a request's line and headers, while they are incomplete."""
    _unsent = 0
    _serving: RequestResponseCycle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._wait_for_client(REQUEST_SECONDS)
        self._timer = self.loop.call_later(REQUEST_SECONDS, self._check)
        if len(self.connections) > most_connections():
            next(iter(self._deadlines))._drop()

    def connection_lost(self, exc: Exception | None) -> None:
        # uvicorn tells only the last of several pipelined requests, and not the one that is being served.
        self.cycle = self._serving or self.cycle
        super().connection_lost(exc)
        self._deadlines.pop(self, None)
        self._timer.cancel()

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes and self._head_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"A request's line and headers are {MAX_HEAD_BYTES // 1024} KiB at the most.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["state"]["transport"] = self.transport
        self._head_bytes = 0
        self._wait_for_client(REQUEST_SECONDS)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        if len(self.pipeline) < MAX_PIPELINED:
            super().on_headers_complete()
        else:
            self.transport.abort()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._serving = cycle
        super()._start_asgi_task(cycle, app)

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        if self in self._deadlines and not self.cycle.response_complete:
            earned = self._deadlines[self] + len(body) / SLOWEST_BYTES_A_SECOND
            self._deadlines[self] = min(earned, monotonic() + REQUEST_SECONDS)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._wait_unless_serving()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        # uvicorn's own timer would close a connection whose client is still taking a long reply.
        self._unset_keepalive_if_required()
        if self.cycle.response_complete:
            self.cycle.body = bytearray()  # That of a request which was refused unread.
            self._wait_for_client(IDLE_SECONDS)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._wait_for_client(IDLE_SECONDS)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._wait_unless_serving()

    def _wait_unless_serving(self) -> None:
        if self.cycle.response_complete or self.flow.write_paused:
            self._wait_for_client(IDLE_SECONDS)
        elif not self.cycle.more_body and self._head_bytes is None:
            self._deadlines.pop(self, None)

    def _wait_for_client(self, seconds: float) -> None:
        if self in self.connections:
            self._deadlines.pop(self, None)
            self._deadlines[self] = monotonic() + seconds

    def _check(self) -> None:
        """One slow timer for each connection costs less than several for each request."""
        unsent, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        if self in self._deadlines and self._unsent not in (0, unsent):
            self._wait_for_client(IDLE_SECONDS)
        if (left := self._deadlines.get(self, float("inf")) - monotonic()) <= 0:
            self._drop()
        else:
            self._timer = self.loop.call_later(min(left, REQUEST_SECONDS), self._check)

    def _drop(self) -> None:
        del self._deadlines[self]
        self.connections.discard(self)
        self.transport.abort()
