"""`moot rebuild`."""

import asyncio

from rich.console import Console
from rich.progress import track

from service.store.database import Database
from service.store.rebuild import every_conflict, rebuild_conflict


def rebuild_all(url: str, *, check: bool) -> tuple[int, list[str]]:
    """How many conflicts there are, and those whose projections differed from their logs."""

    async def run() -> tuple[int, list[str]]:
        database = Database(url)
        async with database.running():
            conflicts = await every_conflict(database)
            in_turn = track(conflicts, "Replaying", console=Console(stderr=True))
            different = [id for table, id in in_turn if await rebuild_conflict(database, table, id, check=check)]
        return len(conflicts), different

    return asyncio.run(run())
