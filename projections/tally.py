"""Counts of a conflict's open dice, undos, amendments and disputes, by seat."""

from collections.abc import Mapping
from typing import Final, Literal

from msgspec.structs import replace

from domain.engine.commands import Amend, Dispute, Undo
from domain.engine.events import Rolled
from domain.engine.log import Entry
from domain.messages import EVERYONE, Message

THE_GM: Final = ""
"""Stands for a seat where the GM rolled for an unseated participant, or for nobody."""


class Faces(Message):
    """How often each face came up, for one seat's dice of one kind."""

    seat: str
    source: Literal["server", "physical"]
    sides: int
    counts: list[int]


class Tally(Message):
    faces: tuple[Faces, ...] = ()
    entries: dict[str, dict[str, int]] = {}
    """For each seat, how many undos, amendments and disputes it made."""


def tallied(tally: Tally, entry: Entry, seating: Mapping[str, str]) -> Tally:
    """Undone rolls stay counted, for they were rolled. Dice that an amendment kept are not counted again."""
    header, faces = entry.header, tally.faces
    if header.kind != "play" and isinstance(entry.command, Undo | Amend | Dispute):
        made = tally.entries.get(seat := header.seat or THE_GM, {})
        return replace(tally, entries=tally.entries | {seat: made | {header.kind: made.get(header.kind, 0) + 1}})
    for event in entry.events:
        if type(event) is Rolled and event.audience == EVERYONE and len(event.faces) > len(event.kept):
            faces = _counted(faces, event, seating.get(event.participant or "", THE_GM))
    return tally if faces is tally.faces else Tally(faces, tally.entries)


def _counted(all_faces: tuple[Faces, ...], roll: Rolled, seat: str) -> tuple[Faces, ...]:
    source: Literal["server", "physical"] = "physical" if roll.source == "physical" else "server"
    others, counts = [], [0] * roll.sides
    for each in all_faces:
        if each.seat == seat and each.sides == roll.sides and each.source == source:
            counts = each.counts.copy()
        else:
            others.append(each)
    for face in roll.faces:
        counts[face - 1] += 1
    for face in roll.kept:
        counts[face - 1] -= 1
    return *others, Faces(seat, source, roll.sides, counts)
