"""Initiative, secret actions, schemes and withdrawal."""

import pytest

from tests.domain.rulesets.littlep6.debating import (
    TAILS,
    Table,
    all_of,
    debate,
    dice,
    duel,
    edges,
    form,
    secrets_opened,
    sheet,
    successes,
)
from tests.game import GM, Game, only, refused

CY, DI = sheet("cy", "red"), sheet("di", "blue")


def test_late_speakers_follow_in_the_order_in_which_they_speak_up():
    game = duel([], [], CY, DI)
    with refused("not_your_turn", "Ann speaks before Di"):
        game.declare("di", "attack", "ann")
    for actor, target in [("ann", "bo"), ("bo", "ann"), ("di", "ann"), ("cy", "bo")]:
        game.declare(actor, "attack", target)
    with refused("already_declared"):
        game.declare("ann", "defend", "bo")
    game.resolve(dice(0, 0, 0, 0))
    assert (game.state.initiative, game.awaited) == (("ann", "bo", "di", "cy"), ["ann"])


def test_those_who_do_not_speak_in_the_first_round_sit_out():
    game = duel([], [], CY)
    game.declare("ann", "attack")
    with refused("still_declaring", "Bo"):
        game.do("reveal")
    game.declare("bo", "attack", "ann")
    game.resolve(dice(0, 0))
    with refused("not_in_debate"):
        game.declare("cy", "attack")
    with refused("already_arguing"):
        game.do("sit_out", "ann")


def test_declaring_in_any_order():
    game = duel([], [], CY, options={"declare_in_any_order": True})
    assert game.awaited == ["ann", "bo", "cy"]
    game.declare("cy", "attack")
    game.declare("bo", "attack", "cy")
    assert game.awaited == ["ann"]


def test_a_point_is_public_and_its_action_is_hidden_from_the_gm_too():
    game = duel()
    game.declare("ann", "feint", text="Who bakes your bread?", logic=True)
    assert [event["text"] for event in game.log(GM)[-1]] == [
        "Something happens in private.",
        "Ann makes a point (logic): “Who bakes your bread?”",
        "Something happens in private.",
    ]
    assert (game.member("ann")["now"]["deeds"], game.member("ann", "ann")["now"]["deeds"][0]["action"]) == ([], "feint")


def test_a_target_is_one_named_opponent():
    game = duel([], [], CY, DI)
    with refused("target_needed", "Bo or Di"):
        game.declare("ann", "attack")
    with refused("wrong_target"):
        game.declare("ann", "defend", "cy")
    game.do("leave", participant="di")
    with refused("target_gone", "Di has left"):
        game.declare("ann", "attack", "di")


def test_no_maneuver_twice_in_a_row():
    game = duel()
    game.round("maneuver", "feint", dice(0, 0))
    with refused("maneuver_twice", "Ann cannot Maneuver twice in a row"):
        game.declare("ann", "maneuver")
    game.round("attack", "feint", dice(0))
    assert all_of(game.declare("ann", "maneuver"), "declared")


def test_a_withdrawal_is_public_and_final():
    game = duel([], [], CY)
    with refused("bad_withdrawal"):
        game.declare("ann", "withdraw", text="One more thing")
    with refused("bad_withdrawal"):
        game.declare("ann", "withdraw", "bo")
    assert only(game.declare("ann", "withdraw"), "littlep6.withdrew")["audience"] == "everyone"
    game.declare("bo", "attack", "ann")
    game.declare("cy", "feint")
    game.resolve(dice(3, 2))
    assert game.dp == (2, 3)
    with refused("target_gone", "Ann has withdrawn"):
        game.declare("bo", "attack", "ann")
    with refused("not_in_debate"):
        game.declare("ann", "attack")
    with refused("withdrawn"):
        game.do("join", participant=sheet("ann", "red"))


def test_the_opposition_tests_against_a_schemers_first_action_and_the_second_has_no_advantage():
    game = duel(["schemer", "social_warrior", "scholar"])
    game.declare("ann", "defend", scheme=["attack"], logic=True, evidence=True)
    game.declare("bo", "feint")
    events = game.resolve(dice(2) + TAILS + dice(0), ann={"repeated": True})
    assert [each["test"]["kind"] for each in all_of(events, "test_set")] == ["lose", "attribute", "attribute"]
    assert edges(events, "ann") == [[], [("repeated", -1)]]
    assert game.dp == (3, 2)
    with refused("trait_spent", "already used Schemer"):
        game.declare("ann", "attack", scheme=["attack"])


def test_the_reveal_lists_advantage_with_the_first_action_and_not_the_scheme():
    game = duel(["schemer", "defender"])
    game.declare("ann", "defend", scheme=["attack"])
    game.do("pass")
    line = "Ann: Defend against Bo (+1 ADV for Defender), then as a scheme Attack against Bo."
    assert only(game.do("reveal"), "littlep6.revealed")["text"] == line


