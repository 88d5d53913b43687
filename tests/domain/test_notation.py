"""Dice notation. Totals are worked by hand, and odds come from icepool."""
# ruff: noqa: RUF001

from contextlib import suppress
from random import Random

import pytest
from icepool import Die, d

from domain.engine import asides
from domain.engine.commands import Roll
from domain.engine.notation import MAX_TOTAL
from domain.refusals import Refused
from tests.game import Game, only, refused

cases = pytest.mark.parametrize
FUDGE = Die([-1, 0, 1])


def scene(seed=0):
    return Game({"ruleset": "free"}, seed=seed)


@cases(
    ("notation", "faces", "total"),
    [
        ("2d6+3", [4, 5], 12),
        ("d20", [17], 17),
        ("d%", [100], 100),
        ("4dF", [1, 2, 3, 3], 1),
        ("4d6kh3", [6, 1, 5, 3], 14),
        ("2d20kl", [14, 3], 3),
        ("4d6dl", [2, 2, 5, 6], 13),
        ("3d6dh2", [4, 6, 5], 4),
        ("2d6kh5", [4, 6], 10),
        ("2d6!", [6, 6, 2, 6, 1], 21),
        ("2d6x", [6, 1, 3], 10),
        ("2d6!kh2", [6, 1, 4], 10),
        ("2d6ro", [1, 4, 1], 5),
        ("3d6ro<=2", [2, 5, 1, 6, 3], 14),
        ("4d6ro1kh3", [1, 2, 3, 4, 6], 13),
        ("5d10>=7", [7, 6, 10, 1, 8], 3),
        ("3d6<=2", [1, 2, 3], 2),
        ("2d10!10>=8", [10, 3, 8], 2),
        ("1d8+2*1d4-1", [5, 3], 10),
        ("(1d8+2)*1d4", [5, 3], 21),
        ("1d6/2", [5], 2),
        ("(1d4-4)/2", [1], -2),
        ("-1d4+-1", [3], -4),
        ("10-1d4-1d4", [1, 2], 7),
        ("/r 2D6 + 3 # damage", [4, 5], 12),
        ("/ROLL1 d 20 KH 1", [9], 9),
        ("!r d6", [2], 2),
        ("２ｄ６＋３", [4, 5], 12),
        ("1d20 − 2", [9], 7),
        ("1d20–2", [9], 7),
        ("٢d٦×٢", [1, 2], 6),
        ("1d6 ÷ 2", [5], 2),
        ("2d6≥5", [5, 4], 1),
        ("2d6 > = 5", [5, 4], 1),
        ("\u200e1d6\u00a0+\t1\n", [2], 3),
    ],
)
def test_totals(notation, faces, total):
    events = scene().roll(notation, faces)
    assert [face for event in events if event["type"] == "rolled" for face in event["faces"]] == faces
    assert (events[-1]["type"], events[-1]["total"]) == ("totalled", total)


def test_a_roll_says_which_faces_count_and_what_it_was_for():
    _, kept, pool, fudge, total = scene().roll("/r 3d6kh2 + 2d10>=7 + dF # a <b>test</b>", [2, 6, 4, 7, 3, 1])
    assert (kept["counted"], pool["counted"], pool["target"]) == ([1, 2], [0], 7)
    assert (fudge["labels"], fudge["text"]) == (["-", "0", "+"], "GM rolls dF (-): -1.")
    assert (total["notation"], total["label"], total["total"]) == ("3d6kh2 + 2d10>=7 + dF", "a <b>test</b>", 10)


@cases(
    ("notation", "code", "at", "advice"),
    [
        ("4d6r1", "ambiguous_notation", 3, "4d6ro1"),
        ("6d10>7", "ambiguous_notation", 4, "6d10>=7 if it does, or 6d10>=8"),
        ("2d6ro<2", "ambiguous_notation", 5, "2d6ro<=2 if it does, or 2d6ro<=1"),
        ("4d6k3", "ambiguous_notation", 3, "4d6kh3"),
        ("4d6d1", "ambiguous_notation", 3, "4d6dl1"),
        ("1d10x10", "ambiguous_notation", 4, r"1d10\*10"),
        ("6d6!>=5", "ambiguous_notation", 3, "6d6!6>=5"),
        ("2d6!!", "ambiguous_notation", 4, "different ways"),
        ("4d6kh3ro1", "ambiguous_notation", 6, "different ways"),
        ("5d10cs>=7", "ambiguous_notation", 4, "5d10>="),
        ("2d6+", "bad_notation", 4, "found the end"),
        ("(2d6", "bad_notation", 4, "closing bracket"),
        ("1d2 0", "bad_notation", 4, "found “0”"),
        ("/r 1d20 attack", "bad_notation", 8, "after a #"),
        ("/gmroll 1d20", "bad_notation", 0, "Expected"),
        ("1d20+5>=15", "bad_notation", 6, "straight after the dice"),
        ("2d6²", "bad_notation", 3, "found “²”"),
        ("1.5d6", "bad_notation", 1, "found “.”"),
        ("1d0", "bad_notation", 2, "at least one side"),
        ("5+3", "bad_notation", 0, "no dice"),
        ("1d1!", "never_ends", 3, "never end"),
        ("1d6/0", "divides_by_zero", 3, "zero"),
        ("1d6/(1d4-1)", "divides_by_zero", 3, "zero"),
        ("1d6/2d6>=5", "divides_by_zero", 3, "zero"),
        ("150d6+51d6", "notation_too_large", 6, "200 dice"),
        ("d10001", "notation_too_large", 0, "10,000 sides"),
        ("d6+" * 20 + "d6", "notation_too_large", 60, "20 groups"),
        ("(" * 11 + "d6" + ")" * 11, "notation_too_large", 10, "10 deep"),
        ("d1000*d1000*d1000*2", "notation_too_large", 17, "1,000,000,000"),
        ("9" * 150 + "d6", "notation_too_large", 0, "1,000,000,000"),
    ],
)
def test_a_refusal_points_at_the_place_before_any_die_is_rolled(notation, code, at, advice):
    game = scene()
    chance = game.chance.getstate()
    with refused(code, advice) as caught:
        game.roll(notation)
    assert (caught.value.at, game.chance.getstate()) == (at, chance)


