"""Amendments: correct an old entry, and judge the play after it again with the dice that it had."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import inf
from typing import Final, Literal, NamedTuple

from msgspec.structs import replace

from domain.engine import asides
from domain.engine.commands import Amend, Roll
from domain.engine.dice_source import Call, Chance, DiceSource
from domain.engine.disputes import find_dispute, find_roll, settled
from domain.engine.events import Amended, AnsweredByOrder, CoreEvent, Drawn, Dropped, Rolled, Said
from domain.engine.history import History
from domain.engine.log import Entry
from domain.engine.secrecy import NOTHING_KEPT, confided, kept_from, still_free
from domain.engine.transaction import Transaction, require_version
from domain.engine.turn import judge, require_gm
from domain.engine.undo import entries, superseded
from domain.messages import EVERYONE, Act, Command, Event, Message, Setup, State, Viewer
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
    dropped: Sequence[int] = ()
    why: Dropped | None = None
    pending: Sequence[int] = ()
    stopped: Stop | None = None


class ChangedEntry(Message):
    """A later play that is kept, but turns out otherwise: the lines that it loses, and those that it gains."""

    version: int
    before: list[str]
    after: list[str]


class Retrial:
    """An amendment that the GM may make: the entries to judge again, and the conflict before them."""

    def __init__(self, transaction: Transaction, correction: Correction, history: History) -> None:
        require_gm(transaction.viewer.gm, "amend an entry")
        require_version(transaction.conflict, correction.amend.version)
        self._transaction, self._correction, self._gm = transaction, correction, transaction.viewer
        self._entries = _to_judge_again(history, correction.amend.version)
        first, conflict = self._entries[0], transaction.conflict
        is_play = first.header.kind == "play"
        self._before = history.at(first.header.version - 1) if is_play else conflict
        self._kept = kept_from(self._gm, conflict, history, self._entries) if is_play else NOTHING_KEPT
        self._hidden = conflict.hides_from(self._gm) if self._kept != NOTHING_KEPT else set()
        if self._kept.dice_since < first.header.version:
            raise _take_over_first("A player's hidden roll is in play at that entry: undo it, or take them over first.")
        self._command = first.command if correction.command is None else self._replacing(first, correction.command)
        if correction.amend.dispute is not None:
            find_dispute(conflict, correction.amend.dispute)

    def preview(self) -> Preview:
        """What `write` would do, as far as that takes no fresh die and rests on no secret."""
        return self._judge(_NoChance(), until=self._kept.since)

    def write(self) -> None:
        transaction, command = self._transaction, self._correction.amend
        (corrected, *repeated), dropped, why, *_ = self._judge(transaction.chance)
        original, kept = corrected.original, tuple(each.original.header.version for each in repeated)
        reason, explained = confided(transaction, command.reason, [*original.events, *corrected.events])
        fates = "".join(f", {fate} {entries(n)}" for fate, n in [("keeping", kept), ("dropping", dropped)] if n)
        text = f"{transaction.sender.name} amends entry {command.version}{fates}{because(reason)}"
        rewind = self._before.version, tuple(each.header.version for each in self._entries), (), reason
        events: list[Event] = [
            Amended(*rewind, command.version, kept, tuple(dropped), text=text, audience=EVERYONE),
            *explained,
        ]
        events += [why] if why else []
        for each in transaction.conflict.disputes:
            if each.id == command.dispute or each.version == command.version:
                events.append(settled(each, "amended"))
            elif each.version in dropped:
                events.append(settled(each, "undone"))
        transaction.note("amendment", replace(command, reason=reason), "amend", events, self._before)
        roller = original.header if original.header.kind == "roll" else None
        transaction.write(original.header.kind, corrected.events, corrected.game, by=roller, amends=command.version)
        for old, new, game in repeated:
            transaction.write("play", new, game, by=old.header, repeats=old.header.version)

    def _replacing(self, entry: Entry, command: Command | Setup) -> Command | Setup:
        original, actor = entry.command, _actor(command)
        if isinstance(original, Roll) and isinstance(command, Roll):
            return asides.renotated(original, command)
        if actor in self._hidden or not self._gm.sees(entry.request.audience):
            raise _take_over_first("That command rests on a player's secrets: take the participant over first.")
        if self._hidden and isinstance(command, Setup):
            raise _take_over_first("Another setup could lay players' secrets open: take them over first.")
        if isinstance(command, Setup) != isinstance(original, Setup):
            raise Refused("setup_or_command", "The opening is corrected with a `setup`, and a play with a `command`.")
        if isinstance(command, Roll) or isinstance(original, Roll):
            raise Refused("roll_or_play", "A roll is corrected with a roll, and a play with a command of its game.")
        if actor != _actor(original):
            raise Refused("other_actor", "The corrected command must come from the same actor as the original.")
        return command

    def _judge(self, chance: Chance, until: float = inf) -> Preview:
        then = now = self._before.game if self._before.last_play else self._before.ruleset.blank
        judged, redrawn = list[Judged](), False
        for index, entry in enumerate(self._entries):
            try:
                if index and (redrawn or then != now):
                    self._require_no_probe(entry, then, now, redrawn)
                if entry.header.version >= until:
                    return Preview(judged, pending=self._versions(index), stopped="secrets")
                dice = DiceSource(chance, earlier=entry.events) if index else self._corrected_dice(entry, chance)
                judged.append(self._again(entry, entry.command if index else self._command, dice, now))
            except _FreshDie:
                return Preview(judged, pending=self._versions(index), stopped="fresh_dice")
            except Refused as refusal:
                if not index:
                    raise
                return Preview(judged, self._versions(index), _dropped(entry, refusal))
            then, now = reduce(lambda state, event: event.apply(state), entry.events, then), judged[-1].game
            redrawn |= dice.drew_afresh or _cards_drawn(entry.events) != _cards_drawn(judged[-1].events)
        return Preview(judged)

    def _again(self, entry: Entry, command: Command | Setup, dice: DiceSource, game: State) -> Judged:
        header, origin = entry.header, entry.request.origin
        if isinstance(command, Roll):
            request, *events = asides.rolled(self._before, command, header.seat, header.seat_name, dice, origin)
        else:
            turn = judge(self._before.ruleset, game, command, dice, gm=True, origin=origin)
            (request, *events), game = turn.events, turn.state
        if self._kept.opened_by(events):
            raise _take_over_first("It would lay a player's secret open, which only ordinary play may do.")
        carried = (Said, AnsweredByOrder) if command == entry.command else Said
        return Judged(entry, [request, *(each for each in entry.events if isinstance(each, carried)), *events], game)

    def _require_no_probe(self, entry: Entry, then: State, now: State, redrawn: bool) -> None:
        """Drops a play that rests on a secret, unless keeping it tells the GM nothing of that secret."""
        command, ruleset = entry.command, self._before.ruleset
        if entry.header.version >= self._kept.dice_since:
            raise Refused("hidden_roll", "It rests on a hidden roll, which was made in a game that has now changed.")
        if entry.header.version < self._kept.since or not isinstance(command, Act) or command.actor not in self._hidden:
            return
        if redrawn and command.names_hidden_cards:
            raise Refused("hand_changed", "It names a card, and the amendment has changed what was drawn.")
        if not still_free(ruleset, then, now, command):
            raise Refused("choices_changed", "Its player chose among other options than they would have now.")

    def _corrected_dice(self, entry: Entry, chance: Chance) -> DiceSource:
        """New faces fill the named roll, or else the rolls in order. Naming a roll keeps all the others."""
        amend, faces = self._correction.amend, self._correction.faces
        named = amend.roll and find_roll(entry, amend.roll, self._gm)
        if named and amend.dice == "keep" and not faces:
            raise Refused("nothing_to_change", f"To change the roll {named}, re-roll it or give its new faces.")
        rolls = [event for event in entry.events if isinstance(event, Rolled | Drawn)]
        kept = [roll for roll in rolls if roll.name != named] if named or amend.dice == "keep" else []

        def fills(call: Call) -> bool:
            return call.name == named if named else self._gm.sees(call.audience)

        return DiceSource(chance, faces, fills, earlier=kept)

    def _versions(self, start: int) -> list[int]:
        return [each.header.version for each in self._entries[start:]]


def changes(repeated: Iterable[tuple[Entry, Sequence[Event]]], viewer: Viewer) -> list[ChangedEntry]:
    """The later plays that turn out differently. Each is given as its old entry and its events when judged again."""

    def lines(events: Sequence[Event]) -> list[str]:
        results = (event for event in events if isinstance(event, Rolled | Drawn) or not isinstance(event, CoreEvent))
        return [event.text for event in results if viewer.sees(event.audience)]

    both = ((entry.header.version, lines(entry.events), lines(events)) for entry, events in repeated)
    return [
        ChangedEntry(version, [line for line in old if line not in new], [line for line in new if line not in old])
        for version, old, new in both
        if set(old) != set(new)
    ]


def _to_judge_again(history: History, version: int) -> list[Entry]:
    if history.entry(version).header.kind == "roll" and not history.is_struck(version):
        return [history.entry(version)]
    in_force, _ = history.changes_since(version - 1)
    if version not in in_force:
        why = f"Entry {version} is not a play or a roll that is in force, so it cannot be amended."
        raise Refused("not_in_force", superseded(history, version) or why)
    if len(in_force) > MAX_LATER_PLAYS + 1:
        raise Refused("too_far_back", f"An amendment can reach back over {MAX_LATER_PLAYS:,} plays.")
    return [history.entry(each) for each in in_force]


def _cards_drawn(events: Iterable[Event]) -> int:
    return sum(len(event.cards) for event in events if isinstance(event, Drawn))


def _actor(command: Command | Setup) -> str | None:
    return command.actor if isinstance(command, Act) else None


def _take_over_first(why: str) -> Forbidden:
    return Forbidden("take_over_first", why)


def _dropped(entry: Entry, refusal: Refused) -> Dropped:
    text = f"Entry {entry.header.version} is no longer legal. {refusal.why}"
    return Dropped(entry.header.version, refusal.code, refusal.why, text=text, audience=entry.request.audience)


class _FreshDie(Exception):
    pass


class _NoChance:
    def randbytes(self, n: int, /) -> bytes:
        raise _FreshDie
