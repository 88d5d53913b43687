"""A table's characters: what each conflict and each edit does to them, and the record that it leaves."""

from datetime import datetime
from typing import Any, Final, Generic, Literal, NamedTuple, TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from domain.engine.conflict import Conflict
from domain.engine.log import Header
from domain.messages import Message, Sheet
from domain.rulesets import RULESETS
from projections.sheets import AnyFields, differences, merged

EXTRA: Final = "extra:"
"""Starts the id of a participant who exists for one conflict only, and is never saved."""

M = TypeVar("M", bound=Sheet)
Cause = Literal["created", "edited", "retired", "cast", "played", "corrected"]


class Saved(Message, Generic[M]):
    """A character as they are now. `conflict` is the last to have been opened of those that they are in."""

    ruleset: str
    sheet: M
    seat: str | None = None
    template: bool = False
    retired: bool = False
    revision: int = 0
    conflict: str | None = None
    opened: int = 0
    """The position in the table's log at which that conflict opened."""

    @property
    def key(self) -> tuple[str, str]:
        return self.ruleset, self.sheet.id


class Appearance(Message, Generic[M]):
    """A character in one conflict, as far as the roster has taken account of it."""

    sheet: M
    seat: str | None
    settled: int
    """Once they are in a later conflict, a correction that goes back before this version does not reach them."""
    before: Saved[M] | None
    """What they go back to if their entrance is undone."""


class Change(Message, kw_only=True):
    """What changed a character: an edit `by` the GM, or the entry at `version` of a `conflict`."""

    at: datetime
    by: str
    cause: Cause
    text: str
    conflict: str | None = None
    version: int | None = None


class Revision(Change, kw_only=True):
    """A character as one change left them. `changes` says how the sheet differs from the one before."""

    revision: int
    sheet: AnyFields
    seat: str | None
    template: bool
    retired: bool
    changes: list[str]


class Step(NamedTuple):
    """One request in the table's log, and the conflict as it left it."""

    position: int
    header: Header
    """Of its first entry."""
    conflict: Conflict
    opened: int
    """The position at which the conflict opened."""

    def change(self, cause: Cause, verb: str) -> Change:
        header, text = self.header, f"{verb} in “{self.conflict.title}”."
        where: dict[str, Any] = {"conflict": header.conflict, "version": header.version}
        return Change(at=header.at, by=header.seat_name, cause=cause, text=text, **where)


class Roster:
    """Some of a table's characters while they are being changed, and the revisions that are to be stored."""

    def __init__(
        self,
        characters: dict[tuple[str, str], Saved[Any]],
        appearances: dict[str, dict[str, Appearance[Any]]],
        upgraded_at: int = 0,
    ) -> None:
        self.characters, self.appearances, self._upgraded_at = characters, appearances, upgraded_at
        self.revisions: list[tuple[str, Revision]] = []

    def save(self, saved: Saved[Any], change: Change) -> Saved[Any]:
        """It makes a revision if the sheet, the seat, or being a template or retired, has changed."""
        was = self.characters.get(saved.key)
        now = {"sheet": saved.sheet, "seat": saved.seat, "template": saved.template, "retired": saved.retired}
        if not was or any(getattr(was, field) != value for field, value in now.items()):
            saved = replace(saved, revision=was.revision + 1 if was else 1)
            fields = {field: getattr(change, field) for field in change.__struct_fields__} | to_builtins(now)
            changes = differences(was.sheet, saved.sheet) if was else []
            self.revisions.append((saved.ruleset, Revision(**fields, revision=saved.revision, changes=changes)))
        self.characters[saved.key] = saved
        return saved

    def follow(self, step: Step) -> None:
        game, known = step.conflict.ruleset, self.appearances.setdefault(step.conflict.id, {})
        cast = {each.id: game.sheet_of(each) for each in step.conflict.standing.cast if not each.id.startswith(EXTRA)}
        for id in known.keys() - cast.keys():
            self._undo_entrance(step, self.characters[game.id, id], known.pop(id))
        for id, sheet in cast.items():
            saved = self.characters.get((game.id, id))
            known[id] = self._play(step, saved, known[id], sheet) if saved and id in known else self._enter(step, sheet)

    def _enter(self, step: Step, sheet: Sheet) -> Appearance[Any]:
        conflict, seat = step.conflict, step.conflict.owners.get(sheet.id)
        was = self.characters.get((conflict.ruleset.id, sheet.id))
        if not was or not (was.template or was.opened > step.opened):
            revision = was.revision if was else 0
            cast = Saved(conflict.ruleset.id, sheet, seat, False, False, revision, conflict.id, step.opened)
            self.save(cast, step.change("cast", "Cast"))
        return Appearance(sheet, seat, conflict.version, was)

    def _play(self, step: Step, saved: Saved[Any], known: Appearance[Any], sheet: Sheet) -> Appearance[Any]:
        """Only what changed is carried to the roster, so an edit or another conflict's changes are kept as well."""
        conflict, seat = step.conflict, step.conflict.owners.get(sheet.id)
        if (sheet, seat) == (known.sheet, known.seat):
            return known
        latest, settled = saved.conflict == conflict.id, Appearance(sheet, seat, conflict.version, known.before)
        # Moot 0.1 carried nothing over from an older conflict, and its GMs will have made up for that by hand.
        too_old = step.position <= self._upgraded_at or (step.header.goes_back and step.header.base < known.settled)
        if saved.template or (too_old and not latest):
            return settled
        if not latest and not conflict.standing.finished:
            return known
        carried = merged(RULESETS[saved.ruleset], saved.sheet, known.sheet, sheet)
        saved = replace(saved, sheet=carried, seat=seat if latest and seat != known.seat else saved.seat)
        self.save(
            saved, step.change("corrected", "Corrected") if step.header.goes_back else step.change("played", "Changed")
        )
        return settled if latest else replace(settled, settled=known.settled)

    def _undo_entrance(self, step: Step, saved: Saved[Any], known: Appearance[Any]) -> None:
        if saved.conflict == step.conflict.id and not saved.template:
            before = known.before or Saved(saved.ruleset, known.sheet, retired=True)
            sheet = merged(RULESETS[saved.ruleset], saved.sheet, known.sheet, before.sheet)
            change = step.change("corrected", "Taken out of the cast")
            self.save(replace(before, sheet=sheet, revision=saved.revision), change)
