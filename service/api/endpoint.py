"""A route is declared once, and both its Litestar handler and its part of the OpenAPI document come from that.

Litestar's own document drops the discriminators of unions, and could not say which roles a guard lets in.
"""

import gzip
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha1, sha256
from typing import Any, Literal, get_args, get_type_hints

import msgspec
from litestar import Request
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp, Receive, Scope, Send

from domain.engine.chain import canonical
from domain.refusals import Forbidden
from service.api.access import Unauthorized, hash_of
from service.api.call import Call
from service.api.files import Upload
from service.api.inputs import Chunks, Malformed, body_of, idempotency_key, query_of
from service.api.limits import MAX_BODY_BYTES
from service.api.replies import Conflict, Result
from service.moot import Moot
from service.shares import aside
from service.store.appends import Once
from service.store.tables import no_such_table

Who = Literal["admin", "gm", "player", "spectator", "metrics"]
ANYONE: Sequence[Who] = ()
ADMIN: Sequence[Who] = ("admin",)
GM: Sequence[Who] = ("gm",)
PLAYER: Sequence[Who] = ("player",)
PLAYERS: Sequence[Who] = ("gm", "player")
SEATS: Sequence[Who] = ("gm", "player", "spectator")

Route = Callable[..., Awaitable[Any]]


@dataclass(slots=True)
class Reply:
    """A response that is ready to send. A route returns one if its reply is not plain JSON with the usual status."""

    body: bytes
    status: int = 200
    media_type: bytes = b"application/json"
    headers: Sequence[tuple[bytes, bytes]] = ()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        content = [(b"content-type", self.media_type), (b"content-length", b"%d" % len(self.body))]
        headers = [*(content if self.status not in (204, 304) else ()), *self.headers]
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": False})


@dataclass
class Endpoint:
    """`route` takes a `Call`, and any `body`, `query` or uploaded `file`. Its docstring is its description."""

    route: Route
    method: str
    path: str
    who: Sequence[Who]
    status: int
    errors: Sequence[int]
    idempotent: bool
    media_type: str
    schema: Any
    upload: Upload | None

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.route, include_extras=True)

    @property
    def methods(self) -> list[str]:
        """HEAD is a GET whose body uvicorn leaves out. A stream has none, since that reply would never end."""
        return ["GET", "HEAD"] if self.method == "GET" and self.media_type != "text/event-stream" else [self.method]

    @property
    def takes_as(self) -> bool:
        return self.method == "GET" and "spectator" in self.who

    @property
    def takes_with(self) -> bool:
        """Every write that answers with a conflict can add its board, and so can the routes that follow a table."""
        returned = self.types["return"]
        gives_conflict = any(
            issubclass(kind, Conflict | Result) for kind in get_args(returned) or [returned] if isinstance(kind, type)
        )
        return self.path.endswith(("{table}/stream", "{table}/log")) or (self.method != "GET" and gives_conflict)

    @property
    def takes_hashed(self) -> bool:
        return self.path.endswith(("/log", "/stream"))

    @cached_property
    def _switches(self) -> dict[str, str]:
        taken = {("as", "spectator"): self.takes_as, ("with", "board"): self.takes_with}
        return dict(switch for switch, on in (taken | {("hashed", "true"): self.takes_hashed}).items() if on)

    async def answer(self, call: Call) -> ASGIApp:
        headers = dict(call.request.scope["headers"])
        if self.who:
            await self._admit(call, headers.get(b"authorization", b""))
        arguments: dict[str, Any] = {}
        if self.who and (call.request.scope["query_string"] or "query" in self.types):
            arguments, switched = query_of(call.request, self.types.get("query"), self._switches)
            call.as_spectator, call.with_board, call.hashed = "as" in switched, "with" in switched, "hashed" in switched
        if "body" in self.types:
            call.sent = b"".join([chunk async for chunk in Chunks(call.request, MAX_BODY_BYTES)])
            arguments["body"] = body_of(call.sent, self.types["body"])
        if self.idempotent and (key := idempotency_key(headers.get(b"idempotency-key"))):
            request = canonical([self.path, call.path, arguments["body"]])
            call.once = Once(call.seat.id, key, sha256(request).hexdigest())
        if self.upload:
            async with self.upload.received(call.request) as file:
                result = await self.route(call, file=file, **arguments)
        else:
            result = await self.route(call, **arguments)
        reply = result if callable(result) else Reply(b"" if result is None else _encode(result), self.status)
        if self.method == "GET":
            reply = _with_etag(reply, headers.get(b"if-none-match", b""))
        elif not call.with_board:
            return reply
        return await _compressed(reply, headers.get(b"accept-encoding", b""))

    async def _admit(self, call: Call, authorization: bytes) -> None:
        """Another table's things are 404, whatever the role."""
        scheme, _, token = authorization.decode("latin-1").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise Unauthorized("Send a token, as `Authorization: Bearer TOKEN`.")
        call.token_hash, client = hash_of(token.strip()), call.request.scope["client"]
        if "metrics" in self.who and call.moot.access.reads_metrics(call.token_hash):
            return
        bearer = call.bearer = await call.moot.access.sign_in(call.token_hash, client[0] if client else "")
        await call.moot.admission.admit(bearer and bearer.seat, call.path.get("table", ""), writes=self.method != "GET")
        if call.request.scope["state"]["transport"].is_closing():
            raise Malformed("The client hung up before its request was served.")
        if bearer and call.path.get("table", bearer.seat.table) != bearer.seat.table:
            raise no_such_table()
        if (role := bearer.seat.role if bearer else "admin") not in self.who:
            if bearer and "id" in call.path:
                await call.conflict()
            raise Forbidden("wrong_role", f"This is for {_NAMES[tuple(self.who)]}, and not for {_NAMES[(role,)]}.")


