"""A lean HTTP client, so that the cores go to the servers, and the arithmetic of the report."""

import asyncio
import json
import re
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


def request(client, method, path, body=None):
    content = b"" if body is None else json.dumps(body).encode()
    head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {client.token}\r\n"
    return f"{head}Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n".encode() + content


class Connection:
    def __init__(self, reader, writer):
        self.reader, self.writer, self.body = reader, writer, b""

    @classmethod
    async def to(cls, url):
        host, port = url.removeprefix("http://").split(":")
        return cls(*await asyncio.open_connection(host, int(port), limit=2**20))

    async def time(self, raw):
        """Seconds until the whole reply has come, which must be a success. It is left in `body`."""
        started = perf_counter()
        self.writer.write(raw)
        head = await self.reader.readuntil(b"\r\n\r\n")
        self.body = await self.reader.readexactly(int(length[1])) if (length := LENGTH.search(head)) else b""
        assert head[9:10] == b"2", head + self.body
        return perf_counter() - started

    def close(self):
        self.writer.close()


class Run(NamedTuple):
    latencies: list
    seconds: float

    @property
    def rate(self):
        return len(self.latencies) / self.seconds


async def closed_loop(url, scripts, seconds):
    """One connection for each script, an iterator of requests, each sent as soon as the last is answered."""
    connections, latencies = [await Connection.to(url) for _ in scripts], []
    started = perf_counter()

    async def drive(connection, script):
        while perf_counter() - started < seconds and (raw := next(script, None)):
            latencies.append(await connection.time(raw))
        connection.close()

    await asyncio.gather(*map(drive, connections, scripts))
    return Run(latencies, perf_counter() - started)


def p99(values):
    return sorted(values)[int(len(values) * 0.99)]


def ms(seconds):
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def timed(call, *arguments):
    started = perf_counter()
    call(*arguments)
    return perf_counter() - started


def compare(work, ours, theirs, shown, *, at_least=None, at_most=None, inverse=False):
    """A row of the report, from paired measurements: the median ratio, and the lowest and highest."""
    ratios = [b / a if inverse else a / b for a, b in zip(ours, theirs, strict=True)]
    ratio = median(ratios)
    target, met = (f"≥ {at_least}", ratio >= at_least) if at_least else (f"≤ {at_most}", ratio <= at_most)
    spread = f"**{ratio:.2f}** ({min(ratios):.2f} to {max(ratios):.2f})"
    row(work, shown(median(ours)), shown(median(theirs)), spread, target, "met" if met else "**missed**")


def heading(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def resident_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024
