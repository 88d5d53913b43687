"""The live feed. A reader is only a cursor, so a slow one holds up nobody and holds no memory."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Final, NamedTuple

import structlog
from psycopg import OperationalError

from domain.engine.conflict import Conflict
from domain.engine.log import Entry
from domain.refusals import Missing
from projections.strikes import Strike
from service.store.log import Damaged, Log, Placed
from service.store.summaries import Summaries
from service.store.tables import Tables, no_such_table

POLL_SECONDS: Final = 0.1
"""How often a process asks, in one query for all its tables, what other processes have written."""
RECENT: Final = 64
CONFLICTS_IN_A_SLICE: Final = 16

log = structlog.get_logger()


class Posted(NamedTuple):
    """An entry, with what it takes to show it to any seat."""

    position: int
    entry: Entry
    conflict: Conflict
    """As of this entry, or later."""
    strike: Strike | None


class Channel:
    """The last few entries of a table that has readers. When `seat_changes` goes up, they must sign in again."""

    def __init__(self, position: int, epoch: int) -> None:
        self.position, self.epoch = position, epoch
        self.readers = self.seat_changes = self.restores = 0
        self.recent: deque[Posted] = deque(maxlen=RECENT)
        self._changed = asyncio.Event()

    def add(self, posts: Sequence[Posted]) -> None:
        """What does not come next is left for the poll to fetch, in order."""
        fresh = [post for post in posts if post.position > self.position]
        if not fresh or fresh[0].position != self.position + 1:
            return
        if any(post.entry.header.kind in ("seating", "undo", "amendment") for post in fresh):
            # Who may see the earlier entries has changed, or whether they are undone.
            self.recent.clear()
        self.recent.extend(fresh)
        self.position = fresh[-1].position
        self.wake()

    def jump_to(self, position: int) -> None:
        self.recent.clear()
        self.position = position
        self.wake()

    def restored_to(self, position: int) -> None:
        """An older backup has replaced the log. Readers must leave, for their cursors now mean other entries."""
        self.restores += 1
        self.jump_to(position)

    def wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    async def wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()


class Feed:
    def __init__(self, log: Log, summaries: Summaries, tables: Tables) -> None:
        self._log, self._summaries, self._tables = log, summaries, tables
        self._channels: dict[str, Channel] = {}
        self.closed = False
        self.written: set[str] = set()
        """The tables that this process has written to since the webhooks' dispatcher last looked."""

    def publish(self, table: str, position: int, entries: Sequence[Entry], conflict: Conflict) -> None:
        self.written.add(table)
        if channel := self._channels.get(table):
            channel.add([Posted(each, entry, conflict, None) for each, entry in enumerate(entries, position + 1)])

    def seats_changed(self, table: str) -> None:
        if channel := self._channels.get(table):
            channel.seat_changes += 1
            channel.wake()

    def close(self) -> None:
        self.closed = True
        for channel in self._channels.values():
            channel.wake()

    @asynccontextmanager
    async def watching(self, table: str) -> AsyncIterator[Channel]:
        if table not in self._channels:
            if not (head := (await self._tables.heads([table])).get(table)):
                raise no_such_table()
            self._channels.setdefault(table, Channel(*head))
        channel = self._channels[table]
        channel.readers += 1
        try:
            yield channel
        finally:
            channel.readers -= 1
            if not channel.readers:
                del self._channels[table]

    async def after(self, table: str, channel: Channel, cursor: int) -> list[Posted]:
        """Never beyond the channel's position: a later entry may follow a revocation that it has not heard of."""
        behind = channel.position - cursor
        if behind <= len(channel.recent):
            return [channel.recent[index] for index in range(-behind, 0)]
        return await self.slice(table, cursor, RECENT, channel.position)

    async def slice(self, table: str, cursor: int, limit: int, last: int = 2**62) -> list[Posted]:
        """The next few entries, from the database, and so with the seating and the undos of this moment.

        Damaged entries are passed over. There may be fewer than `limit`, but none only at the end.
        """
        while True:
            placed, reached = await self._log.of_table(table, cursor, last, limit)
            runs: dict[str, list[Placed]] = {}
            for each in placed:
                if (id := each.entry.header.conflict) not in runs and len(runs) == CONFLICTS_IN_A_SLICE:
                    reached = each.position - 1
                    break
                runs.setdefault(id, []).append(each)
            conflicts = await self._summaries.these(table, runs)
            posts = [post for id in conflicts for post in await self._posted(table, conflicts[id], runs[id])]
            if posts or reached == cursor:
                return sorted(posts, key=lambda post: post.position)
            cursor = reached

    async def slices(self, table: str, cursor: int, limit: int) -> AsyncIterator[list[Posted]]:
        while limit and (posts := await self.slice(table, cursor, limit)):
            yield posts
            cursor, limit = posts[-1].position, limit - len(posts)

    async def page(self, table: str, cursor: int, limit: int) -> list[Posted]:
        return [post async for posts in self.slices(table, cursor, limit) for post in posts]

    async def _posted(self, table: str, conflict: Conflict, run: list[Placed]) -> list[Posted]:
        try:
            struck = await self._log.struck(table, [each.entry for each in run], conflict.version)
        except Damaged:
            return []
        return [Posted(*each, conflict, struck.get(each.entry.header.version)) for each in run]

    async def poll_forever(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if channels := dict(self._channels):
                with _carrying_on():
                    known = {table: channel.position for table, channel in channels.items()}
                    heads = await self._tables.heads([*channels])
                    for table, channel in channels.items():
                        if table in heads and heads[table][0] < known[table]:
                            channel.restored_to(heads[table][0])
                        with _carrying_on():
                            await self._catch_up(table, channel, *heads.get(table, (0, -1)))

    async def _catch_up(self, table: str, channel: Channel, position: int, epoch: int) -> None:
        if epoch != channel.epoch:
            channel.epoch = epoch
            self.seats_changed(table)
        if position > channel.position + RECENT:
            channel.jump_to(position)
        elif position > channel.position:
            channel.add(await self.slice(table, channel.position, RECENT, position))
            if channel.position < position:
                channel.jump_to(position)


@contextmanager
def _carrying_on() -> Iterator[None]:
    """One table's trouble must not stop the others' feeds. The next poll will find an erased table gone."""
    try:
        with suppress(OperationalError, Missing):
            yield
    except Exception:
        log.exception("the feed's poll failed")
