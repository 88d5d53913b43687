"""One PostgreSQL cluster: making it, starting it and stopping it."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from fcntl import LOCK_EX, flock
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import psycopg

from service.embedded.binaries import Binaries, find_binaries
from service.embedded.folder import EmbeddedError, Folder, try_lock

HOST = "127.0.0.1"
PATIENCE_SECONDS = 120
PID_LINE, PORT_LINE = 0, 3  # in postmaster.pid
STOP_SIGNALS = {"fast": signal.SIGINT, "immediate": signal.SIGQUIT}
INITDB_OPTIONS = ("--username=moot", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-instructions")
SETTINGS = f"\nlisten_addresses = '{HOST}'\nunix_socket_directories = ''\nlog_checkpoints = off\n"


class Cluster:
    """All of a cluster's processes inherit one lock. Unlike a pid, which may be reused, it tells whether any lives."""

    def __init__(self, folder: Path, binaries: Binaries | None = None) -> None:
        self.folder = Folder(folder)
        self._chosen = binaries
        self._process: subprocess.Popen[bytes] | None = None
        self._pid: str | None = None

    @property
    def url(self) -> str:
        return f"postgresql://moot:{self._read('password')}@{HOST}:{self._read('port')}/postgres?sslmode=disable"

    def start(self) -> None:
        """Adopt the running server, or else start one, making the cluster first if there is none."""
        if self.folder.data.exists() and not self._read("password"):
            raise EmbeddedError(f"The database's password is missing. Put {self.folder.path / 'password'} back.")
        self._wait("answer", lambda: self._is_down() or self._answers())
        if self._answers():
            self._keep_port(self._pid_file()[PORT_LINE])
            self._pid = None if self._is_down() else self._pid_file()[PID_LINE]
            return
        binaries = self._binaries()
        if not self.folder.data.exists():
            self._create(binaries)
        self.folder.make_private()
        self._launch(binaries)

    def stop(self, mode: Literal["fast", "immediate"] = "fast") -> None:
        """Stop the server cleanly, or with `immediate` as a crash would."""
        if not self._is_down():
            with suppress(ProcessLookupError, IndexError):  # It has only just started, or is on its way out.
                os.kill(int(self._pid_file()[PID_LINE]), STOP_SIGNALS[mode])
        if self._process:
            self._process.send_signal(STOP_SIGNALS[mode])
            self._process.wait()
        self._wait("stop", self._is_down)

    def was_killed(self) -> bool:
        """One that was stopped has removed its pid file, and one that was started by hand never held the lock."""
        return self._is_down() and self._pid_file()[:1] == [self._pid]

    def _binaries(self) -> Binaries:
        major = int(self._read("data/PG_VERSION").split(".")[0] or 0)
        return self._chosen or find_binaries(major or None, lambda b: b.from_wheel or self.folder.reaches(b.path))

    def _within_reach(self, binaries: Binaries, spare: Path) -> Path:
        """Root may have installed the wheel where the cluster's user cannot go."""
        return (binaries if self.folder.reaches(binaries.path) else binaries.copy_to(spare / "binaries")).path

    def _create(self, binaries: Binaries) -> None:
        draft, password = self.folder.path / "draft", self.folder.path / "password"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(0o700)
        self.folder.hand_over(draft)
        self.folder.write(password.name, secrets.token_hex(24))
        # initdb passes its own path to a shell unescaped, so a copy must stay out of a folder with such a name.
        with TemporaryDirectory(dir=None if set('"$`\\') & set(str(draft)) else draft.parent) as spare:
            Path(spare).chmod(0o711)
            initdb = self._within_reach(binaries, Path(spare)) / "initdb"
            if self._run(initdb, "-D", draft, f"--pwfile={password}", *INITDB_OPTIONS).wait():
                raise self._failure("could not make its cluster")
        with self.folder.open("draft/postgresql.conf") as settings:
            settings.write(SETTINGS)
        draft.rename(self.folder.data)

    def _launch(self, binaries: Binaries) -> None:
        postgres = self._within_reach(binaries, self.folder.path) / "postgres"
        self._keep_port(str(_free_port(int(self._read("port") or 0))))
        (self.folder.data / "postmaster.pid").unlink(missing_ok=True)
        process = self._run(postgres, "-D", self.folder.data, "-p", self._read("port"))
        self._wait("start", lambda: process.poll() is not None or "ready" in self._pid_file())
        if not self._answers():
            self.stop()
            raise self._failure("failed to start")
        self._pid = str(process.pid)

    def _keep_port(self, port: str) -> None:
        if port != self._read("port"):
            self.folder.write("port", port)

    def _run(self, *command: str | Path) -> subprocess.Popen[bytes]:
        with self.folder.open("running.lock") as running, self.folder.open("postgres.log") as log:
            flock(running, LOCK_EX)
            self._process = self.folder.spawn(*command, stdout=log, stderr=log, pass_fds=[running.fileno()])
        return self._process

    def _is_down(self) -> bool:
        with self.folder.open("running.lock") as running:
            return try_lock(running)

    def _answers(self) -> bool:
        """Ask at the pid file's port, so that a server started by hand is found too."""
        try:
            with psycopg.connect(self.url, port=self._pid_file()[PORT_LINE], connect_timeout=5) as connection:
                [(directory,)] = connection.execute("SHOW data_directory")
        except (IndexError, psycopg.OperationalError):
            return False
        # A copy of the folder has the same port and password as its original.
        return Path(directory).resolve() == self.folder.data.resolve()

    def _pid_file(self) -> list[str]:
        return [line.strip() for line in self._read("data/postmaster.pid").splitlines()]

    def _read(self, name: str) -> str:
        try:
            return (self.folder.path / name).read_text(errors="replace").strip()
        except FileNotFoundError:
            return ""

    def _wait(self, verb: str, done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not done():
            if time.monotonic() > deadline:
                raise self._failure(f"did not {verb} within {PATIENCE_SECONDS} seconds")
            time.sleep(0.02)

    def _failure(self, what: str) -> EmbeddedError:
        tail = "\n".join(self._read("postgres.log").splitlines()[-10:])
        return EmbeddedError(f"PostgreSQL {what}. Its log, {self.folder.path / 'postgres.log'}, ends:\n{tail}")


def _free_port(preferred: int) -> int:
    with suppress(OSError), socket.create_server((HOST, preferred)) as probe:
        return int(probe.getsockname()[1])
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])
