"""Who speaks first, the Position roll, and taking turns."""

import pytest

from tests.domain.rulesets.tros.arguing import act, given, gm, maneuver, numbers, says
from tests.domain.rulesets.tros.samples import KING, arguer, argument
from tests.game import Game, refused

cases = pytest.mark.parametrize


@cases(("first", "pools"), [("ann", [7, 12]), ("bo", [12, 7])])
def test_the_one_who_does_not_speak_first_adds_willpower_to_their_pool_and_takes_a_position(first, pools):
    game = Game(argument(first_speaker=first))
    assert [each["pool"] for each in game.view()["participants"]] == pools
    assert game.standing.waiting_for == [game.view()["speaker"]] == list({"ann", "bo"} - {first})


@cases(
    ("faces", "first"),
    [
        ([6, 1, 2], "ann"),
        ([5, 5, 3], "bo"),
        ([6, 1, 3, 1, 1, 1, 6, 6, 3], "ann"),
        ([1, 1, 1, 6, 1, 3, 1, 1, 3], "bo"),
        ([1, 1, 1] * 3, "ann"),
    ],
)
def test_with_no_first_speaker_each_rolls_wits_against_the_others_social(faces, first):
    both = [arguer("ann", wits=2, social=3), arguer("bo", wits=1, social=6)]
    game = Game(argument(participants=both, first_speaker=None), faces=faces)
    rolls = [event for event in game.log()[0] if event["type"] == "rolled"]
    assert [face for roll in rolls for face in roll["faces"]] == faces
    assert game.view()["speaker"] != first


@cases(
    ("changes", "code"),
    [
        ({"participants": [arguer("ann")]}, "not_a_duel"),
        ({"participants": [arguer("ann"), arguer("bo"), arguer("cy")]}, "not_a_duel"),
        ({"participants": [arguer("ann"), arguer("ann")]}, "duplicate_id"),
        ({"audience": KING | {"id": "bo"}}, "duplicate_id"),
        ({"first_speaker": "cy"}, "no_such_participant"),
        ({"first_speaker": "king", "audience": KING}, "no_such_participant"),
    ],
)
def test_impossible_setups(changes, code):
    with refused(code):
        Game(argument(**changes))


def test_the_position_roll_is_any_number_of_dice_against_seven_once_and_first():
    game = Game(argument())
    with refused("position_first"):
        game.send(maneuver("ann", "reason"))
    with refused("not_your_turn"):
        act(game, "position", "ann")
    with refused("too_many_dice"):
        act(game, "position", "bo", dice=13)
    act(game, "position", "bo", [7, 6, 10, 1], dice=4)
    assert numbers(game, "bo") == (8, 0, 2)
    with refused("wrong_phase"):
        act(game, "position", "bo")


def test_speakers_take_turns():
    game = given()
    for speaker, other in [("ann", "bo"), ("bo", "ann")] * 2:
        with refused("not_your_turn"):
            game.send(maneuver(other, "avoid"))
        for name in ("break_off", "escalate"):
            with refused("not_your_turn"):
                act(game, name, other)
        game.send(maneuver(speaker, "avoid"))


def test_a_seat_acts_only_for_its_own_participant():
    game = given(players=["ann", "bo"])
    assert not game.moves("bo")
    with refused("not_your_participant"):
        game.send(maneuver("ann", "avoid"), by="bo")


def test_one_roll_holds_two_hundred_dice():
    game = given()
    gm(game, "adjust", participant="ann", pool=1000)
    with refused("too_many_dice", "200"):
        game.send(maneuver("ann", "avoid", 199))
    says(game, "avoid", 198)
    assert game.member("ann")["successes"] == 198
