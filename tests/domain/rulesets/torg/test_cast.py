"""The opening, and those who come and go."""

import pytest

from domain.rulesets.torg import RULESET
from tests.domain.rulesets.torg.samples import copies, do, hero, scene, typed, villain
from tests.domain.rulesets.torg.stacked import Stacked, kinds
from tests.game import Game, parse, refused


def test_a_newcomer_acts_unless_their_sides_half_is_over():
    game = Stacked(line=typed())
    game.send(do("join", participant=villain("wu")))
    assert game.awaited == ("act", "vex", "wu")
    game.send(do("pass"))
    game.send(do("join", participant=villain("xi")))
    game.send(do("join", participant=hero("cy")))
    assert game.awaited == ("act", "ann", "bo", "cy")
    assert (game["cy"].hand_size, game["xi"].hand_size) == (4, 0)


def test_a_hero_who_leaves_comes_back_with_their_cards():
    game = Stacked(hands={"ann": ["rally"]}, pools={"ann": ["opponent_fails"]}, line=typed())
    game.act("vex", "taunt", "ann", total=8)
    assert "abandoned" in kinds(game.send(do("leave", participant="ann")))
    assert game.awaited == ("act", "bo")
    with refused("duplicate_id"):
        game.send(do("join", participant=villain("ann")))
    game.send(do("join", participant=hero("ann")))
    assert (game.hand("ann"), game["ann"].pool) == (["idea", "idea", "rally"], ("opponent_fails",))


@pytest.mark.parametrize(("drawn", "awaited"), [(0, ("lull",)), (2, ("discard", "ann"))])
def test_a_hero_who_missed_a_scenes_end_comes_back_to_a_hand_of_four(drawn, awaited):
    game = Stacked(pools={"ann": ["hero", "monologue"]})
    game.play("ann", "monologue")
    game.send(do("adjust", participant="ann", draw=drawn))
    for command in (do("leave", participant="ann"), do("end_scene"), do("join", participant=hero("ann"))):
        game.send(command)
    assert game.awaited == awaited
    if drawn:
        game.send(do("discard", "ann", cards=["idea"]))
    assert (game.hand("ann"), game["ann"].pool) == (["hero", "idea", "idea", "idea"], ())


@pytest.mark.parametrize(
    ("setup", "code"),
    [
        (scene() | {"participants": []}, "no_participants"),
        (scene(hero("ann"), villain("ann")), "duplicate_id"),
        (scene(hero("ann", members=2)), "not_a_group"),
        (scene(villain("vex", possibility_rated=False, possibilities=1)), "ord_possibilities"),
        (scene(deck=[copies("hero", 200), copies("drama")]), "deck_too_large"),
    ],
)
def test_an_impossible_setup_is_refused(setup, code):
    with refused(code):
        Game(setup)


def test_the_cast_has_a_limit():
    with refused("cast_full"):
        Game(scene(*(villain(f"v{n}") for n in range(64)))).send(do("join", participant=hero("ann")))


def test_bringing_someone_back_does_not_cancel_an_earlier_amendment():
    game = Game(scene())
    game.send(do("adjust", participant="vex", shock=4))
    with refused("not_absent"):
        game.send(do("bring_back", participant="vex"))
    game.send(do("leave", participant="vex"))
    game.send(next(move.command for move in game.moves() if move.label == "Bring Vex back"))
    game.amend(2, command=do("adjust", participant="vex", shock=1))
    assert (game.member("vex")["present"], game.member("vex")["shock"]) == (True, 1)


def test_likely_mistakes_in_a_setup_are_warned_of():
    setup = scene(hero("ann", charisma=10, skills={"taunt": 2}), deck=[copies("hero", 4)])
    warnings = " ".join(RULESET.campaign.warnings(parse(setup, type(RULESET.example))))
    assert all(each in warnings for each in ["no villains", "whole deck", "no Possibilities", "below their Charisma"])
    assert not list(RULESET.campaign.warnings(RULESET.example))
