"""Possibilities on a roll, and the result."""

import pytest
from msgspec.structs import replace

from domain.rulesets.torg import RULESET
from tests.domain.rulesets.torg.samples import do, hero, typed, villain
from tests.domain.rulesets.torg.stacked import ANN, BO, Stacked, kinds, resolved
from tests.game import only, refused

HEROES = typed("heroes", ["attack"])


COLUMNS = {
    ("intimidate", "test"): ["stymied", "unskilled", "setback", "break", "players_call"],
    ("taunt", "trick"): ["stymied", "unskilled", "setback", "up_and_setback", "players_call"],
    ("maneuver",): ["fatigued", "stymied", "unskilled", "setback_and_fatigued", "players_call"],
}
ROWS = [(0, 4), (5, 9), (10, 14), (15, 16), (17, 60)]


@pytest.mark.parametrize(("action", "column"), [(each, column) for key, column in COLUMNS.items() for each in key])
def test_each_result_and_what_it_does(action, column):
    start = Stacked(line=typed(approved=["attack"]))
    for row, result in [((-1,), "failure"), *zip(ROWS, column, strict=True)]:
        for points in row:
            game = start.fork()
            assert resolved(game.act("vex", action, "ann", total=8 + points))["result"] == result
            assert game["ann"].conditions == ((result,) if result in ("stymied", "unskilled") else ())
            assert game["ann"].shock == (2 if "fatigued" in result else 0)
            assert game["vex"].conditions == (("up",) if result == "up_and_setback" else ())
            assert bool(game.state.untold) == ("setback" in result or result in ("break", "players_call"))


@pytest.mark.parametrize(
    ("approved", "face", "hand"),
    [(["taunt"], 11, 5), (["any"], 11, 5), (["test", "taunt"], 11, 5), (["taunt"], 9, 4), (["test"], 19, 4)],
)
def test_success_at_an_approved_action_draws_a_card(approved, face, hand):
    game = Stacked(line=typed("heroes", approved))
    game.act("ann", "taunt", "vex", [face])
    assert game["ann"].hand_size == hand


def duel(ann=2, vex=0, **stacking):
    cast = hero("ann", possibilities=ann, skills={"taunt": 8}), BO, villain("vex", possibilities=vex)
    game = Stacked(*cast, line=HEROES, **stacking)
    game.act("ann", "taunt", "vex", [5])
    return game


def test_an_action_that_nobody_can_influence_resolves_at_once():
    assert duel(ann=0, vex=3, hands={"ann": ["hero", "action"]}, pools={"ann": ["adrenalin"]}).awaited == ("act", "bo")


@pytest.mark.parametrize(("faces", "bonus"), [([3], 2), ([14], 6), ([10, 2], 4), ([20, 10, 1], 11)])
def test_a_possibility_adds_a_die_worth_at_least_ten(faces, bonus):
    game = duel()
    assert game.awaited == ("boost", "ann")
    assert resolved(game.send(do("spend", "ann"), faces))["total"] == 8 + bonus
    assert game["ann"].possibilities == 1


def test_the_opponent_cancels_before_the_die_is_rolled():
    game = duel(vex=1)
    assert "rolled" not in kinds(game.send(do("spend", "ann")))
    assert game.awaited == ("cancel", "vex")
    assert resolved(game.fork().send(do("decline", "vex"), [3]))["total"] == 10
    assert resolved(game.send(do("cancel", "vex")))["total"] == 3
    assert (game["ann"].possibilities, game["vex"].possibilities) == (1, 0)


@pytest.mark.parametrize("card", ["hero", "drama"])
def test_one_possibility_per_action_but_for_hero_and_drama(card):
    game = duel(pools={"ann": [card]})
    game.send(do("spend", "ann"), [3])
    with refused("one_possibility"):
        game.send(do("spend", "ann"))
    assert resolved(game.play("ann", card, [3]))["total"] == 8 + 8
    assert game["ann"].possibilities == 1


def test_hero_cancels_as_a_possibility_would():
    game = Stacked(ANN, villain("vex", possibilities=1), pools={"ann": ["hero"]}, line=typed())
    game.act("vex", "taunt", "ann", [5])
    game.send(do("spend", "vex"))
    assert resolved(game.play("ann", "hero"))["total"] == 3


def test_a_reported_total_has_its_extra_die_reported_too():
    game = Stacked(ANN, villain("vex", possibilities=1), line=typed(approved=["attack"]))
    events = game.act("vex", "taunt", "ann", total=4) + game.send(do("spend", "vex"))
    assert "rolled" not in kinds(events) and game.awaited == ("report",)
    assert resolved(game.send(do("report", total=13)))["result"] == "unskilled"


def test_a_player_with_real_dice_rolls_the_die_that_was_not_cancelled():
    game = duel(vex=1, pools={"ann": ["hero"]})
    for label in ("Ann: spend a Possibility", "Ann: play Hero"):
        fork = game.fork()
        fork.press(label, "ann")
        assert "rolled" not in kinds(fork.press("Vex: do not cancel")) and fork.awaited == ("roll", "ann")
        assert "rolled" in kinds(fork.fork().send(do("pass")))
        rolled = only(fork.press("Ann: roll the extra die", "ann", faces=[14]), "rolled")
        assert (rolled["source"], fork.state.attempt.die) == ("physical", 5 + 14)


def test_the_die_is_kept_for_its_roller_however_the_chance_to_cancel_goes():
    game = duel(vex=1)
    game.send(do("spend", "ann", own_die=True))
    for command in (do("pass"), do("adjust", participant="vex", possibilities=0)):
        fork = game.fork()
        fork.send(command)
        assert fork.awaited == ("roll", "ann")
    assert resolved(game.send(do("cancel", "vex")))["total"] == 3


def test_a_die_that_nobody_can_cancel_is_rolled_at_once():
    assert resolved(duel().send(do("spend", "ann", own_die=True), [14]))["total"] == 8 + 6


def test_a_player_without_real_dice_is_not_asked_to_roll():
    game = duel(vex=1)
    viewer = replace(game.viewer("ann"), physical_dice=False)
    spend, _ = RULESET.moves(game.state, viewer)
    game.send(spend.command)
    assert not spend.params and "resolved" in kinds(game.send(do("decline", "vex")))


def test_two_heroes_let_a_roll_stand_side_by_side():
    game = duel(pools={"bo": ["supporter"]})
    ids = {seat: game.buttons(seat)[f"{seat.title()}: let it stand"].id for seat in ("ann", "bo")}
    events = [event for seat, id in ids.items() for event in game.send(game.command_of(id, seat))]
    assert resolved(events)["total"] == 3


@pytest.mark.parametrize("card", ["opponent_fails", "presence", "hero"])
def test_a_card_in_the_hand_never_makes_the_table_wait(card):
    held, pooled = (
        Stacked(ANN, villain("vex", possibilities=1), line=typed(), **{place: {"ann": [card]}})
        for place in ("hands", "pools")
    )
    for game in (held, pooled):
        game.act("vex", "taunt", "ann", [11])
        game.send(do("spend", "vex"))
    assert held.awaited == ("steal",)
    assert pooled.awaited == ("cancel" if card == "hero" else "resist", "ann")
