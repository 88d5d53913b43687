"""The conflict line, passing, and scenes."""

import pytest

from tests.domain.rulesets.torg.samples import copies, do, hero, scene, typed, villain
from tests.domain.rulesets.torg.stacked import ANN, VEX, Stacked, kinds
from tests.game import Game, refused, wire
from tests.random_play import open_game, steps


@pytest.mark.parametrize(
    ("line", "order"),
    [
        (typed("heroes"), "ann vex"),
        (typed("villains"), "vex ann"),
        (typed("heroes", heroes="flurry"), "ann ann vex"),
        (typed("heroes", villains="flurry"), "vex vex ann"),
        (typed("villains", heroes="flurry", villains="flurry"), "vex vex ann ann"),
    ],
)
def test_the_order_of_a_round(line, order):
    game = Stacked(hero("ann"), VEX, line=line)
    for actor in order.split():
        with refused("not_your_turn"):
            game.act("ann" if actor == "vex" else "vex", "other")
        game.act(actor, "other")
    assert game.awaited == ("lull", "ann") and game.standing.waiting_for_gm


@pytest.mark.parametrize(
    ("fortune", "shock", "conditions"),
    [("inspiration", 0, ()), ("fatigued", 5, ()), ("up", 3, ("up",)), ("stymied", 3, ("stymied",)), ("none", 3, ())],
)
def test_a_condition_applies_to_a_whole_side(fortune, shock, conditions):
    game = Stacked(hero("ann", shock=3), hero("bo", shock=3), villain("vex", shock=3), line=typed(heroes=fortune))
    assert [(each.shock, each.conditions) for each in game.state.participants] == [(shock, conditions)] * 2 + [(3, ())]


def test_a_lines_setback_and_break_await_the_gms_words():
    game = Stacked(line=typed(heroes="setback", villains="break"))
    game.send(do("narrate", about="Setback against the heroes", words="The bridge gives way"))
    assert game.view()["untold"] == ["Break against the villains"]


def test_confused_heroes_play_no_pool_cards():
    game = Stacked(pools={"ann": ["opponent_fails", "haste"]}, line=typed(heroes="confused"))
    with refused("confused"):
        game.play("ann", "haste")
    assert "exposed" in kinds(game.act("vex", "taunt", "ann", total=8))


def test_the_kind_of_scene_chooses_the_line():
    game = Game(scene(deck=[copies("hero", 20, "heroes") | {"dramatic": {"initiative": "villains"}}]))
    game.send(do("flip"))
    assert game.standing.waiting_for == ["ann", "bo"]
    game.send(do("end_scene", next="Dramatic"))
    game.send(do("flip"))
    assert game.standing.waiting_for == ["vex"]


def test_at_a_scenes_end_pools_return_and_hands_go_back_to_four():
    game = Stacked(pools={"ann": ["hero", "drama"], "bo": ["monologue"]}, line=typed(heroes="up"))
    game.play("bo", "monologue")
    game.send(do("adjust", participant="ann", draw=2))
    game.send(do("end_scene", villains_leave=True))
    assert game.awaited == ("discard", "ann")
    for command, code in [(do("decline", "ann"), "must_discard"), (do("flip"), "wrong_phase")]:
        with refused(code):
            game.send(command)
    passed = game.fork()
    passed.send(do("pass"))
    game.send(do("discard", "ann", cards=["idea", "hero"]))
    assert game.hand("ann") == ["drama", "idea", "idea", "idea"]
    assert (passed["ann"].hand_size, game["bo"].hand_size, game["ann"].pool, game["ann"].conditions) == (4, 4, (), ())
    assert not game["vex"].present


def test_a_late_pool_nothing_does_not_become_a_pass():
    game = Stacked(ANN, VEX, line=typed("heroes"))
    game.act("ann", "other")
    game.act("vex", "other")
    move = game.buttons("ann")["Ann: pool nothing"]
    game.send(typed("heroes"))
    with refused("stale_move"):
        game.command_of(move.id, "ann")
    with refused("wrong_phase"):
        game.send(move.command)
    assert game.awaited == ("act", "ann")


@pytest.mark.parametrize("seed", range(5))
def test_each_way_of_saying_no_names_the_question_that_it_answers(seed):
    game, said = open_game("torg", seed), []
    for _ in steps(game, seed, 60):
        commands = (wire(move.command) for seat in game.seats for move in game.moves(seat))
        stage = game.view()["stage"]
        said += [each["stage"] == stage for each in commands if each["type"] in ("torg.decline", "torg.pass")]
    assert said and all(said)
