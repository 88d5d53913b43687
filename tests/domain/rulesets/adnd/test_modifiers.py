import msgspec
import pytest

from tests.domain.rulesets.adnd.reading import (
    modifiers,
    press,
    total,
)
from tests.domain.rulesets.adnd.samples import ally, call, character, do, encounter, group, warband
from tests.game import Game, refused

MEDIUM = {3: -5, 4: -4, 5: -3, 6: -2, 7: -1, 13: 1, 14: 2, 15: 3, 16: 5, 17: 6, 18: 7, 19: 8}


@pytest.mark.parametrize("charisma", range(3, 20))
def test_the_leader_adds_a_medium_bonus_to_reaction_half_of_it_to_loyalty_and_none_to_morale(charisma):
    party = character("bo", charisma=18), character("ann", charisma=charisma), ally("hob")
    game, medium = Game(encounter(*party, group("bandits", charisma=3), leader="ann")), MEDIUM.get(charisma, 0)
    assert [total(game.send(call(kind), [10])) - 20 for kind in ("reaction", "morale", "loyalty")] == [
        medium,
        0,
        int(medium / 2),
    ]


@pytest.mark.parametrize(
    ("scene", "wanted"),
    [
        ({"invaders": True}, {"invaders": -4}),
        ({"language_barrier": True}, {"language barrier": -2}),
        ({"visitors_expected": True}, {"visitors expected": 3}),
        ({"civilized_region": True}, {"civilized region": 2}),
        ({"manner": -5}, {"threatening or insulting": -5}),
        ({"manner": 1}, {"polite or kind": 1}),
        ({"tougher": 5}, {"party seems tougher": 5}),
        ({"weak": True, "misc": 7}, {"party seems weak": -2, "circumstances": 7}),
    ],
)
def test_each_reaction_modifier(scene, wanted):
    events = Game(encounter(scene=scene)).send(do("resolve"), [10])
    assert modifiers(events) == {"Ann's Charisma": 0} | wanted
    assert total(events) == 20 + sum(wanted.values())


def test_a_scene_is_set_for_one_group_or_for_all_and_those_to_come():
    game = Game(encounter(character("ann"), group("bandits"), group("elves")))
    game.send(do("set_scene", scene={"invaders": True}))
    game.send(do("set_scene", scene={"language_barrier": True}, group="elves"))
    game.send(do("join", participant=group("orcs")))
    assert [total(game.send(do("resolve"), [10])) for _ in range(3)] == [16, 18, 16]


FACTORS = {
    "status": {
        "casual_ally": -2,
        "captured_and_coerced": -3,
        "slave": -6,
        "Henchman": 1,
        "Long-term hireling": 0,
        "occasional_help": -1,
    },
    "association": {"under_a_month": -1, "up_to_a_year": 0, "up_to_five_years": 2, "over_five_years": 5},
    "level": {"untrained": -4, "zero": -2, "veteran": 0, "first": 1, "second_or_higher": 4},
    "pay": {"unpaid": -4, "low_and_inconstant": -2, "partial_share": 0, "equal_share": 2},
    "performance_bonuses": {True: 2},
    "fairness": {-5: -5, 5: 5},
    "misc": {-7: -7},
}


def loyalty(face=10, leader="unknown", **hob):
    return Game(encounter(character("ann", alignment=leader), ally("hob", **hob))).send(call("loyalty"), [face])


@pytest.mark.parametrize(("factor", "value"), [(factor, value) for factor in FACTORS for value in FACTORS[factor]])
def test_each_loyalty_modifier(factor, value):
    assert total(loyalty(**{factor: value})) == 20 + FACTORS[factor][value]


def test_performance_bonuses_add_to_pay():
    assert total(loyalty(pay="equal_share", performance_bonuses=True)) == 24


@pytest.mark.parametrize(("best", "worst", "wanted"), [(6, 2, 2), (5, 2, 1), (1, -4, 0), (-2, -5, -1), (0, -8, -2)])
def test_treatment_of_others_is_a_quarter_of_the_sum_rounded_toward_zero(best, worst, wanted):
    assert total(loyalty(others_best=best, others_worst=worst)) == 20 + wanted


@pytest.mark.parametrize(
    ("leader", "own", "wanted"),
    [
        ("lawful_good", "lawful_good", 4),
        ("lawful_good", "chaotic_evil", 4 - 4),
        ("lawful_evil", "neutral", 2 - 2),
        ("chaotic_good", "neutral_good", 2 - 1),
        ("chaotic_neutral", "lawful_evil", -3),
        ("neutral_good", "unknown", 2),
        ("unknown", "chaotic_evil", 0),
    ],
)
def test_alignment(leader, own, wanted):
    assert total(loyalty(leader=leader, alignment=own)) == 20 + wanted


@pytest.mark.parametrize(
    ("face", "misc", "wanted"), [(10, 0, 24), (9, 0, 15), (12, -3, 15), (20, -15, 24), (1, 13, 15)]
)
def test_a_threat_comes_last_and_pushes_away_from_20(face, misc, wanted):
    events = loyalty(face, threat=4, misc=misc)
    assert total(events) == wanted
    assert list(modifiers(events))[-1] == "threats"
    assert "quickest way out of harm" in events[-1]["text"]


@pytest.mark.parametrize(
    ("field", "setup"),
    [
        ("manner", encounter(scene={"manner": 6})),
        ("manner", encounter(scene={"manner": -6})),
        ("tougher", encounter(scene={"tougher": 6})),
        ("tougher", encounter(scene={"tougher": -1})),
        ("fairness", encounter(ally("hob", fairness=-6))),
        ("threat", encounter(ally("hob", threat=7))),
        ("charisma", encounter(character("ann", charisma=20))),
    ],
)
def test_a_modifier_outside_its_printed_range_is_named(field, setup):
    with pytest.raises(msgspec.ValidationError, match=rf"Expected `int` [<>]= .*\.{field}"):
        Game(setup)


def test_a_leader_who_is_down_adds_no_charisma_to_reaction_but_still_does_to_loyalty():
    game = Game(warband())
    game.send(do("adjust", participant="ann", down=1))
    assert [total(game.send(each, [10])) for each in (do("resolve"), call("reaction"), call("loyalty"))] == [20, 20, 22]
    game.send(do("adjust", participant="ann", down=0))
    assert total(game.send(call("reaction"), [10])) == 25


@pytest.mark.parametrize("whom", ["every group", "Bandits"])
def test_a_change_of_scene_does_not_cancel_an_amendment(whom):
    game = Game(encounter())
    game.send(do("set_scene", scene={"manner": 3}))
    press(game, f"Set the scene for {whom}", {"changes.weak": True})
    game.amend(2, command=do("set_scene", scene={"manner": -3}))
    assert total(game.send(call("reaction"), [10])) == 20 - 3 - 2


def test_a_change_of_loyalty_factors_does_not_cancel_an_amendment():
    game = Game(encounter())
    game.send(do("set_factors", participant="hob", loyalty={"status": "henchman"}, alignment="neutral"))
    press(game, "Loyalty factors of Hob", {"changes.pay": "unpaid"})
    game.amend(2, command=do("set_factors", participant="hob", loyalty={"status": "slave"}, alignment="lawful_evil"))
    assert total(game.send(call("loyalty"), [10])) == 20 - 6 - 4
    assert game.member("hob")["alignment"] == "lawful_evil"


def test_only_an_ally_has_factors_to_change():
    with refused("wrong_role"):
        Game(encounter()).send(do("set_factors", participant="ann", changes={"pay": "unpaid"}))
