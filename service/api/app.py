"""The ASGI application."""

import asyncio
import gc
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.types import ASGIApp

from projections.summary import format_stamp
from service.api.endpoint import handlers
from service.api.metrics import metrics
from service.api.observing import observed
from service.api.pages import PAGES
from service.api.problems import problem_for
from service.api.routes import ENDPOINTS
from service.logs import configure_logging
from service.moot import Moot
from service.settings import Settings

# Any origin may call: a token is never a cookie, so a page can do only what its own token allows.
CORS = CORSConfig(expose_headers=["ETag", "Retry-After", "X-Request-Id", "Content-Disposition"], max_age=7200)


def create_app() -> ASGIApp:
    """Each worker process calls this."""
    configure_logging()
    moot = Moot(Settings.inherited())

    @asynccontextmanager
    async def lifespan(_: Litestar) -> AsyncIterator[None]:
        _before_shutdown(moot.feed.close)
        _settle_in()
        async with moot.running():
            yield

    app = Litestar(
        handlers(moot, [*ENDPOINTS, *PAGES, metrics]),
        exception_handlers={Exception: problem_for},
        cors_config=CORS,
        lifespan=[lifespan],
        openapi_config=None,
        logging_config=None,
    )
    return moot.admission.metered(observed(app))


def _before_shutdown(end_streams: Callable[[], None]) -> None:
    """uvicorn waits for open responses before it tells the application that it is stopping."""
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):

        def stop(*arguments: Any, uvicorns: Any = signal.getsignal(number)) -> None:  # noqa: B008
            loop.call_soon_threadsafe(end_streams)
            uvicorns(*arguments)

        signal.signal(number, stop)


def _settle_in() -> None:
    format_stamp()
    tune_collector()
    # Work that is set aside on a thread must hand the interpreter back to the event loop promptly.
    sys.setswitchinterval(0.0001)


def tune_collector() -> None:
    # What is loaded by now stays for good, so the collector need not walk it again.
    gc.freeze()
    # Requests leave few cycles, and most of their objects are gone before this many are made.
    gc.set_threshold(20_000)
