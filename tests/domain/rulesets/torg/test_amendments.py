"""An amendment judges later commands again with the cards that they drew, and shows the GM no hand by it."""

from random import Random

import pytest

from domain.engine.events import Drawn
from tests.domain.rulesets.torg.samples import copies, do, hero, scene, typed, villain
from tests.game import GM, Game, only, refused
from tests.random_play import steps


def test_the_opening_is_not_amended_into_a_real_deck_over_a_players_hand():
    with refused("take_over_first"):
        Game(scene(), ["ann"]).amend(1, command=scene(real_deck=True))


def test_a_steal_that_an_amendment_turns_on_another_hero_is_blind_again():
    """Were the card kept, the GM would find it in the other hand, or learn that it is not there."""
    setup = scene(hero("ann"), hero("bo"), villain("vex"), deck=[copies("hero", 4), copies("drama", 4)])
    games = (Game(setup, ["ann", "bo"], seed) for seed in range(50))
    game = next(each for each in games if each.state.hands["ann"].count("hero") == 2)
    game.send(typed())
    game.send(do("act", "vex", action="taunt", target="ann"), [11])
    game.send(do("steal", source="hand"))
    at_bo = do("act", "vex", action="taunt", target="bo")
    stolen = {only(game.fork(seed).amend(3, command=at_bo), "torg.stolen")["card"] for seed in range(20)}
    assert stolen == {"hero", "drama"}


def test_a_draw_that_an_amendment_gives_to_the_gms_hero_is_fresh():
    game = Game(scene(), ["ann"])
    game.send(do("adjust", participant="ann", draw=1))
    for_bo = do("adjust", participant="bo", draw=1)
    assert len({only(game.fork(seed).amend(2, command=for_bo), "torg.dealt")["cards"][0] for seed in range(12)}) > 3


@pytest.mark.parametrize("seed", range(6))
def test_no_amendment_or_preview_shows_the_gm_a_players_draw(seed):
    game, rng = Game(scene(), ["ann", "bo"], seed), Random(seed)
    for _ in range(4):
        list(steps(game, rng.random(), 15))
        version = rng.choice(game.history.changes_since(0)[0])
        assert not game.preview(version).judged
        game.amend(version, rng.choice(["keep", "reroll"]))
    draws = [each for entry in game.entries for each in entry.events if isinstance(each, Drawn)]
    seen = {(each.purpose, game.viewer(GM).sees(each.audience)) for each in draws if each.participant in ("ann", "bo")}
    assert ("cards", False) in seen and ("cards", True) not in seen
    assert not {"ann", "bo"} & set(game.view(GM)["hands"])


def test_a_play_that_names_a_card_is_dropped_after_a_new_deal_whatever_was_dealt():
    setup = scene(hero("ann"), villain("vex"), deck=[copies("glory", 3), copies("drama", 17)])
    game = next(each for seed in range(99) if "glory" in (each := Game(setup, ["ann"], seed)).state.hands["ann"])
    game.send(typed())
    for who in ("vex", "ann"):
        game.send(do("act", who, action="other"))
    game.send(do("pool", "ann", card="glory"))
    dealt_a_glory = set()
    for twin in map(game.fork, range(20)):
        assert only(twin.amend(1, "reroll"), "amended")["dropped"] == [5]
        dealt_a_glory.add("glory" in twin.state.hands["ann"])
    assert dealt_a_glory == {True, False}
    assert only(game.amend(1), "amended")["dropped"] == []
