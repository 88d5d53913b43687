"""Improv actions and spells."""

import pytest

from tests.domain.rulesets.littlep6.debating import HEADS, TAILS, all_of, dice, duel, edges, hindered_rounds, sheet
from tests.game import only, refused

PLANT = {"participant": "cy", "level": 2, "difficulty": 3, "target": "bo", "effect": -1, "rounds": 2}


def planted(**changes):
    game = duel([], [], sheet("cy", None), **changes)
    game.do("improvise", "cy", deed="Slips a letter into Bo's coat")
    return game


@pytest.mark.parametrize(("total", "rounds"), [(3, [[("improv", -1)], [("improv", -1)], []]), (2, [[], [], []])])
def test_a_bystander_improvises_for_some_rounds(total, rounds):
    game = planted()
    assert game.standing.waiting_for_gm
    game.do("rule_improv", faces=dice(total), **PLANT)
    assert hindered_rounds(game) == rounds


@pytest.mark.parametrize(("awareness", "noticed"), [(4, True), (3, False)])
def test_an_awareness_test_is_against_the_improvisers_roll(awareness, noticed):
    events = planted().do("rule_improv", faces=dice(4, awareness), watch={"by": "bo", "level": 2}, **PLANT)
    assert only(events, "littlep6.awareness_tested")["success"] == noticed


def test_a_spell_is_the_rounds_one_improv_action_and_not_its_action():
    game = duel()
    game.do("improvise", "ann", deed="Glamour", spell=True)
    game.do("rule_improv", faces=dice(3), **PLANT | {"participant": "ann", "target": "ann", "effect": 1})
    with refused("already_improvised"):
        game.do("improvise", "ann", deed="Winks")
    assert edges(game.round("attack", "feint", dice(0) + TAILS), "ann") == [[("improv", 1)]]
    assert all_of(game.do("improvise", "ann", deed="Winks"), "improvised")


def test_a_fight_hinders_an_improv_action_too():
    game = duel(options={"during_fight": True})
    game.do("improvise", "ann", deed="Kicks a stool over")
    events = game.do("rule_improv", faces=dice(3) + HEADS, **PLANT | {"participant": "ann"})
    assert not only(events, "littlep6.improv_tested")["success"]


def test_an_improv_action_is_ruled_on_before_the_tests():
    game = planted()
    with refused("improv_first", "Cy"):
        game.round("attack", "feint")
    with refused("bad_watch"):
        game.do("rule_improv", watch={"by": "cy", "level": 2}, **PLANT)
    game.do("disallow_improv", participant="cy")
    with refused("no_improv"):
        game.do("rule_improv", **PLANT)
    assert all_of(game.do("resolve", faces=dice(0)), "round_began")


def test_with_no_dice_given_each_rolls_their_own_mental():
    game = duel([], [], sheet("cy", None, mental=3), sheet("di", None, mental=4))
    game.do("improvise", "cy", deed="Palms a coin")
    events = game.press(game.id_of("which may be noticed"), values={"watch.by": "di"})
    assert [(each["participant"], each["count"]) for each in events if each["type"] == "rolled"] == [
        ("cy", 3),
        ("di", 4),
    ]
