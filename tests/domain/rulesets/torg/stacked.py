"""A game whose hands and pools are stacked, by dealing from a real deck."""

from domain.board import as_text
from domain.rulesets.torg import RULESET
from domain.rulesets.torg.tables import Card
from tests.domain.rulesets.torg.samples import copies, do, hero, scene, typed, villain
from tests.game import GM, Game, only

ANN, BO, VEX = hero("ann"), hero("bo"), villain("vex")


class Stacked(Game):
    """Each hero has a seat and four cards, Ideas unless given. `line` is the flip that begins the round under test."""

    def __init__(self, *cast, hands=None, pools=None, line=None, **options):
        cast, hands, pools = cast or (ANN, BO, VEX), hands or {}, pools or {}
        heroes = [each["id"] for each in cast if each["side"] == "heroes"]
        deck = [copies(card.value, 30 if card == "idea" else 6) for card in Card]
        super().__init__(scene(*cast, deck=deck, real_deck=True, **options), heroes)
        for each in heroes:
            cards = [*hands.get(each, []), *pools.get(each, []), *["idea"] * 4][:4]
            super().send(do("deal", participant=each, cards=cards))
        for each, cards in pools.items():
            for card in cards:
                self.send(typed("heroes"))
                self.act(each, "other")
                self.send(do("pool", each, card=card))
        if line:
            self.send(line)

    def send(self, command, faces=(), **options):
        """Whatever is drawn is an Idea."""
        events = super().send(command, faces, **options)
        for each in self.state.participants:
            if each.owed and each.present:
                super().send(do("deal", participant=each.id, cards=["idea"] * each.owed))
        return events

    def act(self, actor, action, target=None, faces=(), **fields):
        return self.send(do("act", actor, action=action, target=target, **fields), faces, by="GM" if fields else None)

    def play(self, actor, card, faces=(), **fields):
        return self.send(do("play", actor, card=card, **fields), faces)

    def buttons(self, seat=GM):
        return {move.label: move for move in self.offered(seat) if move.kind == "play"}

    def press(self, label, seat=GM, values=None, faces=()):
        (move,) = (each for each in self.offered(seat) if each.label == label)
        return self.send(self.command_of(move.id, seat, values), faces, by=seat)

    def text(self, seat=GM):
        view = RULESET.view(self.state, self.viewer(seat))
        return as_text(RULESET.prompt(view), RULESET.board(view))

    def __getitem__(self, id):
        return self.state.member(id)

    def hand(self, id):
        return list(self.state.hands[id])

    @property
    def awaited(self):
        return self.view()["stage"], *self.standing.waiting_for


def resolved(events):
    return only(events, "torg.resolved")


def kinds(events):
    return [event["type"].removeprefix("torg.") for event in events]
