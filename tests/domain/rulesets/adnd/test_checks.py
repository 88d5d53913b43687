import json
from collections import Counter

import pytest

from domain.engine.odds import odds
from domain.engine.unions import AnyCommand
from domain.rulesets.adnd.state import MAX_DUE
from tests.domain.rulesets.adnd.reading import (
    DIE,
    band,
    checked,
    due,
    every_move_is_accepted,
    press,
    the_check,
    total,
)
from tests.domain.rulesets.adnd.samples import ally, call, character, do, down, encounter, fight, group, warband
from tests.game import GM, Game, only, parse, refused

TABLE = {
    "reaction": {
        "attacks": (-5, 11),
        "hostile": (12, 15),
        "leans_negative": (16, 19),
        "neutral": (20, 21),
        "leans_positive": (22, 25),
        "friendly": (26, 29),
        "enthusiastic": (30, 40),
    },
    "morale": {
        "surrenders": (0, 9),
        "flees_in_panic": (10, 13),
        "retreats": (14, 16),
        "fighting_withdrawal": (17, 19),
        "holds": (20, 40),
    },
    "loyalty": {
        "none": (0, 9),
        "disloyal": (10, 14),
        "little": (15, 19),
        "fair": (20, 24),
        "loyal": (25, 29),
        "fanatical": (30, 40),
    },
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in TABLE for name in TABLE[kind]])
def test_each_cell_of_the_social_check_table(kind, name):
    for wanted in range(max(TABLE[kind][name][0], 0), TABLE[kind][name][1] + 1):
        result = the_check(Game(encounter()).send(call(kind, modifier=wanted - 20), [10]))["result"]
        assert (result["total"], result["band"], result["success"]) == (wanted, name, wanted >= 20)


@pytest.mark.parametrize("kind", TABLE)
@pytest.mark.parametrize(("face", "wanted"), [(1, 6), (2, 12), (19, 29), (20, 35)])
def test_a_natural_20_adds_five_and_a_natural_1_takes_five(kind, face, wanted):
    assert total(Game(encounter()).send(call(kind), [face])) == wanted


def test_a_gm_can_supply_the_tables():
    tables = {"reaction": [1, 2, 3, 4, 5, 40], "medium_bonus": list(range(17))}
    result = the_check(Game(encounter(tables=tables)).send(do("resolve"), [15]))["result"]
    assert (result["total"], result["band"]) == (32, "friendly")


def test_a_waived_check_keeps_its_modifier():
    game = fight()
    game.send(down("bandits", roll="later"))
    assert (
        "They are drunk"
        in only(game.send(do("waive", check="bandits/morale/v2", reason="They are drunk")), "adnd.waived")["text"]
    )
    assert not due(game, "morale")
    assert total(game.send(call("morale"), [10])) == 19


def test_a_check_that_was_left_due_takes_effect_when_it_is_rolled():
    game = fight()
    game.send(down("bandits", roll="later"))
    game.send(call("morale"), [19])
    game.send(do("resolve", check="bandits/morale/v2"), [2])
    assert band(game, "bandits", "morale") == "flees_in_panic"


def test_the_gm_may_let_the_leaders_player_roll():
    game = Game(encounter(), ["ann", "bo"])
    assert not checked(game.send(call("loyalty", roll="player")))
    assert game.standing.waiting_for == ["ann"]
    with refused("not_due"):
        game.send(do("roll", actor="bo"))
    events = game.send(do("roll", actor="ann"), [13])
    assert (only(events, "rolled")["participant"], total(events)) == ("ann", 23)
    assert not game.standing.waiting_for


@pytest.mark.parametrize(
    "commands", [[do("pass")], [do("leave", participant="ann"), do("resolve", check="hob/loyalty/v2")]]
)
def test_an_absent_player_holds_nothing_up(commands):
    game = Game(encounter(), ["ann"])
    game.send(call("loyalty", roll="player"))
    assert [list(checked(game.send(command))) for command in commands][-1] == ["hob"]
    assert not game.standing.waiting_for


@pytest.mark.parametrize(
    ("face", "said"), [(1, "6: no loyalty"), (5, "15: little loyalty"), (10, "20: fair loyalty"), (15, "25: loyal")]
)
def test_a_result_is_said_in_words_that_stand_alone(face, said):
    assert Game(encounter()).send(call("loyalty"), [face])[-1]["text"].endswith(f"Total {said}.")


@pytest.mark.parametrize(
    ("kind", "percents"),
    [("reaction", [5, 20, 20, 10, 20, 20, 5]), ("morale", [5, 10, 15, 15, 55]), ("loyalty", [5, 15, 25, 25, 25, 5])],
)
def test_the_chance_of_each_band_with_no_modifiers(kind, percents):
    chances = Game(encounter()).odds(call(kind))
    assert list(chances.values()) == pytest.approx([each / 100 for each in [*percents, 55]])
    assert list(chances)[-1] == "success"


