import pytest

from tests.domain.rulesets.adnd.reading import (
    band,
    checked,
    the_check,
)
from tests.domain.rulesets.adnd.samples import call, character, do, down, encounter, group
from tests.game import Game, only, refused


@pytest.mark.parametrize("point", ["offer", "fact_revealed", "dramatic", " Fact Revealed "])
def test_each_break_point_of_a_parley_is_one_roll_for_the_group(point):
    game = Game(encounter())
    for face, wanted in (17, "friendly"), (3, "hostile"):
        only(game.send(call("reaction", break_points=[point]), [face]), "rolled")
        assert band(game, "bandits", "reaction") == wanted


def test_the_end_is_a_break_point_for_those_who_are_still_there():
    game = Game(encounter(character("ann"), *map(group, ["bandits", "fled", "captives", "dead"])))
    game.send(call("morale", participant="fled"), [2])
    game.send(call("morale", participant="captives"), [1])
    game.send(down("dead", 10))
    last = checked(game.send(do("end"), [17, 3]))
    assert {who: check["break_points"] for who, check in last.items()} == {
        "bandits": ["end_of_encounter"],
        "captives": ["end_of_encounter"],
    }
    assert [(each["down"], each["reaction"], each["morale"]) for each in game.outcome["groups"]] == [
        (0, "friendly", None),
        (10, None, "flees_in_panic"),
        (10, "hostile", "surrenders"),
        (10, None, None),
    ]
    assert game.standing.finished and not game.view()["due"]
    with refused("conflict_over"):
        game.send(call("reaction"))


def test_ending_is_ordinary_play_and_its_check_can_be_waived():
    game = Game(encounter())
    assert any(move.label == "End the encounter" and move.kind == "play" for move in game.moves())
    events = game.send(do("end", waive=True))
    assert not checked(events) and game.outcome["result"] == "ended"
    assert "(end of encounter) is waived" in events[-2]["text"]


BREAK_POINTS = [
    "offered_a_bribe",
    "coerced_against_leader",
    "opportunity_to_steal",
    "promise_broken",
    "insulted",
    "horrific_encounter",
    "ordered_to_help_new_ally",
    "argument_with_ally",
    "ordered_into_danger",
    "endangered_without_consent",
    "fighting_superior_foe",
    "offered_surrender_terms",
    "leader_down",
    "personal_resources_diminished",
    "dramatic",
]


def test_every_break_point_can_be_called_and_several_make_one_roll():
    events = Game(encounter()).send(call("loyalty", break_points=BREAK_POINTS))
    assert the_check(events)["break_points"] == BREAK_POINTS
    only(events, "rolled")
