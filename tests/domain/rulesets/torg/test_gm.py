"""The GM's judgements, adjustments and endings."""

import pytest

from tests.domain.rulesets.torg.samples import do, hero, scene, typed, villain
from tests.domain.rulesets.torg.stacked import VEX, Stacked, kinds
from tests.game import Game, only, refused


def test_the_gm_puts_a_result_into_words():
    game = Stacked(line=typed(approved=["attack"]))
    game.act("vex", "test", "ann", total=23)
    with refused("blank_text"):
        game.send(do("narrate", words=" "))
    told = only(game.send(do("narrate", words="She drops the map")), "torg.narrated")
    assert (told["about"], told["words"]) == ("Break against Ann", "She drops the map")
    with refused("nothing_to_tell"):
        game.send(do("narrate", words="Again"))


def test_the_gm_thins_a_mob():
    game = Stacked(hero("ann"), villain("mob", members=11), line=typed())
    with refused("not_a_group"):
        game.send(do("adjust", participant="ann", members=2))
    game.send(do("adjust", participant="mob", members=2))
    assert only(game.act("mob", "attack", "ann", [11]), "torg.resolved")["total"] == 8 + 2


def test_an_action_resolves_when_the_gm_takes_away_the_last_means_to_influence_it():
    game = Stacked(hero("ann", possibilities=1), VEX, line=typed("heroes"))
    game.act("ann", "taunt", "vex", [5])
    assert "resolved" in kinds(game.send(do("adjust", participant="ann", possibilities=0)))


def test_the_gm_retires_a_subplot():
    game = Stacked(hands={"ann": ["romance"]})
    game.play("ann", "romance")
    game.send(do("adjust", participant="ann", discard="romance"))
    assert (game["ann"].in_play, game.state.discards) == ((), ("romance",))


def test_nothing_is_played_after_the_end():
    game = Stacked(line=typed())
    game.send(do("call_off", winner="heroes", reason="The train reaches Luxor"))
    assert game.outcome == {"ruleset": "torg", "winner": "heroes", "scenes": 1, "reason": "The train reaches Luxor"}
    for command in (do("pass"), do("flip"), do("decline", "ann"), do("join", participant=hero("cy")), do("call_off")):
        with refused("conflict_over"):
            game.send(command)


def test_the_gm_corrects_a_sheet_without_seeing_a_hand():
    game = Game(scene(hero("ann", skills={"taunt": 9, "trick": 10}), VEX), ["ann"])
    (move,) = (each for each in game.offered() if each.label == "Adjust Ann")
    game.send(game.command_of(move.id, values={"skills.taunt": 14, "mind": 12}))
    ann = game.member("ann")
    assert (ann["skills"], ann["mind"], ann["spirit"], game.view()["hands"]) == ({"taunt": 14, "trick": 10}, 12, 8, {})


def test_a_later_adjustment_does_not_cancel_an_amendment():
    game = Stacked(line=typed())
    game.send(do("adjust", participant="ann", shock=4, up=True))
    slip = game.version
    game.press("Adjust Ann", values={"possibilities": 2, "stymied": True})
    game.amend(slip, command=do("adjust", participant="ann", shock=1, dexterity=11))
    ann = game["ann"]
    assert (ann.shock, ann.possibilities, ann.conditions, ann.passive_defense) == (1, 2, ("stymied",), 11)


@pytest.mark.parametrize(
    ("commands", "scenes"), [([], 1), ([typed()], 1), ([typed(), do("end_scene")], 1), ([do("end_scene"), typed()], 2)]
)
def test_a_scene_that_never_began_is_not_counted(commands, scenes):
    game = Stacked()
    for command in [*commands, do("call_off")]:
        game.send(command)
    assert game.outcome["scenes"] == scenes


@pytest.mark.parametrize("exit", [do("leave", participant="vex"), do("end_scene", villains_leave=True)])
def test_the_ending_is_offered_when_the_last_villain_leaves(exit):
    game = Stacked(line=typed("heroes"))
    assert not any(move.final for move in game.buttons().values())
    game.send(exit)
    assert game.standing.waiting_for_gm and game.buttons()["End the conflict: the heroes win"].final
    game.press("End the conflict: the heroes win")
    assert game.text().startswith("The heroes win after 1 scene.")
