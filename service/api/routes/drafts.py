"""Preparing conflicts in secret: drafts, those who wait in their wings, and warnings about a setup."""

import re
from collections.abc import Iterator
from typing import Any, Final, Literal

from msgspec.structs import replace

from domain.engine.transaction import Transaction
from domain.messages import Message, Sheet, tag_of
from domain.refusals import Refused
from domain.ruleset import Ruleset
from domain.text import Id, capitalised
from projections.characters import EXTRA, Saved
from projections.sheets import AnyFields, differences
from service.api.call import Call
from service.api.endpoint import GM, endpoint
from service.api.inputs import Malformed
from service.api.opening import as_of_now, opening, sheets_in, under_house_rules, up_to_date
from service.api.replies import Conflict
from service.api.requests import Faces
from service.store.drafts import BasedOn, Draft, DraftSummary, Plan, RevisionNumber
from service.store.roster import MAX_CHARACTERS, matched

MAX_DEPTH: Final = 16


class DraftRequest(Plan):
    """A conflict to prepare. `setup` and the sheets in `wings` may be unfinished, and `seats` covers both.

    `based_on` has the roster's revision that each saved character's sheet was made from, by default the present one.
    What happens to them after that revision is added to their sheet when the draft is read or opened.

    With `revision`, the request is refused if the draft has been saved since that revision.
    """

    revision: RevisionNumber | None = None


class DraftList(Message):
    """A table's drafts, the last changed first."""

    items: list[DraftSummary]


class DraftOpening(Message):
    """What is settled only when a draft opens: the conflict that it `follows`, and any physical dice."""

    follows: Id | None = None
    faces: Faces = ()


class Waiting(Message):
    """Someone in the wings, who has `entered` if they are in the cast already.

    Send `command` to bring them in. It is null in a game that nobody can join.
    """

    sheet: AnyFields
    seat: str | None
    command: AnyFields | None
    entered: bool


class Wings(Message):
    """The GM's `notes`, and those who wait to be brought in, from the `draft` that a conflict was opened from."""

    draft: str | None
    notes: str
    items: list[Waiting]


class WarningsRequest(Message):
    """A setup to look over.

    `based_on` is as in a draft: the revision that each saved character's sheet was made from.
    """

    setup: AnyFields
    based_on: BasedOn = {}


class SetupWarning(Message):
    """Something that is allowed, but may be a mistake."""

    code: Literal["rules", "fallen", "replaces_sheet", "known_name"]
    text: str
    participant: str | None = None


class WarningList(Message):
    """The warnings about a setup that would open."""

    items: list[SetupWarning]


@endpoint("POST /v1/tables/{table}/drafts", GM, 201, [422], idempotent=True)
async def create_draft(call: Call, body: DraftRequest) -> Draft:
    """Save a draft. Only a GM can learn of it."""
    _require_shallow([body.setup, body.wings])
    return await call.moot.drafts.add(call.table, await as_of_now(call, body, Plan()), call.once)


@endpoint("GET /v1/tables/{table}/drafts", GM)
async def list_drafts(call: Call) -> DraftList:
    """List the drafts."""
    return DraftList(await call.moot.drafts.all(call.table))


@endpoint("GET /v1/tables/{table}/drafts/{draft}", GM)
async def get_draft(call: Call) -> Draft:
    """Read a draft. Its saved characters have the wounds and gains that they have had since it was written."""
    return await up_to_date(call, await call.moot.drafts.get(call.table, call.path["draft"]))


@endpoint("PUT /v1/tables/{table}/drafts/{draft}", GM, errors=[409])
async def save_draft(call: Call, body: DraftRequest) -> Draft:
    """Replace a draft."""
    _require_shallow([body.setup, body.wings])
    earlier = await call.moot.drafts.get(call.table, call.path["draft"])
    return await call.moot.drafts.replace(call.table, earlier.id, await as_of_now(call, body, earlier), body.revision)


@endpoint("DELETE /v1/tables/{table}/drafts/{draft}", GM, 204)
async def delete_draft(call: Call) -> None:
    """Delete a draft. The conflicts that were opened from it lose its wings and notes, and nothing else."""
    await call.moot.drafts.delete(call.table, call.path["draft"])


