"""The Liar's hidden rolls and bluff, on a round's tests and on every check, and the responses to them."""

import pytest

from tests.domain.rulesets.littlep6.debating import (
    HEADS,
    TAILS,
    all_of,
    dice,
    duel,
    edges,
    secrets_opened,
    sheet,
    successes,
)
from tests.domain.rulesets.littlep6.samples import (
    CHECKS,
    PLANT,
    announced,
    check_announced,
    improvised,
    insight,
    last_test,
    peeked,
    two_liers,
)
from tests.game import GM, SPECTATOR, only, refused

FAILED, PASSED = 0, 6


def rolled(total, ann=("Lier",), bo=(), *others):
    """Ann attacks Bo, who has Mental 2 and loses a Feint."""
    game = duel(ann, bo, *others)
    game.round("attack", "feint")
    game.do("roll", "ann", dice(total))
    return game


def test_a_liers_roll_is_theirs_alone():
    game = rolled(5)
    totals = [game.view(seat)["tests"][0]["rolls"][0]["total"] for seat in ("ann", "bo", GM)]
    assert totals == [5, None, None]
    assert not [event for entry in game.log(GM) for event in entry if event["type"] == "rolled"]


def test_an_announced_failure_shows_its_total_and_is_not_challenged():
    game = rolled(1)
    assert only(game.do("announce", "ann"), "littlep6.failure_announced")["total"] == 1
    assert (game.state.round, game.dp) == (2, (3, 3))


@pytest.mark.parametrize("total", [FAILED, PASSED])
def test_a_pass_that_nobody_calls_succeeds_and_shows_no_margin(total):
    game = announced(total)
    assert game.awaited == ["bo"]
    events = game.do("respond", "bo", response="let_pass")
    assert [(each["success"], each["margin"]) for each in all_of(events, "tested")] == [(True, None), (False, None)]
    assert game.dp == (3, 2)


def test_a_lier_bluffs_once_and_goes_on_rolling_in_secret():
    game = announced(FAILED)
    game.do("pass")
    game.round("attack", "feint")
    game.do("roll", "ann", dice(0))
    assert game.labels("ann") == ["Announce the failure"]
    with refused("trait_spent"):
        game.do("announce", "ann", bluff=True)


def test_an_honest_pass_does_not_spend_the_bluff():
    game = rolled(PASSED)
    with refused("nothing_to_hide"):
        game.do("announce", "ann", bluff=True)
    game.do("announce", "ann")
    game.do("pass")
    game.round("attack", "feint")
    game.do("roll", "ann", dice(0))
    assert "Bluff: announce a pass" in game.labels("ann")


def test_a_called_bluff_fails_and_costs_a_dis_and_all_advantage_for_a_round():
    game = announced(FAILED)
    assert successes(game.do("respond", "bo", response="call")) == ["bo"]
    events = game.round("attack", "feint", dice(0) + TAILS, ann={"roleplay": True})
    assert edges(events, "ann") == [[("exposed", -1)]]
    assert only(events, "littlep6.totalled")["audience"] == "everyone"
    assert edges(game.round("attack", "feint", dice(0) + TAILS, ann={"roleplay": True}), "ann") == [[("roleplay", 1)]]


def test_a_wrong_call_costs_the_caller_a_dis_until_the_end():
    game = announced(PASSED)
    assert successes(game.do("respond", "bo", response="call")) == ["ann"]
    for _ in range(2):
        assert edges(game.round("feint", "attack", dice(0) + TAILS), "bo") == [[("wrong_call", -1)]]


@pytest.mark.parametrize(("total", "winner"), [(FAILED, "bo"), (PASSED, "ann")])
def test_an_insight_check_that_succeeds_brings_out_the_truth(total, winner):
    game = announced(total)
    assert successes(game.do("respond", "bo", dice(2), response="insight")) == [winner]
    assert game.member("bo")["wrong_calls"] == 0


def test_each_other_character_responds_once_and_a_bystander_may():
    game = announced(FAILED)
    game.do("respond", "cy", dice(1), response="insight")
    with refused("already_responded"):
        game.do("respond", "cy", response="call")
    with refused("own_announcement"):
        game.do("respond", "ann", response="call")
    assert successes(game.do("respond", "bo", dice(1), response="insight")) == ["ann"]
    with refused("not_asked"):
        game.do("respond", "bo", response="call")


@pytest.mark.parametrize(
    ("ann", "bo", "faces", "exposed"),
    [
        ([], ["insightful"], dice(1) + HEADS, True),
        (["hard_to_read"], [], dice(2), False),
        (["hard_to_read"], [], dice(3), True),
    ],
)
def test_insightful_helps_an_insight_check_and_hard_to_read_hinders_it(ann, bo, faces, exposed):
    game = rolled(FAILED, ["liar", *ann], bo)
    game.do("announce", "ann", bluff=True)
    assert bool(all_of(game.do("respond", "bo", faces, response="insight"), "exposed")) == exposed


