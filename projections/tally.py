"""Counts of a table's open dice, undos, amendments and disputes, by seat."""

from collections.abc import Iterable
from typing import Final, Literal

from domain.engine.events import Rolled
from domain.messages import Message

THE_GM: Final = ""
"""Stands for a seat where the GM rolled for an unseated participant, or for nobody."""
OTHERS: Final = "others"
"""Stands for any seat once there are `MAX_ROWS`. Such dice count toward the table's figures alone."""
MAX_ROWS: Final = 2000
MOST_SIDES: Final = 100

Source = Literal["server", "physical"]


class Faces(Message):
    """How often each face came up, for one seat's dice of one kind."""

    seat: str
    source: Source
    sides: int
    counts: list[int]


class Tally(Message):
    faces: tuple[Faces, ...] = ()
    entries: dict[str, dict[str, int]] = {}
    """For each seat, how many undos, amendments and disputes it made."""


def tallied(tally: Tally, rolls: Iterable[tuple[str, Rolled]], made: Iterable[tuple[str, str, int]]) -> Tally:
    """Adds seats' rolls, and their counts of each kind of entry. Dice that an amendment kept are not counted again."""
    rows = {(each.seat, each.source, each.sides): [*each.counts] for each in tally.faces}
    for seat, roll in rolls:
        if roll.sides > MOST_SIDES:
            continue
        source: Source = "physical" if roll.source == "physical" else "server"
        has_room = len(rows) < MAX_ROWS or (seat, source, roll.sides) in rows
        counts = rows.setdefault((seat if has_room else OTHERS, source, roll.sides), [0] * roll.sides)
        for face in roll.faces:
            counts[face - 1] += 1
        for face in roll.kept:
            counts[face - 1] -= 1
    entries = {seat: {**kinds} for seat, kinds in tally.entries.items()}
    for seat, kind, count in made:
        kinds = entries.setdefault(seat, {})
        kinds[kind] = kinds.get(kind, 0) + count
    return Tally(tuple(Faces(*key, counts) for key, counts in rows.items() if any(counts)), entries)
