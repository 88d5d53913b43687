"""`moot backup` and `moot restore`. A backup is a zip file: a manifest, and each table in COPY's text format."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from shutil import copyfileobj
from tempfile import mkstemp
from typing import IO, Final, Literal, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
import psycopg
from click import ClickException
from psycopg.sql import SQL, Composed, Identifier

from service.store.database import Row
from service.store.schema import Schema, schema_of

TABLES: Final = ("tables", "seats", "tokens", "entries", "events", "summaries", "checkpoints")
"""Of every revision of the schema, each after those that it refers to."""
_MANIFEST: Final = "moot-backup.json"
_SCRATCH: Final = "moot_restore"
_SETTINGS: Final = "SET datestyle = ISO; SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0"

Connection = psycopg.Connection[Row]


class Part(msgspec.Struct):
    columns: list[str]
    rows: int


class Manifest(msgspec.Struct):
    format: Literal[1]
    revision: str
    made_at: datetime
    parts: dict[str, Part]

    def __str__(self) -> str:
        tables, entries = self.parts["tables"].rows, self.parts["entries"].rows
        return f"Tables: {tables:,}. Entries: {entries:,}. As of {self.made_at:%Y-%m-%d %H:%M:%S} UTC."


class Backup(NamedTuple):
    archive: ZipFile
    manifest: Manifest


def back_up(url: str, path: Path, *, overwrite: bool) -> Manifest:
    """One snapshot, at the revision that the database has. It holds up no server."""
    with _written_whole(path, overwrite) as file, schema_of(url) as schema:
        schema.connection.execute(f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; {_SETTINGS}")
        if not (revision := schema.revision()):
            raise ClickException("Moot has never used this database, so there is nothing to back up.")
        manifest = Manifest(1, revision, datetime.now(UTC), {})
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            for table, columns in _columns(schema.connection).items():
                with archive.open(f"{table}.tsv", "w", force_zip64=True) as member:
                    manifest.parts[table] = Part(columns, _copy_out(schema.connection, table, columns, member))
            archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
    return manifest


@contextmanager
def opened_backup(path: Path) -> Iterator[Backup]:
    """Reads all of the file first, so that no database is touched for one that is unsound."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = msgspec.json.decode(archive.read(_MANIFEST), type=Manifest)
            missing = {f"{table}.tsv" for table in ("tables", "entries", *manifest.parts)} - {*archive.namelist()}
            sound = not missing and {"tables", "entries"} <= {*manifest.parts} and not archive.testzip()
        except (BadZipFile, KeyError, EOFError, OSError, RuntimeError, ValueError, zlib.error):
            sound = False
        if not sound:
            raise ClickException(f"{path} is not a Moot backup, or is damaged or cut short. Nothing was changed.")
        yield Backup(archive, manifest)


def restore(url: str, backup: Backup, *, overwrite: bool) -> None:
    """In one transaction. Running servers go on reading the old data until it commits."""
    with schema_of(url) as schema:
        connection, revision = schema.connection, backup.manifest.revision
        if revision not in schema.known:
            raise ClickException(f"The backup's schema ({revision}) is newer than this Moot. Upgrade Moot.")
        connection.execute(_SETTINGS)
        schema.migrate()
        connection.execute("LOCK tables IN EXCLUSIVE MODE")
        if not overwrite and connection.execute("SELECT FROM tables LIMIT 1").rowcount:
            raise ClickException("This database already has tables of play. Add --overwrite to erase them for good.")
        connection.execute("DELETE FROM tables")
        if revision == schema.newest:
            _load(connection, backup)
        else:
            _load_older(schema, backup)
        connection.execute(f"ANALYZE {', '.join(_columns(connection))}")


def _load(connection: Connection, backup: Backup) -> None:
    if {table: {*part.columns} for table, part in backup.manifest.parts.items()} != {
        table: {*columns} for table, columns in _columns(connection).items()
    }:
        raise ClickException("The backup's columns are not those of its schema. Nothing was changed.")
    for table, part in backup.manifest.parts.items():
        statement = SQL("COPY {} FROM STDIN").format(_with_columns(table, part.columns))
        with backup.archive.open(f"{table}.tsv") as member, connection.cursor().copy(statement) as copy:
            copyfileobj(member, copy)


def _load_older(schema: Schema, backup: Backup) -> None:
    """Loads it at its own revision in a scratch schema, migrates it there, and moves the rows across."""
    connection = schema.connection
    [(search_path,)] = connection.execute("SHOW search_path")
    connection.execute(f"CREATE SCHEMA {_SCRATCH}; SET LOCAL search_path = {_SCRATCH}")
    schema.migrate(backup.manifest.revision)
    _load(connection, backup)
    schema.migrate()
    connection.execute("SELECT set_config('search_path', %s, true)", [search_path])
    for table, columns in _columns(connection).items():
        parts = _with_columns(table, columns), SQL(", ").join(map(Identifier, columns)), Identifier(_SCRATCH, table)
        connection.execute(SQL("INSERT INTO {} SELECT {} FROM {}").format(*parts))
    connection.execute(f"DROP SCHEMA {_SCRATCH} CASCADE")


def _columns(connection: Connection) -> dict[str, list[str]]:
    """Of those tables that the schema has."""
    sql = """SELECT array_agg(attname::text ORDER BY attnum) FROM pg_attribute
             WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped AND attgenerated = ''"""
    return {table: columns for table in TABLES for (columns,) in connection.execute(sql, [table]) if columns}


def _with_columns(table: str, columns: list[str]) -> Composed:
    return SQL("{} ({})").format(Identifier(table), SQL(", ").join(map(Identifier, columns)))


def _copy_out(connection: Connection, table: str, columns: list[str], member: IO[bytes]) -> int:
    cursor = connection.cursor()
    with cursor.copy(SQL("COPY {} TO STDOUT").format(_with_columns(table, columns))) as copy:
        member.writelines(copy)
    return cursor.rowcount


@contextmanager
def _written_whole(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """The file gets its name only once it is all on disk. Only its owner may read it."""
    path = path.resolve()
    _require_free(path, overwrite)
    descriptor, draft = mkstemp(".part", f".{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file)
        _require_free(path, overwrite)
        Path(draft).replace(path)
        os.fsync(folder := os.open(path.parent, os.O_RDONLY))
        os.close(folder)
    finally:
        Path(draft).unlink(missing_ok=True)


def _require_free(path: Path, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise ClickException(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise ClickException(f"{path} is not an ordinary file.")
    if path.exists() and not overwrite:
        raise ClickException(f"{path} already exists. Choose another name, or add --overwrite.")
