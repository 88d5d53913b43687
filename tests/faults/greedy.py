"""A seat that asks for as much as the limits allow, on many connections at once."""

import asyncio
import re
from collections import Counter
from contextlib import asynccontextmanager, closing
from itertools import cycle
from typing import NamedTuple

from msgspec.json import encode

from tests.faults.relay import HOST
from tests.faults.wire import request

LONGEST_TEXT = "🎲" * 2000
COSTLY_ODDS = {"command": {"type": "roll", "notation": "1d1000+1d1000+1d400"}}
_LENGTH = re.compile(rb"content-length: (\d+)")


def debate(debaters, **sheet):
    cast = [{"id": f"d{n}", "name": f"D{n}", "side": "ab"[n % 2], "mental": 10, **sheet} for n in range(debaters)]
    return {"ruleset": "littlep6", "sides": [{"id": each, "name": each} for each in "ab"], "participants": cast}


LARGE = debate(36, beliefs=[letter * 2000 for letter in "xyz"])
"""A setup of 220 KB."""


class Habit(NamedTuple):
    """Each connection sends these requests in turn, for ever. It takes each reply `whole`, `never`, or `at first`."""

    token: str
    requests: list
    """Each is a path to get, or a path and a body to post."""
    connections: int
    reads: str = "whole"

    def messages(self):
        for each in self.requests:
            path, *body = [each] if isinstance(each, str) else each
            yield request("POST" if body else "GET", path, self.token, *map(encode, body), accept_encoding="gzip")


@asynccontextmanager
async def indulging(port, *habits):
    """For as long as the block lasts. Gives a count of the replies' statuses."""
    statuses = Counter()
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(_ask(port, each, statuses)) for each in habits for _ in range(each.connections)]
        yield statuses
        for task in tasks:
            task.cancel()


async def _ask(port, habit, statuses):
    messages = cycle(habit.messages())
    while True:
        reader, writer = await asyncio.open_connection(HOST, port)
        with closing(writer):
            for message in messages:
                # Unread replies must first fill the kernel's buffers, which hold several.
                writer.write(message * (8 if habit.reads == "never" else 1))
                head = await reader.readuntil(b"\r\n\r\n")
                statuses[status := int(head[9:12])] += 1
                if habit.reads == "never":
                    await asyncio.Future()
                if habit.reads == "at first":
                    break
                await _take_body(reader, head)
                if status == 429:
                    await asyncio.sleep(1)


async def _take_body(reader, head):
    if length := _LENGTH.search(head):
        await reader.readexactly(int(length[1]))
    else:
        while len(await reader.readexactly(int(await reader.readline(), 16) + 2)) > 2:
            pass
