"""Opening a conflict, and playing it."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from domain.engine.conflict import Conflict
from domain.engine.dice_source import Call, Chance, DiceSource
from domain.engine.events import Opened, Said
from domain.engine.seating import seated
from domain.engine.transaction import Sender, Transaction
from domain.engine.turn import judge, require_gm
from domain.messages import EVERYONE, Act, Command, Setup, Sheet, Viewer, tag_of
from domain.refusals import Forbidden
from domain.text import is_blank


def open_conflict(
    id: str,
    sender: Sender,
    at: datetime,
    chance: Chance,
    title: str,
    setup: Setup,
    seats: Mapping[str, Sender],
    ref: str | None = None,
    follows: str | None = None,
    faces: Sequence[int] = (),
) -> Transaction:
    require_gm(sender.role == "gm", "open a conflict")
    opened = Opened(title, tag_of(setup), ref, follows, text=f"The conflict opens: {title}.", audience=EVERYONE)
    transaction = Transaction(Conflict.blank(id, opened, at), sender, at, chance)
    ruleset = transaction.conflict.ruleset
    turn = judge(ruleset, ruleset.blank, setup, dice_source(transaction, faces), gm=True, origin=1)
    request, *events = turn.events
    transaction.write("play", [request, opened, *seated(ruleset.standing(turn.state).cast, seats), *events], turn.state)
    return transaction


def play(
    transaction: Transaction,
    command: Command,
    faces: Sequence[int] = (),
    faces_only: bool = False,
    say: str = "",
    seats: Mapping[str, Sender] | None = None,
) -> None:
    """`seats` lets the GM bring a participant in already seated, without ever seeing their secrets."""
    conflict, viewer = transaction.conflict, transaction.viewer
    require_may_send(conflict, viewer, command)
    if seats:
        require_gm(viewer.gm, "seat a participant")
    source = dice_source(transaction, faces, faces_only)
    turn = judge(conflict.ruleset, conflict.game, command, source, viewer.gm, conflict.version + 1)
    events = turn.events
    if say:
        events[1:1] = said(
            conflict.name_of(command.actor) if isinstance(command, Act) else transaction.sender.name, say
        )
    if seats or type(command) is conflict.ruleset.campaign.join:
        cast = conflict.ruleset.standing(turn.state).cast
        events += seated(cast, {**_left_seated(conflict, cast), **(seats or {})})
    transaction.write("play", events, turn.state)


def said(speaker: str, words: str) -> list[Said]:
    return [] if is_blank(words) else [Said(words, text=f"{speaker} says: “{words.strip()}”", audience=EVERYONE)]


def _left_seated(before: Conflict, cast: Sequence[Sheet]) -> dict[str, Sender | None]:
    """A newcomer must not inherit the seat of someone with the same id whom an undo or an amendment removed."""
    known = {each.id for each in before.standing.cast}
    return {each.id: None for each in cast if each.id in before.seating and each.id not in known}


def require_may_send(conflict: Conflict, viewer: Viewer, command: Command) -> None:
    if not isinstance(command, Act):
        require_gm(viewer.gm, f"send {tag_of(command)}")
    elif not viewer.plays(command.actor):
        raise not_played(conflict, viewer, command.actor)


def not_played(conflict: Conflict, viewer: Viewer, actor: str) -> Forbidden:
    advice = "; take them over first" if viewer.gm else ""
    return Forbidden("not_your_participant", f"This seat does not play {conflict.name_of(actor)}{advice}.")


def dice_source(
    transaction: Transaction, faces: Sequence[int], faces_only: bool = False, own: bool = False
) -> DiceSource:
    """A player's faces fill the rolls of their participants, or all of them if the roll is the seat's `own`."""
    if not faces and not faces_only:
        return DiceSource(transaction.chance)
    viewer = transaction.viewer
    if not viewer.gm and not transaction.sender.physical_dice:
        raise Forbidden("no_physical_dice", "The GM has not allowed this seat to roll its own dice.")

    def fills(call: Call) -> bool:
        theirs = own or viewer.gm or (call.participant is not None and viewer.plays(call.participant))
        return theirs and viewer.sees(call.audience)

    return DiceSource(transaction.chance, faces, fills, faces_only)
