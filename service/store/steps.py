"""A table's log as a series of steps: each request, with the conflict as it left it."""

from contextlib import suppress
from typing import Final

from domain.engine.conflict import Conflict, before_opening
from projections.characters import Step
from service.shares import aside
from service.store.database import Database
from service.store.log import Damaged, Log, Placed
from service.store.summaries import Summaries, as_damage

ENTRIES_IN_A_PAGE: Final = 200
CONFLICTS_IN_A_PAGE: Final = 4

# A page never ends among the entries of one amendment.
_PAGE: Final = """
    SELECT position, conflict_id, version FROM entries WHERE table_id = %(table)s AND position > %(after)s
    AND position < coalesce((SELECT min(position) FROM entries WHERE table_id = %(table)s AND position > %(enough)s
                             AND amends IS NULL AND repeats IS NULL), %(endless)s)
    ORDER BY position
"""
_OPENED: Final = "SELECT position FROM entries WHERE table_id = %s AND conflict_id = %s AND version = 1"


class Steps:
    def __init__(self, database: Database, log: Log, summaries: Summaries) -> None:
        self._database, self._log, self._summaries = database, log, summaries

    async def page(self, table: str, after: int) -> tuple[list[Step], int]:
        """The next steps, and the position that they reach. A conflict whose log is damaged is passed over."""
        asked = {"table": table, "after": after, "enough": after + ENTRIES_IN_A_PAGE, "endless": 2**62}
        versions: dict[str, list[int]] = {}
        for position, conflict, version in await self._database.rows(_PAGE, asked):
            if conflict not in versions and len(versions) == CONFLICTS_IN_A_PAGE:
                break
            versions.setdefault(conflict, []).append(version)
            after = position
        steps: list[Step] = []
        for conflict, run in versions.items():
            with suppress(Damaged), as_damage("it does not replay"):
                steps += await self._of_conflict(table, conflict, run[0], run[-1])
        return sorted(steps, key=lambda step: step.position), after

    async def _of_conflict(self, table: str, id: str, first: int, last: int) -> list[Step]:
        """The steps of one conflict.

        A state that builds on one from before the page is looked up, and the rest are folded.
        """
        entries = await self._log.between(table, id, first - 1, last)
        if first == 1:
            known, opened = {0: before_opening(entries[0].entry)}, entries[0].position
        else:
            jumps = [entry.header.version for _, entry in entries if entry.header.base < first]
            known = {version: await self._summaries.at(table, id, version) for version in jumps}
            [(opened,)] = await self._database.rows(_OPENED, [table, id])
        return await aside(lambda: _steps(entries, known, opened))


def _steps(entries: list[Placed], known: dict[int, Conflict], opened: int) -> list[Step]:
    steps: list[Step] = []
    for position, entry in entries:
        header = entry.header
        if not (conflict := known.get(header.version)):
            before = known[header.version - 1]
            before = before.rewound_to(known[header.base]) if header.goes_back else before
            conflict = known[header.version] = before.after(entry)
        if steps and (header.amends or header.repeats):
            header = steps.pop().header
        steps.append(Step(position, header, conflict, opened))
    return steps
