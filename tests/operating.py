"""Help for the tests of the command line."""

import os
import shutil
import time
from contextlib import contextmanager
from importlib.resources import files
from threading import Event, Thread
from unittest.mock import patch

import psycopg

from service.store.backup import tables_of
from tests.example import adjust

LATER_REVISION = """
from alembic import op

revision, down_revision = "9999", "{newest}"

def upgrade():
    op.execute("SELECT pg_sleep(0.5)")
    op.execute("ALTER TABLE tables ADD shout text")
    op.execute("UPDATE tables SET shout = upper(name)")
"""


def sql(url, statement, *params):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, params or None)
        return cursor.fetchall() if cursor.description else None


def everything(url, columns="t::text"):
    """Every row of Moot's, as text."""
    with psycopg.connect(url) as connection:
        tables = tables_of(connection)
        return {table: sorted(connection.execute(f"SELECT {columns} FROM {table} t")) for table in tables}


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def failure(result):
    """The message of a command that must fail plainly."""
    assert result.returncode in (1, 2) and "Traceback" not in result.stderr, result.stderr
    return result.stderr


def success(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_migrations(folder):
    return shutil.copytree(files("migrations"), folder / "migrations", ignore=shutil.ignore_patterns("__pycache__"))


@contextmanager
def a_later_moot(folder):
    """Commands that are started in the block know one more revision of the schema, which is slow to apply."""
    versions = copy_migrations(folder) / "versions"
    newest = max(versions.glob("*.py")).name.partition("_")[0]
    (versions / "9999_later.py").write_text(LATER_REVISION.format(newest=newest))
    with patch.dict(os.environ, PYTHONPATH=str(folder)):
        yield


@contextmanager
def busy(gm, conflict):
    """Commands pour into a conflict all through the block, and each must be accepted."""
    done, statuses = Event(), []

    def play():
        while not done.wait(0.005):
            body = {"command": adjust(5 + len(statuses) % 2)}
            statuses.append(gm.request("POST", f"{conflict}/commands", body).status_code)

    (player := Thread(target=play)).start()
    try:
        yield
    finally:
        done.set()
        player.join()
    assert {*statuses} == {201}
