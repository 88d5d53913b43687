import pytest

from tests.domain.rulesets.adnd.reading import (
    modifiers,
    total,
)
from tests.domain.rulesets.adnd.samples import call, character, do, encounter, fight, group, warband
from tests.game import Game, only, refused


@pytest.mark.parametrize(
    ("charisma", "face", "wanted"), [(12, 8, 20), (12, 7, 19), (19, 1, 15), (3, 20, 28), (3, 16, 19)]
)
def test_intimidate_adds_the_charisma_score_and_moves_only_the_next_morale_roll(charisma, face, wanted):
    game = Game(encounter(character("ann", charisma=charisma), group("bandits")), ["ann"])
    events = game.send(do("intimidate", actor="ann", group="bandits"), [face])
    assert only(events, "adnd.intimidated")["total"] == wanted
    assert total(game.send(call("reaction"), [10])) == total(game.fork().send(do("resolve"), [10]))
    assert [total(game.send(call("morale"), [10])) for _ in range(2)] == [18 if wanted >= 20 else 20, 20]


def test_intimidation_by_a_groups_own_side_adds_two():
    game = Game(warband())
    game.send(do("intimidate", actor="bandits", group="bandits"), [10])
    game.send(do("intimidate", actor="bandits", group="wolves"), [10])
    for who in "bandits", "wolves":
        assert modifiers(game.send(call("morale", participant=who), [10])) == {"intimidated by own side": 2}


def test_each_has_one_try_for_each_morale_roll_and_successes_do_not_add_up():
    game = fight()
    for who in "ab":
        game.send(do("intimidate", actor=who, group="bandits"), [19])
    with refused("already_tried"):
        game.send(do("intimidate", actor="a", group="bandits"))
    assert total(game.send(call("morale"), [10])) == 18
    game.send(do("intimidate", actor="a", group="bandits"))


def test_two_players_can_intimidate_at_the_same_moment():
    game = Game(encounter(), ["ann", "bo"])
    seen = {seat: game.offered(seat)[0].id for seat in ("ann", "bo")}
    for seat, id in seen.items():
        game.send(game.command_of(id, seat), by=seat)
    assert [each["by"] for each in game.member("bandits")["attempts"]] == ["ann", "bo"]
