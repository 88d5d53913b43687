"""Opening a database for a command, and bringing its schema up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Final

import psycopg
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from service.store.database import Row

_MIGRATION_LOCK: Final = int.from_bytes(b"moot")
_BAD_URL: Final = (
    "The database URL should look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
    "In a password, write @ as %40, / as %2F, a space as %20 and % as %25."
)


class UnfitDatabase(Exception):
    """This program cannot safely use the database."""


class Schema:
    """The schema within one transaction of `connection`."""

    def __init__(self, connection: psycopg.Connection[Row], for_alembic: Connection) -> None:
        self.connection, self._for_alembic = connection, for_alembic
        self._config = Config(attributes={"connection": for_alembic})
        self._config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
        self.known = [script.revision for script in ScriptDirectory.from_config(self._config).walk_revisions()]
        self.newest = self.known[0]

    def revision(self) -> str | None:
        revision = MigrationContext.configure(self._for_alembic).get_current_revision()
        if revision and revision not in self.known:
            raise UnfitDatabase(f"The database's schema ({revision}) is newer than this Moot. Upgrade Moot.")
        return revision

    def migrate(self, to: str = "head") -> None:
        """Of servers that start at once, one does it while the rest wait."""
        self.connection.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        self.connection.execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
        self.revision()
        command.upgrade(self._config, to)


@contextmanager
def schema_of(url: str) -> Iterator[Schema]:
    """All that is done to it is committed together, or not at all."""
    _require_well_formed(url)
    with psycopg.connect(url, connect_timeout=10, client_encoding="utf8") as raw:
        if (encoding := raw.info.parameter_status("server_encoding")) != "UTF8":
            raise UnfitDatabase(f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")
        try:
            with create_engine("postgresql+psycopg://", creator=lambda: raw, poolclass=NullPool).begin() as connection:
                yield Schema(raw, connection)
        except DBAPIError as error:
            raise error.orig or error from None


def migrate(url: str) -> None:
    with schema_of(url) as schema:
        schema.migrate()


def require_up_to_date(url: str) -> None:
    with schema_of(url) as schema:
        if schema.revision() != schema.newest:
            raise UnfitDatabase("The database's schema is missing or out of date. Run `moot migrate` first.")


def _require_well_formed(url: str) -> None:
    """libpq's own errors quote what it could not read, and the host or port that a password has spilled into."""
    try:
        parts = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise UnfitDatabase(_BAD_URL) from None
    if "@" in f"{parts.get('host')}{parts.get('dbname')}" or str(parts.get("port", "")).strip("0123456789,"):
        raise UnfitDatabase(_BAD_URL)
