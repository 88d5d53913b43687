"""The action table, the three kinds of test, the pools, and the traits that bear on them."""

import pytest

from tests.domain.rulesets.littlep6.debating import HEADS, TAILS, Table, all_of, dice, duel, edges, sheet, successes
from tests.game import only, refused

COLUMNS = "attack", "defend", "feint", "maneuver", "withdraw"
ROWS = {
    "attack": ("attribute", "against", "attribute", "against", "against"),
    "defend": ("against", "attribute_disadvantage", "lose", "against", "attribute"),
    "feint": ("lose", "attribute", "against", "attribute", "lose"),
    "maneuver": ("against", "against", "attribute", "attribute", "lose"),
}
GAINS = {"attack": (1, 0), "defend": (0, 1), "feint": (2, 0), "maneuver": (0, 0)}
CELLS = [(yours, theirs, kind) for yours, row in ROWS.items() for theirs, kind in zip(COLUMNS, row, strict=True)]


def faces_for(kind, total):
    return {"lose": [], "attribute_disadvantage": dice(total) + TAILS}.get(kind, dice(total))


@pytest.mark.parametrize(("yours", "theirs", "kind"), CELLS)
@pytest.mark.parametrize("total", [1, 3])
def test_each_cell_of_the_action_table(yours, theirs, kind, total):
    """Bo has Mental 2, and rolls 2 in any Against Test."""
    back = ROWS[theirs][COLUMNS.index(yours)] if theirs in ROWS else "lose"
    bos = dice(2) if kind == "against" else faces_for(back, 0)
    events = duel().round(yours, theirs, faces_for(kind, total) + bos)
    success = kind != "lose" and total == 3
    tested = all_of(events, "tested")[0]
    assert all_of(events, "test_set")[0]["test"]["kind"] == kind
    assert (tested["participant"], tested["success"]) == ("ann", success)
    assert (tested["attack"], tested["heal"]) == (GAINS[yours] if success else (0, 0))
    assert bool(all_of(events, "outmaneuvered")) == (
        (success and yours == "maneuver") or (kind == "against" and theirs == "maneuver" and not success)
    )


@pytest.mark.parametrize(("faces", "total"), [([3, 1, 5], 4), ([1, 4, 5], 1), ([2, 6, 6], 4)])
def test_faces_are_read_as_points(faces, total):
    game = Table(sheet("ann", "red", mental=3), sheet("bo", "blue"))
    assert all_of(game.round("attack", "feint", faces), "totalled")[0]["total"] == total


def test_an_attribute_test_must_meet_the_targets_level():
    assert successes(duel().round("attack", "attack", dice(2, 1))) == ["ann"]


def test_an_attribute_disadvantage_test_takes_a_coin_and_no_advantage():
    events = duel(["defender"]).round("defend", "defend", dice(2) + HEADS + dice(2) + TAILS, ann={"roleplay": True})
    assert edges(events, "ann") == [[("test", -1)]]
    assert successes(events) == ["bo"]


def test_a_tie_goes_to_more_advantage_before_cancelling():
    events = duel().round("attack", "defend", dice(3, 3), bo={"roleplay": True, "repeated": True})
    assert successes(events) == ["bo"]


def test_a_full_tie_goes_to_neither():
    assert successes(duel().round("attack", "defend", dice(3, 3))) == []


@pytest.mark.parametrize(
    ("other", "faces", "total"), [(2, dice(1) + HEADS * 2, 3), (-1, dice(3) + HEADS, 2), (-2, dice(1) + HEADS * 2, 0)]
)
def test_each_advantage_left_adds_a_coin_and_each_disadvantage_takes_one(other, faces, total):
    events = duel().round("attack", "feint", faces, ann={"other": other})
    assert only(events, "littlep6.totalled")["total"] == total


def test_a_roll_that_only_opposes_has_its_advantage_and_earns_nothing():
    game = duel([], ["defender"], sheet("cy", "red"))
    game.declare("ann", "attack")
    game.declare("bo", "defend", "cy")
    game.declare("cy", "feint")
    events = game.resolve(dice(3, 3) + HEADS + dice(0))
    assert edges(events, "bo") == [[("trait", 1)], []]
    assert [(each["participant"], each["heal"]) for each in all_of(events, "tested")] == [
        ("ann", 0),
        ("bo", 0),
        ("cy", 0),
    ]
    assert successes(events) == []


def test_only_two_who_target_each_other_share_their_rolls():
    game = duel([], [], sheet("cy", "red"))
    game.declare("ann", "attack")
    game.declare("bo", "defend", "ann")
    game.declare("cy", "attack")
    events = game.resolve(dice(1, 4, 3, 2))
    assert len(all_of(events, "test_set")) == 2
    assert successes(events) == ["bo", "cy"]


