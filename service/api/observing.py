"""Gives each request an id, one line in the log, and a count. It is plain ASGI, which costs the least."""

from itertools import count
from secrets import token_hex
from time import perf_counter

import structlog
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from service.api.metrics import count_request
from service.logs import request_id


def observed(app: ASGIApp) -> ASGIApp:
    process, numbers, log = token_hex(4), count(1), structlog.get_logger().bind()

    async def observing(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return await app(scope, receive, send)
        started, status, id = perf_counter(), 0, f"{process}-{next(numbers)}"
        request_id.set(id)

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                own = (b"x-request-id", id.encode()), (b"x-content-type-options", b"nosniff")
                message["headers"] = [*message["headers"], *own]
            await send(message)

        try:
            return await app(scope, receive, sending)
        finally:
            # The route's template and not its path, which a careless client might put a token in.
            method, route, seconds = str(scope.get("method")), scope.get("path_template"), perf_counter() - started
            log.info("request", method=method, route=route, status=status, ms=round(seconds * 1000, 2))
            count_request(method, route, status, seconds)

    return observing