@pytest.mark.parametrize(("total", "choices"), [(FAILED, ["Impede"]), (PASSED, ["Impede", "+1 ADV", "Impede, +1 ADV"])])
def test_a_bluff_wins_by_a_margin_of_one(total, choices):
    game = announced(total, "maneuver")
    game.do("pass")
    assert game.labels("ann") == choices


def test_a_lier_can_bluff_a_roll_that_only_opposes():
    game = duel([], ["liar"], sheet("di", "blue"))
    game.declare("ann", "attack", "bo")
    game.declare("bo", "withdraw")
    game.resolve(dice(6))
    game.do("roll", "bo", dice(0))
    game.do("announce", "bo", bluff=True)
    assert successes(game.do("pass")) == []


def test_a_trickster_rolls_again_in_secret_before_announcing():
    game = duel(["liar", "trickster"])
    game.round("feint", "defend")
    game.do("roll", "ann", dice(0))
    assert only(game.do("reroll", "ann", dice(3)), "rolled")["audience"] == {"gm": False, "participants": ["ann"]}
    assert game.labels("ann") == ["Announce the pass"]


def test_a_bluff_that_stands_beats_another_liers_better_roll():
    game = two_liers(1)
    assert successes(game.do("pass")) == ["ann"]


def test_the_other_lier_announces_once_the_first_is_exposed():
    game = two_liers(1)
    game.do("respond", "bo", response="call")
    game.do("announce", "bo")
    assert successes(game.do("pass")) == ["bo"]


def test_a_last_test_is_announced_against_each_attack():
    game = last_test(0)
    assert (game.state.tests[0].rolls[0].success, game.state.tests[1].rolls[0].success) == (False, True)


def test_a_call_rolls_nothing_so_that_it_cannot_be_used_as_a_probe():
    game = duel(["liar", "schemer"])
    game.declare("ann", "attack", scheme=["attack"])
    game.declare("bo", "feint")
    game.resolve()
    game.do("roll", "ann", dice(0))
    game.do("announce", "ann", bluff=True)
    game.do("respond", "bo", response="call")
    assert only(game.do("roll", "ann", dice(2)), "rolled")["audience"] == "everyone"
    assert game.dp == (3, 2)


def test_the_gm_passes_for_a_lier_with_the_truth():
    game = duel(["liar"])
    game.round("attack", "feint")
    assert only(game.do("pass"), "rolled")["audience"] == {"gm": False, "participants": ["ann"]}
    game.do("pass")
    assert not game.member("ann", "ann")["bluffed"]


RESULTS = {"peek": "peeked", "insight": "insight_checked", "improv": "improv_tested", "awareness": "awareness_tested"}
each_check = pytest.mark.parametrize("check", CHECKS)


def result(events, check):
    event = next(each for each in all_of(events, RESULTS[check]) if each["participant"] == "ann")
    return event["success"], event["total"]


@each_check
def test_the_roll_is_the_liers_alone(check):
    game = CHECKS[check](5)
    totals = [game.view(seat)["tests"][-1]["rolls"][0]["total"] for seat in ("ann", "bo", GM, SPECTATOR)]
    assert (totals, game.awaited) == ([5, None, None, None], ["ann"])
    assert game.labels("ann")[-1] == "Announce the pass"


@each_check
def test_a_failure_shows_its_total(check):
    assert result(CHECKS[check](1).do("announce", "ann"), check) == (False, 1)


@each_check
@pytest.mark.parametrize("total", [FAILED, PASSED])
def test_a_pass_that_stands_succeeds_and_shows_no_total(check, total):
    game = check_announced(check, total)
    assert result(game.do("pass"), check) == (True, None)
    assert game.member("ann", "ann")["bluffed"] == (total == FAILED)
    assert not any(test["stakes"] for test in game.view()["tests"])


@each_check
@pytest.mark.parametrize(("response", "faces"), [("call", ()), ("insight", dice(2))])
def test_an_exposed_bluff_fails(check, response, faces):
    game = check_announced(check, FAILED)
    assert result(game.do("respond", "cy", faces, response=response), check) == (False, FAILED)
    assert game.member("ann")["spent"][0] == "liar"


@each_check
def test_calling_off_leaves_no_check_behind(check):
    game = check_announced(check, FAILED)
    game.do("call_off")
    assert not any(test["stakes"] for test in game.view()["tests"])


