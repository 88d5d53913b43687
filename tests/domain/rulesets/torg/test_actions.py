"""The d20, the bonus chart, conditions, groups, Attack and Defend."""

import pytest

from tests.domain.rulesets.torg.samples import do, hero, typed, villain
from tests.domain.rulesets.torg.stacked import ANN, VEX, Stacked, kinds, resolved
from tests.game import only, refused

HEROES = typed("heroes", ["attack"])


def die(events):
    return only(events, "torg.attempted")["attempt"]["die"]


@pytest.mark.parametrize(
    ("faces", "bonus"),
    [
        *zip([[n] for n in range(1, 10)], [-12, -10, -8, -8, -5, -5, -2, -2, -1], strict=True),
        *zip([[n] for n in range(11, 20)], [0, 0, 1, 1, 2, 3, 4, 5, 6], strict=True),
        *[([10, 1], 0), ([20, 1], 8), ([20, 5], 8), ([20, 6], 9), ([10, 10, 11], 10), ([20, 20, 20, 1], 16)],
    ],
)
def test_the_total_is_the_skill_and_the_bonus(faces, bonus):
    game = Stacked(hero("ann", skills={"taunt": 12}), VEX, line=HEROES)
    assert resolved(game.act("ann", "taunt", "vex", faces))["total"] == 12 + bonus


@pytest.mark.parametrize(("face", "bonus"), [(10, -1), (20, 7)])
def test_the_bonus_of_a_die_that_does_not_roll_again(face, bonus):
    game = Stacked(hero("ann", possibility_rated=False), VEX, line=HEROES)
    assert resolved(game.act("ann", "taunt", "vex", [face]))["total"] == 8 + bonus


@pytest.mark.parametrize(
    ("rated", "skill", "again"), [(True, 9, {10, 20}), (True, 0, {10}), (False, 9, {10}), (False, 0, set())]
)
@pytest.mark.parametrize("face", [10, 20])
def test_who_rolls_again(rated, skill, again, face):
    game = Stacked(hero("ann", possibility_rated=rated, skills={"taunt": skill}), VEX, line=HEROES)
    faces = [face, 3] if face in again else [face]
    assert die(game.act("ann", "taunt", "vex", faces)) == sum(faces)


@pytest.mark.parametrize(
    ("action", "skill", "attribute"),
    [
        ("intimidate", "intimidation", "spirit"),
        ("taunt", "taunt", "charisma"),
        ("test", "test", "mind"),
        ("trick", "trick", "perception"),
        ("maneuver", "maneuver", "dexterity"),
    ],
)
def test_a_skill_is_opposed_by_itself_or_else_its_attribute(action, skill, attribute):
    cast = hero("ann", **{attribute: 11}), villain("vex", **{attribute: 13}), villain("wu", skills={skill: 15})
    for target, difficulty in [("vex", 13), ("wu", 15)]:
        outcome = resolved(Stacked(*cast, line=HEROES).act("ann", action, target, [11]))
        assert (outcome["total"], outcome["difficulty"]) == (11, difficulty)


def under(condition, **sheet):
    game = Stacked(hero("ann", skills={"taunt": 9}, **sheet), VEX, line=typed("heroes", ["attack"], heroes="flurry"))
    game.send(do("adjust", participant="ann", conditions={condition: True}))
    return game


@pytest.mark.parametrize(("condition", "faces"), [("stymied", [20]), ("unskilled", [10, 20]), ("up", [20, 4, 3])])
def test_a_condition_lasts_through_one_action(condition, faces):
    game = under(condition)
    assert die(game.act("ann", "taunt", "vex", faces)) == sum(faces)
    assert die(game.act("ann", "taunt", "vex", [20, 2])) == 22


def test_stymied_loses_only_the_first_roll_again():
    game = under("stymied", possibilities=1)
    lost, kept = game.fork(), game.fork()
    lost.act("ann", "taunt", "vex", [10])
    assert resolved(lost.send(do("spend", "ann"), [20, 5]))["total"] == 9 + 10
    kept.act("ann", "taunt", "vex", [5])
    assert resolved(kept.send(do("spend", "ann"), [20]))["total"] == 9 + 8


def test_conditions_do_not_stack():
    game = Stacked(line=typed(approved=["attack"], heroes="stymied"))
    game.act("vex", "taunt", "ann", [11])
    assert game["ann"].conditions == ("stymied",)


