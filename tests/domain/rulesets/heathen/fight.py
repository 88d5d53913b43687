from functools import partial

from domain.engine.odds import odds
from domain.engine.unions import AnyCommand
from tests.domain.rulesets.heathen.samples import adversary, combat, player
from tests.game import GM, Game, command_of, parse

command = partial(command_of, "heathen")


class Fight(Game):
    """Ann and Bo against Xan and Yul, on Ann's turn. `cast` replaces those of the same id, or adds to them."""

    def __init__(self, *cast, without=(), players=(), **setup):
        usual = [player("ann"), player("bo"), adversary("xan"), adversary("yul")]
        sheets = {each["id"]: each for each in [*usual, *cast] if each["id"] not in without}
        super().__init__(combat(*sheets.values(), **{"first": "ann"} | setup), players)

    def __getitem__(self, id):
        return self.member(id)

    def do(self, kind, actor=None, faces=(), by=None, **fields):
        return self.send(command(kind, actor, **fields), faces, by=by, faces_only=bool(faces))

    def attack(self, actor, target, *faces, **fields):
        return self.do("attack", actor, faces, target=target, **fields)

    def attempt(self, actor, change, target=None, face=20, **fields):
        return self.do("attempt", actor, [face], change=change, how="Boldly", target=target, **{"dc": 10} | fields)

    def adjust(self, participant, **fields):
        return self.do("adjust", participant=participant, **fields)

    def until_turn_of(self, id):
        while self.state.actor != id:
            wanted = self.state.phase == "naming" and id in [each.id for each in self.state.candidates]
            self.do("pass", next=id if wanted else None)

    def move(self, label, seat=GM):
        (found,) = (each for each in self.offered(seat) if each.label.startswith(label))
        return found

    def click(self, move, seat=GM, faces=(), **values):
        """Send a move by its id, which may have been taken some time ago."""
        return self.send(self.command_of(move.id, seat, values), faces, by=seat)

    def headline(self, command):
        """The headline of a command's odds, and its charts by their titles."""
        given = odds(self.conflict, self.viewer(), parse(command, AnyCommand))
        charts = {chart.title: {bar.label: bar.chance for bar in chart.bars} for chart in given.charts}
        return {row.label: row.chance for row in given.headline}, charts

    def each(self, field):
        return [each[field] for each in self.view()["participants"]]

    @property
    def turn(self):
        return self.state.phase, self.standing.waiting_for
