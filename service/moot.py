"""The parts of one server process, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from service.api.access import Access
from service.api.admission import Admission
from service.api.limits import STREAMS_FOR_A_SEAT, AtOnce
from service.feed import Feed
from service.referee import Referee
from service.settings import Settings
from service.store.appends import Appends
from service.store.database import Database
from service.store.drafts import Drafts
from service.store.house_rules import HouseRules
from service.store.log import Log
from service.store.roster import Rosters
from service.store.seats import Seats
from service.store.steps import Steps
from service.store.summaries import Summaries
from service.store.tables import Tables
from service.store.tallies import Tallies
from service.store.webhooks import Webhooks
from service.webhooks.dispatcher import Dispatcher
from service.webhooks.reader import Reader


class Moot:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.database_url, settings.embedded_in)
        self.tables = Tables(self.database)
        self.log = Log(self.database)
        self.summaries = Summaries(self.database, self.log)
        self.feed = Feed(self.log, self.summaries, self.tables)
        self.referee = Referee(Appends(self.database), self.log, self.summaries, self.feed)
        self.rosters = Rosters(self.database, Steps(self.database, self.log, self.summaries))
        self.drafts = Drafts(self.database)
        self.house_rules = HouseRules(self.database)
        self.tallies = Tallies(self.database, self.summaries)
        self.webhooks = Webhooks(self.database)
        self.admission = Admission(settings.rate_limit)
        reader = Reader(self.log, self.summaries, self.feed)
        self.dispatcher = Dispatcher(settings, self.webhooks, reader, self.feed, self.admission.shares)
        self.access = Access(settings, self.tables)
        most = settings.rate_limit and STREAMS_FOR_A_SEAT
        self.streams = AtOnce(most, "too_many_streams", f"A seat can have {most} streams and long polls open.")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self.database.running(), self.dispatcher.running():
            poll = asyncio.create_task(self.feed.poll_forever())
            try:
                yield
            finally:
                poll.cancel()
                await asyncio.wait([poll])

    @asynccontextmanager
    async def changing_seats(self, table: str) -> AsyncIterator[Seats]:
        async with self.tables.changing(table) as seats:
            yield seats
        self.seats_changed(table)

    def seats_changed(self, table: str) -> None:
        """This process stops trusting what it knew at once; the others follow within a second."""
        self.access.forget()
        self.feed.seats_changed(table)
