"""Two servers on one PostgreSQL, and the things that go wrong with them."""

import asyncio
import shutil
import signal
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from urllib.parse import urlsplit
from uuid import uuid4

from service.embedded import Cluster
from tests.faults.relay import Relay
from tests.faults.surroundings import filled, frozen, small_disk, synchronous_replica
from tests.faults.wire import LOST, Door, request
from tests.operating import sql
from tests.postgres import reachable_tmp
from tests.server import Server

SILENCE_SECONDS = 4
FULL_SECONDS = 2
GREEDY_SECONDS = 3


class Node:
    def __init__(self, relay):
        self.relay, self.door, self.server, self.errors = relay, Door(), None, []

    async def start(self):
        await uninterrupted(self._launch)
        self.door.port = urlsplit(self.server.url).port

    def _launch(self):
        self.server = Server(database_url=self.relay.url, rate_limit=10**6)

    async def is_healthy(self):
        with suppress(*LOST):
            return (await self.door.ask(request("GET", "/health", "")))[0] == 200

    def kill(self):
        self.door.port = None
        if self.server:
            self.server.stop(signal.SIGKILL)
            self.errors += [line for line in self.server.log().splitlines() if '"level":"error"' in line]
            self.server = None


class Site:
    """Each fault returns once its cause has been taken away. No server is restarted unless it was killed."""

    def __init__(self, disk, cluster, nodes):
        self.disk, self.cluster, self.nodes = disk, cluster, nodes
        self.tables = []

    async def recovered(self):
        for node in self.nodes:
            while not await node.is_healthy():  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    @asynccontextmanager
    async def without_postgres(self, mode):
        for node in self.nodes:
            node.relay.port = None
        await uninterrupted(lambda: self.cluster.stop(mode))
        yield
        await uninterrupted(self.cluster.start)
        self._point_at_postgres()

    def _point_at_postgres(self):
        for node in self.nodes:
            node.relay.port = urlsplit(self.cluster.url).port

    async def kill_server(self, node):
        node.kill()
        await node.start()

    async def kill_server_between_commit_and_reply(self, node):
        await node.relay.lose_a_commit_reply(node.kill)
        await node.start()

    async def crash_postgres(self, _):
        async with self.without_postgres("immediate"):
            await asyncio.sleep(0.2)

    async def cut_clients(self, node):
        node.door.cut()

    async def cut_database(self, node):
        node.relay.cut()

    async def cut_database_between_commit_and_reply(self, node):
        await node.relay.lose_a_commit_reply()

    async def silence_database(self, node):
        with node.relay.silence():
            await asyncio.sleep(SILENCE_SECONDS)

    async def fill_disk(self, _):
        """PostgreSQL may stop of it, and is then started again as `moot serve` would."""
        with filled(self.disk):
            await asyncio.sleep(FULL_SECONDS)
        await uninterrupted(self.cluster.start)
        self._point_at_postgres()

    async def fail_over(self, _):
        """The primary freezes in mid-play, and its address moves to a replica that is promoted."""
        old = self.cluster
        folder = old.folder.path.with_name(f"postgres-{uuid4()}")
        self.cluster = await uninterrupted(lambda: synchronous_replica(old, folder))
        try:
            with frozen(old):
                await uninterrupted(lambda: sql(self.cluster.url, "SELECT pg_promote()"))
                self._point_at_postgres()
                await self.recovered()
        finally:
            await uninterrupted(lambda: old.stop("immediate"))
        shutil.rmtree(old.folder.path)

    async def greedy_seat(self, node):
        await self.tables[0].be_greedy(node.door.port, GREEDY_SECONDS)


FAULTS = [
    Site.kill_server,
    Site.kill_server_between_commit_and_reply,
    Site.crash_postgres,
    Site.cut_clients,
    Site.cut_database,
    Site.cut_database_between_commit_and_reply,
    Site.silence_database,
    Site.fill_disk,
    Site.fail_over,
    Site.greedy_seat,
]


@asynccontextmanager
async def new_site(faults=()):
    async with AsyncExitStack() as stack:
        disk = stack.enter_context(small_disk() if Site.fill_disk in faults else reachable_tmp())
        site = Site(disk, Cluster(disk / "postgres"), nodes := [])
        stack.callback(lambda: site.cluster.stop())
        site.cluster.start()
        nodes += [Node(await stack.enter_async_context(Relay(site.cluster.url))) for _ in range(2)]
        for node in nodes:
            stack.callback(node.kill)
        async with asyncio.TaskGroup() as starting:
            for node in nodes:
                starting.create_task(node.start())
        yield site


async def uninterrupted(work):
    """On a thread, since the relays must go on. It is seen through, so that no process is left without an owner."""
    working = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(working)
    finally:
        await asyncio.wait([working])