def test_several_groups_each_have_their_own_labels():
    chances = Game(warband()).odds(do("end"))
    wanted = float((DIE + 15).probability(">=", 30))
    assert [chances["bandits/enthusiastic"], chances["wolves/enthusiastic"]] == pytest.approx([wanted] * 2)


def test_only_the_gms_odds_know_the_loyalty_factors():
    game = Game(encounter(character("ann"), ally("hob", status="casual_ally", threat=5)), ["ann"])
    game.send(call("loyalty", roll="player", modifier=1))
    total = (DIE + 10 - 2 + 1).map(lambda each: each + 5 if each >= 20 else each - 5)
    assert game.odds(do("roll", actor="ann"))["fanatical"] == pytest.approx(float(total.probability(">=", 30)))
    assert game.odds(do("roll", actor="ann"), "ann") == Game(encounter()).odds(call("loyalty"))


def test_odds_agree_with_the_servers_dice():
    game, command, samples = Game(encounter()), down("bandits", 5), 2000
    bands = Counter(the_check(game.fork(seed).send(command))["result"]["band"] for seed in range(samples))
    chances = game.odds(command)
    assert len(bands) == 5
    for name, times in bands.items():
        assert times / samples == pytest.approx(chances[name], abs=0.035)


@pytest.mark.parametrize("command", [call("reaction", modifier=5), down("bandits"), do("resolve"), do("end")])
def test_a_player_cannot_call_a_check_or_set_its_modifier(command):
    with refused("gm_only"):
        Game(encounter(), ["ann"]).send(command, by="ann")


def test_due_checks_are_capped():
    game = Game(encounter())
    for _ in range(MAX_DUE - 1):
        game.send(call("morale", roll="later"))
    with refused("too_many_due"):
        game.send(call("morale", roll="later"))
    every_move_is_accepted(game)


@pytest.mark.parametrize(("roll", "seat"), [("later", GM), ("player", "ann")])
def test_a_deferred_check_rolls_at_its_amended_modifier(roll, seat):
    game = Game(encounter(), ["ann"])
    game.send(call("reaction", roll=roll, modifier=5))
    assert total(press(game, "Roll: Reaction check 2 of Bandits (dramatic)", faces=[10], seat=seat)) == 25
    assert total(game.amend(2, command=call("reaction", roll=roll, modifier=-5))) == 15


def test_a_deferred_check_that_is_amended_to_be_secret_is_rolled_in_secret():
    game = Game(encounter(), ["ann"])
    game.send(call("reaction", roll="later"))
    press(game, "Roll: Reaction check 2 of Bandits (dramatic)", faces=[10])
    game.amend(2, command=call("reaction", roll="later", secrecy="secret"))
    assert [each["face"] for each in game.view("ann")["checks"]] == [None]


@pytest.mark.parametrize("rolling", [do("roll", actor="ann"), do("pass"), do("resolve", check="hob/loyalty/v2")])
def test_the_entry_that_rolled_a_check_can_be_amended_to_another_modifier_which_stays_secret(rolling):
    game = Game(encounter(), ["ann"])
    game.send(call("loyalty", roll="player", modifier=5))
    game.send(rolling, [10])
    assert total(game.amend(3, command=rolling | {"modifier": -17})) == 3
    assert '": -17' not in json.dumps([game.log("ann"), game.view("ann")])


def test_a_player_cannot_give_their_own_roll_a_modifier():
    game = Game(encounter(), ["ann"])
    game.send(call("loyalty", roll="player", modifier=-5))
    with refused("gm_only"):
        game.send(do("roll", actor="ann", modifier=0))


def test_the_due_check_is_the_first_move_and_no_label_shows_its_id():
    game = Game(warband())
    game.send(call("loyalty"))
    assert game.moves()[0].label == "Roll: Reaction check 1 of Bandits (start of encounter)"
    for move in game.moves():
        assert move.group and sum(not each.advanced for each in move.params) <= 5
        assert "/v" not in str([move.label, *(each.labels for each in move.params)])


def headline(game, command):
    return {each.label: each.chance for each in odds(game.conflict, game.viewer(), parse(command, AnyCommand)).headline}


def test_the_headline_gives_the_success_and_the_main_risk():
    assert headline(Game(encounter()), call("morale")) == pytest.approx(
        {"Bandits: holds": 0.55, "Bandits: flees or surrenders": 0.15, "Bandits: withdraws or retreats": 0.3}
    )
    assert list(headline(Game(encounter()), call("reaction")).values()) == pytest.approx([0.55, 0.25, 0.05, 0.25])


@pytest.mark.parametrize(("groups", "rows"), [(2, 6), (4, 4), (9, 6)])
def test_several_groups_share_six_rows(groups, rows):
    game = Game(encounter(character("ann"), *(group(f"g{n}") for n in range(groups))))
    assert len(headline(game, do("end"))) == rows
