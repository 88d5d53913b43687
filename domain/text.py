"""The kinds of text that people type, with their limits."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Self

from msgspec import Meta

# In Python, `$` also matches before a final newline.
_END = r"$(?!\n)"
_ID = rf"^[^\x00-\x20\x7f/.][^\x00-\x1f\x7f/]*{_END}"
_ONE_LINE = rf"^ *[^\x00-\x20\x7f][^\x00-\x1f\x7f]*{_END}"
_LINES = r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f]*$"
PATTERNS_IN_WORDS = {
    _ID: "an id with no slash or control character, and no space or dot at its start",
    _ONE_LINE: "one line that is not blank and has no control character",
    _LINES: "text with no control character but tabs and line breaks",
}

Id = Annotated[str, Meta(min_length=1, max_length=64, pattern=_ID)]
Name = Annotated[str, Meta(min_length=1, max_length=120, pattern=_ONE_LINE)]
Ref = Annotated[str, Meta(min_length=1, max_length=200, pattern=_ONE_LINE)]
Words = Annotated[str, Meta(max_length=2000, pattern=_LINES)]
Terms = Annotated[str, Meta(min_length=1, max_length=2000, pattern=_LINES)]


def plain(name: str) -> str:
    """A typed name as it is matched: " Steel Yourself" is `steel_yourself`."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


class Choice(StrEnum):
    """Names from a rulebook, matched whatever their letter case or spacing."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((choice for choice in cls if choice == plain(str(value))), None)

    @property
    def label(self) -> str:
        return self.replace("_", " ").title()


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(names: Iterable[object], last: str = "and") -> str:
    *most, final = [str(name) for name in names] or ["nothing"]
    return f"{', '.join(most)} {last} {final}" if most else final


def because(reason: str) -> str:
    """Ends a sentence, with the reason that someone gave for it if there is one."""
    return f": “{reason.strip()}”" if reason.strip() else "."


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def signed(number: int) -> str:
    return f"{number:+}" if number else "0"


def itemised(parts: Iterable[tuple[int, str]]) -> str:
    """A total that names its parts: "25 (20 on the d20 + 8 for the axe - 3 dominance)". Those worth 0 are left out."""
    counting = [(value, why) for value, why in parts if value]
    terms = " ".join(f"{'-' if value < 0 else '+'} {abs(value)} {why}" for value, why in counting).removeprefix("+ ")
    return f"{sum(value for value, _ in counting)}{f' ({terms})' if counting[1:] else ''}"
