"""Points, the GM's rulings, and every other source of ADV and DIS."""

import pytest

from tests.domain.rulesets.littlep6.debating import (
    TAILS,
    Table,
    all_of,
    dice,
    duel,
    edges,
    form,
    hindered_rounds,
    sheet,
)
from tests.game import refused, wire

BELIEFS = ["Bread is a right", "Kings lie", "Family first"]


def counted(*traits, action="attack", ruling=None, moral_code=True, **point):
    """What Ann's action has in an Against Test."""
    game = Table(sheet("ann", "red", *traits, beliefs=BELIEFS), sheet("bo", "blue", moral_code=moral_code))
    game.declare("ann", action, **point)
    game.declare("bo", "maneuver")
    game.do("reveal")
    (counted,) = edges(
        game.send({"type": "littlep6.resolve", "rulings": [{"participant": "ann"} | (ruling or {})]}), "ann"
    )
    return counted


@pytest.mark.parametrize(
    ("trait", "appeal"),
    [
        ("scholar", "logic"),
        ("moral", "ethics"),
        ("leadership", "ethics"),
        ("frightening", "fear"),
        ("charismatic", "flattery"),
        ("empathy", "emotion"),
    ],
)
def test_an_appeal_gives_advantage_with_its_trait(trait, appeal):
    assert counted(trait, **{appeal: True}) == [(appeal, 1)]
    assert counted(trait) == counted(**{appeal: True}) == []


def test_appeals_stack_and_each_trait_counts_once():
    traits = "scholar", "Scholar", "moral", "leadership", "empathy"
    assert counted(*traits, logic=True, ethics=True, emotion=True) == [
        ("logic", 1),
        ("ethics", 1),
        ("ethics", 1),
        ("emotion", 1),
    ]


def test_ethics_needs_a_target_with_a_moral_code():
    assert counted("moral", ethics=True, moral_code=False) == []


def test_each_belief_gives_advantage():
    assert counted(first_belief=True, third_belief=True) == [("first_belief", 1), ("third_belief", 1)]
    with refused("no_such_belief", "0 beliefs"):
        duel().declare("ann", "attack", first_belief=True)


def test_a_promise_helps_a_defend_alone():
    assert counted(action="defend", promise="Gold") == [("promise", 1)]
    assert counted(action="attack", promise="Gold") == counted(action="defend", promise="  ") == []


@pytest.mark.parametrize(
    ("action", "theirs", "ruling", "total", "dp"),
    [
        ("attack", "feint", {}, 2, 1),
        ("attack", "feint", {}, 1, 3),
        ("attack", "feint", {"strike": {"evidence": True}}, 2, 2),
        ("feint", "defend", {}, 2, 1),
    ],
)
def test_evidence_adds_one_dp_to_a_successful_attack(action, theirs, ruling, total, dp):
    game = duel()
    game.declare("ann", action, evidence=True)
    game.declare("bo", theirs)
    game.resolve(dice(total), ann=ruling)
    assert game.dp == (3, dp)


@pytest.mark.parametrize(
    ("ruling", "edge"),
    [
        ({"roleplay": True}, ("roleplay", 1)),
        ({"fits_action": True}, ("fits_action", 1)),
        ({"repeated": True}, ("repeated", -1)),
        ({"environment": 1}, ("environment", 1)),
        ({"environment": -1}, ("environment", -1)),
        ({"other": 2}, ("gm", 2)),
    ],
)
def test_the_gm_grants(ruling, edge):
    assert counted(ruling=ruling) == [edge]


def test_the_gm_strikes_what_is_there():
    assert counted("scholar", logic=True, first_belief=True, ruling={"strike": {"logic": True}}) == [
        ("first_belief", 1)
    ]
    with refused("nothing_to_strike", "logic"):
        counted(ruling={"strike": {"logic": True}})


def test_a_ruling_holds_until_it_is_replaced():
    game = duel()
    game.declare("ann", "attack")
    game.declare("bo", "attack")
    game.do("reveal")
    game.do("judge", rulings=[{"participant": each, "roleplay": True} for each in ("ann", "bo")])
    events = game.do("resolve", faces=dice(0) + TAILS + dice(0), rulings=[{"participant": "bo"}])
    assert (edges(events, "ann"), edges(events, "bo")) == ([[("roleplay", 1)]], [[]])


def test_a_fight_hinders_the_declarer_and_the_target():
    game = duel([], [], sheet("cy", "red"), options={"during_fight": True})
    for each in game.standing.cast:
        game.declare(each.id, "attack", "ann" if each.id == "bo" else "bo")
    events = game.resolve((dice(0) + TAILS) * 2 + dice(0))
    assert [edges(events, each) for each in ("ann", "bo", "cy")] == [[[("fight", -1)]], [[("fight", -1)]], [[]]]


def test_the_gm_gives_a_lasting_condition_in_place_of_the_last():
    game = duel()
    game.do("set_condition", participant="bo", effect=3, rounds=9)
    game.do("set_condition", participant="bo", effect=-1, rounds=2, reason="Low born in a palace")
    assert hindered_rounds(game) == [[("gm", -1)], [("gm", -1)], []]


def revealed():
    game = duel(["scholar", "social_warrior"])
    game.declare("ann", "attack", logic=True)
    game.declare("bo", "feint")
    game.do("reveal")
    return game


def test_the_gm_strikes_and_rolls_in_one_form():
    game = revealed()
    move = form(game, "Roll the tests")
    assert {each.path: each.label for each in move.params}[
        "rulings.0.strike.logic"
    ] == "Strike Ann's +1 ADV for Scholar"
    command = wire(move.command)
    command["rulings"][0]["strike"] = {"logic": True, "trait": False}
    events = game.send(command, dice(0) + TAILS)
    assert [each["text"] for each in all_of(events, "judged")] == ["The GM strikes Ann's +1 ADV for Scholar."]
    assert edges(events, "ann") == [[("trait", 1)]]


def test_empty_tick_boxes_are_no_ruling():
    assert not all_of(revealed().do("judge", rulings=[{"participant": "ann", "strike": {"logic": False}}]), "judged")


@pytest.mark.parametrize("who", ["ann", "bo"])
def test_rolling_the_tests_does_not_cancel_an_amended_ruling(who):
    game = revealed()
    game.do("judge", rulings=[{"participant": "ann", "repeated": True}])
    game.press(game.id_of("Roll the tests"))
    game.amend(game.version - 1, command={"type": "littlep6.judge", "rulings": [{"participant": who, "other": 2}]})
    assert [each["ruling"]["participant"] for entry in game.log()[-2:] for each in all_of(entry, "judged")] == [who]
