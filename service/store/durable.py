"""Getting a file of our own onto the disk, so that it survives a power cut."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any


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