def test_a_bluffed_peek_shows_the_action_and_holds_up_the_reveal():
    game = check_announced("peek", FAILED)
    with refused("test_first", "waits for Bo"):
        game.do("reveal")
    assert only(game.do("pass"), "littlep6.glimpsed")["glimpse"]["deed"]["action"] == "defend"
    assert game.awaited == ["ann"]


def test_a_peek_whose_target_leaves_meanwhile_shows_nothing():
    game = peeked(PASSED)
    game.do("leave", participant="bo")
    assert not all_of(game.do("announce", "ann"), "glimpsed")


def test_a_bluffed_insight_check_brings_out_the_truth():
    game = check_announced("insight", FAILED)
    assert only(game.do("pass"), "littlep6.exposed")["participant"] == "bo"


def test_after_a_failed_insight_check_the_others_still_respond():
    game = insight(FAILED, sheet("di", "red"))
    game.do("announce", "ann")
    assert (game.state.question.participant, game.awaited) == ("bo", ["di"])


def test_one_exposed_on_a_check_makes_the_rest_of_the_rounds_rolls_in_the_open():
    game = check_announced("insight", FAILED)
    game.do("respond", "bo", response="call")
    assert only(game.do("roll", "ann", dice(0)), "rolled")["audience"] == "everyone"


def test_liers_cannot_doubt_each_other_for_ever():
    game = check_announced("insight", PASSED)
    for who in ("bo", "ann", "bo"):
        game.do("respond", who, dice(PASSED), response="insight")
        game.do("announce", who)
    assert game.labels("ann") == ["Let it pass", "Call the bluff"]
    with refused("too_many_checks"):
        game.do("respond", "ann", response="insight")
    game.do("pass")
    assert (game.state.checks, game.member("bo")["spent"]) == ([], ["liar"])


@pytest.mark.parametrize("total", [FAILED, PASSED])
@pytest.mark.parametrize(("awareness", "noticed"), [(3, False), (4, True)])
def test_a_watcher_must_reach_one_over_the_difficulty_of_an_announced_pass(total, awareness, noticed):
    game = improvised(total, watch={"by": "bo", "level": 2})
    game.do("announce", "ann", bluff=total == FAILED)
    game.do("pass")
    assert only(game.do("roll", "bo", dice(awareness)), "littlep6.awareness_tested")["success"] == noticed


def test_an_improv_action_in_doubt_is_not_ruled_on_again():
    game = improvised(PASSED)
    assert not game.standing.waiting_for_gm
    with refused("test_first"):
        game.do("rule_improv", participant="ann", **PLANT)
    with refused("test_first"):
        game.do("disallow_improv", participant="ann")


def test_one_exposed_before_their_turn_pays_for_it_in_that_round():
    game = check_announced("improv", FAILED)
    game.do("respond", "bo", response="call")
    assert edges(game.round("attack", "feint", dice(0) + TAILS), "ann") == [[("exposed", -1)]]
    assert edges(game.round("attack", "feint", dice(0)), "ann") == [[]]


def test_one_exposed_after_their_turn_pays_for_it_in_the_next_round():
    game = check_announced("peek", FAILED)
    game.do("respond", "bo", response="call")
    assert edges(game.resolve(dice(0, 0)), "ann") == [[]]
    assert edges(game.round("attack", "feint", dice(0) + TAILS), "ann") == [[("exposed", -1)]]


def test_a_liers_check_has_odds_before_it_is_rolled():
    game = duel(["liar"])
    game.do("improvise", "ann", deed="Juggles")
    game.do("rule_improv", participant="ann", **PLANT)
    assert game.odds({"type": "littlep6.roll", "actor": "ann"}, "ann") == {"success": pytest.approx(16 / 36)}


def test_a_hidden_roll_is_opened_by_its_own_exposure_or_failure_and_by_no_other():
    game = announced(FAILED)
    exposed = game.fork()
    assert "Ann's total is 0." in secrets_opened(exposed, exposed.do("respond", "bo", response="call"))
    assert secrets_opened(game, game.do("pass")) == []
    game.round("attack", "feint")
    game.do("roll", "ann", dice(1))
    assert secrets_opened(game, game.do("announce", "ann")) == ["Ann's total is 1.", "Only Ann knows: the test failed."]


def test_all_can_let_a_pass_go_by_at_once_but_not_the_next_one():
    game = announced(FAILED)
    ids = {seat: game.id_of("Let it pass", seat) for seat in ("cy", "bo")}
    for seat, id in ids.items():
        game.press(id, seat)
    game.round("attack", "feint")
    game.do("roll", "ann", dice(6))
    game.do("announce", "ann")
    assert [move.label for move in game.moves("bo") if move.declines] == ["Bo: Let it pass"]
    with refused("stale_move"):
        game.press(ids["bo"], "bo")
