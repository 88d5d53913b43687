"""Dice notation, as players type it in Foundry, Roll20 and Avrae. What those tools read differently is refused."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from operator import add, floordiv, mul, sub
from typing import Any, Final, NamedTuple, NoReturn, TypeVar

from domain.dice import MAX_DICE
from domain.engine.terms import Term
from domain.refusals import Refused
from domain.text import KEYBOARD, tidy

T = TypeVar("T")

MAX_SIDES: Final = 10_000
MAX_TERMS: Final = 20
MAX_NESTING: Final = 10
MAX_TOTAL: Final = 10**9

Operator = Callable[[int, int], int]
_OPERATORS: Final[Mapping[str, Operator]] = {"+": add, "-": sub, "*": mul, "/": floordiv}
_PREFIX: Final = re.compile(r"\s*(?:[/!]r(?:oll)?(?=[\s\d(d]))?", re.IGNORECASE)
_TOKEN: Final = re.compile(r"\d+|[kd][hl]|ro|cs|[<>]\s*=|\S", re.IGNORECASE)
_COMPARISONS: Final = dict.fromkeys("≥≧⩾", ">=") | dict.fromkeys("≤≦⩽", "<=")
_KEEPS: Final = ("kh", "kl", "dh", "dl")
_EXPLODE: Final = ("!", "x")


class Operation(NamedTuple):
    operator: Operator
    left: "Node"
    right: "Node"


Node = int | Term | Operation


class Formula(NamedTuple):
    """`notation` is as it was typed, without a leading `/r` or its `label`."""

    notation: str
    label: str
    root: Node


def evaluate(node: Node, leaf: Callable[[int | Term], T], join: Callable[[T, T, Operator], T]) -> T:
    """Folds a formula from left to right. `leaf` and `join` make the result a total, its bounds or its chances."""
    if isinstance(node, Operation):
        return join(evaluate(node.left, leaf, join), evaluate(node.right, leaf, join), node.operator)
    return leaf(node)


def parse(typed: str) -> Formula:
    """Refuses whatever could never end, divide by zero or pass a limit, so that nothing is refused once dice fall."""
    text = "".join(" " if unicodedata.category(each) == "Cf" else each for each in typed.translate(KEYBOARD))
    start, end = _PREFIX.match(text).end(), f"{text}#".index("#")  # type: ignore[union-attr]
    return Formula(tidy(typed[start:end]), tidy(typed[end + 1 :]), _Parser(text, start, end).formula())


def _bounds(node: Node) -> tuple[int, int]:
    def join(left: tuple[int, int], right: tuple[int, int], operator: Operator) -> tuple[int, int]:
        corners = [operator(one, other) for one in left for other in right]
        return min(corners), max(corners)

    return evaluate(node, lambda leaf: leaf.bounds if isinstance(leaf, Term) else (leaf, leaf), join)


class _Parser:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, text: str, start: int, end: int) -> None:
        found = list(_TOKEN.finditer(text, start, end))
        self._tokens = [_COMPARISONS.get(each[0]) or "".join(each[0].lower().split()) for each in found] + [""]
        self._places = [each.start() for each in found] + [end]
        self._next = self._dice = self._terms = 0

    def formula(self) -> Node:
        node = self._sum(0)
        if self._token:
            self._unexpected("+, -, * or /")
        if not self._terms:
            self._refuse("There are no dice in this. Try 2d6+3.", at=0)
        return node

    def _sum(self, depth: int) -> Node:
        node = self._product(depth)
        while self._token in ("+", "-"):
            node = self._operation(self._next, self._take(), node, self._product(depth))
        return node

    def _product(self, depth: int) -> Node:
        node = self._factor(depth)
        while self._token in ("*", "/"):
            node = self._operation(self._next, self._take(), node, self._factor(depth))
        return node

    def _factor(self, depth: int) -> Node:
        if self._token in ("+", "-"):
            return self._operation(self._next, self._take(), 0, self._factor(depth))
        if self._token == "(" and depth == MAX_NESTING:
            self._refuse(f"Brackets can be nested {MAX_NESTING} deep.", "notation_too_large")
        if self._accept("("):
            node = self._sum(depth + 1)
            return node if self._accept(")") else self._unexpected("a closing bracket")
        first, number = self._next, self._optional_number()
        if self._accept("d"):
            return self._term(first, 1 if number is None else number)
        return self._unexpected("a number or dice, such as 2d6") if number is None else number

    def _operation(self, at: int, sign: str, left: Node, right: Node) -> Node:
        least, most = _bounds(right)
        if sign == "/" and least <= 0 <= most:
            self._refuse("This could divide by zero.", "divides_by_zero", at)
        node = Operation(_OPERATORS[sign], left, right)
        if max(map(abs, _bounds(node))) > MAX_TOTAL:
            self._refuse(f"This could come to more than {MAX_TOTAL:,}.", "notation_too_large", at)
        return node

    def _term(self, first: int, count: int) -> Term:
        fudge = self._accept("f")
        sides = 3 if fudge else 100 if self._accept("%") else self._number("the die's sides, as in d6, d% or dF")
        self._dice, self._terms = self._dice + count, self._terms + 1
        if not sides:
            self._refuse("A die has at least one side.", at=self._next - 1)
        if sides > MAX_SIDES or self._dice > MAX_DICE or self._terms > MAX_TERMS:
            why = f"A roll can have {MAX_DICE} dice, in {MAX_TERMS} groups, each die with {MAX_SIDES:,} sides."
            self._refuse(why, "notation_too_large", first)
        dice, options = self._since(first), dict[str, Any]()
        if self._accept("ro"):
            options["again"] = self._faces(dice + "ro", sides, fudge, one=True)
        elif self._token in _EXPLODE:
            options["explodes"] = self._explosion(dice, sides)
        if self._token in _KEEPS:
            options["keep"] = self._take(), 1 if (kept := self._optional_number()) is None else kept
        if self._token in (">=", "<=", ">", "<"):
            options["successes"] = self._faces(self._since(first), sides, fudge, one=False)
        self._refuse_further_modifier(dice)
        return Term(count, sides, self._since(first), fudge, **options)

    def _faces(self, so_far: str, sides: int, fudge: bool, one: bool) -> range:
        """The faces that a comparison names.

        With `one`, a bare number means that face, and no number means the lowest.
        """
        at, sign = self._next, self._take() if self._token in (">=", "<=", ">", "<", "=") else ""
        if one and not sign and not self._token.isdecimal():
            return range(1, 2)
        number = self._number("a number to compare each die with")
        if sign in (">", "<"):
            strict = number + (1 if sign == ">" else -1)
            why = f"Dice tools disagree on whether {sign}{number} includes {number}."
            self._ambiguous(why, f"{so_far}{sign}={number} if it does, or {so_far}{sign}={strict} if not", at)
        face = number + 2 * fudge
        return range(1 if sign == "<=" else max(face, 1), (sides if sign == ">=" else min(face, sides)) + 1)

    def _explosion(self, dice: str, sides: int) -> bool:
        at, sign = self._next, self._take()
        if sides == 1:
            self._refuse("A d1 that explodes would never end.", "never_ends", at)
        if self._token in (">=", "<=", ">", "<"):
            why = "Foundry and Roll20 read this as the faces that explode, and not as successes."
            self._ambiguous(why, f"{dice}!{sides}{self._token[0]}={self._tokens[self._next + 1]} to count them", at)
        if (face := self._optional_number()) is not None and (sign == "x" or face != sides):
            why = f"Some read {sign}{face} as exploding on a {face}, and Moot explodes the top face alone."
            self._ambiguous(why, f"{dice}! to explode, or {dice}*{face} to multiply", at)
        return True

    def _refuse_further_modifier(self, dice: str) -> None:
        rest = "".join(self._tokens[self._next + 1 : self._next + 2])
        number = rest if rest.isdecimal() else ""
        match self._token:
            case "r":
                self._ambiguous("`r` re-rolls once in Foundry, and again and again in Roll20.", f"{dice}ro{number}")
            case "k" | "d":
                spelling = f"{dice}{self._token}h{number} or {dice}{self._token}l{number}"
                self._ambiguous("Dice tools disagree on which dice this keeps.", spelling)
            case "cs":
                self._ambiguous("`cs` counts successes in Foundry, and marks criticals in Roll20.", f"{dice}>=5")
            case "ro" | "!" | "x" | "kh" | "kl" | "dh" | "dl":
                spelling = f"one of `ro` or `!` first, then one keep or drop, then a count, as in {dice}ro1kh1"
                self._ambiguous("Dice tools combine these in different ways.", spelling)

    @property
    def _token(self) -> str:
        return self._tokens[self._next]

    def _take(self) -> str:
        self._next += 1
        return self._tokens[self._next - 1]

    def _accept(self, token: str) -> bool:
        return self._token == token and bool(self._take())

    def _since(self, first: int) -> str:
        return "".join(str(int(each)) if each.isdecimal() else each for each in self._tokens[first : self._next])

    def _optional_number(self) -> int | None:
        if self._token.isdecimal() and int(self._token) > MAX_TOTAL:
            self._refuse(f"A number can be {MAX_TOTAL:,} at the most.", "notation_too_large")
        return int(self._take()) if self._token.isdecimal() else None

    def _number(self, what: str) -> int:
        return self._unexpected(what) if (number := self._optional_number()) is None else number

    def _unexpected(self, wanted: str) -> NoReturn:
        found = f"“{self._token}”" if self._token else "the end"
        hint = " Words go after a #." if self._token.isalpha() or self._token == "[" else ""
        hint = " Successes are counted straight after the dice, as in 6d10>=7." if self._token in (">=", "<=") else hint
        self._refuse(f"Expected {wanted}, and found {found}.{hint}")

    def _ambiguous(self, why: str, spelling: str, at: int | None = None) -> NoReturn:
        self._refuse(f"{why} Write {spelling}.", "ambiguous_notation", at)

    def _refuse(self, why: str, code: str = "bad_notation", at: int | None = None) -> NoReturn:
        place = self._places[self._next if at is None else at]
        raise Refused(code, f"At character {place + 1}: {why}", field="command.notation", at=place)
