"""A d20 against a DC, which decides everything but an attack."""

from collections.abc import Callable
from typing import Final, NamedTuple

from domain.dice import Sum
from domain.messages import EVERYONE, Notice, aloud
from domain.ruleset import Chapter, Trial, Turn
from domain.rulesets.heathen.state import Combat, Fighter

D20: Final = Sum(1, 20)


class Checked(Notice, tag="heathen.checked"):
    """A d20 with its modifiers was set against a DC."""

    participant: str
    purpose: str
    total: int
    dc: int
    success: bool


class Check(NamedTuple):
    """A d20 with a modifier, less conditions, that must meet a DC."""

    who: Fighter
    purpose: str
    dc: int
    modifier: int

    def passes(self, turn: Turn[Combat]) -> bool:
        total = turn.roll(D20, self.who, self.purpose, EVERYONE) + self.modifier + self.who.penalty
        success = total >= self.dc
        text = f"{self.who.name} {'succeeds' if success else 'fails'}, with {total} against DC {self.dc}."
        turn.emit(Checked(self.who.id, self.purpose, total, self.dc, success, **aloud(text)))
        return success


def check_trial(view: Combat, check: Callable[[Turn[Combat]], Check], key: str = "success") -> Trial[Combat]:
    return Trial(view, [key], lambda turn: [key] if check(turn).passes(turn) else [])


CHAPTER: Final = Chapter[Combat](events=[Checked])
