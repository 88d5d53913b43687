"""A table's seats, and the hashes of their tokens."""

from datetime import datetime
from itertools import chain, count
from typing import Any, Final
from uuid import uuid4

from msgspec.structs import replace

from domain.engine.transaction import Role, Sender
from domain.messages import Message
from domain.refusals import Missing, Refused
from service.store.database import Connection, is_id

MAX_SEATS: Final = 2000
MAX_DEVICES: Final = 20


class Seat(Message):
    """A place at a table. It is `claimed` once it has swapped the token that the GM gave it for one of its own."""

    id: str
    table: str
    name: str
    role: Role
    physical_dice: bool
    ref: str | None
    reissued_at: datetime | None
    claimed: bool

    @property
    def sender(self) -> Sender:
        return Sender(self.id, self.name, self.role, self.physical_dice)


SEAT_COLUMNS: Final = """s.id, s.table_id, s.name, s.role, s.physical_dice, s.ref, s.reissued_at,
    EXISTS (SELECT FROM tokens k WHERE (k.table_id, k.seat_id) = (s.table_id, s.id) AND k.private)"""


class Seats:
    def __init__(self, connection: Connection, table: str) -> None:
        self._connection, self._table = connection, table

    async def get(self, seat: str) -> Seat:
        if row := is_id(seat) and await self._run(
            f"SELECT {SEAT_COLUMNS} FROM seats s WHERE table_id = %s AND id = %s", seat
        ):
            return Seat(*row)
        raise Missing("no_such_seat", "There is no such seat at this table.")

    async def add(self, name: str, role: Role, physical_dice: bool, ref: str | None, token_hash: str) -> Seat:
        if await self._count("seats") >= MAX_SEATS:
            raise Refused("too_many_seats", f"A table has {MAX_SEATS:,} seats at the most.")
        seat = str(uuid4())
        name = await self._free_name(name, seat)
        await self._run("INSERT INTO seats VALUES (%s, %s, %s, %s, %s, %s)", seat, name, role, physical_dice, ref)
        return await self.add_token(seat, token_hash)

    async def save(self, seat: Seat) -> Seat:
        if seat.name != (await self.get(seat.id)).name:
            seat = replace(seat, name=await self._free_name(seat.name, seat.id))
        await self._connection.execute(
            "UPDATE seats SET (name, role, physical_dice, ref) = (%s, %s, %s, %s) WHERE table_id = %s AND id = %s",
            [seat.name, seat.role, seat.physical_dice, seat.ref, self._table, seat.id],
        )
        return seat

    async def delete(self, seat: str) -> None:
        await self._run("DELETE FROM seats WHERE table_id = %s AND id = %s", seat)

    async def require_a_gm(self) -> None:
        if not await self._count("seats", "AND role = 'gm'"):
            raise Refused("last_gm", "A table must keep at least one GM seat.")

    async def add_token(self, seat: str, token_hash: str, private: bool = False) -> Seat:
        if await self._count("tokens", "AND seat_id = %s", seat) >= MAX_DEVICES:
            raise Refused(
                "too_many_devices", f"A seat has {MAX_DEVICES} tokens at the most; ask the GM to re-issue it."
            )
        await self._run("INSERT INTO tokens VALUES (%s, %s, %s, %s)", seat, token_hash, private)
        return await self.get(seat)

    async def holds(self, seat: str, token_hash: str) -> bool:
        return bool(await self._count("tokens", "AND seat_id = %s AND hash = %s", seat, token_hash))

    async def knows(self, token_hash: str) -> bool:
        """At any table, since a token alone must say whose it is."""
        return bool((await self._connection.execute("SELECT FROM tokens WHERE hash = %s", [token_hash])).rowcount)

    async def revoke(self, seat: str, token_hash: str) -> None:
        await self._run("DELETE FROM tokens WHERE table_id = %s AND seat_id = %s AND hash = %s", seat, token_hash)

    async def reissue(self, seat: str, token_hash: str) -> Seat:
        await self._run("DELETE FROM tokens WHERE table_id = %s AND seat_id = %s", seat)
        await self._run("UPDATE seats SET reissued_at = now() WHERE table_id = %s AND id = %s", seat)
        return await self.add_token(seat, token_hash)

    async def _free_name(self, name: str, seat: str) -> str:
        row = await self._run("SELECT array_agg(name) FROM seats WHERE table_id = %s AND id <> %s", seat)
        taken = {each.casefold() for each in (row and row[0]) or ()}
        numbered = (f"{name[:115]} {nth}" for nth in count(2))
        return next(each for each in chain([name], numbered) if each.casefold() not in taken)

    async def _count(self, rows: str, where: str = "", *params: object) -> int:
        row = await self._run(f"SELECT count(*) FROM {rows} WHERE table_id = %s {where}", *params)
        return int(row[0]) if row else 0

    async def _run(self, sql: str, *params: object) -> tuple[Any, ...] | None:
        """The table's id is each statement's first parameter."""
        cursor = await self._connection.execute(sql, [self._table, *params])
        return await cursor.fetchone() if cursor.description else None
