"""A table's open rolls against what fair dice would give."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import erfc, exp, lgamma, log, sqrt
from typing import Any, Final, Literal

from domain.messages import Message
from domain.text import counted
from projections.tally import OTHERS, THE_GM, Faces, Source, Tally

ENOUGH_DICE: Final = 30
ENOUGH_FOR_EACH_FACE: Final = 5
UNUSUAL: Final = 0.01

Verdict = Literal["too_few", "usual", "unusual"]


class DiceStatistics(Message):
    """Dice of one kind. `counts` starts at face 1. `deviation` is how many standard errors the mean is off.

    `chance` is how often fair dice stray as far as these, or null if they are too few to tell. `text` says it in words.
    """

    sides: int
    source: Source
    dice: int
    counts: list[int]
    expected_count: float
    mean: float
    expected_mean: float
    deviation: float
    chance: float | None
    verdict: Verdict
    text: str


class Figures(Message):
    dice: list[DiceStatistics]
    verdict: Verdict
    text: str
    undos: int
    amendments: int
    disputes: int


class SeatStatistics(Figures):
    """One seat's dice, and its counts of corrections and disputes. A null `seat` has the dice that the GM rolled."""

    seat: str | None
    name: str


class Statistics(Figures):
    """A table's open rolls, undone ones included. Dice that an amendment kept count once."""

    seats: list[SeatStatistics]


def statistics(tally: Tally, names: Mapping[str, str]) -> Statistics:
    faces: dict[str, list[Faces]] = defaultdict(list)
    for each in tally.faces:
        faces[each.seat].append(each)
    names = {THE_GM: "The GM's characters", **names}
    seats = [
        SeatStatistics(
            **_figures(faces[seat], tally.entries.get(seat, {})),
            seat=None if seat == THE_GM else seat,
            name=names.get(seat, "A seat that has left"),
        )
        for seat in sorted({*faces, *tally.entries} - {OTHERS})
    ]
    return Statistics(**_figures(tally.faces, sum(map(Counter, tally.entries.values()), Counter())), seats=seats)


def _figures(faces: Sequence[Faces], made: Mapping[str, int]) -> dict[str, Any]:
    alike: dict[tuple[int, Source], list[list[int]]] = defaultdict(list)
    for each in faces:
        alike[each.sides, each.source].append(each.counts)
    dice = [_against_fair(*kind, [*map(sum, zip(*alike[kind], strict=True))]) for kind in sorted(alike)]
    verdict, text = _overall(dice)
    entries = {f"{kind}s": made.get(kind, 0) for kind in ("undo", "amendment", "dispute")}
    return {"dice": dice, "verdict": verdict, "text": text, **entries}


def _against_fair(sides: int, source: Source, counts: list[int]) -> DiceStatistics:
    """Two tests: whether the mean is off, and with enough dice, whether the faces are uneven."""
    dice, fair_mean = sum(counts), (sides + 1) / 2
    mean, fair_count = sum(face * count for face, count in enumerate(counts, 1)) / dice, dice / sides
    deviation = (mean - fair_mean) / sqrt((sides**2 - 1) / 12 / dice) if sides > 1 else 0.0
    figures = sides, source, dice, counts, fair_count, mean, fair_mean, deviation
    these = counted(dice, f"{'real ' * (source == 'physical')}d{sides}")
    if dice < ENOUGH_DICE:
        return DiceStatistics(*figures, None, "too_few", f"Too few to tell: {these}, and it takes {ENOUGH_DICE}.")
    tests = {f"average {mean:.2f}, against a fair {fair_mean:g}": erfc(abs(deviation) / sqrt(2))}
    if sides > 2 and fair_count >= ENOUGH_FOR_EACH_FACE:
        oddest = max(range(sides), key=lambda face: abs(counts[face] - fair_count))
        finding = f"show a {oddest + 1} on {counts[oddest]} of them, against a fair {fair_count:.0f}"
        tests[finding] = _chi_square_tail(sum((count - fair_count) ** 2 for count in counts) / fair_count, sides - 1)
    finding = min(tests, key=tests.__getitem__)
    chance = _in_any_of(len(tests), tests[finding])
    if chance >= UNUSUAL:
        return DiceStatistics(*figures, chance, "usual", f"Nothing unusual: {these} {next(iter(tests))}.")
    odds = f"about 1 time in {float(f'{1 / chance:.1g}'):,.0f}" if chance > 1e-6 else "less than 1 time in a million"
    return DiceStatistics(*figures, chance, "unusual", f"Unusual: {these} {finding}. Fair dice stray this far {odds}.")


def _overall(dice: Sequence[DiceStatistics]) -> tuple[Verdict, str]:
    judged = [(each.chance, each.text) for each in dice if each.chance is not None]
    if not judged:
        return "too_few", "There are too few open rolls yet to tell whether these dice are fair."
    chance, text = min(judged)
    if _in_any_of(len(judged), chance) < UNUSUAL:
        return "unusual", text
    return "usual", "Nothing unusual: fair dice often fall like these."


def _in_any_of(tests: int, least_chance: float) -> float:
    """Bonferroni's correction: the more tests there are, the likelier it is that fair dice fail one."""
    return min(1.0, tests * least_chance)


def _chi_square_tail(value: float, freedom: int) -> float:
    """The chance of `value` or more, by the finite series that a whole number of degrees of freedom allows."""
    if not (half := value / 2):
        return 1.0
    powers = (step / 2 for step in range(freedom % 2, freedom, 2))
    return freedom % 2 * erfc(sqrt(half)) + sum(exp(n * log(half) - half - lgamma(n + 1)) for n in powers)
