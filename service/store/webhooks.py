"""A table's webhooks, each with its place in the log, and the handles by which they mention players."""

from base64 import b64encode
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from secrets import token_bytes
from typing import Final, Literal, NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

from domain.messages import Message
from domain.refusals import Missing, Refused
from service.store.appends import Once, key_reused
from service.store.database import Database, Row, is_id
from service.store.tables import no_such_table

MAX_WEBHOOKS: Final = 10
LEASE_SECONDS: Final = 6
CLAIMS_FOR_A_RECEIVER: Final = 16
TABLES_IN_A_SWEEP: Final = 500
GIVE_UP_AFTER: Final = timedelta(days=3)
SECRET_PREFIX: Final = "whsec_"

WebhookFormat = Literal["json", "discord", "slack"]
Send = Literal["everything", "turns"]


class Webhook(Message):
    """A webhook, of whose address only the `host` is ever shown.

    It has yet to deal with `behind` entries. One that is `retrying` tries again at `retry_at`, and one that is `paused`
    keeps its place until the GM resumes it. `last_error` stays after the trouble has passed.
    """

    id: str
    host: str
    format: WebhookFormat
    send: Send
    state: Literal["active", "retrying", "paused"]
    behind: int
    created_at: datetime
    delivered_at: datetime | None
    last_error: str | None
    last_error_at: datetime | None
    retry_at: datetime | None


class Handles(Message):
    """The ids by which turn notices mention this seat: a Discord user ID, and a Slack member ID."""

    discord: str | None = None
    slack: str | None = None


class Place(NamedTuple):
    """All of the log up to `cursor` has been sent, and `sent` parts of the request after it."""

    cursor: int
    sent: int


@dataclass(frozen=True, repr=False)
class Target:
    """What it takes to send to a webhook. Its `url` and `secret` must never be logged."""

    table: str
    id: str
    url: str
    format: WebhookFormat
    send: Send
    secret: str
    console_url: str
    place: Place


@dataclass
class Claim:
    target: Target
    lease: str
    failures: int
    receiver: str
    """Its host and port."""


class Attempt(NamedTuple):
    """How a POST went, and how many seconds to `wait` before the next. `error` is a sentence for the GM."""

    error: str | None = None
    wait: float = 0
    gone: bool = False


_POSITION: Final = "(SELECT position FROM tables WHERE id = w.table_id)"
_SHOWN: Final = f"""id, url, format, send,
    CASE WHEN paused THEN 'paused' WHEN failures > 0 THEN 'retrying' ELSE 'active' END, {_POSITION} - cursor,
    created_at, delivered_at, last_error, last_error_at,
    CASE WHEN failures > 0 AND lease IS NULL AND NOT paused THEN due_at END"""
_TARGET: Final = "table_id, id, url, format, send, secret, console_url, cursor, sent"
_RECEIVER: Final = "split_part(url, '/', 3)"
_LEASE_END: Final = f"now() + interval '{LEASE_SECONDS} seconds'"
_THE_ONE: Final = "table_id = %(table)s AND id = %(id)s"

_ADD: Final = """
    INSERT INTO webhooks (table_id, cursor, id, url, format, send, secret, console_url, seat_id, key, fingerprint)
    SELECT id, position, %s, %s, %s, %s, %s, %s, %s, %s, %s FROM tables WHERE id = %s FOR KEY SHARE
"""

# A process that is sending has its lease voided, and no other can start until that lease would have lapsed.
_CHANGE: Final = f"""
    UPDATE webhooks w SET
        url = coalesce(%(url)s, url), send = coalesce(%(send)s, send), paused = coalesce(%(paused)s, paused),
        cursor = CASE WHEN %(skip)s THEN {_POSITION} ELSE cursor END,
        sent = CASE WHEN %(skip)s OR send <> %(send)s THEN 0 ELSE sent END,
        due_at = CASE WHEN lease IS NOT NULL THEN due_at END, failures = 0, failing_since = NULL,
        lease = CASE WHEN lease IS NOT NULL THEN gen_random_uuid() END
    WHERE {_THE_ONE} RETURNING {_SHOWN}
"""

_WAKE: Final = f"""
    UPDATE webhooks SET due_at = now() WHERE (table_id, id) IN (
        SELECT table_id, id FROM webhooks w
        WHERE table_id = ANY (%s::uuid[]) AND due_at IS NULL AND NOT paused AND cursor < {_POSITION}
        FOR UPDATE SKIP LOCKED)
    RETURNING 1
"""

