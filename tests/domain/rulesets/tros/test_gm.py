"""The GM's overrides."""

import pytest

from tests.domain.rulesets.tros.arguing import given, gm, numbers, offered, says
from tests.domain.rulesets.tros.samples import argument
from tests.game import Game, only, refused

COMMANDS = {
    "judge": {"participant": "ann", "modifier": -1},
    "set_scene": {"circumstances": []},
    "corner": {"participant": "bo"},
    "adjust": {"participant": "ann", "pool": 30},
    "pass": {},
    "call_off": {},
    "set_concession": {"terms": "None"},
}


@pytest.mark.parametrize("name", COMMANDS)
def test_they_are_the_gms_alone(name):
    game = given(players=["ann"])
    assert {move.kind for move in game.moves("ann")} == {"play"}
    with refused("gm_only"):
        game.send({"type": f"tros.{name}", **COMMANDS[name]}, by="ann")


@pytest.mark.parametrize("name", ["judge", "set_scene", "corner", "adjust", "pass"])
def test_they_end_with_the_argument(name):
    game = given()
    gm(game, "call_off")
    with refused("conflict_over"):
        gm(game, name, **COMMANDS[name])


@pytest.mark.parametrize("name", ["judge", "corner", "adjust"])
def test_they_need_a_participant_who_is_there(name):
    with refused("no_such_participant"):
        gm(given(), name, **COMMANDS[name] | {"participant": "cy"})


def test_an_adjustment_sets_what_it_names_and_gives_its_reason():
    game = given(3)
    events = gm(game, "adjust", participant="bo", blows=2, reason="Drunk")
    assert "Drunk" in only(events, "tros.adjusted")["text"]
    assert numbers(game, "bo") == (9, 2, 3)
    gm(game, "adjust", participant="bo", pool=0, successes=0)
    assert numbers(game, "bo") == (0, 2, 0)


@pytest.mark.parametrize("fields", [{"blows": 1, "by": "ann"}, {"wits": 1, "by": "ann"}])
def test_an_adjustment_that_would_be_ignored_is_refused(fields):
    with refused("bad_adjustment"):
        gm(given(), "adjust", participant="bo", **fields)


def test_a_passed_position_costs_nothing_and_a_passed_turn_is_not_the_first_maneuver():
    game = Game(argument(), ["ann", "bo"])
    gm(game, "pass")
    assert (game.view()["speaker"], numbers(game, "bo")) == ("ann", (12, 0, 0))
    gm(game, "pass")
    assert offered(game, "bo") & {"reason", "refuse"} == {"reason"}


def test_a_passed_turn_refreshes_nothing_and_uses_up_what_lasted_for_it():
    game = given(1)
    says(game, "insult", 2)
    gm(game, "pass")
    assert numbers(game, "bo") == (10, 0, 0)
    says(game, "avoid")
    assert "reason" in offered(game)


def test_the_gm_corrects_one_skill_and_leaves_the_rest():
    game = given(players=["ann", "bo"])
    before = game.member("ann")
    gm(game, "adjust", participant="ann", skills={"orate": 5}, wits=6)
    assert game.member("ann") == before | {"wits": 6, "skills": before["skills"] | {"orate": 5}}
