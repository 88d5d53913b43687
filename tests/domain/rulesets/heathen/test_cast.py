import pytest

from domain.rulesets.heathen import RULESET
from domain.rulesets.heathen.setup import HeathenSetup
from tests.domain.rulesets.heathen.fight import Fight
from tests.domain.rulesets.heathen.samples import BOW, SWORD, adversary, combat, player
from tests.game import parse, refused, wire


@pytest.mark.parametrize(
    ("code", "cast", "setup"),
    [
        ("empty_side", [adversary("xan", blood=0)], {"without": ["yul"]}),
        ("bad_weapon", [player("ann", SWORD | {"loaded": False})], {}),
        ("dead", [player("ann", dead=True)], {}),
        ("no_such_participant", [], {"positions": {"zed": "ranged"}}),
        ("cannot_engage", [], {"positions": {"ann": "ranged"}, "engaged": [("ann", "xan")]}),
    ],
)
def test_an_impossible_setup(code, cast, setup):
    with refused(code):
        Fight(*cast, **setup)


def test_reinforcements_take_part_at_once():
    fight = Fight(positions={"bo": "ranged"}, engaged=[("ann", "xan"), ("ann", "yul")])
    fight.do("join", participant=adversary("zed"))
    assert fight["bo"]["position"] == "close"
    with refused("duplicate_id"):
        fight.do("join", participant=adversary("zed"))


def test_one_who_leaves_in_their_turn_holds_nobody_up_and_can_come_back():
    fight = Fight(player("cy"), engaged=[("ann", "xan")])
    fight.do("leave", participant="ann")
    assert (fight.turn, fight.state.engagements) == (("naming", ["bo", "cy"]), ())
    fight.do("join", participant=player("ann", blood=7))
    assert fight.each("blood") == [7, 20, 20, 20, 20]


def test_the_cast_has_a_limit():
    fight = Fight(*(adversary(f"a{n}") for n in range(60)))
    with refused("cast_full"):
        fight.do("join", participant=player("cy"))


def test_weapons_of_one_name_are_numbered_and_loaded_apart():
    fight = Fight(player("ann", BOW, BOW | {"name": "Bow"}, BOW))
    assert [each["name"] for each in fight["ann"]["weapons"]] == ["bow", "Bow 2", "bow 3"]
    fight.attack("ann", "xan", 10, 1, 8, weapon="bow 2")
    assert [each["loaded"] for each in fight["ann"]["weapons"]] == [True, False, True]


def test_a_newcomer_can_be_brought_in_with_up_to_two_weapons():
    joins = [wire(move.command) for move in Fight().moves() if move.label.startswith("Bring someone in")]
    assert sorted(len(each["participant"]["weapons"]) for each in joins) == [0, 1, 2]


def test_a_setup_warns_of_a_ranged_zone_that_cannot_hold_and_of_those_who_cannot_act():
    cast = player("ann"), player("bo"), player("cy", blood=0), adversary("xan")
    held, open = (combat(*cast, positions={"bo": "ranged"}, engaged=pairs) for pairs in ([("ann", "xan")], []))
    assert list(RULESET.campaign.warnings(parse(held, HeathenSetup))) == ["Cy is down."]
    assert "players' ranged zone will collapse" in list(RULESET.campaign.warnings(parse(open, HeathenSetup)))[1]


def test_the_dead_and_the_down_have_fallen():
    fight = Fight(player("bo", blood=0), adversary("yul", blood=0, dead=True))
    assert [RULESET.campaign.fallen(each) for each in fight.standing.cast] == [None, "Down", None, "Dead"]
