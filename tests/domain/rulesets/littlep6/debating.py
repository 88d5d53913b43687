"""A debate to test with. Everyone has Mental 2, and a seat of their own."""

from domain.board import as_text
from tests.game import GM, Game, command_of

DICE = {0: [4, 5], 1: [1, 4], 2: [2, 5], 3: [3, 4], 4: [3, 6], 5: [3, 2], 6: [3, 3]}
"""The faces of two dice that make each total."""
TAILS, HEADS = [1], [2]


def sheet(id, side, *traits, **changes):
    return {"id": id, "name": id.title(), "side": side, "mental": 2, "traits": traits} | changes


def debate(*participants, goals=("Bread", "Taxes"), **changes):
    sides = [{"id": id, "name": id.title(), "goal": goal} for id, goal in zip(("red", "blue"), goals, strict=True)]
    return {"ruleset": "littlep6", "sides": sides, "participants": participants} | changes


class Table(Game):
    def __init__(self, *participants, **changes):
        super().__init__(debate(*participants, **changes), [each["id"] for each in participants])

    def do(self, name, actor=None, faces=(), **fields):
        """Every roll that the sender can see must come from `faces`."""
        return self.send(command_of("littlep6", name, actor, **fields), faces, faces_only=True)

    def declare(self, actor, action, target=None, scheme=None, **point):
        scheme = scheme and dict(zip(("action", "target"), scheme, strict=False))
        return self.do("declare", actor, action=action, target=target, scheme=scheme, point=point)

    def resolve(self, faces=(), **rulings):
        self.do("reveal")
        return self.do("resolve", faces=faces, rulings=[{"participant": id} | each for id, each in rulings.items()])

    def round(self, anns, bos, faces=(), **rulings):
        self.declare("ann", anns)
        self.declare("bo", bos)
        return self.resolve(faces, **rulings)

    def id_of(self, label, seat=GM):
        return next(move.id for move in self.offered(seat) if label in move.label)

    def press(self, id, seat=GM, values=None, faces=()):
        return self.send(self.command_of(id, seat, values), faces, by=seat)

    def labels(self, seat):
        return [move.label.partition(": ")[2] for move in self.moves(seat)]

    @property
    def dp(self):
        return tuple(side.dp for side in self.state.sides)

    @property
    def awaited(self):
        return list(self.standing.waiting_for)


def duel(ann=(), bo=(), *others, **changes):
    """Ann of Red against Bo of Blue, with these traits."""
    return Table(sheet("ann", "red", *ann), sheet("bo", "blue", *bo), *others, **changes)


def dice(*totals):
    return [face for total in totals for face in DICE[total]]


def all_of(events, name):
    return [event for event in events if event["type"] == f"littlep6.{name}"]


def successes(events):
    return [event["participant"] for event in all_of(events, "tested") if event["success"]]


def edges(events, who):
    """The ADV and DIS of each of a character's rolls."""
    rolls = [roll for event in all_of(events, "test_set") for roll in event["test"]["rolls"]]
    return [[(e["source"], e["value"]) for e in roll["edges"]] for roll in rolls if roll["participant"] == who]


def hindered_rounds(game):
    hindered = []
    for _ in range(3):
        game.declare("ann", "feint")
        game.declare("bo", "attack")
        game.do("reveal")
        hindered += edges(game.send({"type": "littlep6.resolve"}), "bo")
        game.do("adjust", side="red", dp=3)
    return hindered


def form(game, label, seat=GM):
    return next(move for move in game.moves(seat) if move.label == label)


def shown(game, seat=GM):
    """The board as plain text."""
    ruleset = game.conflict.ruleset
    view = ruleset.view(game.state, game.viewer(seat))
    return as_text(ruleset.prompt(view), ruleset.board(view))


def secrets_opened(game, events):
    """The text of each earlier secret that these events, the last of the log, open."""
    log = [event for entry in game.entries for event in entry.events]
    secrets = [event for event in log if event.audience != "everyone"]
    return [secret.text for secret in secrets if any(event.opens(secret) for event in log[-len(events) :])]
