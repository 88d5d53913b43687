"""Reading checks out of events and views, and sending the moves on offer."""

from functools import reduce
from operator import getitem

from icepool import d20

from tests.game import GM, wire

DIE = d20.map({1: -4, 20: 25})
"""The d20 with its natural 1 and 20, for odds that are worked out apart from the code."""


def checked(events):
    """Each rolled check in full, by participant."""
    return {event["check"]["participant"]: event["check"] for event in events if event["type"] == "adnd.checked"}


def the_check(events):
    (check,) = checked(events).values()
    return check


def modifiers(events):
    return {each["name"]: each["value"] for each in the_check(events)["modifiers"]}


def total(events):
    return the_check(events)["result"]["total"]


def band(game, id, kind, seat=GM):
    return game.member(id, seat)["verdicts"].get(kind, {}).get("band")


def due(game, kind, seat=GM):
    return [(each["participant"], each["break_points"]) for each in game.view(seat)["due"] if each["kind"] == kind]


def every_move_is_accepted(game):
    for move in game.moves():
        game.fork().send(move.command)


def offered(game, label, seat=GM):
    (move,) = (each for each in game.moves(seat) if each.label == label)
    return move


def press(game, label, values=None, faces=(), seat=GM):
    """Send a listed move, with only these of its params changed."""
    move = offered(game, label, seat)
    command = wire(move.command)
    for path, value in (values or {}).items():
        assert path in [each.path for each in move.params]
        *steps, field = (int(step) if step.isdigit() else step for step in path.split("."))
        reduce(getitem, steps, command)[field] = value
    return game.send(command, faces, by=seat)