def exploding_pool(count, sides, read):
    """Each explosion adds a die to the pool. Here a die is its number of top faces, and its last face."""
    one = Die({(tops, face): sides ** (14 - tops) for tops in range(15) for face in range(1, sides)})
    dice = one.pool(count).expand()
    return dice.map(lambda ends: read(sorted(f for tops, face in ends for f in [face, *[sides] * tops])), star=False)


@cases(
    ("notation", "die"),
    [
        ("2d6+3", lambda: 2 @ d(6) + 3),
        ("4dF", lambda: 4 @ FUDGE),
        ("d%", lambda: d(100)),
        ("4d6kh3", lambda: d(6).highest(4, 3)),
        ("2d20kl", lambda: d(20).lowest(2, 1)),
        ("10d10dh4", lambda: d(10).lowest(10, 6)),
        ("5dFdl2", lambda: FUDGE.highest(5, 3)),
        ("3d6!", lambda: 3 @ d(6).explode(depth=20)),
        ("2d6ro<=2", lambda: 2 @ d(6).reroll([1, 2], depth=1)),
        ("4d6ro1kh3", lambda: d(6).reroll([1], depth=1).highest(4, 3)),
        ("8d10>=7", lambda: 8 @ (d(10) >= 7)),
        ("5d6kl3<=2", lambda: (5 @ (d(6) <= 2)).map(lambda n: min(n, 3))),
        ("2d6!kh3", lambda: exploding_pool(2, 6, lambda faces: sum(faces[-3:]))),
        ("2d6!dl3", lambda: exploding_pool(2, 6, lambda faces: sum(faces[3:]))),
        ("2d6!kl1", lambda: exploding_pool(2, 6, lambda faces: faces[0])),
        ("2d6!dh1", lambda: exploding_pool(2, 6, lambda faces: sum(faces[:-1]))),
        ("2d6!6>=5", lambda: exploding_pool(2, 6, lambda faces: sum(face >= 5 for face in faces))),
        ("(1d8-5)/1d3*2", lambda: (d(8) - 5) // d(3) * 2),
        ("8d6+2d8+1d20-1d4", lambda: 8 @ d(6) + 2 @ d(8) + d(20) - d(4)),
        ("40d6", lambda: 40 @ d(6)),
    ],
)
def test_odds_agree_with_icepool(notation, die):
    odds, die = asides.odds(Roll(notation)), die()
    expected = {str(int(total)): float(die.probability(total)) for total in die.outcomes()}
    for total in {*expected, *odds.chances}:
        assert odds.chances.get(total, 0) == pytest.approx(expected.get(total, 0), abs=1e-9), total
    assert odds.cut_off < 1e-9
    for row in odds.headline:
        assert row.chance == pytest.approx(float(die.probability(">=", int(row.label.split()[0]))), abs=1e-9)


@cases("notation", ["200d10000", "100d100", "200d100kh100", "d1000*d1000", "200d20!kh50"])
def test_odds_that_would_take_too_long_are_refused_though_the_dice_can_be_rolled(notation):
    with refused("odds_too_large"):
        asides.odds(Roll(notation))
    assert only(scene().roll(notation), "totalled")["total"] > 0


def test_any_text_is_refused_before_chance_or_gives_a_total_that_its_odds_allow():
    pieces = ["1", "2", "3", "6", "0", "d", "d6", "2d4", "dF", "d%", "kh", "kl", "dh", "dl", "ro", "!", "x", ">=", "<="]
    pieces += [*"+-*/+-()#=<>rk \t.−٣≥İ\u200b", "/r", "cs"]
    rng, game, rolled = Random(0), scene(), 0
    for _ in range(6000):
        notation, chance = "".join(rng.choices(pieces, k=rng.randint(1, 6))), game.chance.getstate()
        notation = rng.choice(["", "3d6", "2d4"]) + notation
        try:
            total = game.roll(notation)[-1]["total"]
        except Refused as refusal:
            assert game.chance.getstate() == chance
            assert 0 <= refusal.at <= len(notation)
            continue
        rolled += 1
        assert abs(total) <= MAX_TOTAL
        with suppress(Refused):
            if len(game.entries[-1].events[1].faces) < 12 and game.entries[-1].events[1].sides < 20:
                chances = asides.odds(Roll(notation)).chances
                assert str(total) in chances, notation
                assert sum(chances.values()) == pytest.approx(1), notation
    assert rolled > 300
