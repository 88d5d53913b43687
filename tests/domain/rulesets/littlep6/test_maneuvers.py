"""What a Maneuver's margin buys."""

import pytest

from tests.domain.rulesets.littlep6.debating import TAILS, all_of, dice, duel, edges, shown
from tests.game import refused


def maneuvered(total, bo=("social_warrior",), **changes):
    """Against Bo's Mental 2."""
    game = duel([], bo, **changes)
    game.round("maneuver", "feint", dice(total, 0))
    return game


@pytest.mark.parametrize("total", [2, 3])
def test_a_small_margin_impedes_at_once_and_for_one_round(total):
    game = maneuvered(total, [])
    assert edges(game.round("feint", "attack", dice(0) + TAILS), "bo") == [[("impede", -1)]]
    assert edges(game.round("feint", "attack", dice(0)), "bo") == [[]]


@pytest.mark.parametrize(
    ("total", "choices"),
    [
        (4, ["Impede", "+1 ADV"]),
        (5, ["Impede", "+1 ADV", "Impede, +1 ADV", "Disarm"]),
        (6, ["Impede", "+1 ADV", "Impede, +1 ADV", "Disarm", "Impede, Disarm"]),
    ],
)
def test_a_margin_of_two_or_more_is_a_choice(total, choices):
    game = maneuvered(total)
    assert (game.awaited, game.labels("ann")) == (["ann"], choices)


def test_a_maneuver_buys_advantage_on_the_next_action():
    game = maneuvered(4)
    game.do("choose_effects", "ann", advantage=True)
    assert edges(game.round("attack", "feint", dice(0) + TAILS), "ann") == [[("maneuver", 1)]]


def test_disarm_removes_a_trait_for_the_rest_of_the_conflict():
    game = maneuvered(5)
    game.do("choose_effects", "ann", disarm="Social Warrior")
    for _ in range(2):
        assert edges(game.round("feint", "attack", dice(0)), "bo") == [[]]
    assert game.conflict.ruleset.sheet_of(game.standing.cast[1]).traits == ("social_warrior",)


def test_the_margin_of_an_against_test_is_the_difference_of_the_rolls():
    assert all_of(duel().round("maneuver", "attack", dice(5, 4)), "tested")[0]["margin"] == 1


def test_effects_that_cannot_be_had():
    game = maneuvered(5)
    with refused("margin_too_small", "margin of 3"):
        game.do("choose_effects", "ann", impede=True, disarm="social_warrior")
    with refused("no_such_trait"):
        game.do("choose_effects", "ann", disarm="stubborn")
    with refused("no_effect"):
        game.do("choose_effects", "ann")
    with refused("not_asked"):
        game.do("choose_effects", "bo", impede=True)


def test_a_gm_can_supply_the_real_costs():
    assert maneuvered(3, options={"effect_costs": {"disarm": 1}}).labels("ann") == ["Impede", "Disarm"]


@pytest.mark.parametrize(
    ("who", "effect", "edge"), [("bo", "impede", ("impede", -1)), ("ann", "advantage", ("maneuver", 1))]
)
def test_an_effect_waits_through_passed_rounds_for_the_next_action(who, effect, edge):
    game = maneuvered(4, [])
    game.do("choose_effects", "ann", **{effect: True})
    for _ in range(2):
        game.do("pass")
        game.do("pass")
        game.resolve()
    assert "(next action)" in shown(game)
    actions = ("attack", "feint") if who == "ann" else ("feint", "attack")
    assert edges(game.round(*actions, dice(0) + TAILS), who) == [[edge]]
    assert edges(game.round(*actions, dice(0)), who) == [[]]


def test_an_action_that_loses_without_a_roll_uses_impede_up():
    game = maneuvered(2, [])
    game.round("attack", "feint", dice(0))
    assert game.member("bo")["conditions"] == []
