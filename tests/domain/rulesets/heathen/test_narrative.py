import pytest

from tests.domain.rulesets.heathen.fight import Fight, command
from tests.domain.rulesets.heathen.samples import SWORD, adversary, player
from tests.game import only, refused

DIRT = {"change": "Lower Dominance", "target": "xan", "how": "Dirt in his eyes"}


@pytest.mark.parametrize(("face", "dominance"), [(11, -1), (10, 0)])
def test_the_player_declares_and_the_d20_must_meet_the_gms_dc(face, dominance):
    fight = Fight(player("ann", conditions=[{"name": "lame"}]), players=["ann"])
    fight.adjust("ann", dominance=4)
    fight.do("attempt", "ann", **DIRT)
    assert fight.standing.waiting_for_gm
    fight.do("set_dc", faces=[face], dc=12, modifier=2)
    assert (fight["xan"]["dominance"], fight.turn) == (dominance, ("acting", ["bo"]))


def test_the_gm_can_leave_the_roll_to_the_player():
    fight = Fight(players=["ann"])
    fight.do("attempt", "ann", **DIRT)
    with refused("no_dc_yet"):
        fight.do("roll", "ann")
    with refused("attempt_first"):
        fight.attack("ann", "xan")
    fight.do("set_dc", dc=12, roll=False)
    with refused("not_your_turn"):
        fight.do("roll", "bo")
    fight.do("roll", "ann", [12])
    assert fight["xan"]["dominance"] == -1


@pytest.mark.parametrize(("kind", "fields"), [("attempt", {"dc": 2}), ("attempt", {"modifier": 9}), ("set_dc", {})])
def test_a_player_never_sets_a_dc(kind, fields):
    fields = {"actor": "ann", **DIRT, **fields} if fields else {"dc": 2}
    with refused("gm_only"):
        Fight(players=["ann"]).do(kind, by="ann", **fields)


@pytest.mark.parametrize(("kind", "fields"), [("veto", {}), ("adjust", {"participant": "xan", "blood": 0})])
def test_an_attempt_that_is_ruled_out_or_overtaken_costs_no_turn(kind, fields):
    fight = Fight()
    fight.do("attempt", "ann", **DIRT)
    fight.do(kind, **fields)
    assert fight.turn == ("acting", ["ann"])
    with refused("no_attempt"):
        fight.do("set_dc", dc=5)


def test_a_new_character_has_no_dominance_max_dom_4_and_d_1():
    assert [Fight()["ann"][field] for field in ("dominance", "max_dom", "d")] == [0, 4, 1]


@pytest.mark.parametrize(("floor", "lowest"), [("minus_max_dom", -2), ("zero", 0)])
def test_the_step_is_the_actors_and_the_limits_are_the_targets(floor, lowest):
    fight = Fight(player("ann", d=3), adversary("xan", max_dom=2), options={"dominance_floor": floor})
    for change, target in ("raise", "bo"), ("lower", "xan"), ("raise", "yul"), ("raise", "yul"):
        fight.until_turn_of("ann")
        fight.attempt("ann", f"{change}_dominance", target)
    assert (fight.each("dominance"), fight.each("xp")) == ([0, 3, lowest, 4], [0, 0, 0, 1])


def test_each_rise_to_max_dom_from_below_earns_one_xp():
    fight, earned = Fight(player("ann", max_dom=1), without=["bo"]), []
    for change in "raise", "raise", "lower", "raise":
        fight.attempt("ann", f"{change}_dominance", "ann")
        earned.append(fight["ann"]["xp"])
    assert earned == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("change", "fields", "after"),
    [
        ("disarm", {}, {"in_hand": None, "disarmed": ["sword"]}),
        ("condition", {"condition": {"name": "lame"}}, {"conditions": [{"name": "lame", "modifier": -1}]}),
        ("take_out", {}, {"presence": "out"}),
        ("move", {"to": "close"}, {"position": "close"}),
        ("reach", {}, {"position": "ranged"}),
        ("take_item", {"item": " KEY"}, {"items": []}),
        ("words", {}, {}),
    ],
)
def test_each_change_does_what_was_named_and_only_on_success(change, fields, after):
    held = [("ann", "yul"), ("bo", "yul")]
    fight = Fight(adversary("xan", SWORD, items=["key"]), positions={"xan": "unreachable"}, engaged=held)
    before, failed = fight["xan"], fight.fork()
    failed.attempt("ann", change, "xan", face=9, **fields)
    fight.attempt("ann", change, "xan", face=10, **fields)
    assert (failed["xan"], fight["xan"]) == (before, before | after)
    assert fight["ann"]["items"] == ["key"] * (change == "take_item")


def test_the_disarmed_defend_with_no_die_until_the_gm_returns_the_weapon():
    fight = Fight(adversary("xan", SWORD))
    fight.attempt("ann", "disarm", "xan")
    fight.attack("bo", "xan", 1, 2)
    with refused("disarmed"):
        fight.attack("xan", "bo", weapon="sword")
    fight.adjust("xan", in_hand="sword")
    assert only(fight.attack("xan", "bo", 1, 8, 1), "heathen.opposed")["attack"] == 9


@pytest.mark.parametrize(
    ("code", "change", "target", "fields"),
    [
        ("target_needed", "disarm", None, {}),
        ("bad_attempt", "condition", "xan", {}),
        ("bad_attempt", "words", None, {"to": "close"}),
        ("bad_attempt", "words", None, {"dc": None, "modifier": 1}),
        ("impossible_change", "disarm", "xan", {}),
        ("impossible_change", "reach", "xan", {}),
        ("impossible_change", "move", "xan", {"to": "close"}),
        ("no_such_item", "take_item", "xan", {"item": "key"}),
    ],
)
def test_an_attempt_that_makes_no_sense(code, change, target, fields):
    with refused(code):
        Fight().attempt("ann", change, target, **fields)


def test_the_act_must_be_described():
    with refused("blank_text"):
        Fight().do("attempt", "ann", change="raise_dominance", how=" ")


def test_rolling_for_a_player_follows_an_amended_dc():
    fight = Fight(players=["ann"])
    fight.do("attempt", "ann", **DIRT)
    fight.do("set_dc", dc=15, modifier=1, roll=False)
    ruling = fight.version
    fight.click(fight.move("Change the DC"), faces=[10])
    assert fight["xan"]["dominance"] == 0
    fight.amend(ruling, command=command("set_dc", dc=13, modifier=3, roll=False))
    assert fight["xan"]["dominance"] == -1


def test_the_first_ruling_needs_a_dc():
    fight = Fight()
    fight.do("attempt", "ann", **DIRT)
    with refused("no_dc_yet"):
        fight.do("set_dc", modifier=2)


def test_the_odds_of_an_attempt_before_and_after_its_dc_is_set():
    fight = Fight(player("ann", conditions=[{"name": "lame"}]), players=["ann"])
    attempt = command("attempt", "ann", change="raise_dominance", how="A war cry")
    assert fight.odds(attempt, "ann") == {f"success_at_dc_{dc}": (20 - dc) / 20 for dc in (5, 10, 15, 20)}
    assert fight.odds(attempt | {"dc": 12, "modifier": 2}) == {"success": 10 / 20}
    fight.send(attempt)
    assert fight.odds(command("set_dc", dc=13)) == {"success": 7 / 20}
    fight.do("set_dc", dc=14, roll=False)
    assert fight.odds(command("roll", "ann"), "ann") == {"success": 6 / 20}
