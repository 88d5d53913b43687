"""How often, and how many at once. Each server process counts for itself."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from time import monotonic
from typing import Final

from cachetools import FIFOCache

MAX_BODY_BYTES: Final = 256 * 1024
FAILED_SIGN_INS_A_MINUTE: Final = 120
STREAMS_FOR_A_SEAT: Final = 64


class Throttled(Exception):
    def __init__(self, code: str, why: str, seconds: int) -> None:
        super().__init__(why)
        self.code, self.why, self.seconds = code, why, seconds


class Rate:
    """Allows a minute's worth at once, and then the same rate steadily. A rate of 0 allows everything."""

    def __init__(self, per_minute: int, code: str, why: str) -> None:
        self._cost, self._code, self._why = 60 / per_minute if per_minute else 0, code, why
        self._paid_until: FIFOCache[str, list[float]] = FIFOCache(50_000)

    def spend(self, who: str) -> None:
        paid_until, now = self._paid_until.setdefault(who, [0.0]), monotonic()
        debt = max(paid_until[0] - now, 0) + self._cost
        if debt > 60:
            raise Throttled(self._code, self._why, ceil(debt - 60))
        paid_until[0] = now + debt


class Streams:
    """Counts each seat's open streams and long polls."""

    def __init__(self, most: int) -> None:
        self._most, self._open = most, Counter[str]()

    def check(self, seat: str) -> None:
        if self._most and self._open[seat] >= self._most:
            raise Throttled("too_many_streams", f"A seat can have {self._most} streams and long polls open.", 5)

    @contextmanager
    def held(self, seat: str) -> Iterator[None]:
        self.check(seat)
        self._open[seat] += 1
        try:
            yield
        finally:
            self._open[seat] -= 1
            if not self._open[seat]:
                del self._open[seat]
