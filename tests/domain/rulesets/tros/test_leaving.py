"""Breaking off, being cornered, and escalating."""

import pytest

from tests.domain.rulesets.tros.arguing import act, given, gm, maneuver, numbers, says, willpower
from tests.game import refused

cases = pytest.mark.parametrize
UNRESOLVED = {"ruleset": "tros", "winner": None, "grade": None, "concession": None}


@cases(("name", "result"), [("break_off", "broke_off"), ("escalate", "escalated")])
def test_breaking_off_and_escalating_end_it_with_no_winner(name, result):
    game = given()
    says(game, "reason", 3)
    act(game, name, "bo")
    assert game.outcome == UNRESOLVED | {"result": result}
    assert game.standing.finished and not game.moves()
    with refused("conflict_over"):
        game.send(maneuver("ann", "avoid"))


def test_for_the_cornered_breaking_off_is_a_refuse_until_they_can_get_away():
    game = given()
    says(game, "avoid")
    with refused("no_roll"):
        act(game, "break_off", "bo", dice=2)
    gm(game, "corner", participant="bo")
    act(game, "break_off", "bo", [6, 5], dice=2)
    assert (game.outcome, numbers(game, "bo")) == (None, (15, 0, 1))
    assert willpower(says(game, "reason", 2)) == ("bo", 6, 2)
    gm(game, "corner", participant="bo", cornered=False)
    act(game, "break_off", "bo")
    assert game.outcome["result"] == "broke_off"


@cases("before", [[], ["insult", "placate"]])
def test_the_cornered_cannot_break_off_when_they_cannot_refuse_but_can_escalate(before):
    game = given()
    for name in before:
        says(game, name)
    gm(game, "corner", participant="ann")
    with refused("illegal_maneuver"):
        act(game, "break_off", "ann")
    assert not [move for move in game.moves() if move.label.startswith("Break off")]
    act(game, "escalate", "ann")
    assert game.outcome["result"] == "escalated"
