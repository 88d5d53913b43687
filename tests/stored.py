"""Puts games that were played in memory, with seeded dice, into a server's database."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from random import SystemRandom
from uuid import uuid4

from msgspec.structs import replace

from domain.engine.conflict import before_opening
from domain.engine.events import Seated
from domain.engine.transaction import Transaction
from projections.summary import project
from service.store.appends import Append, Appends
from service.store.database import Database
from tests.game import GM, NOON, SPECTATOR, sender


def store(server, game):
    """Gives the conflict's path at a new table, and a client for each of the game's seats."""
    gm = server.new_table()
    named = {seat for each in game.written for seat in (each.entry.header.seat, *each.conflict.seating.values())}
    clients = {GM: gm, SPECTATOR: gm.invite(SPECTATOR, "spectator")}
    clients |= {seat: gm.invite(seat, physical_dice=True) for seat in sorted(named - set(clients))}
    id = str(uuid4())
    written = _rewritten(game, id, {seat: client.id for seat, client in clients.items()})
    projected = project(None, [(each.entry, each.conflict) for each in written])
    with ThreadPoolExecutor() as thread:  # The caller may be in an event loop of its own.
        thread.submit(
            asyncio.run, _append(server.database_url, Append(gm.table, None, written, projected, None))
        ).result()
    return f"/v1/conflicts/{id}", clients


def _rewritten(game, id, seat_ids):
    """The same entries, with real ids in place of the names by which a game in memory knows its seats."""
    transaction = Transaction(replace(before_opening(game.entries[0]), id=id), None, NOON, SystemRandom())
    for entry in game.entries:
        header = entry.header
        transaction.sender = sender(header.seat)._replace(seat=seat_ids[header.seat])
        events = [replace(e, seat=seat_ids.get(e.seat)) if isinstance(e, Seated) else e for e in entry.events]
        back_to = transaction.written[header.base - 1].conflict if header.base != header.version - 1 else None
        transaction.write(header.kind, events, back_to=back_to)
    return transaction.written


async def _append(url, append):
    database = Database(url)
    async with database.running():
        assert await Appends(database).append(append) is not None
