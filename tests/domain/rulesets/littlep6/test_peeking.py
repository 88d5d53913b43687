"""Empathetic: the peek, and the change after it."""

import pytest

from tests.domain.rulesets.littlep6.debating import HEADS, all_of, dice, duel, sheet
from tests.game import GM, SPECTATOR, only, refused


def declared(ann=("empathetic",), bo=()):
    game = duel(ann, bo, sheet("cy", "red"))
    game.declare("ann", "feint")
    game.declare("bo", "attack", "cy")
    return game


def test_empathetic_shows_one_action_to_the_peeker_alone_who_may_change():
    game = declared()
    game.do("peek", "ann", dice(2), target="bo")
    assert game.member("ann", "ann")["now"]["glimpse"] == {
        "participant": "bo",
        "deed": {"action": "attack", "target": "cy"},
    }
    assert [game.member("ann", seat)["now"]["glimpse"] for seat in (GM, "bo", "cy", SPECTATOR)] == [None] * 4
    with refused("still_declaring", "Ann"):
        game.do("reveal")
    game.do("change", "ann", action="defend")
    with refused("cannot_change"):
        game.do("change", "ann", action="attack")
    assert all_of(game.do("reveal"), "revealed")[0]["deeds"] == [{"action": "defend", "target": "bo"}]


def test_one_who_spoke_before_a_withdrawal_cannot_change_to_meet_it():
    game = duel(["empathetic"], [], sheet("di", "blue"))
    game.declare("ann", "feint", "di")
    game.declare("bo", "attack")
    game.declare("di", "withdraw")
    game.do("peek", "ann", dice(2), target="bo")
    with refused("target_gone", "Di withdrew after Ann spoke"):
        game.do("change", "ann", action="attack", target="di")
    game.fork().do("change", "ann", action="feint", target="di")
    game.do("change", "ann", action="defend", target="bo")


def test_a_failed_peek_shows_nothing_and_spends_the_trait():
    game = declared()
    assert not all_of(game.do("peek", "ann", dice(1), target="bo"), "glimpsed")
    with refused("cannot_change"):
        game.do("change", "ann", action="attack")
    with refused("trait_spent", "already used Empathetic"):
        game.do("peek", "ann", target="bo")


def test_a_peek_before_ones_turn_needs_no_change():
    game = duel([], ["empathetic"])
    with refused("nothing_to_read"):
        game.do("peek", "bo", target="ann")
    game.declare("ann", "attack")
    assert not only(game.do("peek", "bo", dice(2), target="ann"), "littlep6.peeked")["may_change"]


def test_a_peek_needs_the_trait_an_opponent_and_hidden_actions():
    game = declared()
    with refused("no_such_trait"):
        game.do("peek", "bo", target="ann")
    with refused("wrong_target"):
        game.do("peek", "ann", target="cy")
    game.do("reveal")
    with refused("wrong_phase"):
        game.do("peek", "ann", target="bo")


def test_empathy_helps_a_peek():
    assert all_of(declared(["empathetic", "empathy"]).do("peek", "ann", dice(1) + HEADS, target="bo"), "glimpsed")


@pytest.mark.parametrize(("total", "success"), [(2, False), (3, True)])
def test_hard_to_read_adds_one_against_a_peek(total, success):
    events = declared(bo=["hard_to_read"]).do("peek", "ann", dice(total), target="bo")
    assert only(events, "littlep6.peeked")["success"] == success
