"""The setup, Stubborn, and those who come and go."""

import pytest

from tests.domain.rulesets.littlep6.debating import HEADS, Table, dice, duel, sheet
from tests.game import only, refused

CY, DI = sheet("cy", "red"), sheet("di", "blue")


@pytest.mark.parametrize(
    ("changes", "order"),
    [
        ({}, ("ann", "bo")),
        ({"declarer_goes": "second"}, ("bo", "ann")),
        ({"declarer": "di", "target": "cy"}, ("di", "cy")),
        ({"target": "cy"}, ("bo", "cy")),
    ],
)
def test_the_declarer_goes_before_or_after_the_target(changes, order):
    assert duel([], [], CY, DI, **changes).state.initiative == order


@pytest.mark.parametrize(
    ("code", "cast", "changes"),
    [
        ("empty_side", [CY], {}),
        ("duplicate_id", [CY, DI, CY], {}),
        ("no_such_side", [CY, DI, sheet("ed", "green")], {}),
        ("not_two_sides", [CY], {"sides": [{"id": "red", "name": "Red"}]}),
        ("not_opponents", [CY, DI], {"declarer": "cy", "target": "cy"}),
        ("not_opponents", [CY, DI, sheet("ed", None)], {"declarer": "ed"}),
        ("not_opponents", [CY, DI, sheet("ed", None)], {"target": "ed"}),
        ("no_such_participant", [CY, DI], {"declarer": "zed"}),
    ],
)
def test_impossible_setups(code, cast, changes):
    with refused(code):
        Table(*cast, **changes)


def test_the_gm_can_swap_a_sides_only_speaker():
    game = duel()
    game.do("leave", participant="bo")
    assert game.standing.waiting_for_gm
    with refused("no_opponent"):
        game.declare("ann", "attack")
    game.do("join", participant=DI, with_traits={"stubborn": True, "liar": False})
    assert (game.state.initiative, game.dp, game.member("di")["traits"]) == (("ann", "di"), (3, 4), ["stubborn"])
    with refused("duplicate_id"):
        game.do("join", participant=DI)


def test_a_side_that_stays_empty_has_withdrawn():
    game = duel()
    game.do("leave", participant="bo")
    game.resolve()
    assert game.outcome["by_withdrawal"]


def test_a_round_goes_on_when_the_last_one_awaited_leaves():
    game = duel(["liar"], [], sheet("ed", None))
    game.round("attack", "feint")
    game.do("roll", "ann", dice(3))
    game.do("announce", "ann")
    game.do("leave", participant="bo")
    assert game.outcome["winner"] == "red"


def test_the_cast_has_a_limit():
    game = duel([], [], *[sheet(f"extra{nth}", None) for nth in range(62)])
    with refused("cast_full"):
        game.do("join", participant=CY)


def test_stubborn_adds_a_dp_for_each_who_takes_part():
    game = duel(["stubborn"], [], sheet("cy", "red", "stubborn"), sheet("di", "blue", "stubborn"))
    assert game.dp == (5, 4)
    game.do("sit_out", "di")
    game.do("join", participant=sheet("ed", "red", "stubborn"))
    assert [(side.base, side.dp) for side in game.state.sides] == [(6, 6), (3, 3)]


def test_disarming_stubborn_lowers_the_base():
    game = duel([], ["stubborn"])
    game.round("maneuver", "feint", dice(5, 0))
    game.do("choose_effects", "ann", disarm="stubborn")
    assert (game.state.sides[1].base, game.dp) == (3, (3, 3))


def test_the_gm_corrects_a_players_numbers_without_taking_them_over():
    game = duel()
    game.declare("ann", "attack")
    game.do("correct_sheet", participant="ann", wrong_calls=1)
    game.press(game.id_of("Correct Ann's sheet"), values={"mental": 3})
    game.declare("bo", "feint")
    events = game.resolve([1, 1, 1, *HEADS])
    assert only(events, "littlep6.totalled")["text"] == "Ann's total is 2 (3 on the dice - 1 for 1 DIS)."
    assert game.sheets[0]["mental"] == 3


def test_bringing_someone_in_does_not_cancel_an_amendment_of_their_sheet():
    game = duel([], [], sheet("ed", None))
    game.do("correct_sheet", participant="ed", mental=3)
    game.press(game.id_of("Bring Ed into the debate"), values={"side": "blue"})
    game.amend(2, command={"type": "littlep6.correct_sheet", "participant": "ed", "mental": 4})
    assert (game.member("ed")["mental"], game.member("ed")["side"], game.state.initiative[-1]) == (4, "blue", "ed")
