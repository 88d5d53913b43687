"""The GM's overrides."""

import pytest

from tests.domain.rulesets.littlep6.debating import dice, duel
from tests.game import GM, refused


def test_dp_cannot_be_set_above_the_base():
    with refused("bad_adjustment"):
        duel().do("adjust", side="red", dp=4)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("set_goal", {"actor": "ann", "goal": " "}),
        ("reset_goal", {"side": "red", "goal": " "}),
        ("improvise", {"actor": "ann", "deed": " "}),
        ("offer", {"actor": "bo", "terms": " "}),
        ("impose", {"terms": "\n"}),
    ],
)
def test_blank_words_are_refused(name, fields):
    game = duel()
    if "terms" in fields:
        game.do("adjust", side="blue", dp=0)
    with refused("blank_text"):
        game.do(name, **fields)


@pytest.mark.parametrize(
    ("label", "seat"),
    [
        ("Write down the goal", "ann"),
        ("Improv action", "ann"),
        ("Reset the goal", GM),
        ("Bring in a speaker", GM),
        ("Make an offer", "bo"),
        ("Change a belief", "bo"),
        ("Set the terms", GM),
    ],
)
def test_no_placeholder_is_stored_for_an_empty_box(label, seat):
    game = duel()
    if not any(label in move.label for move in game.moves(seat)):
        game.do("adjust", side="blue", dp=0)
    with refused("value_needed"):
        game.press(game.id_of(label, seat), seat)


def test_an_adjustment_carries_only_what_the_gm_chose():
    game = duel()
    game.do("adjust", side="red", dp=1)
    game.press(game.id_of("Set the DP of Red"))
    game.press(game.id_of("Set the base DP of Red"), values={"base": 5})
    game.amend(2, command={"type": "littlep6.adjust", "side": "red", "dp": 2})
    assert (game.dp, game.state.sides[0].base) == ((2, 3), 5)


def test_a_pass_does_not_land_on_another_choice_of_the_same_player():
    game = duel([], ["empathetic"])
    game.declare("ann", "attack")
    id = game.id_of("Pass for Bo (no action)")
    game.declare("bo", "attack")
    game.do("peek", "bo", dice(6), target="ann")
    assert game.awaited == ["bo"]
    with refused("stale_move"):
        game.press(id)