_CLAIM: Final = f"""
    WITH due AS MATERIALIZED (
        SELECT table_id, id, due_at, {_RECEIVER} AS receiver FROM webhooks
        WHERE (failures > 0) = %s AND due_at <= now() AND NOT paused AND {_RECEIVER} <> ALL (%s::text[])
        ORDER BY due_at LIMIT %s FOR UPDATE SKIP LOCKED),
    queued AS (SELECT table_id, id, row_number() OVER (PARTITION BY receiver ORDER BY due_at) AS nth FROM due)
    UPDATE webhooks SET lease = gen_random_uuid(), due_at = {_LEASE_END}
    WHERE (table_id, id) IN (SELECT table_id, id FROM queued WHERE nth <= {CLAIMS_FOR_A_RECEIVER})
    RETURNING {_TARGET}, lease, failures, {_RECEIVER}
"""

_FAILED: Final = """
    lease = NULL, due_at = now() + %(wait)s, paused = %(gone)s OR coalesce(failing_since < now() - %(patience)s, false),
    failures = failures + 1, failing_since = coalesce(failing_since, now()), last_error = %(why)s, last_error_at = now()
"""

AFTER_A_RESTORE: Final = f"""
    UPDATE webhooks w SET cursor = {_POSITION}, sent = 0, due_at = NULL, lease = NULL,
        failures = 0, failing_since = NULL
"""
"""What a backup's webhook had yet to send, the server that it came from may have sent since."""


class Webhooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self, table: str) -> list[Webhook]:
        sql = f"SELECT {_SHOWN} FROM webhooks w WHERE table_id = %s ORDER BY created_at"
        return [*map(_shown, await self._database.rows(sql, [table]))]

    async def get(self, table: str, id: str) -> Webhook:
        return _shown(await self._the_one(f"SELECT {_SHOWN} FROM webhooks w WHERE {_THE_ONE}", table, id))

    async def target(self, table: str, id: str) -> Target:
        return _target(await self._the_one(f"SELECT {_TARGET} FROM webhooks WHERE {_THE_ONE}", table, id))

    async def add(
        self, table: str, url: str, format: WebhookFormat, send: Send, console_url: str, once: Once | None
    ) -> Target:
        """It starts at the end of the log."""
        seat, key, fingerprint = once or (None, None, None)
        async with self._database.transaction(table) as connection:
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext('webhooks'), hashtext(%s))", [table])
            sql = "SELECT id, fingerprint, seat_id = %s AND key = %s FROM webhooks WHERE table_id = %s"
            others = await (await connection.execute(sql, [seat, key, table])).fetchall()
            id, first_request, repeated = next((row for row in others if row[2]), (str(uuid4()), fingerprint, False))
            if first_request != fingerprint:
                raise key_reused()
            if not repeated:
                if len(others) >= MAX_WEBHOOKS:
                    raise Refused("too_many_webhooks", f"A table has {MAX_WEBHOOKS} webhooks at the most; delete one.")
                secret = SECRET_PREFIX + b64encode(token_bytes(32)).decode()
                row = [id, url, format, send, secret, console_url, seat, key, fingerprint, table]
                if not (await connection.execute(_ADD, row)).rowcount:
                    raise no_such_table()
        return await self.target(table, id)

    async def change(
        self, table: str, id: str, *, url: str | None, send: Send | None, paused: bool | None, skip: bool
    ) -> Webhook:
        """None leaves a setting as it is. Any change ends a backoff."""
        return _shown(await self._the_one(_CHANGE, table, id, url=url, send=send, paused=paused, skip=skip))

    async def delete(self, table: str, id: str) -> None:
        await self._the_one(f"DELETE FROM webhooks WHERE {_THE_ONE} RETURNING id", table, id)

    async def note_test(self, target: Target, error: str | None) -> None:
        """A test that gets through ends a backoff."""
        through = "delivered_at = now(), due_at = CASE WHEN failures > 0 AND lease IS NULL THEN now() ELSE due_at END"
        changes = "last_error = %(why)s, last_error_at = now()" if error else through
        sql = f"UPDATE webhooks SET {changes} WHERE {_THE_ONE} RETURNING id"
        await self._the_one(sql, target.table, target.id, why=error)

    async def tables_after(self, table: str | None) -> tuple[list[str], str | None]:
        """The next tables that have webhooks, and where to go on from. None is the start."""
        sql = "SELECT DISTINCT table_id FROM webhooks WHERE table_id > %s ORDER BY table_id LIMIT %s"
        tables = [id for (id,) in await self._database.rows(sql, [table or "0" * 32, TABLES_IN_A_SWEEP])]
        return tables, tables[-1] if len(tables) == TABLES_IN_A_SWEEP else None

    async def wake(self, tables: Collection[str]) -> None:
        """Makes these tables' webhooks due, if they are idle and the log has moved on."""
        await self._database.rows(_WAKE, [f"{{{','.join(tables)}}}"])

    async def claim(self, most: int, held: Collection[Claim], *, failing: bool) -> list[Claim]:
        """Those that have been due for longest, but for any whose receiver has its share of those `held` already."""
        busy = [each for each, n in Counter(claim.receiver for claim in held).items() if n >= CLAIMS_FOR_A_RECEIVER]
        rows = await self._database.rows(_CLAIM, [failing, busy, most])
        return [Claim(_target(row[:-3]), *row[-3:]) for row in rows]

    async def renew(self, claim: Claim) -> bool:
        return await self._if_held(claim, f"due_at = {_LEASE_END}")

    async def advance(self, claim: Claim, place: Place, *, delivered: bool) -> bool:
        changes = "cursor = %(cursor)s, sent = %(sent)s, failures = 0, failing_since = NULL"
        return await self._if_held(claim, changes + ", delivered_at = now()" * delivered, **place._asdict())

    async def release(self, claim: Claim, attempt: Attempt) -> None:
        wait = timedelta(seconds=attempt.wait) if attempt.wait else None
        changes = _FAILED if attempt.error else "lease = NULL, due_at = now() + %(wait)s::interval"
        await self._if_held(claim, changes, wait=wait, why=attempt.error, gone=attempt.gone, patience=GIVE_UP_AFTER)

    async def handles(self, table: str, seat: str) -> Handles:
        sql = "SELECT discord, slack FROM handles WHERE table_id = %s AND seat_id = %s"
        return Handles(*next(iter(await self._database.rows(sql, [table, seat])), ()))

    async def save_handles(self, table: str, seat: str, handles: Handles) -> None:
        sql = """INSERT INTO handles
                 SELECT table_id, id, %s, %s FROM seats WHERE table_id = %s AND id = %s FOR KEY SHARE
                 ON CONFLICT (table_id, seat_id) DO UPDATE SET discord = excluded.discord, slack = excluded.slack
                 RETURNING 1"""
        await self._database.rows(sql, [handles.discord, handles.slack, table, seat])

    async def mentions(self, target: Target) -> dict[str | None, list[str]]:
        """The handles on the target's service, by seat. Those of the GMs are also under None."""
        sql = """SELECT s.id, role = 'gm', CASE %s::text WHEN 'discord' THEN discord WHEN 'slack' THEN slack END
                 FROM handles h JOIN seats s ON (s.table_id, s.id) = (h.table_id, h.seat_id) WHERE h.table_id = %s"""
        rows = [row for row in await self._database.rows(sql, [target.format, target.table]) if row[2]]
        gms: dict[str | None, list[str]] = {None: [handle for _, is_gm, handle in rows if is_gm]}
        return gms | {seat: [handle] for seat, _, handle in rows}

    async def _if_held(self, claim: Claim, changes: str, **params: object) -> bool:
        sql = f"UPDATE webhooks SET {changes} WHERE {_THE_ONE} AND lease = %(lease)s RETURNING 1"
        held = {"table": claim.target.table, "id": claim.target.id, "lease": claim.lease}
        return bool(await self._database.rows(sql, held | params))

    async def _the_one(self, sql: str, table: str, id: str, **params: object) -> Row:
        if rows := is_id(id) and await self._database.rows(sql, {"table": table, "id": id} | params):
            return rows[0]
        raise Missing("no_such_webhook", "There is no such webhook at this table.")


def _shown(row: Row) -> Webhook:
    return Webhook(row[0], urlsplit(row[1]).hostname or "", *row[2:])


def _target(row: Row) -> Target:
    table, id, url, format, send, secret, console_url, cursor, sent = row
    return Target(table, id, url, format, send, secret, console_url, Place(cursor, sent))
