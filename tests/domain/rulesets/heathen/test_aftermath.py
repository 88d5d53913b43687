import pytest

from tests.domain.rulesets.heathen.fight import Fight
from tests.domain.rulesets.heathen.samples import BOW, adversary, combat, player
from tests.game import Game, only, refused

SHAKEN = {"name": "shaken", "modifier": -1}
LADEN = {"slots": 2, "items": ["rope", "drum"]}


def test_a_condition_with_no_free_slot_pauses_play_for_a_drop():
    fight = Fight(adversary("xan", **LADEN))
    fight.attempt("ann", "condition", "xan", condition={"name": "lame"})
    with refused("drop_first"):
        fight.attack("ann", "xan")
    fight.do("drop", "xan", item="Rope")
    assert (fight["xan"]["items"], fight.turn) == (["drum"], ("acting", ["ann"]))
    with refused("nothing_to_drop"):
        fight.do("drop", "xan", item="drum")


def test_an_item_taken_needs_a_slot_too():
    fight = Fight(player("ann", **LADEN), adversary("xan", items=["key"]))
    fight.attempt("ann", "take_item", "xan", item="key")
    fight.do("drop", "ann", item="drum")
    assert fight["ann"]["items"] == ["rope", "key"]


def test_when_a_side_has_nobody_standing_dominance_resets_and_all_alive_are_shaken():
    fight = Fight(player("ann", BOW), adversary("yul", blood=0, dead=True), player("cy"), player("di"))
    fight.adjust("bo", dominance=3)
    fight.do("leave", participant="di")
    fight.do("flee", "ann", [20])
    fight.until_turn_of("bo")
    fight.attack("bo", "xan", 20, 1)
    assert fight.outcome == {"ruleset": "heathen", "result": "fought_out", "winner": "players"}
    assert fight.each("conditions") == [[SHAKEN], [SHAKEN], [SHAKEN], [], [SHAKEN], []]
    assert fight.each("dominance") == [0] * 6 and fight.standing.finished
    with refused("conflict_over"):
        fight.attack("bo", "cy")


def test_the_adversaries_win_when_the_last_player_falls():
    fight = Fight(player("ann", blood=1), without=["bo"])
    fight.attack("ann", "xan", 1, 2)
    assert fight.outcome["winner"] == "adversaries" and fight.standing.finished


def test_whoever_has_no_free_slot_chooses_an_item_and_with_none_is_shaken_anyway():
    fight = Fight(player("ann", **LADEN), player("bo", slots=1, conditions=[SHAKEN]))
    fight.do("call_off")
    assert (fight.outcome["result"], fight.standing.finished, fight.turn) == ("called_off", False, ("ended", ["ann"]))
    fight.do("drop", "ann", item="rope")
    assert (fight["ann"]["items"], fight["bo"]["conditions"]) == (["drum"], [SHAKEN] * 2)
    assert fight.standing.finished


@pytest.mark.parametrize(("kind", "fields"), [("pass", {}), ("call_off", {}), ("leave", {"participant": "ann"})])
def test_the_last_item_is_dropped_for_one_who_is_not_there(kind, fields):
    fight = Fight(player("ann", **LADEN))
    fight.do("call_off")
    fight.do(kind, **fields)
    assert fight["ann"]["items"] == ["rope"] and fight.standing.finished


@pytest.mark.parametrize(("options", "xp"), [({}, 8), ({"max_dom_cost": 2, "d_cost": 1}, 3)])
def test_xp_buys_max_dom_and_d_after_the_combat(options, xp):
    fight = Fight(player("ann", xp=xp), options=options)
    with refused("wrong_phase"):
        fight.do("spend_xp", "ann", on="d")
    fight.do("call_off")
    fight.do("spend_xp", "ann", on="Max-Dom")
    fight.do("spend_xp", "ann", on="d")
    assert [fight["ann"][field] for field in ("xp", "max_dom", "d")] == [0, 5, 2]
    with refused("not_enough_xp"):
        fight.do("spend_xp", "ann", on="d")


def test_the_sheets_carry_what_lasts_into_the_next_combat():
    fight = Fight(player("ann", BOW, max_dom=1, **LADEN), without=["bo"])
    fight.attack("ann", "xan", 10, 1, 8)
    fight.attempt("ann", "raise_dominance")
    fight.do("call_off")
    fight.do("drop", "ann", item="rope")
    ann, xan, _ = Game(combat(*fight.sheets)).view()["participants"]
    assert (ann["xp"], ann["items"], ann["conditions"], xan["blood"]) == (1, ["drum"], [SHAKEN], 17)
    assert (ann["weapons"][0]["loaded"], ann["dominance"]) == (True, 0)


def next_week(fight):
    return Fight(*fight.sheets)


def test_a_drop_that_was_still_owed_is_made_in_the_next_combat():
    fight = Fight(player("ann", **LADEN))
    fight.do("call_off")
    fight = next_week(fight)
    assert "Ann carries too much" in only(fight.log()[0], "heathen.started")["text"]
    with refused("drop_first"):
        fight.attack("ann", "xan")
    fight.do("drop", "ann", item="rope")
    fight.do("join", participant=player("cy", conditions=[SHAKEN], **LADEN))
    assert fight.standing.waiting_for == ["cy"]


def test_the_dead_and_the_down_stay_so_next_week_and_the_rest_are_back():
    fight = Fight(player("cy"), player("di"), adversary("zed"))
    fight.adjust("cy", dead=True)
    fight.adjust("di", blood=0)
    fight.do("leave", participant="zed")
    fight.do("flee", "ann", [20])
    fight.attempt("bo", "take_out", "xan")
    fight.do("call_off")
    fight = next_week(fight)
    assert only(fight.log()[0], "heathen.started")["text"] == (
        "A combat begins: Ann and Bo against Xan, Yul and Zed. Cy is dead. Di is down."
    )
    with refused("empty_side", "Ann is down"):
        Fight(player("ann", blood=0), without=["bo"])


@pytest.mark.parametrize("old", [[], [SHAKEN]])
def test_one_declared_dead_after_the_last_blow_is_not_shaken_by_it(old):
    fight = Fight(adversary("xan", blood=1, slots=1 + len(old), items=["key"], conditions=old), without=["yul"])
    fight.attack("ann", "xan", 20, 1)
    assert not fight.standing.finished
    for _ in range(2):
        fight.adjust("xan", dead=True)
        assert (fight["xan"]["conditions"], fight["xan"]["items"], fight.standing.finished) == (old, ["key"], True)
    for _ in range(2):
        fight.adjust("xan", dead=False)
        assert (fight["xan"]["conditions"], fight.standing.waiting_for) == ([*old, SHAKEN], ["xan"])


def test_one_who_starts_down_is_engaged_with_nobody():
    fight = Fight(player("bo", blood=0), engaged=[("bo", "xan"), ("ann", "yul")])
    assert fight.view()["engagements"] == [{"one": "ann", "other": "yul"}]


def test_players_drop_items_and_spend_xp_side_by_side():
    fight = Fight(player("ann", xp=3, **LADEN), player("bo", xp=3, **LADEN), players=["ann", "bo"])
    fight.do("call_off")
    for label in "Drop", "Buy":
        for seat, move in [(each, fight.move(label, each)) for each in ("ann", "bo")]:
            fight.click(move, seat)
    assert (fight.each("items")[:2], fight.each("max_dom")[:2]) == ([["drum"]] * 2, [5, 5])
