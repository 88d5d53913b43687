"""This machine's disk: getting a file onto it so that it survives a power cut, and knowing when it is full."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Final

_FULL_BELOW_BYTES: Final = 17 * 2**20
"""PostgreSQL's write-ahead log grows by 16 MiB at a time."""


def is_full(folder: Path | str) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < _FULL_BELOW_BYTES
    return False


def flush(file: IO[Any]) -> None:
    file.flush()
    _sync(file.fileno())


def flush_folder(folder: Path) -> None:
    """Makes a new name in it last. Windows cannot open a folder, and journals the name itself."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. A network drive may not know this call, and has no more to offer.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
