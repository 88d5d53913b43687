"""`moot rebuild`."""

import click
from rich.console import Console
from rich.progress import track

from service.store.database import Database
from service.store.log import Damaged
from service.store.rebuild import every_conflict, forget_tallies, lost_entries, rebuild_conflict


async def rebuild_all(url: str, *, check: bool) -> bool:
    """Prints what is wrong, and gives whether all is sound now."""
    database, different, damaged = Database(url), [], []
    async with database.running():
        conflicts = await every_conflict(database)
        for table, conflict in track(conflicts, "Replaying", console=Console(stderr=True)):
            try:
                if await rebuild_conflict(database, table, conflict, check=check):
                    different.append(f"{conflict}: its projections {'differ' if check else 'differed'} from its log")
            except Damaged as damage:
                damaged.append(f"{conflict}: its log is damaged: {damage}")
        if not check:
            await forget_tallies(database)
        lost = [f"Table {table}: entries lost: {count}" for table, count in (await lost_entries(database)).items()]
    for line in (*different, *damaged, *lost):
        click.echo(line)
    verdict = "Different" if check else "Repaired"
    click.echo(f"Conflicts replayed: {len(conflicts)}. {verdict}: {len(different)}. Damaged: {len(damaged)}.")
    if damaged or lost:
        click.echo("A log cannot be rebuilt. Restore a backup from before the damage.")
    return not (damaged or lost or (check and different))