@pytest.mark.parametrize(
    ("size", "bonus"), [(1, 0), (2, 2), (3, 3), (4, 3), (5, 4), (6, 4), (7, 5), (10, 5), (11, 6), (100, 6)]
)
def test_a_group_rolls_once_with_a_bonus(size, bonus):
    game = Stacked(ANN, villain("mob", members=size), line=typed())
    assert resolved(game.act("mob", "taunt", "ann", [11]))["total"] == 8 + bonus


def test_helpers_count_and_use_up_their_actions():
    game = Stacked(ANN, VEX, villain("mob", members=4), line=typed(approved=["attack"]))
    for helpers, code in [(["ann"], "not_your_turn"), (["nobody"], "no_such_participant")]:
        with refused(code):
            game.act("vex", "taunt", "ann", helpers=helpers)
    assert resolved(game.act("vex", "taunt", "ann", [11], helpers=["mob", "vex", "mob"]))["total"] == 8 + 4
    assert game.awaited == ("act", "ann")


def test_an_attack_hits_or_misses_the_difficulty_that_the_gm_set():
    game = Stacked(ANN, villain("vex", defense=9), line=HEROES)
    assert resolved(game.fork().act("ann", "attack", "vex", [11]))["result"] == "failure"
    assert resolved(game.fork().act("ann", "attack", "vex", [13]))["result"] == "hit"
    game.send(do("judge", participant="ann", difficulty=3))
    assert resolved(game.act("ann", "attack", "vex", [5]))["result"] == "hit"
    assert game["ann"].difficulty is None


@pytest.mark.parametrize("field", [{"difficulty": 0}, {"total": 0}, {"helpers": ["bo"]}])
def test_a_player_sets_no_difficulty_total_or_group(field):
    with refused("gm_only"):
        Stacked(line=HEROES).send(do("act", "ann", action="taunt", target="vex", **field))


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"action": "taunt"}, "target_needed"),
        ({"action": "taunt", "target": "bo"}, "wrong_target"),
        ({"action": "defend", "target": "vex"}, "unopposed"),
    ],
)
def test_an_action_needs_the_right_target(fields, code):
    with refused(code):
        Stacked(line=HEROES).send(do("act", "ann", **fields))


@pytest.mark.parametrize(("face", "guard"), [(1, 1), (16, 3)])
def test_defend_is_declared_out_of_turn_and_succeeds_when_an_attack_misses(face, guard):
    game = Stacked(line=typed(approved=["defend"]))
    game.act("ann", "defend", faces=[face])
    hit = game.fork().act("vex", "attack", "ann", total=8 + guard)
    assert resolved(hit)["result"] == "hit" and "defended" not in kinds(hit)
    assert "defended" in kinds(game.act("vex", "attack", "ann", total=7 + guard))
    assert game["ann"].hand_size == 5
    assert game.awaited == ("act", "bo")


def test_a_defend_that_succeeds_lasts_out_the_round_and_draws_once():
    game = Stacked(ANN, VEX, line=typed(approved=["defend"], villains="flurry"))
    game.act("ann", "defend", faces=[16])
    for _ in range(2):
        assert resolved(game.act("vex", "attack", "ann", total=10))["result"] == "failure"
    assert game["ann"].hand_size == 5
    game.send(typed())
    assert resolved(game.act("vex", "attack", "ann", total=10))["result"] == "hit"


def test_a_crowd_of_villains_has_no_more_buttons_than_three():
    few, many = (Stacked(hero("ann"), *(villain(f"v{n}") for n in range(size)), line=typed()) for size in (3, 30))
    assert list(few.buttons()) == list(many.buttons())
    assert len(many.buttons()) <= 6


def test_any_villain_can_lead_a_part_of_the_others_and_an_empty_place_adds_nobody():
    game = Stacked(ANN, *(villain(id) for id in ["vex", "wu", "xi", "yan", "zed", "zo"]), line=typed())
    game.press("Lead a smaller group", values={"actor": "yan", "helpers.0": "xi", "helpers.2": "zo"}, faces=[1])
    assert game.awaited == ("act", "vex", "wu", "zed")


def test_a_total_names_its_parts():
    game = Stacked(ANN, villain("mob", members=3, skills={"taunt": 12}), line=typed())
    text = only(game.act("mob", "taunt", "ann", [17]), "torg.attempted")["text"]
    assert text == "The total is 19 (12 for Taunt + 3 for the group + 4 for a die of 17) against 8."
