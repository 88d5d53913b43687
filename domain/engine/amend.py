"""Amendments: correct an old entry, and judge the play after it again with the dice that it had."""

from collections.abc import Iterator, Sequence
from typing import Final, Literal, NamedTuple

from domain.engine.commands import Amend
from domain.engine.conflict import Conflict
from domain.engine.dice_source import Call, Chance, DiceSource
from domain.engine.disputes import find_roll, settled
from domain.engine.events import Amended, Drawn, Dropped, Rolled, Said
from domain.engine.history import History
from domain.engine.log import Entry
from domain.engine.transaction import Transaction
from domain.engine.turn import judge, require_gm
from domain.engine.undo import entries, superseded
from domain.messages import EVERYONE, Act, Command, Event, Setup, State, Viewer
from domain.refusals import Forbidden, Refused
from domain.text import because

MAX_LATER_PLAYS: Final = 1000
Stop = Literal["fresh_dice", "secrets"]


class Correction(NamedTuple):
    """An amendment with the parts that may be secret, which only the corrected entry records."""

    amend: Amend
    command: Command | Setup | None = None
    faces: Sequence[int] = ()


class Judged(NamedTuple):
    original: Entry
    events: Sequence[Event]
    game: State


class Preview(NamedTuple):
    """How far an amendment can be foreseen. `pending` entries would be judged again beyond that."""

    judged: Sequence[Judged]
    dropped: Sequence[int]
    why: Dropped | None
    pending: Sequence[int]
    stopped: Stop | None


def amend(transaction: Transaction, correction: Correction, history: History) -> None:
    command = correction.amend
    plays = _plays_to_judge(transaction, correction, history)
    settlement = settled(transaction.conflict, command.dispute, "amended")
    before = history.at(command.version - 1)
    judged, dropped, why, *_ = _judge_again(before, plays, correction, transaction.viewer, transaction.chance)
    corrected, *repeated = judged
    kept = tuple(each.original.header.version for each in repeated)
    fates = "".join(f", {fate} {entries(each)}" for fate, each in [("keeping", kept), ("dropping", dropped)] if each)
    text = f"{transaction.sender.name} amends entry {command.version}{fates}{because(command.reason)}"
    rewind = before.version, tuple(play.header.version for play in plays), (), command.reason
    amended = Amended(*rewind, command.version, kept, tuple(dropped), text=text, audience=EVERYONE)
    transaction.note("amendment", command, "amend", [amended, *([why] if why else []), *settlement], before)
    transaction.write("play", corrected.events, corrected.game, amends=command.version)
    for each in repeated:
        transaction.write("play", each.events, each.game, repeats=each.original.header)


def preview(transaction: Transaction, correction: Correction, history: History) -> Preview:
    """What `amend` would do, as far as that takes no fresh die and tells the GM nothing new."""
    plays = _plays_to_judge(transaction, correction, history)
    settled(transaction.conflict, correction.amend.dispute, "amended")  # refuses a dispute that is not open
    if transaction.conflict.hides_from(transaction.viewer):
        return Preview([], [], None, [play.header.version for play in plays], "secrets")
    return _judge_again(history.at(correction.amend.version - 1), plays, correction, transaction.viewer, _NoChance())


def _plays_to_judge(transaction: Transaction, correction: Correction, history: History) -> list[Entry]:
    require_gm(transaction.viewer.gm, "amend an entry")
    version = correction.amend.version
    in_force, _ = history.changes_since(version - 1)
    if version not in in_force:
        why = f"Entry {version} is not a play that is in force, so it cannot be amended."
        raise Refused("not_in_force", superseded(history, version) or why)
    if len(in_force) > MAX_LATER_PLAYS + 1:
        raise Refused("too_far_back", f"An amendment can reach back over {MAX_LATER_PLAYS:,} plays.")
    if correction.command is not None:
        _require_may_replace(transaction, history.entry(version), correction.command)
    return [history.entry(each) for each in in_force]


def _require_may_replace(transaction: Transaction, entry: Entry, command: Command | Setup) -> None:
    hidden, actor = transaction.conflict.hides_from(transaction.viewer), _actor(command)
    if actor in hidden or not transaction.viewer.sees(entry.request.audience):
        raise Forbidden("take_over_first", "That command rests on a player's secrets: take the participant over first.")
    if hidden and isinstance(command, Setup):
        raise Forbidden("take_over_first", "Another setup could lay players' secrets open: take them over first.")
    if isinstance(command, Setup) != isinstance(entry.command, Setup):
        raise Refused("setup_or_command", "The opening is corrected with a `setup`, and other plays with a `command`.")
    if actor != _actor(entry.command):
        raise Refused("other_actor", "The corrected command must come from the same actor as the original.")


def _actor(command: Command | Setup) -> str | None:
    return command.actor if isinstance(command, Act) else None


def _judge_again(before: Conflict, plays: list[Entry], correction: Correction, gm: Viewer, chance: Chance) -> Preview:
    game = before.game if before.last_play else before.ruleset.blank
    judged: list[Judged] = []
    try:
        for entry, command, dice_source in _retrials(plays, correction, gm, chance):
            turn = judge(before.ruleset, game, command, dice_source, gm=True, origin=entry.request.origin)
            request, *events = turn.events
            said = [event for event in entry.events if isinstance(event, Said)]
            judged.append(Judged(entry, [request, *said, *events], game := turn.state))
    except _FreshDie:
        return Preview(judged, [], None, [play.header.version for play in plays[len(judged) :]], "fresh_dice")
    except Refused as refusal:
        if not judged:
            raise
        dropped = plays[len(judged) :]
        return Preview(judged, [play.header.version for play in dropped], _dropped(dropped[0], refusal), [], None)
    return Preview(judged, [], None, [], None)


def _retrials(
    plays: list[Entry], correction: Correction, gm: Viewer, chance: Chance
) -> Iterator[tuple[Entry, Command | Setup, DiceSource]]:
    corrected, *later = plays
    yield corrected, correction.command or corrected.command, _corrected_dice_source(corrected, correction, gm, chance)
    for entry in later:
        yield entry, entry.command, DiceSource(chance, earlier=entry.events)


def _corrected_dice_source(entry: Entry, correction: Correction, gm: Viewer, chance: Chance) -> DiceSource:
    """New faces fill the named roll, or else the rolls in order. Naming a roll keeps all the others."""
    amend = correction.amend
    named = amend.roll and find_roll(entry, amend.roll, gm)
    if named and amend.dice == "keep" and not correction.faces:
        raise Refused("nothing_to_change", f"To change the roll {named}, re-roll it or give its new faces.")
    rolls = [event for event in entry.events if isinstance(event, Rolled | Drawn)]
    kept = [roll for roll in rolls if roll.name != named] if named or amend.dice == "keep" else []

    def fills(call: Call) -> bool:
        return call.name == named if named else gm.sees(call.audience)

    return DiceSource(chance, correction.faces, fills, earlier=kept)


def _dropped(entry: Entry, refusal: Refused) -> Dropped:
    text = f"Entry {entry.header.version} is no longer legal. {refusal.why}"
    return Dropped(entry.header.version, refusal.code, refusal.why, text=text, audience=entry.request.audience)


class _FreshDie(Exception):
    pass


class _NoChance:
    def randbytes(self, n: int, /) -> bytes:
        raise _FreshDie
