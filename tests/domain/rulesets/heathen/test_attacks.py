from collections import Counter

import pytest
from icepool import d, d20
from icepool import map as jointly

from tests.domain.rulesets.heathen.fight import Fight, command
from tests.domain.rulesets.heathen.samples import BOMB, BOW, FLAIL, SWORD, adversary, player
from tests.game import only, refused


@pytest.mark.parametrize(
    ("faces", "blood"), [((15, 4, 9, 2), [20, 11]), ((5, 1, 9, 6), [12, 20]), ((9, 1, 9, 2), [20, 20])]
)
def test_damage_is_the_difference_of_d20_weapon_die_and_dominance(faces, blood):
    fight = Fight(player("ann", SWORD), adversary("xan", BOW))
    fight.adjust("ann", dominance=3)
    fight.adjust("xan", dominance=2)
    events = fight.attack("ann", "xan", *faces)
    assert [each["sides"] for each in events if each["type"] == "rolled"] == [20, 8, 20, 6]
    assert fight.each("blood")[::2] == blood


def test_conditions_count_against_both_rolls_and_the_unarmed_add_no_die():
    lame, maimed = {"name": "lame"}, {"name": "maimed", "modifier": -3}
    fight = Fight(player("ann", conditions=[lame]), adversary("xan", conditions=[lame, maimed]))
    opposed = only(fight.attack("ann", "xan", 10, 10), "heathen.opposed")
    assert (opposed["attack"], opposed["defence"]) == (9, 6)


def test_one_defends_with_the_weapon_last_used():
    fight = Fight(player("ann", BOW, SWORD))
    events = fight.attack("ann", "xan", 1, 1, 3, weapon=" SWORD ") + fight.attack("xan", "ann", 1, 1, 8)
    assert [each["sides"] for each in events if each["type"] == "rolled"] == [20, 8, 20, 20, 20, 8]


def test_at_no_blood_a_character_is_down_and_disengaged_but_not_dead():
    fight = Fight(adversary("xan", blood=3))
    fight.attack("ann", "xan", 20, 1)
    assert (fight["xan"]["blood"], fight["xan"]["dead"], fight.state.engagements) == (0, False, ())
    with refused("not_standing", "Xan is down"):
        fight.attack("ann", "xan")


def test_melee_engages_enemies_and_a_shot_does_not():
    fight = Fight(player("ann", BOW))
    fight.attack("ann", "yul", 10, 1, 10)
    fight.attack("ann", "bo", 11, 10, weapon="unarmed")
    fight.attack("ann", "xan", 11, 10, weapon="unarmed")
    assert fight.state.engaged_with("ann") == {"xan"}


@pytest.mark.parametrize("own", ["close", "ranged", "unreachable"])
@pytest.mark.parametrize("theirs", ["close", "ranged", "unreachable"])
@pytest.mark.parametrize("weapon", ["sword", "bow"])
def test_reach(own, theirs, weapon):
    pairs = [("bo", "yul")] + [("ann", "yul")] * (own == "close") + [("bo", "xan")] * (theirs == "close")
    fight = Fight(player("ann", SWORD, BOW), positions={"ann": own, "xan": theirs}, engaged=pairs)
    if own == theirs == "close" or (weapon == "bow" and own != "close"):
        fight.attack("ann", "xan", 10, 1, 10, weapon=weapon)
        assert fight["xan"]["blood"] == 19
    else:
        with refused("wrong_zone"):
            fight.attack("ann", "xan", weapon=weapon)


def test_a_shot_never_hurts_the_shooter_and_unloads_the_weapon():
    fight = Fight(player("ann", BOW), positions={"ann": "unreachable"})
    with refused("nothing_to_reload"):
        fight.do("reload", "ann")
    fight.attack("ann", "xan", 1, 1, 20)
    assert fight.each("blood") == [20] * 4
    fight.until_turn_of("ann")
    with refused("unloaded"):
        fight.attack("ann", "xan")
    fight.do("reload", "ann", weapon="Bow")
    fight.until_turn_of("ann")
    fight.attack("ann", "xan", 10, 6, 1)
    assert fight["xan"]["blood"] == 5


@pytest.mark.parametrize("engaged", [[], [("bo", "xan")], [("bo", "xan"), ("ann", "yul")]])
def test_after_round_one_a_close_shot_needs_every_enemy_there_held_by_someone_else(engaged):
    fight = Fight(player("ann", BOW), engaged=engaged)
    assert fight.fork().attack("ann", "xan")
    fight.do("end_turn", "ann")
    fight.until_turn_of("ann")
    with refused("no_time_to_shoot"):
        fight.attack("ann", "xan")
    for each in "xan", "yul":
        fight.do("engage", one="bo", other=each)
    assert fight.attack("ann", "xan")


def test_an_area_effect_in_the_close_zone_is_one_roll_against_everyone_else():
    fight = Fight(player("ann", BOMB))
    fight.attack("ann", "xan", 10, 2, 11, 7, 20)
    assert fight.each("blood") == [20, 19, 15, 20]
    assert fight.turn == ("acting", ["ann"])


def test_an_area_effect_in_a_ranged_zone_hits_the_target_alone():
    fight = Fight(player("ann", BOMB), without=["bo"], positions=dict.fromkeys(["ann", "xan", "yul"], "ranged"))
    fight.attack("ann", "xan", 10, 2, 7)
    assert fight.each("blood") == [20, 15, 20]


