import pytest

from domain.messages import MAX_CAST
from domain.rulesets.adnd import RULESET
from tests.domain.rulesets.adnd.reading import (
    band,
    checked,
    due,
    modifiers,
    press,
    total,
)
from tests.domain.rulesets.adnd.samples import ally, call, character, do, down, encounter, fight, group, warband
from tests.game import Game, refused


def test_each_group_has_a_check_due_at_the_start_and_on_joining():
    game = Game(encounter())
    game.send(do("join", participant=group("orcs")))
    assert due(game, "reaction") == [("bandits", ["start_of_encounter"]), ("orcs", ["start_of_encounter"])]


def test_an_adjustment_brings_its_modifiers_and_no_check():
    game = fight()
    assert not checked(game.send(do("adjust", participant="bandits", down=6, size=12, morale=2)))
    assert not due(game, "morale")
    assert total(game.send(call("morale"), [10])) == 20 - 1 - 4 + 2


def test_those_who_leave_are_not_down_and_come_back_afresh():
    game = fight()
    game.send(down("bandits", 5), [1])
    game.send(do("leave", participant="bandits"))
    game.send(do("leave", participant="b"))
    game.send(do("join", participant=group("bandits", 4)))
    game.send(do("overrule", check="bandits/morale/v2", band="flees_in_panic"))
    assert (game.member("bandits")["down"], band(game, "bandits", "morale")) == (0, None)
    assert modifiers(game.send(call("morale"), [10])) == {}


def test_saved_sheets_open_the_next_encounter_with_everyone_up():
    game = Game(warband(ally("hob", "neutral", status="slave")))
    game.send(down("ann"), [19, 1])
    game.send(down("bandits", 10))
    game.send(do("leave", participant="bo"))
    game.send(do("end", waive=True))
    sheets = game.sheets
    assert Game(encounter(*sheets)).view() == Game(warband(ally("hob", "neutral", status="slave"))).view()


def test_the_lead_passes_on_when_the_leader_leaves():
    game, leaders = Game(encounter()), []
    for command in (
        do("leave", participant="ann"),
        do("leave", participant="bo"),
        do("join", participant=character("ann")),
    ):
        game.send(command)
        leaders.append(game.view()["leader"])
    assert leaders == ["bo", None, "ann"]


def test_charisma_and_loyalty_factors_last_into_the_next_encounter():
    game = Game(encounter())
    game.send(do("adjust", participant="ann", charisma=18))
    game.send(do("end"))
    game.send(do("set_factors", participant="hob", loyalty={"status": "henchman"}))
    sheets = game.sheets
    assert total(Game(encounter(*sheets)).send(call("loyalty"), [10])) == 20 + 3 + 1


@pytest.mark.parametrize(
    ("code", "setup"),
    [
        ("duplicate_id", encounter(character("ann"), group("ann"))),
        ("no_such_participant", encounter(leader="zed")),
        ("wrong_role", encounter(leader="hob")),
        ("wrong_role", encounter(character("bandits", size=10))),
        ("wrong_role", encounter(character("ann", loyalty={}))),
        ("wrong_role", encounter(character("ann", morale=1))),
        ("wrong_role", encounter(character("ann", force="Ours"))),
        ("bad_modifier", encounter(ally("hob", threat=1))),
        ("bad_table", encounter(tables={"morale": [10, 14, 14, 20]})),
    ],
)
def test_an_impossible_setup(code, setup):
    with refused(code):
        Game(setup)


def test_a_full_cast_takes_only_those_who_left():
    game = Game(encounter(*(character(f"c{n}") for n in range(MAX_CAST))))
    game.send(do("leave", participant="c1"))
    with refused("cast_full"):
        game.send(do("join", participant=character("late")))
    game.send(do("join", participant=character("c1")))


@pytest.mark.parametrize(("label", "values"), [("Adjust Bandits", {"charisma": 12}), ("Resize Bandits", {"size": 12})])
def test_an_adjustment_does_not_cancel_an_amendment_of_the_casualties(label, values):
    game = fight()
    game.send(down("bandits", 1), [19])
    press(game, label, values)
    game.amend(2, command=down("bandits", 2))
    assert ({"down": 2} | values).items() <= game.member("bandits").items()


def test_one_who_is_brought_back_has_their_amended_sheet():
    game = Game(encounter())
    game.send(do("adjust", participant="bo", charisma=12))
    game.send(do("leave", participant="bo"))
    press(game, "Bring back Bo")
    game.amend(2, command=do("adjust", participant="bo", charisma=17))
    assert (game.member("bo")["present"], game.member("bo")["charisma"]) == (True, 17)
    with refused("duplicate_id"):
        game.send(do("bring_back", participant="bo"))


def test_only_a_beaten_group_stays_out_of_the_next_encounter():
    game = Game(encounter(character("ann"), *map(group, ["fled", "captives", "dead"])))
    game.send(call("morale", participant="fled"), [2])
    game.send(call("morale", participant="captives"), [1])
    game.send(down("dead", 10))
    game.send(down("ann"))
    assert [RULESET.campaign.fallen(each) for each in game.standing.cast] == [None, "Fled", None, "Down"]