def test_a_scheme_may_have_another_target_and_has_rolls_of_its_own():
    game = duel(["schemer"], [], sheet("di", "blue"))
    game.declare("ann", "attack", "bo", scheme=["attack", "di"])
    game.declare("bo", "defend")
    game.declare("di", "defend")
    events = game.resolve(dice(3, 2) + dice(3, 2) + dice(0, 0))
    assert (successes(events), game.dp) == (["ann", "ann"], (3, 1))


def test_a_scheme_needs_the_trait_and_counts_in_a_row_of_maneuvers():
    with refused("no_such_trait", "Schemer"):
        duel().declare("ann", "attack", scheme=["attack"])
    game = duel(["schemer"])
    with refused("maneuver_twice"):
        game.declare("ann", "maneuver", scheme=["maneuver"])
    with refused("bad_withdrawal"):
        game.declare("ann", "attack", scheme=["withdraw"])
    game.declare("ann", "attack", scheme=["maneuver"])
    game.declare("bo", "feint")
    game.resolve(dice(0, 0))
    with refused("maneuver_twice"):
        game.declare("ann", "maneuver")


def test_a_disarmed_trait_is_refused():
    game = duel([], ["schemer"])
    game.round("maneuver", "feint", dice(5, 0))
    game.do("choose_effects", "ann", disarm="schemer")
    game.declare("ann", "attack")
    with refused("trait_disarmed"):
        game.declare("bo", "attack", scheme=["attack"])


def test_a_gm_who_plays_six_characters_has_few_moves():
    cast = [sheet(f"npc{nth}", ("red", "blue")[nth % 2], beliefs=[f"Belief {nth}"]) for nth in range(6)]
    game = Game(debate(*cast, options={"declare_in_any_order": True}))
    labels = [move.label for move in game.moves() if move.kind == "play"]
    assert set(labels) == {
        *(f"Npc{nth}: Make a point" for nth in range(6)),
        "Withdraw",
        "Sit out",
        "Improv action or spell",
    }
    assert form(game, "Sit out").params[0].labels == ("Npc2", "Npc3", "Npc4", "Npc5")


def test_moves_taken_at_the_same_moment_all_succeed():
    others = sheet("ed", "blue", "stubborn"), sheet("fay", "red"), sheet("gus", "red")
    cast = sheet("ann", "red", "empathetic"), sheet("bo", "blue")
    game = Table(*others, *cast, CY, DI, declarer="ann", target="bo", options={"declare_in_any_order": True})
    labels = {"ed": "Sit out", "fay": "Withdraw", "gus": "Improv action"}
    ids = {
        seat: game.id_of(labels.get(seat, "Make a point"), seat)
        for seat in ("ed", "fay", "gus", "bo", "ann", "cy", "di")
    }
    for seat, id in ids.items():
        game.press(id, seat, {"deed": "Coughs"} if seat == "gus" else {})
        if seat == "ann":
            game.do("peek", "ann", dice(6), target="bo")
            game.do("change", "ann")
    assert [each.id for each in game.state.acting] == ["ann", "bo", "fay", "cy", "di"]


@pytest.mark.parametrize("change", [{}, {"action": "feint"}])
def test_a_reveal_opens_what_it_shows_and_never_an_action_that_was_thought_over(change):
    game = duel(["empathetic"])
    game.round("attack", "defend", dice(0, 0))
    game.declare("ann", "attack")
    game.declare("bo", "defend")
    game.do("peek", "ann", dice(6), target="bo")
    game.do("change", "ann", **change)
    assert secrets_opened(game, game.do("reveal")) == [
        "Bo writes down: Defend against Ann.",
        "Ann sees what Bo wrote down: Defend against Ann.",
        f"Ann writes down: {change.get('action', 'attack').title()} against Bo.",
    ]


@pytest.mark.parametrize("target", ["bo", "di"])
def test_whether_an_amendment_keeps_a_sealed_action_does_not_depend_on_its_target(target):
    game = duel([], [], CY, DI)
    game.do("adjust", side="red", dp=2)
    game.declare("ann", "attack", target)
    corrections = {"type": "littlep6.adjust", "side": "red", "dp": 1}, {"type": "littlep6.leave", "participant": "di"}
    assert [only(game.fork().amend(2, command=each), "amended")["dropped"] for each in corrections] == [[], [3]]


def test_a_round_that_was_revealed_has_a_full_preview():
    game = duel()
    game.round("attack", "defend", dice(0, 0))
    assert game.preview(1).stopped is None
    game.declare("ann", "attack")
    preview = game.preview(1)
    assert (preview.stopped, preview.pending) == ("secrets", [game.version])
