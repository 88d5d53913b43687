"""One HTTP request, as a route sees it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from litestar import Request

from domain.engine import absence, orders
from domain.engine.chain import Record
from domain.engine.conflict import Conflict
from domain.engine.history import History
from domain.engine.transaction import Sender, Transaction, require_version
from domain.messages import Viewer
from domain.refusals import Missing, Refused
from service.api import replies
from service.moot import Moot
from service.referee import Receipt
from service.store.appends import Once
from service.store.seats import Seat
from service.store.tables import Bearer

ADMIN = Sender(None, "The admin", "gm")


@dataclass(slots=True)
class Call:
    moot: Moot
    request: Request[Any, Any, Any]
    path: Mapping[str, str]
    sent: bytes = b""
    """The body, if the route takes JSON."""
    token_hash: str = ""
    bearer: Bearer | None = None
    as_spectator: bool = False
    with_board: bool = False
    hashed: bool = False
    once: Once | None = None

    @property
    def seat(self) -> Seat:
        assert self.bearer, "only a route for seats has one"
        return self.bearer.seat

    @property
    def sender(self) -> Sender:
        return self.bearer.seat.sender if self.bearer else ADMIN

    @property
    def table(self) -> str:
        return self.bearer.seat.table if self.bearer else self.path["table"]

    @property
    def base_url(self) -> str:
        return self.moot.settings.public_url or str(self.request.base_url).rstrip("/")

    def viewer(self, seating: Mapping[str, str]) -> Viewer:
        return Viewer() if self.as_spectator else self.sender.viewing(seating)

    def shown(self, conflict: Conflict) -> replies.Conflict:
        return replies.Conflict.of(conflict, self.viewer(conflict.seating), self.with_board)

    def result(self, receipt: Receipt) -> replies.Result:
        return replies.Result.of(*receipt, self.viewer(receipt.conflict.seating), self.with_board)

    async def records(self, positions: list[int]) -> dict[int, list[Record]]:
        """With `?hashed=true`, these entries' events as they were hashed, so that a client can check them."""
        return await self.moot.log.records_at(self.table, positions) if self.hashed and positions else {}

    async def conflict_at(self, version: int | None) -> tuple[Conflict, Viewer]:
        """The conflict now or at an earlier version, and this seat by today's seating."""
        conflict = await self.conflict()
        viewer = self.viewer(conflict.seating)
        if version is None or version == conflict.version:
            return conflict, viewer
        require_version(conflict, version, Missing)
        return (await self.history(conflict, version, version)).at(version), viewer

    async def conflict(self) -> Conflict:
        return await self.moot.summaries.current(self.table, self.path["id"])

    async def history(self, conflict: Conflict, since: int, last: int | None = None, lead: int = 0) -> History:
        return await self.moot.summaries.history(self.table, conflict.id, since, last or conflict.version, lead)

    def transact(
        self, decide: Callable[[Transaction], Awaitable[None]], conflict: str | None = None
    ) -> Awaitable[Receipt]:
        """What the request sets off, such as the answers of standing orders, is stored together with it."""

        async def whole(transaction: Transaction) -> None:
            before = transaction.conflict
            await decide(transaction)
            if absence.may_have_fallen_behind(before, transaction):
                await self.follow_absences(transaction)
            orders.answer_new(transaction, before)

        id, prepare = conflict or self.path["id"], self._draw_board if self.with_board else None
        return self.moot.referee.transact(self.table, id, self.sender, self.once, whole, prepare)

    async def in_each_conflict(self, decide: Callable[[Transaction], Awaitable[None]], **filters: Any) -> None:
        async for _, conflict in self.moot.summaries.each_of_table(self.table, **filters):
            await self.transact(decide, conflict.id)

    async def follow_absences(self, transaction: Transaction) -> None:
        absence.follow(transaction, await self._senders())

    async def seats(self, ids: Mapping[str, str]) -> dict[str, Sender]:
        """The seats that a request names for its participants."""
        known = await self._senders() if ids else {}
        for id in ids.values():
            if id not in known:
                raise Refused("no_such_seat", f"There is no seat {id!r} at this table.")
        return {participant: known[id] for participant, id in ids.items()}

    def _draw_board(self, conflict: Conflict) -> None:
        """It is kept as this seat's last board, where the reply finds it."""
        replies.Board.of(conflict, self.viewer(conflict.seating))

    async def _senders(self) -> dict[str, Sender]:
        return {seat.id: seat.sender for seat in await self.moot.tables.seats(self.table)}
