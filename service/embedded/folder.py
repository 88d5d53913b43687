"""The folder that a cluster lives in, and the user whom its programs run as."""

import os
import pwd
import subprocess
from contextlib import suppress
from fcntl import LOCK_EX, LOCK_NB, flock
from pathlib import Path
from stat import S_IXGRP, S_IXOTH
from typing import IO, Any


class EmbeddedError(Exception):
    """The embedded database cannot run. The message says why, and what to do."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.data = self.path / "data"
        try:
            self.user = _unprivileged(self.data) if os.geteuid() == 0 else None
            self._make()
        except OSError as error:
            raise _unusable(error) from error

    def open(self, name: str, mode: str = "a") -> IO[str]:
        """Open a file that only the cluster's user may read."""
        try:
            file = open(self.path / name, mode, opener=lambda path, flags: os.open(path, flags | os.O_NOFOLLOW, 0o600))  # noqa: SIM115
        except OSError as error:
            raise _unusable(error) from error
        self.hand_over(file.fileno())
        return file

    def write(self, name: str, text: str) -> None:
        with self.open(name, "w") as file:
            print(text, end="", file=file, flush=True)
            os.fsync(file)

    def make_private(self) -> None:
        """Restores the modes and the owner, which copying a folder often loses, and PostgreSQL insists on."""
        if self.user and self.data.stat().st_uid == 0:
            for path in (*self.data.rglob("*"), self.data):
                os.chown(path, *self.user, follow_symlinks=False)
        with suppress(OSError):
            (self.path / "password").chmod(0o600)
            self.data.chmod(0o700)
        if self.data.stat().st_mode & 0o027:
            raise EmbeddedError(
                f"PostgreSQL needs {self.data} to be private, and its mode cannot be set to 700. "
                "Move the data folder to a disk that keeps permissions, and make it your own."
            )

    def hand_over(self, file: Path | int) -> None:
        if self.user:
            os.chown(file, *self.user)

    def spawn(self, *command: str | Path, **options: Any) -> subprocess.Popen[bytes]:
        """Run a program as the cluster's user, away from the terminal's Ctrl-C and from the locale and PG* settings."""
        if self.user:
            options |= {"user": self.user[0], "group": self.user[1], "extra_groups": []}
        env = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
        return subprocess.Popen(command, cwd="/", env=env, stdin=subprocess.DEVNULL, start_new_session=True, **options)

    def reaches(self, path: Path) -> bool:
        return not self.user or self.spawn("/bin/sh", "-c", 'test -x "$0"', path).wait() == 0

    def _make(self) -> None:
        """The parent is Moot's data folder, which may get the search bit. Existing folders above it never change."""
        for folder in (*reversed(self.path.parents), self.path):
            if new := not folder.is_dir():
                folder.mkdir(0o700, exist_ok=True)
            if self.reaches(folder):
                continue
            if not new and (folder not in (self.path, self.path.parent) or folder == Path.home().resolve()):
                raise EmbeddedError(
                    f"PostgreSQL will not run as root, and other users cannot enter {folder}. "
                    "Choose a --data-dir outside it, such as /var/lib/moot, or run Moot as an ordinary user."
                )
            folder.chmod(folder.stat().st_mode | S_IXGRP | S_IXOTH)


def try_lock(file: IO[str]) -> bool:
    """Lock the file unless someone else has. The lock ends when its holders close the file or die."""
    try:
        flock(file, LOCK_EX | LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _unprivileged(data: Path) -> tuple[int, int]:
    """The ids that root runs PostgreSQL with: those of an existing cluster's owner, else of postgres or nobody."""
    if data.exists() and (owner := data.stat()).st_uid != 0:
        return owner.st_uid, owner.st_gid
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            user = pwd.getpwnam(name)
            return user.pw_uid, user.pw_gid
    raise EmbeddedError("PostgreSQL will not run as root, and there is no user `nobody`. Run Moot as an ordinary user.")


def _unusable(error: OSError) -> EmbeddedError:
    return EmbeddedError(
        f"Cannot use {error.filename}: {error.strerror}. Choose a --data-dir that is a folder of your own."
    )
