from functools import cache, partial
from itertools import count

from domain.rulesets.torg.tables import Card
from tests.game import GM, SPECTATOR, Game, command_of


def hero(id, **changes):
    """Every attribute is 8, and a die of 11 adds nothing."""
    return {"id": id, "name": id.title(), "side": "heroes"} | changes


def villain(id, **changes):
    return hero(id, side="villains") | changes


def copies(card, count=1, initiative="villains", approved=("any",), **conditions):
    line = {"initiative": initiative, **conditions}
    return {"card": card, "count": count, "standard": line, "dramatic": line, "approved": list(approved)}


def scene(*participants, deck=None, **options):
    cast = participants or (hero("ann", possibilities=3), hero("bo"), villain("vex"))
    return {"ruleset": "torg", "participants": list(cast), "deck": deck, "options": options}


do = partial(command_of, "torg")


def typed(initiative="villains", approved=("any",), **conditions):
    return do("flip", line={"initiative": initiative, **conditions}, approved=list(approved))


MASTERS = dict.fromkeys(["attack", "maneuver", "taunt", "test", "trick", "intimidation"], 30)
BUSY = ["haste", "master_plan", "leadership", "rally", "seize_initiative", "hero", "opponent_fails", "romance"]

SETUPS = [
    scene(hero("ann", possibilities=9, skills=MASTERS), villain("vex", members=100), deck=[copies("drama", 9)]),
    scene(deck=[copies(card, 2, "heroes", heroes="flurry") for card in BUSY], steal_on_attack=True),
    scene(real_deck=True),
    scene(
        hero("ann", possibilities=9),
        hero("bo", possibility_rated=False),
        villain("vex", possibilities=9, skills=MASTERS),
        villain("mob", possibility_rated=False, members=3),
        deck=[copies(card.value, heroes="stymied", villains="up") for card in Card],
    ),
]


def _dealt(heroes):
    """Ann is dealt so many Heroes, and Opponent Fails for the rest. Bo is always dealt the same."""
    return _first_such_deal(heroes).fork()


@cache
def _first_such_deal(heroes):
    setup = scene(deck=[copies("hero", 8), copies("opponent_fails", 8)])
    games = (Game(setup, ["ann", "bo"], seed) for seed in count())
    return next(
        game
        for game in games
        if game.state.hands["ann"].count("hero") == heroes and game.state.hands["bo"] == ("opponent_fails",) * 4
    )


def hands_as_dealt():
    return _dealt(1), _dealt(3), [GM, "bo", SPECTATOR]


def hands_under_a_taunt():
    """Opponent Fails in the hand neither keeps the action open nor changes what the GM is offered."""
    games = _dealt(4), _dealt(1)
    for game in games:
        game.send(typed())
        game.send(do("act", "vex", action="taunt", target="ann"), [11])
    return *games, [GM, "bo", SPECTATOR]


def hands_after_a_pool_a_steal_and_a_reshuffle():
    games = _dealt(1), _dealt(3)
    for game in games:
        game.send(typed("heroes"))
        game.send(do("act", "ann", action="other"))
        game.send(do("pool", "ann", card="hero"))
        game.send(typed())
        game.send(do("act", "vex", action="taunt", target="ann"), [11])
        game.send(do("steal", source="pool", card="hero"))
        game.send(do("decline", "ann"))
        game.send(do("reshuffle"))
        game.send(do("end_scene"))
    return *games, [GM, "bo", SPECTATOR]


def a_draw_that_was_undone():
    games = [_dealt(2).fork(seed) for seed in (1, 2)]
    for game in games:
        game.send(do("adjust", participant="ann", draw=4))
        game.undo()
    return *games, [GM, "bo", SPECTATOR]


def hands_from_a_real_deck():
    games = [Game(scene(real_deck=True), ["ann", "bo"]) for _ in range(2)]
    for game, card in zip(games, ["rally", "glory"], strict=True):
        game.send(do("deal", participant="ann", cards=[card, "hero", "hero", "idea"]))
        game.send(do("deal", participant="bo", cards=["drama"] * 4))
    return *games, ["bo", SPECTATOR]


TWINS = [
    hands_as_dealt,
    hands_under_a_taunt,
    hands_after_a_pool_a_steal_and_a_reshuffle,
    a_draw_that_was_undone,
    hands_from_a_real_deck,
]
