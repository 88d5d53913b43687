"""Odds, against icepool and against play."""

from collections import Counter
from math import ceil

import pytest
from icepool import d20

from domain.engine.odds import odds as weighed
from tests.domain.rulesets.torg.samples import do, hero, scene, typed, villain
from tests.domain.rulesets.torg.stacked import VEX, Stacked
from tests.game import SPECTATOR, Game, only, refused

TAUNT = do("act", "ann", action="taunt", target="vex")
LEAST = {"players_call": 17, "up_and_setback": 15, "setback": 10, "unskilled": 5, "stymied": 0, "failure": -99}


def chart(die):
    low = {1: -12, 2: -10, 4: -8, 6: -5, 8: -2, 10: -1, 12: 0, 14: 1}
    return 7 + ceil((die - 20) / 5) if die > 20 else die - 13 if die > 14 else low.get(die, low.get(die + 1))


def agree(odds, die, margin):
    results = die.map(lambda n: next(name for name, least in LEAST.items() if margin + chart(n) >= least))
    for name in LEAST:
        assert odds[name] == pytest.approx(float(results.probability(name)), abs=1e-8), name
    assert odds["success"] == pytest.approx(1 - odds["failure"], abs=1e-8)


BOTH, TEN = d20.explode([10, 20], depth=10), d20.explode([10], depth=10)


@pytest.mark.parametrize(
    ("sheet", "conditions", "die"),
    [
        ({"skills": {"taunt": 12}}, {}, BOTH),
        ({"charisma": 12}, {}, TEN),
        ({"charisma": 12, "possibility_rated": False}, {}, d20),
        ({"skills": {"taunt": 12}}, {"unskilled": True}, TEN),
        ({"skills": {"taunt": 12}}, {"stymied": True}, d20),
        ({"skills": {"taunt": 12}}, {"up": True}, BOTH + BOTH),
        (
            {"skills": {"taunt": 12}},
            {"up": True, "stymied": True},
            d20.map(lambda first: first + (BOTH if first in (10, 20) else d20)),
        ),
    ],
)
def test_the_odds_of_each_result(sheet, conditions, die):
    game = Stacked(hero("ann", **sheet), VEX, line=typed("heroes"))
    game.send(do("adjust", participant="ann", conditions=conditions))
    agree(game.odds(TAUNT, SPECTATOR), die, 12 - 8)


def test_the_odds_of_a_possibility_a_hero_and_a_second_chance():
    ann = hero("ann", possibilities=1, skills={"taunt": 12})
    game = Stacked(ann, VEX, pools={"ann": ["hero", "second_chance"]}, line=typed("heroes"))
    game.send(TAUNT, [7])
    extra = d20.map(lambda face: face + BOTH if face in (10, 20) else max(face, 10))
    agree(game.odds(do("spend", "ann")), 7 + extra, 4)
    agree(game.odds(do("play", "ann", card="hero")), 7 + extra, 4)
    agree(game.odds(do("play", "ann", card="second_chance")), BOTH, 4)
    with refused("card_not_there"):
        game.odds(do("play", "ann", card="drama"))


def test_the_odds_of_a_steal_and_of_winning_it_back():
    game = Stacked(hero("ann", possibilities=1, skills={"taunt": 25}), villain("vex", members=2), line=typed())
    assert game.odds(do("act", "vex", action="test", target="ann"))["steal"] == pytest.approx(14 / 20)
    assert game.odds(do("act", "vex", action="attack", target="ann"))["steal"] == 0
    game.act("vex", "taunt", "ann", total=30)
    game.send(do("steal", source="hand"))
    assert game.odds(do("ante", "ann"))["won_back"] == pytest.approx(11 / 20)
    game.send(do("ante", "ann"))
    assert game.odds(TAUNT)["won_back"] == pytest.approx(11 / 20)


def test_the_odds_are_those_of_play():
    game = Game(scene(hero("ann", skills={"taunt": 15}), VEX))
    game.send(typed("heroes", ["attack"], heroes="up"))
    plays = Counter(only(game.fork(seed).send(TAUNT), "torg.resolved")["result"] for seed in range(1500))
    odds = game.odds(TAUNT)
    assert {name: plays[name] / 1500 for name in LEAST} == pytest.approx({name: odds[name] for name in LEAST}, abs=0.04)


def headline(game, label, seat):
    odds = weighed(game.conflict, game.viewer(seat), game.buttons(seat)[label].command)
    for chart in odds.charts:
        assert sum(bar.chance for bar in chart.bars) == pytest.approx(1)
    return {row.label: row.chance for row in odds.headline}


def test_the_headline_of_an_action_and_of_a_defend():
    """An unskilled Ord rolls one plain d20. Vex's Taunt is 8 against 8: an 11 succeeds, and nothing wins by 10."""
    ords = hero("ann", possibility_rated=False), villain("vex", possibility_rated=False)
    game = Stacked(*ords, line=typed(approved=["taunt"]))
    assert headline(game, "Vex: act", "GM") == {
        "Vex succeeds": 0.5,
        "Vex fails": 0.5,
        "Ann suffers a Setback or worse": 0,
        "A Player's Call": 0,
        "The GM may steal a card from Ann": 0.5,
    }
    assert list(headline(game, "Ann: defend", "ann").values()) == [14 / 20, 6 / 20, 3 / 20, 0]
