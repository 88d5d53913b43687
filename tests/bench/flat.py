"""Whether cost stays flat as a conflict and a database grow, and memory as conflicts and streams do."""

import asyncio
from itertools import repeat
from statistics import median
from time import perf_counter

import psycopg

from tests.bench.load import Connection, closed_loop, compare, heading, ms, p99, request, resident_megabytes, row
from tests.bench.work import INSULTS, SETUP, argued, insults_at, open_argument
from tests.game import GM
from tests.server import Server
from tests.stored import store


async def flat(new_database, rounds):
    heading("Work", "Large", "Small", "Ratio (lowest to highest)", "Target", "")
    short, long = argued(100), argued(10_000)
    with _server(new_database) as empty:
        await _compare("10,000 entries against 100", (empty, long), (empty, short), rounds)
    with _server(new_database) as empty, _server(new_database) as full:
        await _touch_conflicts(full)
        while _events(full) < 1_000_000:
            store(full, long)
        await _compare("a million events against none", (full, short), (empty, short), rounds)
    with _server(new_database) as server:
        await _streams(server, rounds)


def _server(new_database):
    return Server(database_url=new_database(), rate_limit=0)


def _events(server):
    with psycopg.connect(server.database_url) as connection:
        return connection.execute("SELECT count(*) FROM events").fetchone()[0]


async def _compare(sizes, large, small, rounds):
    results = [[await _four_requests(*each) for each in (large, small)] for _ in range(rounds)]
    for work in results[0][0]:
        compare(f"{work}, {sizes}", *([each[side][work] for each in results] for side in (0, 1)), ms, at_most=1.5)


async def _four_requests(server, game):
    path, clients = store(server, game)
    gm, connection = clients[GM], await Connection.to(server.url)
    requests = {
        "A command": request(gm, "POST", f"{path}/commands", {"command": INSULTS[0]}),
        "A read": request(gm, "GET", path),
        "A log page": request(gm, "GET", f"{path}/log?after={game.version - 60}&limit=50"),
        "An undo": request(gm, "POST", f"{path}/undo", {}),
    }
    times = [{work: await connection.time(raw) for work, raw in requests.items()} for _ in range(50)]
    connection.close()
    return {work: median(each[work] for each in times) for work in requests}


async def _touch_conflicts(server):
    tables = [server.new_table() for _ in range(32)]
    body = {"title": "One of many", "setup": SETUP}
    scripts = [repeat(request(gm, "POST", f"/v1/tables/{gm.table}/conflicts", body), 100_000 // 32) for gm in tables]
    assert len((await closed_loop(server.url, scripts, 300)).latencies) == 100_000
    used = resident_megabytes(server)
    row("Memory after 100,000 conflicts", f"{used:.0f} MB", "", "", "< 300 MB", "met" if used < 300 else "**missed**")


async def _streams(server, rounds):
    """200 tables of five readers. The time runs from sending a command until the last of its readers has it."""
    tables = [(gm, open_argument(gm)) for gm in (server.new_table() for _ in range(200))]
    commands = [insults_at(*each) for each in tables]
    sender, lone, heard, grown = await Connection.to(server.url), [], [], []
    for _ in range(rounds):
        lone.append(p99([await sender.time(next(each)) for each in commands * 5]))
        before = resident_megabytes(server)
        readers = [[await _stream(gm) for _ in range(5)] for gm, _ in tables]
        heard.append(
            p99(
                [
                    await _until_heard(sender, next(each), own)
                    for each, own in [*zip(commands, readers, strict=True)] * 5
                ]
            )
        )
        grown.append(resident_megabytes(server) - before)
        for reader in (reader for own in readers for reader in own):
            reader.close()
        await asyncio.sleep(1)
    compare("p99 from command to reader with 1,000 streams, against a lone command", heard, lone, ms, at_most=5)
    each = max(grown) * 1024 / 1000
    row("Memory for each of those streams", f"{each:.0f} KB", "", "", "< 100 KB", "met" if each < 100 else "**missed**")


async def _stream(gm):
    connection = await Connection.to(gm.url)
    connection.writer.write(request(gm, "GET", f"/v1/tables/{gm.table}/stream"))
    await connection.reader.readuntil(b"\n\n")
    return connection


async def _until_heard(sender, command, readers):
    started = perf_counter()
    await sender.time(command)
    for each in readers:
        await each.reader.readuntil(b"data: ")
        await each.reader.readuntil(b"\n\n")
    return perf_counter() - started
