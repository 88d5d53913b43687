"""Logging to stderr: readable on a terminal, and JSON anywhere else."""

import logging
import sys
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime

import msgspec
import structlog
from structlog.typing import EventDict, Processor

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def configure_logging() -> None:
    shared: list[Processor] = [
        _add_request_and_time,
        structlog.processors.add_log_level,
        # A plain traceback, since a richer one would print local variables, and with them tokens.
        structlog.processors.format_exc_info,
    ]
    render: Processor = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else _as_json
    structlog.configure(
        [*shared, render],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=lambda *_: _Stderr(),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler(sys.stderr)
    formatter = structlog.stdlib.ProcessorFormatter
    libraries.setFormatter(formatter(processors=[formatter.remove_processors_meta, render], foreign_pre_chain=shared))
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)


class _Stderr:
    """A line that cannot be written, to a full disk or a closed terminal, must not stop what it tells of."""

    def info(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(f"{line}\n")

    warning = error = critical = info


def _add_request_and_time(_: object, __: str, line: EventDict) -> EventDict:
    line["request_id"], line["timestamp"] = request_id.get(), datetime.now(UTC)
    return line


def _as_json(_: object, __: str, line: EventDict) -> str:
    return _encode(line).decode()


_encode = msgspec.json.Encoder(enc_hook=repr).encode
