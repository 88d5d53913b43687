from collections import Counter
from math import sqrt
from random import Random

import pytest

from projections.statistics import _chi_square_tail
from projections.statistics import statistics as compared
from projections.tally import Faces, Tally
from tests.example import POSITION, REQUESTS, SETUP, play_example


def statistics(client):
    return client.get(f"/v1/tables/{client.table}/statistics")


def test_the_examples_dice_against_fair_ones(gm):
    play_example(gm)
    play_example(gm)
    faces = [face for request in REQUESTS for face in request["faces"]] * 2
    (d10,) = statistics(gm)["dice"]
    assert (d10["sides"], d10["source"], d10["dice"]) == (10, "physical", len(faces))
    assert d10["counts"] == [faces.count(face) for face in range(1, 11)]
    assert (d10["expected_count"], d10["expected_mean"]) == (len(faces) / 10, 5.5)
    assert d10["deviation"] == pytest.approx((sum(faces) - 5.5 * len(faces)) / sqrt(8.25 * len(faces)))


def test_by_seat_undone_dice_count_and_kept_dice_count_once(gm):
    player = gm.invite("A player", physical_dice=True)
    conflict = gm.open(SETUP, {"hawk": player})
    player.send(conflict, POSITION, faces=[10] * 5)
    gm.post(f"{conflict}/undo")
    player.send(conflict, POSITION, faces=[1] * 5)
    player.post(f"{conflict}/disputes", {"version": 4, "reason": "I meant 7"})
    gm.post(f"{conflict}/amendments", {"version": 4, "reason": "", "dice": "keep", "command": POSITION | {"dice": 7}})
    table = statistics(player)
    seats = {each["seat"]: each for each in table["seats"]}
    physical, server = seats[player.id]["dice"]
    assert (physical["counts"], server["source"], server["dice"]) == ([5, 0, 0, 0, 0, 0, 0, 0, 0, 5], "server", 2)
    counted = [
        [each[name] for name in ("undos", "amendments", "disputes")] for each in (table, seats[gm.id], seats[player.id])
    ]
    assert counted == [[1, 1, 1], [1, 1, 0], [0, 0, 1]]


def test_the_figures_are_the_same_however_often_they_are_read(gm):
    ana, bo = gm.invite("Ana", physical_dice=True), gm.invite("Bo", physical_dice=True)
    conflict = gm.open(SETUP, {"hawk": ana})
    for player, face in [(ana, 1), (bo, 2), (ana, 3)]:
        gm.call("PUT", f"{conflict}/cast/hawk", {"seat": player.id})
        statistics(gm)
        player.send(conflict, POSITION, faces=[face] * 5)
        gm.post(f"{conflict}/undo")
    seats = {each["name"]: [dice["counts"][:3] for dice in each["dice"]] for each in statistics(gm)["seats"]}
    assert seats == {"Ana": [[5, 0, 5]], "Bo": [[0, 5, 0]], "GM": []}


def judged(*counts):
    return compared(Tally((Faces("a seat", "physical", len(counts), [*counts]),)), {})


def test_the_sentence_says_whether_the_dice_are_unusual():
    assert judged(29, 0, 0, 0, 0, 0).verdict == "too_few"
    assert judged(9, 11, 10, 12, 8, 10).dice[0].text == "Nothing unusual: 60 real d6s average 3.48, against a fair 3.5."
    # The mean is fair here, and only the spread gives the die away.
    assert judged(25, 3, 2, 2, 3, 25).text.startswith("Unusual: 60 real d6s show a 1 on 25 of them, against a fair 10.")


@pytest.mark.parametrize(("value", "freedom", "chance"), [(11.070, 5, 0.05), (9.210, 2, 0.01), (148.230, 99, 0.001)])
def test_the_chi_squared_tail_matches_the_printed_tables(value, freedom, chance):
    assert _chi_square_tail(value, freedom) == pytest.approx(chance, rel=1e-3)


def test_fair_dice_are_seldom_called_unusual():
    rng = Random(0)
    throws = (Counter(rng.choices(range(10), k=80)) for _ in range(2000))
    assert sum(judged(*(each[face] for face in range(10))).verdict == "unusual" for each in throws) <= 30


def test_an_ordinary_roll_counts_for_its_roller_if_it_is_open(gm):
    player, scene = gm.invite("Ana", physical_dice=True), gm.open({"ruleset": "free"})
    player.send(scene, {"type": "roll", "notation": "d100 + 2dF + d1000"})
    player.send(scene, {"type": "roll", "notation": "d8", "visibility": "private"})
    gm.send(scene, {"type": "roll", "notation": "3d6"})
    seats = {each["seat"]: [(dice["sides"], dice["dice"]) for dice in each["dice"]] for each in statistics(gm)["seats"]}
    assert seats == {player.id: [(3, 2), (100, 1)], None: [(6, 3)]}
