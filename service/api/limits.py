"""How often, and how many at once. Each server process counts for itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from time import monotonic
from typing import Final

from cachetools import FIFOCache

MAX_BODY_BYTES: Final = 256 * 1024
BYTES_A_MINUTE: Final = 32 * 2**20
"""Of a seat's request bodies, and of the entries and projections that they store."""
FAILED_SIGN_INS_A_MINUTE: Final = 120
STREAMS_FOR_A_SEAT: Final = 64
OPEN_REQUESTS_FOR_A_SEAT: Final = 400


class Throttled(Exception):
    def __init__(self, code: str, why: str, seconds: int) -> None:
        super().__init__(why)
        self.code, self.why, self.seconds = code, why, seconds


class Rate:
    """Allows a minute's worth at once, and then the same rate steadily. A rate of 0 allows everything."""

    def __init__(self, per_minute: int, code: str, why: str) -> None:
        self._cost, self._code, self._why = 60 / per_minute if per_minute else 0, code, why
        self._paid_until: FIFOCache[str, list[float]] = FIFOCache(50_000)

    def spend(self, who: str, amount: int = 1) -> None:
        paid_until, now = self._paid_until.setdefault(who, [0.0]), monotonic()
        debt = max(paid_until[0] - now, 0) + amount * self._cost
        if debt > 60:
            raise Throttled(self._code, self._why, ceil(debt - 60))
        paid_until[0] = now + debt

    def owe(self, who: str, amount: int) -> None:
        """For what is known only once it is done, and so is too late to refuse."""
        paid_until = self._paid_until.setdefault(who, [0.0])
        paid_until[0] = max(paid_until[0], monotonic()) + amount * self._cost


class AtOnce:
    """Counts what each seat has open. A limit of 0 allows everything."""

    def __init__(self, most: int, code: str, why: str) -> None:
        self._most, self._code, self._why, self._open = most, code, why, dict[str, int]()

    def check(self, seat: str) -> None:
        if self._most and self._open.get(seat, 0) >= self._most:
            raise Throttled(self._code, self._why, 5)

    def open(self, seat: str) -> None:
        self.check(seat)
        self._open[seat] = self._open.get(seat, 0) + 1

    def close(self, seat: str) -> None:
        if left := self._open.pop(seat) - 1:
            self._open[seat] = left

    @contextmanager
    def held(self, seat: str) -> Iterator[None]:
        self.open(seat)
        try:
            yield
        finally:
            self.close(seat)
