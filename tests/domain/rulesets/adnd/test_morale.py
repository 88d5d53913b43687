import pytest

from tests.domain.rulesets.adnd.reading import (
    DIE,
    checked,
    due,
    modifiers,
    press,
    the_check,
    total,
)
from tests.domain.rulesets.adnd.samples import ally, call, character, do, down, encounter, fight, group, warband
from tests.game import Game, only, refused


def test_ten_bandits_fall_one_by_one():
    game, found = fight(), {}
    for nth in range(1, 11):
        rolls = nth in (1, 3, 5)
        events = game.send(down("bandits"), [19] * rolls)
        if checked(events):
            found[nth] = the_check(events)["break_points"], modifiers(events)
    assert found == {
        1: (["first_ally_down"], {"first ally down": -1}),
        3: (["quarter_of_own_force_down"], {"first ally down": -1, "quarter of own force down": -2}),
        5: (["half_of_own_force_down"], {"first ally down": -1, "half of own force down": -4}),
    }


def test_a_party_of_eight_falls_one_by_one_with_its_leader_third():
    game, found = fight(), {}
    for nth, who in enumerate("bcadefgh", 1):
        events = game.send(down(who), [10] * (nth in (1, 2, 3, 4, 8)))
        if checked(events):
            found[nth] = *the_check(events)["break_points"], total(events) - 20
    assert found == {
        1: ("first_enemy_down", 1),
        2: ("quarter_of_enemy_force_down", 1 + 2),
        3: ("enemy_leader_down", 1 + 2 + 3),
        4: ("half_of_enemy_force_down", 1 + 4 + 3),
        8: ("enemy_routed", 1 + 4 + 3 + 6),
    }


def test_the_enemy_leader_is_whoever_the_npcs_take_for_it():
    assert "enemy leader down" in modifiers(fight().send(down("b", leader=True)))
    assert "enemy leader down" not in modifiers(fight().send(down("a", leader=False)))


@pytest.mark.parametrize(
    ("report", "wanted", "twice"),
    [
        (down("bandits", leader=True), {"first ally down": -1, "own leader down": -3}, -7),
        (down("bandits", horrific=True), {"first ally down": -1, "horrific event": -4}, -9),
        (do("report", frightening=True), {"frightening combatant": -2}, -4),
        (do("report", superior=True), {"enemy greatly superior": -1}, -2),
        (do("report", routed=True), {"enemy routed": 6}, 6),
    ],
)
def test_what_the_gm_reports_stays_and_adds_up(report, wanted, twice):
    game = fight(100)
    assert modifiers(game.send(report, [19])) == wanted
    assert total(game.send(report, [19])) == 29 + twice
    assert total(game.send(call("morale", modifier=1), [19])) == 30 + twice
    assert total(game.send(call("morale"), [19])) == 29 + twice


def test_break_points_of_one_moment_make_one_roll():
    casualties = [{"participant": "bandits", "count": 5, "leader": True}, {"participant": "b"}]
    events = fight().send(do("report", down=casualties, frightening=True), [14])
    assert only(events, "adnd.checked")["text"].endswith(
        "die 14, base 10, first enemy down +1, first ally down -1, own leader down -3, frightening combatant -2,"
        " half of own force down -4. Total 15: retreats."
    )


def test_a_rout_decides_pursuit():
    routed = do("report", routed=True)
    assert "may pursue" in fight().send(routed, [4])[-1]["text"]
    assert "do not pursue" in fight().send(routed, [3])[-1]["text"]


def test_groups_count_their_own_losses_but_all_see_the_party():
    game = Game(encounter(character("ann"), character("bo"), group("bandits"), group("ogre", 1, morale=3)))
    assert list(checked(game.send(down("bandits", leader=True, horrific=True), [19]))) == ["bandits"]
    assert list(checked(game.send(down("bo"), [19, 19]))) == ["bandits", "ogre"]
    assert total(game.send(do("report", frightening=True, group="ogre"), [10])) == 20 + 1 + 4 - 2 + 3
    assert not checked(game.send(down("ogre")))


