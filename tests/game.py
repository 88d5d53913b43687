"""A conflict played in memory, through the same domain functions as the service's."""

from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime
from functools import cache
from random import Random

import msgspec
import pytest

from domain.engine import amend, asides, disputes, moves, play, seating, undo
from domain.engine.commands import Amend, Dismiss, Dispute, Reveal, Roll, Undo
from domain.engine.history import History
from domain.engine.odds import odds
from domain.engine.transaction import Sender, Transaction
from domain.engine.unions import AnyCommand, AnySetup
from domain.engine.visibility import seen
from domain.messages import Act, Viewer
from domain.refusals import Refused

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
GM = "GM"
SPECTATOR = "spectator"
_decoder = cache(msgspec.json.Decoder)


def wire(value):
    """A value as a client would receive it."""
    return msgspec.json.decode(msgspec.json.encode(value))


def parse(value, kind):
    return _decoder(kind).decode(msgspec.json.encode(value))


def command_of(ruleset, name, actor=None, **fields):
    return {"type": f"{ruleset}.{name}", **({"actor": actor} if actor else {}), **fields}


def sender(seat):
    """Seats go by name. A player's seat is named after the participant whom it first plays."""
    return Sender(seat, seat, {GM: "gm", SPECTATOR: "spectator"}.get(seat, "player"), physical_dice=True)


@contextmanager
def refused(code, match=None):
    with pytest.raises(Refused, match=match) as caught:
        yield caught
    assert caught.value.code == code, caught.value.why


class Game:
    """Commands go in, and events and views come out, as JSON values. Each of `players` gets a seat of their own."""

    def __init__(self, setup, players=(), seed=0, faces=()):
        self.chance = Random(seed)
        self.written = []
        seats = {each: sender(each) for each in players}
        setup = parse(setup, AnySetup)
        self._keep(play.open_conflict("conflict", sender(GM), NOON, self.chance, "A test", setup, seats, faces=faces))

    @property
    def conflict(self):
        return self.written[-1].conflict

    @property
    def state(self):
        return self.conflict.game

    @property
    def version(self):
        return self.conflict.version

    @property
    def entries(self):
        return [each.entry for each in self.written]

    @property
    def history(self):
        return History.whole(self.entries)

    @property
    def standing(self):
        return self.conflict.standing

    @property
    def outcome(self):
        return wire(self.standing.outcome)

    @property
    def sheets(self):
        """The cast as the next setup would list them."""
        return wire([self.conflict.ruleset.sheet_of(each) for each in self.standing.cast])

    @property
    def seats(self):
        return [GM, *dict.fromkeys(self.conflict.seating.values()), SPECTATOR]

    def send(self, command, faces=(), by=None, seats=(), **options):
        """Send a command, by default from the seat that may. Gives its events, secret ones too."""
        command = parse(command, AnyCommand)
        by = by or (self.conflict.seating.get(command.actor, GM) if isinstance(command, Act) else GM)
        return self.write(play.play, command, faces, by=by, seats={each: sender(each) for each in seats}, **options)

    def roll(self, notation, faces=(), by=GM, **fields):
        return self.write(asides.roll, Roll(notation, **fields), faces, by=by)

    def talk(self, words, by=GM):
        return self.write(asides.talk, words, by=by)

    def reveal(self, version, by=GM):
        return self.write(asides.reveal, Reveal(version), self.history, by=by)

    def dispute(self, version, by=GM, reason="Cocked", roll=None):
        """Gives the dispute's id."""
        self.write(disputes.dispute, Dispute(version, reason, roll), self.history.entry(version), by=by)
        return self.version

    def dismiss(self, dispute, reason="", by=GM):
        version = next((each.version for each in self.conflict.disputes if each.id == dispute), 1)
        about = self.history.entry(version), self.history.is_struck(version)
        return self.write(disputes.dismiss, Dismiss(dispute, reason), *about, by=by)

    def assign(self, participant, seat):
        return self.write(seating.assign, participant, seat and sender(seat))

    def undo(self, by=GM, **fields):
        return self.write(undo.undo, Undo(**fields), self.history, by=by)

    def amend(self, version, dice="keep", command=None, faces=(), **fields):
        return self.write(
            lambda *request: amend.Retrial(*request).write(),
            self._correction(version, dice, command, faces, fields),
            self.history,
        )

    def preview(self, version, dice="keep", command=None, faces=(), **fields):
        return amend.Retrial(
            self._transaction(GM), self._correction(version, dice, command, faces, fields), self.history
        ).preview()

    def write(self, action, *arguments, by=GM, **options):
        transaction = self._transaction(by)
        action(transaction, *arguments, **options)
        return self._keep(transaction)

    def viewer(self, seat=GM) -> Viewer:
        return sender(seat).viewing(self.conflict.seating)

    def view(self, seat=GM):
        return wire(self.conflict.ruleset.view(self.state, self.viewer(seat)))

    def member(self, id, seat=GM):
        (found,) = (each for each in self.view(seat)["participants"] if each["id"] == id)
        return found

    def moves(self, seat=GM):
        return moves.legal(self.conflict, self.viewer(seat))

    def offered(self, seat=GM):
        """The moves as the API lists them."""
        viewer = self.viewer(seat)
        return moves.offered(self.conflict, viewer, self.conflict.ruleset.view(self.state, viewer))

    def command_of(self, id, seat=GM, values=None, whole=True):
        return moves.command_of(self.offered(seat), id, values or {}, whole)

    def log(self, seat=GM, after=0):
        """Each entry's events, as this seat sees them."""
        return [wire(seen(each.entry.events, self.viewer(seat))) for each in self.written[after:]]

    def odds(self, command, seat=GM):
        return odds(self.conflict, self.viewer(seat), parse(command, AnyCommand)).chances

    def fork(self, seed=None):
        """The same game so far, to be played on apart."""
        twin = copy(self)
        twin.written, twin.chance = list(self.written), copy(self.chance) if seed is None else Random(seed)
        return twin

    def fork_at(self, version):
        twin = self.fork()
        del twin.written[version:]
        return twin

    def _correction(self, version, dice, command, faces, fields):
        command = command and parse(command, AnySetup if "ruleset" in command else AnyCommand | Roll)
        return amend.Correction(Amend(version, "A slip", dice, **fields), command, faces)

    def _transaction(self, seat):
        return Transaction(self.conflict, sender(seat), NOON, self.chance)

    def _keep(self, transaction):
        self.written += transaction.written
        return wire([event for each in transaction.written for event in each.entry.events])


def only(events, kind):
    """The one event of this type."""
    (event,) = (event for event in events if event["type"] == kind)
    return event
