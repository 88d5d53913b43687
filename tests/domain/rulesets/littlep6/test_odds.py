"""Odds, against icepool and against play."""

import pytest
from icepool import Die, highest

from domain.engine.odds import odds
from domain.engine.unions import AnyCommand
from tests.domain.rulesets.littlep6.debating import Table, dice, duel, sheet, successes
from tests.domain.rulesets.littlep6.samples import announced
from tests.game import parse, refused

DIE, COIN = Die([1, 2, 3, 0, 0, 1]), Die([0, 1])
ACTIONS = "attack", "defend", "feint", "maneuver", "withdraw"


def p6(level, net=0):
    return highest(level @ DIE + net @ COIN, 0)


def chance(die):
    return pytest.approx(float(die.probability(True)))


def declare(action, **fields):
    return {"type": "littlep6.declare", "actor": "ann", "action": action, **fields}


def uneven():
    return Table(sheet("ann", "red", "scholar", "schemer", mental=3), sheet("bo", "blue", "defender", mental=4))


@pytest.mark.parametrize(
    ("action", "row"),
    [
        ("attack", [p6(3, 1) >= 4, p6(3, 1) > p6(4, 1), p6(3, 1) >= 4, p6(3, 1) >= p6(4), p6(3, 1) >= p6(4)]),
        ("defend", [p6(3, 1) >= p6(4), p6(3, -1) >= 4, Die([False]), p6(3, 1) >= p6(4), p6(3, 1) >= 4]),
        ("feint", [Die([False]), p6(3, 1) >= 4, p6(3, 1) >= p6(4), p6(3, 1) >= 4, Die([False])]),
        ("maneuver", [p6(3, 1) >= p6(4), p6(3, 1) > p6(4, 1), p6(3, 1) >= 4, p6(3, 1) >= 4, Die([False])]),
    ],
)
def test_an_action_against_each_opposing_one(action, row):
    expected = {f"against_{theirs}": chance(die) for theirs, die in zip(ACTIONS, row, strict=True)}
    assert uneven().odds(declare(action, point={"logic": True}), "ann") == expected


def test_a_scheme_has_odds_of_its_own():
    chances = uneven().odds(declare("defend", point={"logic": True}, scheme={"action": "attack"}), "ann")
    assert chances["scheme_against_maneuver"] == chance(p6(3) > p6(4))


def test_the_odds_of_a_round_agree_with_play():
    game = uneven()
    game.declare("ann", "attack", logic=True)
    game.declare("bo", "defend")
    game.do("reveal")
    resolve = {"type": "littlep6.resolve", "rulings": [{"participant": "bo", "other": -3}]}
    chances = game.odds(resolve)
    assert chances == {"ann/action": chance(p6(3, 1) > p6(4, -2)), "bo/action": chance(p6(3, 1) < p6(4, -2))}
    wins = [who for seed in range(1500) for who in successes(game.fork(seed).send(resolve))]
    for who in ("ann", "bo"):
        assert wins.count(who) / 1500 == pytest.approx(chances[f"{who}/action"], abs=0.04)


def test_the_highest_levels_are_within_the_limit():
    game = Table(sheet("ann", "red", "schemer", "social_warrior", mental=10), sheet("bo", "blue", mental=10))
    chances = game.odds(declare("attack", scheme={"action": "attack"}), "ann")
    assert chances["against_defend"] == chance(p6(10, 1) >= p6(10))


def test_a_peek():
    game = duel([], ["empathetic", "empathy"])
    game.declare("ann", "attack")
    assert game.odds({"type": "littlep6.peek", "actor": "bo", "target": "ann"}) == {"success": chance(p6(2, 1) >= 2)}


def test_an_insight_check_has_odds_and_a_call_has_none():
    respond = {"type": "littlep6.respond", "actor": "bo"}
    assert announced(0).odds(respond | {"response": "insight"}, "bo") == {"success": chance(p6(2) >= 2)}
    with refused("no_odds"):
        announced(0).odds(respond | {"response": "call"}, "bo")


def test_a_reroll_is_against_the_roll_that_stands():
    game = duel(["trickster"])
    game.round("feint", "feint", dice(1, 3))
    assert game.odds({"type": "littlep6.reroll", "actor": "ann"}, "ann") == {"success": chance(p6(2) > 3)}


def test_an_improv_action():
    game = duel()
    game.do("improvise", "ann", deed="Juggles")
    ruling = {"participant": "ann", "level": 4, "difficulty": 5, "target": "bo", "effect": -1, "modifier": -2}
    assert game.odds({"type": "littlep6.rule_improv", **ruling}) == {"success": chance(p6(4, -2) >= 5)}


def test_the_headline_of_a_feint_shows_its_risk_and_the_chart_its_total():
    game = uneven()
    command = parse(declare("feint", scheme={"action": "defend"}), AnyCommand)
    given = odds(game.conflict, game.viewer("ann"), command)
    assert [(row.label, row.chance) for row in given.headline] == [
        ("Feint succeeds if Bo attacks", 0),
        ("Feint succeeds if Bo defends", chance(p6(3) >= 4)),
        ("Feint succeeds if Bo feints", chance(p6(3) > p6(4))),
        ("Feint succeeds if Bo maneuvers", chance(p6(3) >= 4)),
        ("Feint succeeds if Bo withdraws", 0),
        ("The scheme's Defend succeeds if Bo feints", 0),
    ]
    assert [bar.chance for bar in given.charts[0].bars] == [chance(p6(3) == total) for total in range(10)]