def test_one_last_test_opposes_every_attack_on_one_who_withdraws():
    game = duel([], [], sheet("cy", "red"), sheet("di", "blue"))
    game.declare("ann", "attack", "bo")
    game.declare("bo", "withdraw")
    game.declare("cy", "attack", "bo")
    assert successes(game.resolve(dice(2, 3, 4))) == ["cy"]


def test_a_target_who_takes_no_action_is_met_with_an_attribute_test():
    game = duel()
    game.declare("ann", "feint")
    game.do("pass")
    game.resolve(dice(2))
    assert game.dp == (3, 1)


def test_healing_comes_first_and_stops_at_the_base():
    game = duel([], [], sheet("cy", "red"))
    game.declare("ann", "defend")
    game.declare("bo", "attack", "cy")
    game.declare("cy", "attack")
    game.resolve(dice(4, 0, 2, 0))
    assert game.dp == (2, 3)
    game.do("adjust", side="red", dp=1)
    game.declare("ann", "defend")
    game.declare("bo", "attack", "cy")
    game.declare("cy", "attack")
    game.resolve(dice(4, 0, 2, 0))
    assert game.dp == (1, 3)
    assert game.outcome is None


def test_an_ordinary_round_is_a_declaration_each_and_two_commands_of_the_gm():
    game = duel()
    game.round("attack", "attack", dice(2, 2), ann={"roleplay": True, "repeated": True})
    assert (game.version, game.state.round, game.dp) == (5, 2, (2, 2))


def test_a_gm_can_supply_the_real_table():
    game = duel(options={"action_table": {"Feint": {"Attack": "Against"}}, "feint_dp": 1})
    events = game.round("feint", "attack", dice(3, 2, 0))
    assert [each["test"]["kind"] for each in all_of(events, "test_set")] == ["against", "attribute"]
    assert game.dp == (3, 2)
    with refused("bad_action_table"):
        duel(options={"action_table": {"withdraw": {"attack": "lose"}}})


@pytest.mark.parametrize(("evidence", "dp"), [(False, 1), (True, 0)])
def test_tongue_lasher_deals_two_and_evidence_one_more(evidence, dp):
    game = duel(["Tongue Lasher"])
    game.declare("ann", "attack", evidence=evidence)
    game.declare("bo", "feint")
    game.resolve(dice(2))
    assert game.dp == (3, dp)


@pytest.mark.parametrize("spelling", ["defence_lawyer", " Defense Lawyer"])
def test_defence_lawyer_heals_two(spelling):
    game = duel([spelling])
    game.do("adjust", side="red", dp=1)
    game.round("defend", "attack", dice(3, 0))
    assert game.dp == (3, 3)


@pytest.mark.parametrize("action", ["attack", "defend", "feint", "maneuver"])
@pytest.mark.parametrize(
    ("trait", "helps"),
    [("social_warrior", "attack"), ("defender", "defend"), ("manipulator", "feint"), ("evasion", "maneuver")],
)
def test_four_traits_each_give_advantage_to_one_action(trait, helps, action):
    game = duel([trait])
    game.declare("ann", action)
    game.do("pass")
    assert edges(game.resolve(dice(0) + TAILS * (action == helps)), "ann") == [[("trait", 1)] * (action == helps)]


@pytest.mark.parametrize(
    ("action", "theirs", "faces"), [("feint", "defend", dice(0)), ("maneuver", "attack", dice(0, 2))]
)
def test_trickster_rolls_a_feint_or_a_maneuver_again_once(action, theirs, faces):
    game = duel(["trickster"])
    game.round(action, theirs, faces)
    assert game.awaited == ["ann"]
    assert successes(game.do("reroll", "ann", dice(3))) == ["ann"]
    game.round("feint", "defend", dice(0))
    assert game.state.round == 3
    with refused("trait_spent", "already used Trickster"):
        game.do("reroll", "ann")


def test_trickster_is_not_spent_by_keeping_a_roll_and_the_second_roll_stands():
    game = duel(["trickster"])
    game.round("feint", "defend", dice(0))
    game.do("reroll", "ann", again=False)
    game.round("maneuver", "attack", dice(3, 2))
    assert successes(game.do("reroll", "ann", dice(0))) == ["bo"]


@pytest.mark.parametrize(
    ("action", "theirs", "faces"),
    [("attack", "feint", dice(0)), ("feint", "defend", dice(2)), ("feint", "attack", dice(0))],
)
def test_trickster_is_not_asked_when_there_is_nothing_to_gain(action, theirs, faces):
    assert all_of(duel(["trickster"]).round(action, theirs, faces), "round_began")
