"""The work that is timed: an argument of insults, each a real roll, which no dice can bring to an end."""

from itertools import cycle

from tests.bench.load import request
from tests.domain.rulesets.tros.samples import argument
from tests.game import Game

SETUP = argument()
POSITION = {"type": "tros.position", "actor": "bo", "dice": 5}
INSULTS = [
    {"type": "tros.maneuver", "actor": actor, "maneuver": "insult", "skill": "ridicule", "dice": 4}
    for actor in ("ann", "bo")
]


def open_argument(gm):
    """Gives its path. Ann is to speak."""
    conflict = gm.open(SETUP)
    gm.send(conflict, POSITION)
    return conflict


def insults_at(gm, path):
    """Requests that carry that argument on for ever."""
    return cycle([request(gm, "POST", f"{path}/commands", {"command": each}) for each in INSULTS])


def argued(entries):
    """The same argument in memory, with an even number of entries, so that Ann is to speak."""
    game, insults = Game(SETUP), cycle(INSULTS)
    game.send(POSITION)
    while game.version < entries:
        game.send(next(insults))
    return game
