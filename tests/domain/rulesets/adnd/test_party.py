import pytest

from domain.rulesets.adnd.state import MAX_MEETINGS
from tests.domain.rulesets.adnd.reading import (
    DIE,
    band,
    due,
    every_move_is_accepted,
    total,
)
from tests.domain.rulesets.adnd.samples import call, character, do, encounter, group, warband
from tests.game import Game, only, refused


def test_a_new_leader_counts_from_the_next_break_point():
    game = Game(encounter(character("ann"), character("bo", charisma=18), group("bandits")), ["ann", "bo"])
    game.send(do("lead", actor="bo"))
    assert total(game.send(do("resolve"), [10])) == 20
    assert total(game.send(call("reaction"), [10])) == 27
    with refused("already_leader"):
        game.send(do("lead", actor="bo"))


def test_a_first_approach_is_its_own_check_with_that_characters_charisma():
    game = Game(encounter(character("ann"), character("bo", charisma=18), group("bandits")), ["bo"])
    game.send(do("resolve"), [3])
    game.send(do("approach", actor="bo", group="bandits", individual="The Cook"))
    assert total(game.send(do("resolve"), [10])) == 27
    assert band(game, "bandits", "reaction") == "hostile"
    assert [each["band"] for each in game.view("bo")["meetings"]] == ["friendly"]
    game.send(do("approach", actor="bo", group="bandits", individual=" the cook "))
    assert not due(game, "reaction")
    game.send(do("approach", actor="bo", group="bandits", individual="The Scout"))
    assert due(game, "reaction") == [("bandits", ["first_approach"])]


@pytest.mark.parametrize(
    ("kind", "toward", "wanted"), [("reaction", "bandits", 29), ("loyalty", "bandits", 25), ("morale", None, 22)]
)
def test_an_advisory_check_binds_nobody(kind, toward, wanted):
    game = Game(encounter(character("ann"), group("bandits", charisma=18)), ["ann"])
    before = game.state
    events = game.send(do("advise", actor="ann", kind=kind, toward=toward, modifier=2), [10])
    assert only(events, "adnd.advised")["result"]["total"] == wanted
    assert game.state == before


def test_intimidation_advice_and_an_approach():
    game = Game(warband(), ["ann", "bo"])
    intimidation = game.odds(do("intimidate", actor="ann", group="wolves"), "ann")
    assert intimidation == {"success": pytest.approx(float((DIE + 16).probability(">=", 20)))}
    assert game.odds(do("advise", actor="bo", kind="reaction", toward="ann"), "bo")["success"] == pytest.approx(0.8)
    assert game.odds(do("approach", actor="bo", group="wolves", individual="Grey"), "bo")["success"] == pytest.approx(
        0.55
    )


def test_meetings_are_capped():
    game = Game(encounter())
    for nth in range(MAX_MEETINGS):
        game.send(do("approach", actor="bo", group="bandits", individual=str(nth)))
        game.send(do("waive"))
    with refused("too_many_meetings"):
        game.send(do("approach", actor="bo", group="bandits", individual="Another"))
    every_move_is_accepted(game)
