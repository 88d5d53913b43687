"""A pool of connections. Whatever keeps the database from answering raises `psycopg.OperationalError`, and soon.

A watch closes the pool while the database is away, so that each request fails at once, however many are queued. It
never limits a statement that the database is still working on. Timeouts cannot do its job: libpq's are TCP's, which a
pooler, a proxy or the kernel of a frozen server keeps happy, and `statement_timeout` needs a server that still runs.
"""

import asyncio
import re
import socket
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from functools import cache
from time import monotonic
from typing import Any, Final
from weakref import WeakKeyDictionary, WeakValueDictionary

import structlog
from psycopg import AsyncConnection, Error, OperationalError
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import DiskFull, ReadOnlySqlTransaction
from psycopg.types.string import TextLoader
from psycopg_pool import AsyncConnectionPool

from service.shares import turn
from service.store.batcher import Batcher
from service.store.disk import is_full

POOL_SIZE: Final = 8
WAIT_SECONDS: Final = 2.0
"""For a connection from the pool, and for the watch's own question."""
OVERDUE_SECONDS: Final = 1.0
WATCH_SECONDS: Final = 0.1
SLICE_BYTES: Final = 128 * 1024
# A seat is charged for its statements by the clock. Most of a quick one's time is spent waiting for the event loop, and
# most of a very slow one's for a lock.
_QUICK_SECONDS: Final = 0.005
_MOST_CHARGED_SECONDS: Final = 0.25

Row = tuple[Any, ...]
Params = Sequence[Any] | Mapping[str, Any]
Connection = AsyncConnection[Row]

is_id = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}").fullmatch
log = structlog.get_logger()


class Database:
    def __init__(self, url: str, folder: str | None = None) -> None:
        """`folder` holds the database, if that is the embedded one."""
        self._url, self._folder, self._options = url, folder, _OPTIONS | among_hosts(url)
        self._address: dict[str, Any] = {}
        """The one of the URL's addresses that last answered, so that no new connection waits for a silent one."""
        self._pool = self._new_pool()
        self._in_use: dict[Connection, float] = {}
        self._backends: WeakKeyDictionary[Connection, int] = WeakKeyDictionary()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._checks = Batcher(self._check_for_all)
        self._failed = self._answered = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        if among_hosts(self._url):
            await self._working_backends()  # Finds the one that answers.
        await self._pool.open()
        watch = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watch.cancel()
            await asyncio.wait([watch])
            await self._pool.close(WAIT_SECONDS)

    async def rows(self, sql: str, params: Params = ()) -> list[Row]:
        """One statement, committed by itself."""
        async with self.connection() as connection:
            return await (await connection.execute(sql, params)).fetchall()

    async def require_writable(self) -> None:
        """Raises what a write would, and stores nothing. Those who ask at the same moment share one check."""
        await self._checks(None)

    async def slice(self, sql: str, params: Mapping[str, Any], limit: int = 2**62) -> tuple[list[Row], bool]:
        """A query's first rows, until they have `SLICE_BYTES`, and whether they do.

        It is ordered by its first column, `step`, and its column `body` has most of a row's bytes. It compares `step`
        with `{after}`, which stands for that of the row before, and at first for the parameter `after`.
        """
        rows = await self.rows(_sliced(sql), {**params, "rows": limit})
        return [row[2:] for row in rows], bool(rows) and rows[-1][1] >= SLICE_BYTES

    async def slices(self, sql: str, params: Mapping[str, Any], limit: int = 2**62) -> AsyncIterator[list[Row]]:
        """One `slice` after another. No connection is held in between."""
        while limit:
            rows, filled = await self.slice(sql, params, limit)
            if not rows:
                return
            yield rows
            params, limit = {**params, "after": rows[-1][0]}, limit - len(rows) if filled else 0

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        """A request waits for its seat's turn, so that no seat or table holds much of the pool."""
        async with turn() as meter, self._from_pool() as connection:
            started = monotonic()
            yield connection
            if meter and (seconds := monotonic() - started - _QUICK_SECONDS) > 0:
                meter.charge(min(seconds, _MOST_CHARGED_SECONDS))

    @asynccontextmanager
    async def _from_pool(self) -> AsyncIterator[Connection]:
        pool = self._pool
        try:
            connection = await pool.getconn()
        except OperationalError as error:
            self._failed = True
            raise self._named(error) from None
        self._in_use[connection] = monotonic()
        try:
            yield connection
            self._answered = True
        except Error as error:
            if not connection.closed and not isinstance(error, ReadOnlySqlTransaction):
                raise
            # What broke one connection, or left it with a demoted primary, has likely done so to the idle ones too.
            self._failed, self._address = True, {}
            await pool.drain()
            raise self._named(error) from error
        finally:
            del self._in_use[connection]
            await pool.putconn(connection)

    @asynccontextmanager
    async def transaction(self, table: str | None = None) -> AsyncIterator[Connection]:
        """Those that name one table take turns, so that they hold only one connection while its row is locked."""
        alone = self._turns.setdefault(table, asyncio.Lock()) if table else nullcontext()
        async with alone, self.connection() as connection, connection.transaction():
            yield connection

    async def _check_for_all(self, askers: list[None]) -> list[None]:
        async with self.connection() as connection:
            if (await connection.execute(_WRITABLE, prepare=False)).rowcount:
                raise OperationalError("Commits are waiting for a replica that does not answer.")
        return askers

    def _named(self, error: Error) -> OperationalError:
        """A database that a full disk has stopped cannot say so itself."""
        if isinstance(error, DiskFull) or (self._folder and is_full(self._folder)):
            return DiskFull("The database's disk is full.")
        return OperationalError(f"The database is away ({type(error).__name__}).")

    def _new_pool(self) -> AsyncConnectionPool[Connection]:
        return AsyncConnectionPool(
            self._url,
            kwargs=lambda: self._options | self._address,
            min_size=2,
            max_size=POOL_SIZE,
            timeout=WAIT_SECONDS,
            reconnect_timeout=WAIT_SECONDS,
            configure=self._configure,
            open=False,
        )

    async def _configure(self, connection: Connection) -> None:
        for kind in ("uuid", "json"):
            connection.adapters.register_loader(kind, TextLoader)
        self._in_use[connection] = monotonic()
        try:
            # Behind a pooler, `connection.info.backend_pid` is an invented number.
            [(self._backends[connection],)] = await (await connection.execute(_SESSION, prepare=False)).fetchall()
        finally:
            del self._in_use[connection]

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            overdue = {each: since for each, since in self._in_use.items() if since < monotonic() - OVERDUE_SECONDS}
            if overdue or self._failed:
                await self._look_into(overdue)

    async def _look_into(self, overdue: Mapping[Connection, float]) -> None:
        self._failed = self._answered = False
        working = await self._working_backends()
        if working is None and not self._answered:
            await self._wait_out()
        elif working is not None and overdue:
            for each, since in overdue.items():
                if self._in_use.get(each) == since and not each.closed and self._backends.get(each) not in working:
                    _cut(each)
            await asyncio.sleep(OVERDUE_SECONDS / 2)

    async def _wait_out(self) -> None:
        log.warning("lost the database")
        for connection in self._in_use:
            _cut(connection)
        await self._pool.close(WATCH_SECONDS)
        while await self._working_backends() is None:  # noqa: ASYNC110
            await asyncio.sleep(WATCH_SECONDS)
        await (pool := self._new_pool()).open()
        self._pool = pool
        log.info("the database is back")

    async def _working_backends(self) -> set[int] | None:
        """Asks on a new connection which of the others the database is serving. None means that it did not answer."""
        try:
            # `connect_timeout` bounds this, for each address in turn.
            async with await AsyncConnection.connect(self._url, **self._options | self._address) as connection:
                late = asyncio.get_running_loop().call_later(WAIT_SECONDS, _cut, connection)
                try:
                    rows = await (await connection.execute(_WORKING, prepare=False)).fetchall()
                finally:
                    late.cancel()
                info = connection.info
                self._address = {"host": info.host, "hostaddr": info.hostaddr, "port": info.port}
                return {pid for (pid,) in rows}
        except (Error, OSError):
            self._address = {}
            return None


