"""Each seat's share of the process, and each table's.

A request is timed from each `await` to the next, and its seat and table are charged. One that has had a slice of time
lets the others run, and if it is busy, lets another table's request finish. One that is past its share also rests
there, but only while another table is in play.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic, sleep, thread_time
from types import coroutine
from typing import Any, Final, NamedTuple, TypeVar, cast

from cachetools import LRUCache

T = TypeVar("T")

SLICE_SECONDS: Final = 0.002
BUSY_SECONDS: Final = 0.05
"""How much of its credit a seat or table must have used to count as busy."""
GIVE_WAY_SECONDS: Final = 0.004
"""Time enough for a command."""
LONGEST_REST_SECONDS: Final = 5
IN_PLAY_SECONDS: Final = 60
"""How long a table counts as being in play after a request, or after a heartbeat of one of its streams."""


class Allowance(NamedTuple):
    fraction: float
    """Of the process's time."""
    credit: float
    """The seconds of work that may come at once, on top of that."""
    requests: int
    """How many reads are served at a time, and how many writes."""
    turns: int
    """How many of the reads may be using a database connection or a thread, and how many of the writes."""


SEAT: Final = Allowance(fraction=1 / 5, credit=0.5, requests=8, turns=1)
TABLE: Final = Allowance(fraction=1 / 3, credit=1.0, requests=24, turns=2)


class Lane:
    """Reads and writes each have one, so that no reading keeps a command waiting."""

    def __init__(self, allowance: Allowance) -> None:
        self.requests, self.turns = asyncio.Semaphore(allowance.requests), asyncio.Semaphore(allowance.turns)


class Share:
    def __init__(self, allowance: Allowance) -> None:
        self._allowance, self._paid_until = allowance, 0.0
        self.reads, self.writes, self.queue = Lane(allowance), Lane(allowance), asyncio.Lock()
        self.memory, self.since_pause = asyncio.Semaphore(1), 0.0

    @property
    def must_pause(self) -> bool:
        return self.since_pause > SLICE_SECONDS or self.queue.locked()

    @property
    def is_busy(self) -> bool:
        return (self._paid_until - monotonic()) * self._allowance.fraction > BUSY_SECONDS

    def charge(self, seconds: float, now: float) -> None:
        self.since_pause += seconds
        self._paid_until = max(self._paid_until, now) + seconds / self._allowance.fraction

    def rest(self, in_company: bool) -> float:
        """The seconds until it is back within its share. What it takes of an idle process is forgiven."""
        limit = monotonic() + self._allowance.credit / self._allowance.fraction
        self._paid_until = min(self._paid_until, limit + (LONGEST_REST_SECONDS if in_company else 0))
        return max(self._paid_until - limit, 0)


class Shares:
    def __init__(self, resting: bool, on_rest: Callable[[float], None]) -> None:
        self._resting, self._on_rest = resting, on_rest
        self._seats, self._tables = LRUCache[str, Share](4096), LRUCache[str, Share](4096)
        self._latest: Share | None = None
        self._latest_at = self._other_at = -inf

    def of(self, seat: str, table: str) -> tuple[Share, Share]:
        return (
            self._seats.get(seat) or self._seats.setdefault(seat, Share(SEAT)),
            self._tables.get(table) or self._tables.setdefault(table, Share(TABLE)),
        )

    async def in_background(self, seat: str, table: str, work: Callable[[], Awaitable[T]]) -> T:
        """Work that a table has caused outside any request. It rests before it starts, and never in the middle."""

        async def entered() -> T:
            await meter.enter(seat, table, writes=False, is_play=False)
            meter.make_way()
            meter.lanes, meter.pausing = [], False
            return await work()

        return await (meter := Meter(self)).run(entered())

    def in_play(self, table: Share, now: float) -> None:
        if table is not self._latest:
            self._latest, self._other_at = table, self._latest_at
        self._latest_at = now

    def rest(self, share: Share, table: Share) -> float:
        since_other = monotonic() - (self._other_at if table is self._latest else self._latest_at)
        if seconds := share.rest(self._resting and since_other < IN_PLAY_SECONDS):
            self._on_rest(seconds)
        gives_way = self._resting and since_other < GIVE_WAY_SECONDS and share.is_busy
        return max(seconds, GIVE_WAY_SECONDS if gives_way else 0)


