"""A table's log as a spectator reads it: a request at a time, with the changes in who is awaited."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from domain.engine.conflict import Conflict
from domain.messages import Viewer
from service.api.replies import Entry
from service.feed import Feed, Posted
from service.store.log import Log
from service.store.summaries import Summaries
from service.store.tables import no_such_table

REQUESTS_IN_A_PAGE: Final = 20
_LEAVE_THE_TURN_ALONE: Final = frozenset({"roll", "talk", "reveal", "dispute", "label"})


class Turn(NamedTuple):
    """A change in who is awaited. It `calls` them to play, unless it is the same turn and some have merely answered."""

    conflict: Conflict
    calls: bool

    @property
    def prompt(self) -> str:
        game = self.conflict.ruleset
        return game.prompt(game.view(self.conflict.game, Viewer()))

    @property
    def seats(self) -> list[str | None]:
        """Those who must answer. None is the GM."""
        return [*dict.fromkeys(seat for _, seat in _awaited(self.conflict))]


class Request(NamedTuple):
    """The entries that were written together. Nobody was ever awaited between two of them."""

    entries: Sequence[Entry]
    title: str
    turn: Turn | None


class Reader:
    def __init__(self, log: Log, summaries: Summaries, feed: Feed) -> None:
        self._log, self._summaries, self._feed = log, summaries, feed

    async def page(self, table: str, cursor: int) -> list[Request]:
        """Whole requests, and at least one if there is any."""
        ends, posts = await self._log.ends_of_requests(table, cursor, REQUESTS_IN_A_PAGE), list[Posted]()
        while ends and (reached := cursor + len(posts)) < ends[0]:
            if not (more := await self._feed.page(table, reached, ends[-1] - reached)):
                raise no_such_table()
            posts += more
        states = {(post.conflict.id, post.conflict.version): post.conflict for post in posts}

        async def state(id: str, version: int) -> Conflict:
            if (id, version) not in states:
                states[id, version] = await self._summaries.at(table, id, version)
            return states[id, version]

        requests = []
        for start, end in pairwise([cursor, *(end for end in ends if end <= cursor + len(posts))]):
            own = posts[start - cursor : end - cursor]
            entries, turn = [Entry.of(post.position, post.entry, post.strike, Viewer()) for post in own], None
            if any(entry.kind not in _LEAVE_THE_TURN_ALONE for entry in entries):
                id, first, last = entries[0].conflict, entries[0].version, entries[-1].version
                turn = _turn(await state(id, first - 1) if first > 1 else None, await state(id, last))
            requests.append(Request(entries, own[0].conflict.title, turn))
        return requests


def _turn(before: Conflict | None, after: Conflict) -> Turn | None:
    was, now = {*_awaited(before)} if before else set(), {*_awaited(after)}
    if was == now and (before is not None and before.standing.finished) == after.standing.finished:
        return None
    return Turn(after, calls=before is None or before.turn != after.turn or not now <= was)


def _awaited(conflict: Conflict) -> list[tuple[str | None, str | None]]:
    """Each awaited participant, paired with their seat. The GM is a pair of Nones."""
    standing = conflict.standing
    players = [(each, conflict.seating.get(each)) for each in standing.waiting_for]
    return [*players, (None, None)] if standing.waiting_for_gm else [*players]