def among_hosts(url: str) -> dict[str, Any]:
    """For a URL with several hosts, the options that pass over those that are replicas or silent."""
    given = conninfo_to_dict(url)
    if "," not in f"{given.get('host')}{given.get('hostaddr')}":
        return {}
    return {"target_session_attrs": given.get("target_session_attrs", "read-write"), "connect_timeout": 2}


@cache
def _sliced(sql: str) -> str:
    """Rows are found one by one, since a sum over a window would read them all before it cut any."""
    size = "coalesce(octet_length(found.body::text), 0) + 200"  # The other columns are about that long.
    return f"""
        WITH RECURSIVE slice AS (
            SELECT 1 AS n, {size} AS bytes, * FROM ({sql.format(after="%(after)s")} LIMIT 1) AS found
            UNION ALL
            SELECT n + 1, bytes + {size}, found.*
            FROM slice, LATERAL ({sql.format(after="slice.step")} LIMIT 1) AS found
            WHERE n < %(rows)s AND bytes < {SLICE_BYTES})
        SELECT * FROM slice"""


def _cut(connection: Connection) -> None:
    """Whoever waits on the connection sees it break. Closing it would take the socket from under them."""
    with suppress(Error, OSError):
        line = socket.socket(fileno=connection.fileno())
        try:
            line.shutdown(socket.SHUT_RDWR)
        finally:
            line.detach()


_OPTIONS: Final[dict[str, Any]] = {
    "autocommit": True,
    "prepare_threshold": 0,
    "connect_timeout": 2,
    "client_encoding": "utf8",
    "fallback_application_name": "moot",
}

# The first statement finds commits that hang. The second fails where all is read-only, and the last on a full disk,
# since its 256 KB do not fit in its memory and go to a temporary file.
_WRITABLE: Final = """
    SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query_start < now() - interval '2s';
    UPDATE tables SET epoch = epoch WHERE false;
    SET LOCAL work_mem = '64kB';
    SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), '{256}'))
"""

_WORKING: Final = (
    "SELECT pid FROM pg_stat_activity WHERE state NOT LIKE 'idle%' OR state_change > now() - interval '1s'"
)

# An acknowledged command must be on disk, and the append must see what committed while it waited for its locks.
# A process that vanishes in mid-transaction must not keep its table locked.
_SESSION: Final = """
    SELECT pg_backend_pid();
    SET timezone = 'UTC';
    SET jit = off;
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '5s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""