class Meter:
    """One request's use of the process. Nobody is charged until it has entered."""

    __slots__ = ("_all", "_is_play", "_places", "has_turn", "lanes", "pausing", "resumed", "shares", "task", "written")

    def __init__(self, all: Shares) -> None:
        self._all, self._is_play, self.task = all, False, asyncio.current_task()
        self._places: list[asyncio.Semaphore] = []
        self.shares: tuple[Share, ...] = ()
        self.lanes: list[Lane] = []
        self.has_turn, self.pausing = False, True
        self.resumed, self.written = 0.0, 0

    async def enter(self, seat: str, table: str, *, writes: bool, is_play: bool) -> None:
        """Waits for a place among the requests that are being served. The host's own requests are not play."""
        self.shares, self._is_play = self._all.of(seat, table), is_play
        self.lanes = [each.writes if writes else each.reads for each in self.shares]
        for lane in self.lanes:
            await self.take(lane.requests)
        await self.pause_if_due()

    async def pause_if_due(self) -> None:
        if self._must_pause():
            await asyncio.sleep(0)  # `run` pauses it there.

    async def take(self, place: asyncio.Semaphore) -> None:
        if place not in self._places:
            await place.acquire()
            self._places.append(place)

    def make_way(self) -> None:
        """Gives up its places. It is still charged for what it does."""
        while self._places:
            self._places.pop().release()

    def charge(self, seconds: float) -> None:
        now = monotonic()
        for share in self.shares:
            share.charge(seconds, now)
        if self._is_play:
            self._all.in_play(self.shares[-1], now)

    def rest(self) -> float:
        return max((self._all.rest(each, self.shares[-1]) for each in self.shares), default=0)

    @coroutine
    def run(self, request: Awaitable[T], is_abandoned: Callable[[], bool] = bool) -> Generator[Any, None, T]:
        """Awaits the request a step at a time, charging for each step and pausing between them when it must.

        A request that `is_abandoned` is cancelled at the end of a slice.
        """
        _meter.set(self)
        steps = request.__await__()
        error: BaseException | None = None
        while True:
            self.resumed = thread_time()
            try:
                awaited = steps.throw(error) if error else steps.send(None)
            except StopIteration as done:
                return cast(T, done.value)
            finally:
                error = None
                self.charge(thread_time() - self.resumed)
            try:
                yield awaited
                if self._must_pause():
                    yield from self._pause().__await__()
                    if is_abandoned():
                        error = asyncio.CancelledError()
            except BaseException as thrown:
                error = thrown

    def _must_pause(self) -> bool:
        shares = self.shares
        return bool(shares) and (shares[0].must_pause or shares[1].must_pause) and self.pausing and not self.has_turn

    async def _pause(self) -> None:
        """A seat has one request at a time in its table's queue, so the table's other seats are never far back."""
        seat, table = self.shares
        async with seat.queue:
            await self._end_slice(seat)
            async with table.queue:
                await self._end_slice(table)

    async def _end_slice(self, share: Share) -> None:
        if share.since_pause > SLICE_SECONDS:
            await asyncio.sleep(self._all.rest(share, self.shares[-1]))
            share.since_pause = 0


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


def current() -> Meter | None:
    """A task that a request starts is not part of it, and a command of the command line has no meter at all."""
    meter = _meter.get()
    return meter if meter and meter.task is asyncio.current_task() else None


async def breathe() -> None:
    """For a long loop with no other `await`: ends the slice if its time is up."""
    if (meter := current()) and thread_time() - meter.resumed > SLICE_SECONDS:
        await asyncio.sleep(0)


def make_way() -> None:
    """For a request that is going to wait, and so needs no place among those that are being served."""
    if meter := current():
        meter.make_way()


async def hold_much() -> None:
    """Waits until no other request of this table holds much memory. The place is kept until this request ends."""
    if (meter := current()) and meter.lanes:
        await meter.take(meter.shares[-1].memory)


@contextmanager
def without_pauses() -> Iterator[None]:
    """For short work that holds something which other seats wait for. The rest comes afterwards."""
    if meter := current():
        meter.pausing = False
    try:
        yield
    finally:
        if meter:
            meter.pausing = True


@asynccontextmanager
async def turn() -> AsyncIterator[Meter | None]:
    """The right to use a database connection or a thread. Whoever has it does not pause."""
    meter = current()
    if not meter or not meter.lanes or meter.has_turn:
        yield meter
        return
    await meter.pause_if_due()
    async with meter.lanes[0].turns, meter.lanes[1].turns:
        meter.has_turn = True
        try:
            yield meter
        finally:
            meter.has_turn = False


async def aside(work: Callable[[], T]) -> T:
    """Runs on a thread what may take longer than a slice. Threads share the interpreter, so it is charged too."""
    seconds = 0.0

    def timed() -> T:
        nonlocal seconds
        started = thread_time()
        try:
            return work()
        finally:
            seconds = thread_time() - started

    async with turn() as meter:
        try:
            return await asyncio.to_thread(timed)
        finally:
            if meter:
                meter.charge(seconds)


def paced(items: Iterable[T]) -> Iterator[T]:
    """Wraps a long loop on a thread, so that its request is charged, and the loop rests when it must."""
    meter, started = _meter.get(), thread_time()
    for item in items:
        yield item
        if meter and (seconds := thread_time() - started) > SLICE_SECONDS:
            meter.charge(seconds)
            sleep(meter.rest())
            started = thread_time()