_NAMES: dict[tuple[str, ...], str] = {
    ("admin",): "the admin",
    ("admin", "metrics"): "the admin or the metrics token",
    ("gm",): "the GM",
    ("player",): "a player",
    ("spectator",): "a spectator",
    ("gm", "admin"): "the GM or the admin",
    ("gm", "player"): "the GM or a player",
    ("gm", "player", "spectator"): "a seat at a table",
}
_encode = msgspec.json.Encoder().encode
_ONE_PACKET_BYTES = 1400
_COMPRESSED_IN_A_SLICE_BYTES = 128 * 1024


def _with_etag(reply: ASGIApp, known: bytes) -> ASGIApp:
    """The tag is a hash of what this seat is shown, so it tells nothing more than the body does."""
    if not isinstance(reply, Reply) or reply.status != 200:
        return reply
    tag = b'"%s"' % sha1(reply.body, usedforsecurity=False).hexdigest().encode()
    caching = {b"cache-control": b"private, no-cache", b"vary": b"authorization, accept-encoding"}
    headers = [*(caching | dict(reply.headers)).items(), (b"etag", tag)]
    if tag in known or known == b"*":
        return Reply(b"", 304, headers=headers)
    return Reply(reply.body, 200, reply.media_type, headers)


async def _compressed(reply: ASGIApp, accepted: bytes) -> ASGIApp:
    if not isinstance(reply, Reply) or b"gzip" not in accepted or len(reply.body) < _ONE_PACKET_BYTES:
        return reply
    if b"content-encoding" in dict(reply.headers):
        return reply
    compress = partial(gzip.compress, reply.body, 1)
    body = compress() if len(reply.body) < _COMPRESSED_IN_A_SLICE_BYTES else await aside(compress)
    return Reply(body, reply.status, reply.media_type, [*reply.headers, (b"content-encoding", b"gzip")])


def handlers(moot: Moot, endpoints: Sequence[Endpoint]) -> list[HTTPRouteHandler]:
    """One for each path. It hands Litestar a plain ASGI application, since an endpoint reads its own arguments."""

    def handler(path: str) -> HTTPRouteHandler:
        by_method = {method: each for each in endpoints if each.path == path for method in each.methods}
        methods: list[Any] = sorted([*by_method, "OPTIONS"])
        options = Reply(b"", 204, headers=[(b"allow", ", ".join(methods).encode())])

        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            call = Call(moot, Request(scope, receive, send), scope["path_params"])
            endpoint = by_method.get(call.request.method)
            reply = await endpoint.answer(call) if endpoint else options
            await reply(scope, receive, send)

        async def handle() -> ASGIApp:
            return serve

        return HTTPRouteHandler(path.replace("}", ":str}"), http_method=methods, status_code=200)(handle)

    return [handler(path) for path in dict.fromkeys(each.path for each in endpoints)]


def endpoint(
    request_line: str,
    who: Sequence[Who],
    status: int = 200,
    errors: Sequence[int] = (),
    *,
    idempotent: bool = False,
    media_type: str = "application/json",
    schema: Any = None,
    upload: Upload | None = None,
) -> Callable[[Route], Endpoint]:
    """`errors` are the statuses beyond those that any route can give. `schema` is the type of what a `Reply` holds."""
    method, path = request_line.split()
    return lambda route: Endpoint(route, method, path, who, status, errors, idempotent, media_type, schema, upload)
