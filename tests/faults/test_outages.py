"""While the database is away the answer is 503, however long the queue, and the service recovers by itself."""

import asyncio

import psycopg
import uvloop
from msgspec.json import encode

from service.store.database import OVERDUE_SECONDS, WAIT_SECONDS
from tests.example import adjust, play_example
from tests.faults.chaos import new_site, uninterrupted
from tests.faults.wire import request
from tests.operating import sql
from tests.server import ADMIN_TOKEN

QUEUE = 100
HUNG_SECONDS = 30
"""Far less than the queue would take if each request in it waited its own turn for the database."""


def test_outages():
    """One site serves all the scenes, since it is slow to start."""

    async def scenes():
        async with new_site() as site, asyncio.timeout(180):
            scene = Scene(site)
            await uninterrupted(scene.set_up)
            for each in (stopped, silent, open_connections_swallowed, demoted, slow, vanished_with_a_lock):
                await site.recovered()
                assert await scene.send() == 201
                await each(scene)

    uvloop.run(scenes())


class Scene:
    def __init__(self, site):
        self.site, self.node, self.relay = site, site.nodes[0], site.nodes[0].relay

    def set_up(self):
        self.gm = self.node.server.new_table()
        self.conflict, self._pool = play_example(self.gm, 1), 0

    async def send(self, node=None):
        self._pool += 1
        body = encode({"command": adjust(10 + self._pool % 30)})
        command = request("POST", f"{self.conflict}/commands", self.gm.token, body)
        return (await (node or self.node).door.ask(command))[0]

    async def add_seat(self):
        body = b'{"name":"Ann","role":"player"}'
        return (await self.node.door.ask(request("POST", f"/v1/tables/{self.gm.table}/seats", self.gm.token, body)))[0]

    async def get(self, path, token=None):
        return await self.node.door.ask(request("GET", path, token or self.gm.token))

    async def all_get_503(self):
        async with asyncio.timeout(HUNG_SECONDS):
            writes = asyncio.gather(*(self.send() for _ in range(QUEUE)))
            reads = asyncio.gather(*(self.get(path) for path in ["/health", self.conflict] * QUEUE))
            assert {*await writes, *(status for status, _ in await reads)} == {503}
        assert b"moot_database_up 0" in (await self.get("/metrics", ADMIN_TOKEN))[1]


async def stopped(scene):
    async with scene.site.without_postgres("fast"):
        await scene.all_get_503()


async def silent(scene):
    with scene.relay.silence():
        await scene.all_get_503()


async def open_connections_swallowed(scene):
    """As after a failover: new connections work, and the old ones are never closed."""
    scene.relay.swallow()
    assert await scene.send() == 503


async def demoted(scene):
    """Connections to a primary that has become read-only are given up."""
    with psycopg.connect(scene.site.cluster.url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {admin.info.dbname} SET default_transaction_read_only = on")
        scene.relay.cut()
        while (await scene.get(scene.conflict))[0] != 200:
            pass
        assert await scene.send() == 503
        assert (await scene.get("/health"))[0] == 503
        admin.execute(f"ALTER DATABASE {admin.info.dbname} RESET default_transaction_read_only")
    assert 201 in [await scene.send() for _ in range(2)]


async def slow(scene):
    """A statement that the database is still working on is left alone."""
    with psycopg.connect(scene.site.cluster.url) as holder:
        holder.execute("SELECT FROM tables FOR UPDATE")
        waiting = asyncio.gather(scene.send(), scene.add_seat())
        await asyncio.sleep(OVERDUE_SECONDS + WAIT_SECONDS)
    assert await waiting == [201, 201]


async def vanished_with_a_lock(scene):
    """A server that falls silent in mid-transaction does not keep the table from the other one."""
    url, waiting = scene.site.cluster.url, "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with psycopg.connect(url) as holder:
        holder.execute("SELECT FROM tables FOR UPDATE")
        adding = asyncio.create_task(scene.add_seat())
        while not sql(url, waiting):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        scene.relay.swallow()
    assert await scene.send(scene.site.nodes[1]) == 201
    assert await adding == 503
