"""Victories and concessions."""

import pytest

from tests.domain.rulesets.tros.arguing import act, given, gm, maneuver, says
from tests.domain.rulesets.tros.samples import argument
from tests.game import Game, refused

cases = pytest.mark.parametrize
UNRESOLVED = {"ruleset": "tros", "winner": None, "grade": None, "concession": None}


def won(winner_blows=1, loser_blows=1, **setup):
    game = given(**setup)
    gm(game, "adjust", participant="ann", blows=winner_blows)
    gm(game, "adjust", participant="bo", blows=loser_blows - 1)
    says(game, "reason", 1, resisted=False)
    return game


@cases(
    ("winner", "loser", "grade", "concession"),
    [
        (0, 1, "quick", "none"),
        (0, 2, "complete", "none"),
        (0, 5, "complete", "none"),
        (1, 1, "victory", "minor"),
        (1, 2, "victory", "minor"),
        (3, 3, "victory", "minor"),
        (2, 1, "slim", "major"),
        (4, 3, "slim", "major"),
    ],
)
def test_the_victory_table(winner, loser, grade, concession):
    game = won(winner, loser)
    assert game.outcome == UNRESOLVED | {
        "result": "convinced",
        "winner": "ann",
        "grade": grade,
        "concession": concession,
    }
    assert game.standing.finished == (concession == "none")
    with refused("conflict_over"):
        game.send(maneuver("bo", "avoid"))


def test_a_concession_is_proposed_turned_down_and_accepted():
    game = won()
    assert game.standing.waiting_for == ["ann", "bo"]
    act(game, "propose", "bo", terms="I keep it a day")
    assert game.standing.waiting_for == ["ann"]
    with refused("no_proposal"):
        act(game, "answer", "bo", accept=True)
    act(game, "answer", "ann", accept=False)
    with refused("no_proposal"):
        act(game, "answer", "ann", accept=True)
    act(game, "propose", "ann", terms="You make a copy")
    act(game, "answer", "bo", accept=True)
    assert (game.outcome["terms"], game.standing.finished) == ("You make a copy", True)


def test_a_counter_proposal_replaces_the_one_before():
    game = won()
    act(game, "propose", "bo", terms="All")
    act(game, "propose", "ann", terms="Half")
    act(game, "answer", "bo", accept=True)
    assert game.outcome["terms"] == "Half"


def test_the_gm_can_set_the_concession():
    game = won()
    gm(game, "set_concession", terms="A copy")
    assert (game.outcome["terms"], game.standing.finished) == ("A copy", True)


def test_blank_terms_are_refused():
    with refused("blank_text"):
        act(won(), "propose", "bo", terms=" ")
    with refused("blank_text"):
        gm(won(), "set_concession", terms="\n")


def test_there_is_no_concession_before_a_victory_or_after_a_clean_one():
    for game in (given(), won(0, 1)):
        with refused("wrong_phase"):
            act(game, "propose", "bo", terms="Half")
        with refused("wrong_phase"):
            gm(game, "set_concession", terms="Half")


def test_calling_off_ends_an_argument_and_leaves_a_victory_as_it_is():
    game = Game(argument())
    gm(game, "call_off", reason="Fire")
    assert (game.outcome, game.standing.finished) == (UNRESOLVED | {"result": "called_off"}, True)
    game = won()
    outcome = game.outcome
    gm(game, "call_off")
    assert (game.outcome, game.standing.finished) == (outcome, True)
    with refused("conflict_over"):
        gm(game, "call_off")


def test_the_gm_can_pass_for_whoever_is_awaited_over_a_concession():
    game = won()
    act(game, "propose", "bo", terms="All")
    gm(game, "pass")
    assert (game.view()["proposal"], game.standing.finished) == (None, False)
    gm(game, "pass")
    assert game.standing.finished and game.outcome["winner"] == "ann" and "terms" not in game.outcome