@pytest.mark.parametrize(("face", "out"), [(1, True), (3, True), (4, False), (9, False)])
def test_a_group_that_flees_or_surrenders_counts_as_down_for_its_force(face, out):
    game = Game(warband())
    game.send(call("morale", participant="wolves"), [face])
    assert due(game, "morale") == [("bandits", ["first_ally_down", "quarter_of_own_force_down"])] * out


def test_groups_that_check_together_do_not_bear_on_each_others_rolls():
    game = Game(warband())
    checks = checked(game.send(do("report", superior=True), [1, 15]))
    assert checks["wolves"]["result"]["total"] == 24
    assert due(game, "morale") == [("wolves", ["first_ally_down", "half_of_own_force_down"])]


def test_a_due_check_lapses_when_its_group_goes_down():
    game = fight()
    game.send(down("bandits", roll="later"))
    game.send(call("morale"), [1])
    assert not due(game, "morale")
    with refused("not_standing"):
        game.send(down("bandits"))


@pytest.mark.parametrize(
    ("fallen", "wanted"),
    [(0, {}), (1, {"first ally down": -1}), (4, {"first ally down": -1, "quarter of own force down": -2})],
)
def test_an_overruled_flight_takes_back_what_it_did_to_the_rest_of_the_force(fallen, wanted):
    game = Game(warband())
    game.send(do("adjust", participant="bandits", down=fallen))
    game.send(call("morale"), [1])
    assert due(game, "morale")
    game.send(do("overrule", check="bandits/morale/v3", band="holds"))
    assert not due(game, "morale")
    for who in "bandits", "wolves":
        assert modifiers(game.send(call("morale", participant=who), [15])) == wanted
    assert "wolves" in checked(game.send(down("bandits", 7 - fallen), [19, 19]))


def test_a_due_check_keeps_the_break_points_that_still_hold():
    game = Game(warband())
    game.send(call("morale"), [1])
    game.send(down("wolves"))
    game.send(do("overrule", check="bandits/morale/v2", band="holds"))
    assert due(game, "morale") == [("wolves", ["first_ally_down"]), ("bandits", ["first_ally_down"])]


def test_a_revealed_rally_takes_a_revealed_flight_back():
    game = Game(warband())
    for face in 1, 19:
        game.send(call("morale", secrecy="secret"), [face])
    for version in 2, 3:
        game.send(do("reveal", check=f"bandits/morale/v{version}"))
    assert not due(game, "morale") and not game.member("wolves")["reached"]


def test_the_leaders_fall_and_a_horror_put_every_ally_to_the_test():
    game = Game(encounter(character("ann"), character("bo"), ally("hob"), ally("nob"), group("bandits")))
    game.send(down("bo"), [19])
    game.send(down("bandits", horrific=True), [19])
    assert not due(game, "loyalty")
    game.send(down("ann", horrific=True), [19])
    assert due(game, "loyalty") == [(who, ["leader_down", "horrific_encounter"]) for who in ("hob", "nob")]


def test_a_report_has_the_odds_of_the_check_that_it_would_bring():
    total, chances = DIE + 10 - 1 - 4 - 3, Game(encounter()).odds(down("bandits", 5, leader=True))
    assert chances["surrenders"] == pytest.approx(float(total.probability("<=", 9)))
    assert chances["holds"] == pytest.approx(float(total.probability(">=", 20)))
    with refused("no_odds"):
        Game(encounter()).odds(down("bandits", 10))


def test_a_casualty_is_the_leader_or_not_as_an_amendment_has_it():
    game = fight()
    game.send(do("adjust", participant="a", charisma=11))
    assert "enemy leader down" in modifiers(press(game, "Down: A", faces=[10]))
    assert "enemy leader down" not in modifiers(game.amend(2, command=do("adjust", participant="b", leader=True)))
