"""The weighing of odds, with rules made up for the purpose. Each game's own odds are tested with that game."""

import pytest
from icepool import d6

from domain.dice import Dice, Sum
from domain.engine.odds import weigh
from domain.messages import EVERYONE
from domain.ruleset import Trial
from domain.rulesets import RULESETS
from tests.domain.rulesets.tros.arguing import given, gm, maneuver
from tests.game import SPECTATOR, refused

TROS = RULESETS["tros"]


def weighed(*plays, labels=()):
    return weigh([Trial(TROS.blank, labels, play) for play in plays], gm=False)


def roll(turn, dice):
    return turn.roll(dice, None, "test", EVERYONE)


def test_a_later_roll_can_depend_on_an_earlier_one():
    odds = weighed(lambda turn: [str(roll(turn, Sum(roll(turn, Sum(1, 6)), 6)))])
    total = d6 @ d6
    assert odds.chances == pytest.approx({str(each): float(total.probability(each)) for each in total}, abs=1e-11)
    assert odds.cut_off == 0


def test_a_label_counts_once_in_a_run_and_one_that_never_comes_true_is_zero():
    odds = weighed(lambda turn: ["high", "high"] if roll(turn, Sum(1, 4)) == 4 else [], labels=["high", "never"])
    assert odds.chances == {"high": 0.25, "never": 0}


def test_each_trial_is_weighed_on_its_own():
    def at_least(face):
        return lambda turn: [f"{face}+"] if roll(turn, Sum(1, 4)) >= face else []

    assert weighed(at_least(1), at_least(3)).chances == {"1+": 1, "3+": 0.5}


class Exploding(Dice[int], frozen=True):
    def read(self, throw):
        (face,) = throw(1)
        return face + (self.read(throw) if face == self.sides else 0)


def test_open_ended_dice_state_what_they_cut_off():
    odds = weighed(lambda turn: ["high"] if roll(turn, Exploding(1, 6)) > 13 else [])
    assert odds.chances["high"] == pytest.approx(5 / 216, abs=1e-10)
    assert 0 < odds.cut_off < 1e-10


def test_so_does_a_rule_that_rolls_until_it_is_done():
    def play(turn):
        while roll(turn, Sum(1, 6, (0, 0, 0, 0, 0, 1))):
            yield "again"

    odds = weighed(play)
    assert odds.chances["again"] == pytest.approx(1 / 6, abs=1e-10)
    assert 0 < odds.cut_off < 1e-10


def test_past_a_stated_size_odds_are_refused():
    with refused("odds_too_large", "10,000"):
        weighed(lambda turn: [str([roll(turn, Sum(1, 100)) for _ in range(3)])])


def test_draws_and_commands_without_dice_have_no_odds():
    with refused("no_odds"):
        weighed(lambda turn: turn.draw("abc", 1, None, "hand", EVERYONE))
    with refused("no_odds"):
        given().odds({"type": "tros.pass"})


def test_any_seat_can_ask_and_asking_stores_and_rolls_nothing():
    game, command = given(1, players=["ann", "bo"]), maneuver("ann", "reason", 2)
    before = game.conflict, game.chance.getstate()
    for seat in ("ann", "bo", SPECTATOR):
        assert game.odds(command, seat) == pytest.approx({"blow": 0.4**2, "convinced": 0.4**2 * 0.1**5})
    assert (game.conflict, game.chance.getstate()) == before


def test_the_largest_roll_has_odds():
    game = given()
    gm(game, "adjust", participant="ann", pool=1000)
    assert game.odds(maneuver("ann", "reason", 200)) == pytest.approx({"blow": 1, "convinced": 1}, abs=1e-4)