def test_in_a_sweep_an_enemy_who_rolls_higher_hurts_the_attacker_and_an_ally_does_not():
    fight = Fight(player("ann", FLAIL))
    fight.attack("ann", "xan", 10, 2, 13, 7, 15)
    assert fight.each("blood") == [17, 20, 15, 20]
    assert (fight.state.phase, fight.state.engaged_with("ann")) == ("answering", {"xan", "yul"})


@pytest.mark.parametrize(
    ("code", "target", "weapon"),
    [("wrong_target", "ann", None), ("no_such_participant", "zed", None), ("no_such_weapon", "xan", "axe")],
)
def test_an_attack_that_makes_no_sense(code, target, weapon):
    with refused(code):
        Fight().attack("ann", target, weapon=weapon)


def test_an_ally_who_is_attacked_alone_can_hurt_the_attacker():
    fight = Fight()
    fight.attack("ann", "bo", 5, 9)
    assert fight.each("blood") == [16, 20, 20, 20]


def test_a_total_names_its_parts():
    fight = Fight(player("ann", SWORD, conditions=[{"name": "lame"}]))
    fight.adjust("ann", dominance=-2)
    assert only(fight.attack("ann", "xan", 20, 8, 11), "heathen.opposed")["text"] == (
        "Ann's 25 (20 on the d20 + 8 for the sword - 2 dominance - 1 for conditions) meets Xan's 11."
    )


def duel(weapon):
    fight = Fight(player("ann", weapon, conditions=[{"name": "lame"}]), adversary("xan", SWORD | {"die": 12}, blood=9))
    fight.adjust("ann", dominance=3)
    return fight


@pytest.mark.parametrize("weapon", [SWORD, BOW])
def test_each_amount_of_damage_agrees_with_icepool(weapon):
    damage = d20 + d(weapon["die"]) + 3 - 1 - d20 - d(12)
    damage = damage.map(lambda n: max(n, 0)) if weapon is BOW else damage
    expected = {f"damage_{n}" if n >= 0 else f"hurt_{-n}": damage.probability(n) for n in damage.outcomes()}
    for label, comparison in {"hit": (">", 0), "down": (">=", 9), "hurt": ("<", 0)}.items():
        expected[label] = damage.probability(*comparison)
    odds = duel(weapon).odds(command("attack", "ann", target="xan"))
    assert odds == pytest.approx({label: float(chance) for label, chance in expected.items()}, abs=1e-11)


def test_the_odds_agree_with_play():
    fight, seen, rounds = duel(SWORD), Counter(), 1500
    for seed in range(rounds):
        trial = fight.fork(seed)
        trial.attack("ann", "xan")
        ann, xan = trial["ann"]["blood"], trial["xan"]["blood"]
        seen.update({"hit": xan < 9, "down": xan == 0, "hurt": ann < 20, "damage_3": xan == 6, "hurt_5": ann == 15})
    odds = fight.odds(command("attack", "ann", target="xan"))
    for label, count in seen.items():
        assert abs(count / rounds - odds[label]) < 4 * (odds[label] * (1 - odds[label]) / rounds) ** 0.5


def test_the_largest_area_effect_has_odds_for_each_defender():
    club = SWORD | {"die": 20}
    fight = Fight(player("ann", FLAIL | {"die": 20}), *(adversary(f"a{n}", club) for n in range(60)))
    odds = fight.odds(command("attack", "ann", target="xan"))
    assert odds["bo/hit"] == pytest.approx(float((2 @ d20 - d20).probability(">", 0)))
    assert odds["a59/hit"] == pytest.approx(float((2 @ d20 - 2 @ d20).probability(">", 0)))


def test_what_would_be_refused_or_rolls_nothing_has_no_odds():
    with refused("not_your_turn"):
        Fight().odds(command("attack", "bo", target="xan"))
    with refused("no_odds"):
        Fight().odds(command("end_turn", "ann"))


def test_the_headline_and_chart_of_an_attack():
    damage = d20 + d(8) + 3 - 1 - d20 - d(12)
    rows, charts = duel(SWORD).headline(command("attack", "ann", target="xan"))
    expected = {
        "Xan is hurt": (">", 0),
        "Xan goes down": (">=", 9),
        "Nobody is hurt, and the turn ends": ("==", 0),
        "Ann is hurt, and an adversary answers": ("<", 0),
        "Ann goes down": ("<=", -20),
    }
    assert rows == pytest.approx({row: float(damage.probability(*test)) for row, test in expected.items()})
    bars = {str(n): float(damage.probability(n)) for n in damage.outcomes()}
    assert charts == {"Damage to Xan, or below 0 to Ann": pytest.approx(bars)}


def test_the_headline_of_an_area_effect_counts_one_attack_roll_against_all():
    fight = Fight(player("ann", FLAIL), player("bo", blood=3), adversary("xan", blood=5), adversary("yul", SWORD))
    rows, charts = fight.headline(command("attack", "ann", target="xan"))

    def chance(holds):
        return jointly(holds, d20 + d(4), d20, d20 + d(8))

    hurt = chance(lambda ann, xan, yul: (ann > xan) + (ann > yul))
    expected = {
        "At least one enemy is hurt": hurt > 0,
        "At least one enemy goes down": chance(lambda ann, xan, yul: ann - xan >= 5 or ann - yul >= 20),
        "At least one ally is hurt": d20 + d(4) > d20,
        "At least one ally goes down": d20 + d(4) - d20 >= 3,
        "Ann is hurt, and an adversary answers": chance(lambda ann, xan, yul: ann < max(xan, yul)),
    }
    assert rows == pytest.approx({row: float(each.probability(True)) for row, each in expected.items()})
    assert charts["Enemies hurt"] == pytest.approx({str(n): float(hurt.probability(n)) for n in range(3)})
