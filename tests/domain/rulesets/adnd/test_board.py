import pytest

from domain.board import as_text
from domain.rulesets.adnd import RULESET
from tests.domain.rulesets.adnd.samples import TWINS, ally, call, character, do, down, encounter, group, warband
from tests.game import GM, Game


def shown(game, seat=GM):
    view = RULESET.view(game.state, game.viewer(seat))
    return RULESET.prompt(view), list(RULESET.board(view))


def parts(game, id, seat=GM):
    (piece,) = (piece for area in shown(game, seat)[1] for piece in area.pieces if piece.id == id)
    return {part.text: part for part in piece.parts}


@pytest.mark.parametrize(
    ("face", "said"), [(19, "Standing 6 of 12"), (8, "Fled: 6 of 12"), (2, "Surrendered: 6 of 12")]
)
def test_a_group_that_fled_or_surrendered_is_not_standing(face, said):
    game = Game(encounter(character("ann"), group("bandits", 12)))
    game.send(down("bandits", 6), [face])
    assert [text for text in parts(game, "bandits") if "of 12" in text] == [said]


def test_a_result_is_shown_with_its_sum_and_its_place_in_the_encounters_own_table():
    game = Game(warband(scene={"weak": True}, tables={"reaction": [1, 2, 3, 4, 20, 40]}))
    game.send(do("resolve"), [10])
    assert list(parts(game, "bandits/reaction/v1")) == [
        "Friendly (20 to 39)",
        "Die: 10 (d20)",
        "Base 10",
        "Ann's Charisma +5",
        "Party seems weak -2",
        "Total 23",
    ]
    scale = parts(game, "bandits")["Reaction: friendly"]
    assert (scale.min, scale.value, scale.max) == (1, 6, 7)


def test_the_modifiers_of_the_next_rolls_are_shown_to_those_who_may_know_them():
    game = Game(warband(ally("hob", status="slave")), ["ann"])
    game.send(down("bandits", leader=True), [19, 19])
    game.send(do("intimidate", actor="ann", group="bandits"), [19])
    assert {"Morale modifiers -6", "Ann tried to intimidate"} <= set(parts(game, "bandits", "ann"))
    assert {"Reaction bonus +5", "Loyalty bonus +2"} <= set(parts(game, "ann", "ann"))
    assert "Loyalty modifiers -6" in parts(game, "hob")
    assert list(parts(game, "hob", "ann")) == ["Ally", "Charisma 10"]


def test_the_prompt_names_who_is_awaited_and_keeps_a_secret_even_on_the_gms_screen():
    game = Game(encounter(), ["ann"])
    game.send(call("loyalty", secrecy="secret", break_points=["offered_a_bribe"], roll="player"))
    assert shown(game)[0] == "Waiting for Ann to roll Loyalty check 1 of Hob, with 1 more due."
    assert "bribe" in as_text(*shown(game)) and "bribe" not in as_text(*shown(game, "ann"))
    game.send(do("end"), [17])
    assert shown(game)[0] == "The encounter is over. Bandits: friendly."


@pytest.mark.parametrize("twins", TWINS)
def test_no_secret_reaches_a_players_board_or_anyones_prompt(twins):
    one, other, outsiders = twins()
    assert shown(one)[0] == shown(other)[0]
    for seat in outsiders:
        assert shown(one, seat) == shown(other, seat)
