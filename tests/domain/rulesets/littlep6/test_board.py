"""What the board and the prompt tell each seat."""

from domain.rulesets.littlep6.example import EXAMPLE
from tests.domain.rulesets.littlep6.debating import TAILS, dice, duel, shown
from tests.domain.rulesets.littlep6.samples import announced, four, peeked
from tests.game import GM, SPECTATOR, Game, command_of


def line(game, name, seat=GM):
    return next(each for each in shown(game, seat).splitlines() if each.startswith(f"- {name}"))


def test_an_action_lies_face_down_for_all_but_its_player():
    game = duel()
    game.declare("ann", "feint", text="Who bakes your bread?")
    assert line(game, "Ann") == "- Ann: Mental 2; Action: 1 card face down; Point: “Who bakes your bread?”"
    assert "Secret action against Bo: Feint" in line(game, "Ann", "ann")
    assert shown(game).startswith("Round 1: waiting for Bo to make a point and choose a secret action.")
    assert "Taxes" in shown(game, "bo") and "Taxes" not in shown(game, "ann")


def test_a_wrong_call_stays_on_the_board():
    game = announced(6)
    assert shown(game).startswith("Round 1: waiting for Bo to believe or challenge Ann's announced pass.")
    game.do("respond", "bo", response="call")
    game.round("feint", "attack", dice(0) + TAILS)
    assert "+1 DIS for a wrong accusation" in line(game, "Bo", SPECTATOR)


def test_a_peek_shows_its_target_to_all_and_what_it_saw_to_the_peeker():
    game = four(["empathetic"])
    game.declare("ann", "attack", "bo")
    game.declare("bo", "feint", "cy")
    game.do("peek", "ann", dice(6), target="bo")
    assert "Saw Bo's Feint against Cy" in line(game, "Ann", "ann")
    assert "Tried a peek at Bo" in line(game, "Ann", "cy") and "Feint" not in shown(game, "cy")


def test_a_check_in_doubt_shows_its_total_to_the_liar_alone():
    game = peeked(5)
    assert line(game, "In doubt", "ann") == "- In doubt: Ann's peek at Bo: 5 against 2, secretly a pass"
    assert line(game, "In doubt") == "- In doubt: Ann's peek at Bo: secret roll against 2, not yet settled"


def test_the_grade_of_compromise_is_shown_as_it_comes_and_when_it_is_owed():
    game = duel()
    game.do("adjust", side="red", base=6, dp=2)
    assert "A win now owes a major compromise" in shown(game)
    game.do("adjust", side="blue", dp=0)
    assert shown(game).startswith("The debate goes to Red, outright: waiting for Bo to offer a major compromise.")
    assert line(game, "Owed") == "- Owed: Major compromise; Blue gets nearly all of its goal"


def test_the_example_fits_a_chat_message_even_with_long_speeches():
    speech = "Hear me, all of you. " * 50
    game = Game(EXAMPLE)
    point = dict.fromkeys(["logic", "first_belief", "second_belief", "third_belief", "evidence"], True)
    for actor, target in [("maud", "baron"), ("baron", "maud"), ("wren", "steward"), ("steward", "wren")]:
        words = {"text": speech, "promise": speech}
        game.send(command_of("littlep6", "declare", actor, action="attack", target=target, point=point | words))
    assert len(shown(game)) < 2000