@endpoint("POST /v1/tables/{table}/drafts/{draft}/open", GM, 201, [422], idempotent=True)
async def open_draft(call: Call, body: DraftOpening) -> Conflict:
    """Open a conflict from a draft. The draft stays, and can be opened again."""

    async def decide() -> Transaction:
        draft: Draft = await get_draft.route(call)
        cast = sheets_in(replace(draft, wings=[]))
        seats = {who: seat for who, seat in draft.seats.items() if who in cast}
        fields = {"title": draft.title, "setup": draft.setup, "seats": seats, "ref": draft.ref, "faces": body.faces}
        try:
            new = await under_house_rules(call, fields | {"follows": body.follows or draft.follows})
        except Malformed as fault:
            raise _incomplete(fault) from None
        transaction = await opening(call, new)
        await call.moot.drafts.note_opening(call.table, draft.id, transaction.conflict.id)
        return transaction

    _, conflict = await call.moot.referee.open(call.table, call.once, decide)
    return call.shown(conflict)


@endpoint("GET /v1/conflicts/{id}/wings", GM)
async def get_wings(call: Call) -> Wings:
    """Read the notes and the wings of the draft that a conflict was opened from."""
    conflict = await call.conflict()
    if not (draft := await call.moot.drafts.behind(call.table, conflict.id)) or draft.game != conflict.ruleset.id:
        return Wings(None, "", [])
    draft, join = await up_to_date(call, draft), conflict.ruleset.campaign.join
    saved = await call.moot.rosters.these(call.table, conflict.ruleset.id, sheets_in(draft))
    seats = {id: each.seat for id, each in saved.items()} | draft.seats

    def waiting(sheet: dict[str, Any]) -> Waiting:
        id, command = str(sheet.get("id")), {"type": tag_of(join), "participant": sheet} if join else None
        return Waiting(sheet, seats.get(id), command, any(each.id == id for each in conflict.standing.cast))

    return Wings(draft.id, draft.notes, [*map(waiting, draft.wings)])


@endpoint("POST /v1/tables/{table}/warnings", GM, errors=[422])
async def list_warnings(call: Call, body: WarningsRequest) -> WarningList:
    """Look over a setup. One that cannot open gets the error that opening it would. Nothing is stored."""
    _require_shallow(body.setup)
    plan = await up_to_date(call, Plan(setup=body.setup, based_on=body.based_on))
    new = await under_house_rules(call, {"title": "A trial", "setup": plan.setup})
    conflict, rosters = (await opening(call, new)).conflict, call.moot.rosters
    game, cast = conflict.ruleset, [*map(conflict.ruleset.sheet_of, conflict.standing.cast)]
    saved = await rosters.these(call.table, game.id, (each.id for each in cast))
    alike = {"ruleset": game.id, "names": [each.name for each in cast], "retired": False, "template": False}
    names = {matched(each.sheet.name) for each in (await rosters.page(call.table, MAX_CHARACTERS, **alike))[0]}
    about_cast = [warning for sheet in cast for warning in _warnings(game, sheet, saved.get(sheet.id), names)]
    return WarningList([*(SetupWarning("rules", text) for text in game.campaign.warnings(new.setup)), *about_cast])


def _warnings(game: Ruleset[Any], sheet: Sheet, saved: Saved[Any] | None, names: set[str]) -> Iterator[SetupWarning]:
    if fallen := game.campaign.fallen(sheet):
        yield SetupWarning("fallen", f"{sheet.name} is {fallen.lower()}.", sheet.id)
    if saved and not saved.template and (changes := differences(saved.sheet, sheet)):
        text = f"This changes the saved sheet of {saved.sheet.name}. {'; '.join(changes)}."
        yield SetupWarning("replaces_sheet", text, sheet.id)
    if not saved and not sheet.id.startswith(EXTRA) and matched(sheet.name) in names:
        text = f"There is a saved character called {sheet.name} already. This one will be another."
        yield SetupWarning("known_name", text, sheet.id)


def _incomplete(fault: Malformed) -> Refused:
    steps = (fault.field or "setup").removeprefix("setup.").replace("_", " ").split(".")
    place = " ".join(str(int(step) + 1) if re.fullmatch("[0-9]{1,3}", step) else step for step in steps)
    return Refused("draft_incomplete", f"{capitalised(place)}: {fault.why or fault}", field=fault.field)


def _require_shallow(value: Any, depth: int = MAX_DEPTH) -> None:
    if not depth:
        raise Malformed("The body is nested too deeply.")
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _require_shallow(each, depth - 1)
