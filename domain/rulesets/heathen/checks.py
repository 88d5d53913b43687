"""A d20 against a DC, which decides everything but an attack."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import ClassVar, Final, NamedTuple

from domain.dice import Marks, Sum
from domain.messages import EVERYONE, Notice, aloud
from domain.ruleset import Bar, Chapter, Headline, Result, Trial, Turn
from domain.rulesets.heathen.state import Combat, Fighter
from domain.text import itemised


class Checked(Notice, tag="heathen.checked"):
    """A d20 with its modifiers was set against a DC."""

    participant: str
    purpose: str
    total: int
    dc: int
    success: bool

    # One hunter's failure leaves the others their chance.
    ends_turn: ClassVar[bool] = False


class D20(Sum, frozen=True, kw_only=True):
    """A die that counts if it shows `target` or more."""

    target: int

    def mark(self, faces: Sequence[int]) -> Marks:
        return Marks(self.target, (0,) if faces[0] >= self.target else ())


class Check(NamedTuple):
    """A d20 with a modifier, less conditions, that must meet a DC. `source` says where the modifier comes from."""

    who: Fighter
    purpose: str
    dc: int
    modifier: int
    source: str

    @property
    def bonus(self) -> int:
        return self.modifier + self.who.penalty

    def roll(self, turn: Turn[Combat]) -> int:
        """Gives the face."""
        return turn.roll(D20(1, 20, target=max(self.dc - self.bonus, 1)), self.who, self.purpose, EVERYONE)

    def succeeds(self, turn: Turn[Combat]) -> bool:
        face = self.roll(turn)
        success = face + self.bonus >= self.dc
        total = itemised([(face, "on the d20"), (self.modifier, self.source), (self.who.penalty, "for conditions")])
        text = f"{self.who.name} {'succeeds' if success else 'fails'}, with {total} against DC {self.dc}."
        turn.emit(Checked(self.who.id, self.purpose, face + self.bonus, self.dc, success, **aloud(text)))
        return success

    def trial(self, view: Combat, success: str) -> Trial[Combat]:
        """`success` completes a sentence about the one who rolls."""
        return self.trial_against(view, {self.dc: ("success", Headline(f"{self.who.name} {success} (DC {self.dc})"))})

    def trial_against(self, view: Combat, results: Mapping[int, Sequence[Result]]) -> Trial[Combat]:
        """Each DC has the results that come true if the roll meets it."""

        def play(turn: Turn[Combat]) -> Iterator[Result]:
            total = self.roll(turn) + self.bonus
            yield Bar("The roll, with its modifiers", total)
            yield from (result for dc, met in results.items() if total >= dc for result in met)

        return Trial(view, list(chain(*results.values())), play)


CHAPTER: Final = Chapter[Combat](
    events=[Checked],
    glossary={"DC": "The difficulty of a roll. A d20, with any modifier and less conditions, must reach it."},
)
