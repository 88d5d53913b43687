"""Finds the webhooks that have something to send, and sends it.

A process hears of its own commits at once. What a crashed process left is found by a sweep, which looks at a fixed
number of tables each second. A webhook is claimed with a short lease, so one process sends it at a time, and no
database connection is held while a receiver is awaited.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from itertools import count
from random import uniform
from typing import TYPE_CHECKING, Final

import structlog
from psycopg import Error, OperationalError

from domain.refusals import Missing
from service.feed import Feed
from service.settings import Settings
from service.shares import Shares
from service.store.webhooks import LEASE_SECONDS, Attempt, Claim, Place, Target, Webhooks
from service.webhooks.reader import Reader

if TYPE_CHECKING:
    from service.webhooks.sender import Sender

TICK_SECONDS: Final = 0.2
TICKS_IN_A_SWEEP: Final = 5
AT_ONCE: Final = 64
FAILING_AT_ONCE: Final = 32
"""So that dead receivers, however many, leave room for the others."""
SLICE_SECONDS: Final = 2
"""After this, a webhook with more to send goes to the back of the queue."""
LONGEST_BACKOFF_SECONDS: Final = 15 * 60

log = structlog.get_logger()


class LeaseLost(Exception):
    """The GM has changed the webhook, or another process may have it now."""


class Dispatcher:
    def __init__(self, settings: Settings, webhooks: Webhooks, reader: Reader, feed: Feed, shares: Shares) -> None:
        self._settings, self._webhooks, self._reader, self._feed = settings, webhooks, reader, feed
        self._shares = shares
        self._sending: dict[asyncio.Task[None], Claim] = {}
        self._database_turn = asyncio.Semaphore(2)
        """Leaves most of the pool to commands."""
        self._sender: Sender | None = None
        self._loading = asyncio.Lock()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """A POST that is under way at the end gets a moment to finish, so that a restart does not send it twice."""
        looking = asyncio.create_task(self._look_forever())
        try:
            yield
        finally:
            looking.cancel()
            await asyncio.wait([looking, *self._sending], timeout=SLICE_SECONDS)
            for task in self._sending:
                task.cancel()
            await asyncio.wait([looking, *self._sending])

    async def sender(self) -> "Sender":
        """The HTTP client and its certificates are slow to load, and many servers never need them."""

        def load() -> "Sender":
            from service.webhooks.sender import Sender

            return Sender(self._settings.webhook_allow, AT_ONCE)

        async with self._loading:
            self._sender = self._sender or await asyncio.to_thread(load)
        return self._sender

    async def test(self, target: Target, table_name: str) -> Attempt:
        sender, target = await self.sender(), self._addressed(target)
        return await sender.post(target, sender.format_of(target).test(target, table_name))

    def look_at(self, table: str) -> None:
        """At the next tick, and not only when the sweep comes round."""
        self._feed.written.add(table)

    def _addressed(self, target: Target) -> Target:
        return replace(target, console_url=self._settings.public_url or target.console_url)

    async def _look_forever(self) -> None:
        swept_to = None
        for tick in count():
            await asyncio.sleep(TICK_SECONDS)
            tables, self._feed.written = self._feed.written, set()
            sweeping = tick % TICKS_IN_A_SWEEP == 0
            try:
                if sweeping:
                    some, swept_to = await self._webhooks.tables_after(swept_to)
                    tables.update(some)
                    failing = sum(claim.failures > 0 for claim in self._sending.values())
                    await self._start(FAILING_AT_ONCE - failing, failing=True)
                if tables:
                    await self._webhooks.wake(tables)
                if tables or sweeping:
                    await self._start(AT_ONCE, failing=False)
            except OperationalError:
                self._feed.written |= tables
            except Error as error:
                log.error("webhooks could not be looked for", error=type(error).__name__)

    async def _start(self, most: int, *, failing: bool) -> None:
        held = self._sending.values()
        for claim in await self._webhooks.claim(min(most, AT_ONCE - len(held)), held, failing=failing):
            task = asyncio.create_task(self._work_on(claim))
            self._sending[task] = claim
            task.add_done_callback(self._sending.pop)

    async def _work_on(self, claim: Claim) -> None:
        """If the database is away, the lease lapses, and whoever claims it next goes on from the stored cursor."""
        with suppress(OperationalError, TimeoutError, LeaseLost, Missing):
            async with self._leased(claim):
                try:
                    table = claim.target.table
                    attempt = await self._shares.in_background(f"webhooks {table}", table, lambda: self._send(claim))
                except (OperationalError, LeaseLost, Missing):
                    raise
                except Exception as error:
                    # Its message may quote the address.
                    log.error("a webhook's delivery failed", webhook=claim.target.id, error=type(error).__name__)
                    attempt = Attempt("Something went wrong in Moot. Its log has more.")
                await self._release(claim, attempt)
        # A command may have committed, and found the webhook claimed, since its last page was read.
        self.look_at(claim.target.table)

    async def _send(self, claim: Claim) -> Attempt:
        """Until it has caught up, fails, must wait, or has had its slice of time."""
        sender, target, now = await self.sender(), self._addressed(claim.target), asyncio.get_running_loop().time
        until = now() + SLICE_SECONDS
        async with self._database_turn:
            requests = await self._reader.page(target.table, target.place.cursor)
            handles = await self._webhooks.mentions(target) if any(each.turn for each in requests) else {}
        attempt, place = Attempt(), target.place
        for delivery in sender.format_of(target).deliveries(target, requests, handles):
            if attempt.wait or self._feed.closed or (now() > until and place > target.place):
                return attempt
            if (attempt := await sender.post(target, delivery)).error:
                return attempt
            await self._advance(claim, place := delivery.place, delivered=True)
        if requests and place < (end := Place(requests[-1].entries[-1].cursor, 0)):
            await self._advance(claim, end, delivered=False)
        return attempt

    async def _advance(self, claim: Claim, place: Place, *, delivered: bool) -> None:
        async with self._database_turn:
            if not await self._webhooks.advance(claim, place, delivered=delivered):
                raise LeaseLost
        claim.failures = 0

    async def _release(self, claim: Claim, attempt: Attempt) -> None:
        if attempt.error:
            backoff = min(2 ** min(claim.failures, 16), LONGEST_BACKOFF_SECONDS) * uniform(0.8, 1)
            attempt = attempt._replace(wait=max(attempt.wait, backoff))
            if not claim.failures:
                log.warning("a webhook is failing", webhook=claim.target.id, why=attempt.error)
        async with self._database_turn:
            await self._webhooks.release(claim, attempt)

    @asynccontextmanager
    async def _leased(self, claim: Claim) -> AsyncIterator[None]:
        """Renews the lease. If it cannot, the block ends with a TimeoutError a second before the lease lapses."""
        now = asyncio.get_running_loop().time

        async def renew(deadline: asyncio.Timeout) -> None:
            while True:
                await asyncio.sleep(LEASE_SECONDS / 4)
                with suppress(OperationalError):
                    asked = now()
                    if await self._webhooks.renew(claim) and not deadline.expired():
                        deadline.reschedule(asked + LEASE_SECONDS - 1)

        async with asyncio.timeout(LEASE_SECONDS - 1) as deadline:
            renewing = asyncio.create_task(renew(deadline))
            try:
                yield
            finally:
                renewing.cancel()
