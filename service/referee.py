"""One request's way: state, decision, one atomic append, live feed."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import partial
from random import SystemRandom
from typing import Final, NamedTuple
from weakref import WeakValueDictionary

from domain.engine.conflict import Conflict
from domain.engine.log import Entry
from domain.engine.transaction import Sender, Transaction
from domain.refusals import Refused
from projections.summary import project
from service.feed import Feed
from service.shares import without_pauses
from service.store.appends import Append, Appends, Once, key_reused
from service.store.log import Log
from service.store.summaries import Summaries
from service.store.tables import no_such_table

DICE: Final = SystemRandom()
Decide = Callable[[Transaction], Awaitable[None]]
Prepare = Callable[[Conflict], object] | None


class Receipt(NamedTuple):
    """The entries that a request wrote, and the conflict as it left it."""

    entries: Sequence[Entry]
    conflict: Conflict


class Referee:
    def __init__(self, appends: Appends, log: Log, summaries: Summaries, feed: Feed) -> None:
        self._appends, self._log, self._summaries, self._feed = appends, log, summaries, feed
        self._in_flight: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def transact(
        self, table: str, conflict: str, sender: Sender, once: Once | None, decide: Decide, prepare: Prepare
    ) -> Receipt:
        """`prepare` is given the conflict that is being stored, and can start on the reply."""
        # A player who is past their share must not rest while the table waits. The GM's corrections can be long.
        with nullcontext() if sender.role == "gm" else without_pauses():
            async with self._in_flight.setdefault((table, conflict), asyncio.Lock()):
                return await self._transact(table, conflict, sender, once, decide, prepare)

    async def open(self, table: str, once: Once | None, decide: Callable[[], Awaitable[Transaction]]) -> Receipt:
        if receipt := await self._answered(table, once):
            return receipt
        # A second try refuses by name a seat that was deleted during the first.
        for _ in range(2):
            if receipt := await self._commit(table, None, await decide(), once) or await self._answered(table, once):
                return receipt
        raise no_such_table()

    async def _transact(
        self, table: str, conflict: str, sender: Sender, once: Once | None, decide: Decide, prepare: Prepare
    ) -> Receipt:
        """Decide on the cached state. If that proves stale, whether the rules accepted or refused, decide again."""
        key = once.key if once else None
        latest = self._summaries.cache.get((table, conflict)) or await self._summaries.current(table, conflict)
        while True:
            transaction, refusal = Transaction(latest, sender, datetime.now(UTC), DICE, key), None
            try:
                await decide(transaction)
            except Refused as refused:
                refusal = refused
            if (
                not refusal
                and transaction.written
                and (receipt := await self._commit(table, latest, transaction, once, prepare))
            ):
                return receipt
            decided_on, latest = latest, await self._summaries.current(table, conflict)
            if receipt := await self._answered(table, once):
                return receipt
            if latest.head == decided_on.head:
                if refusal:
                    raise refusal
                if not transaction.written:
                    return Receipt([], latest)

    async def _commit(
        self, table: str, before: Conflict | None, transaction: Transaction, once: Once | None, prepare: Prepare = None
    ) -> Receipt | None:
        projected = project(before, [(each.entry, each.conflict) for each in transaction.written])
        previous = before.head if before else None
        append = Append(table, previous, transaction.written, projected, once)
        position = await self._appends.append(append, partial(prepare, transaction.conflict) if prepare else None)
        if position is None:
            return None
        receipt = Receipt([each.entry for each in transaction.written], transaction.conflict)
        self._summaries.cache[table, transaction.conflict.id] = transaction.conflict
        self._feed.publish(table, position, receipt.entries, transaction.conflict)
        return receipt

    async def _answered(self, table: str, once: Once | None) -> Receipt | None:
        """The first answer to an idempotency key, from the log."""
        if not once or not (found := await self._log.answered(table, once.seat, once.key)):
            return None
        if found.fingerprint != once.fingerprint:
            raise key_reused()
        history = await self._summaries.history(table, found.conflict, found.last, found.last)
        entries = await self._log.entries(table, found.conflict, found.first - 1, found.last)
        return Receipt(entries, history.at(found.last))
