"""The parts that moves are made of."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final, Literal

from msgspec.structs import replace

from domain.forms import passes
from domain.messages import Command
from domain.ruleset import Move, Param
from domain.rulesets.heathen.state import Combat, Fighter

LABELS: Final = {"participant": "Who", "next": "Who", "other": "Adversary", "in_hand": "Weapon"}


def picking(
    label: str,
    command: Command,
    field: str,
    options: dict[str, str],
    *params: Param,
    kind: Literal["play", "override"] = "play",
) -> Iterator[Move]:
    """A move whose `field` is one of `options`, and no move if there are none."""
    if options:
        choice = Param.choice(field, LABELS.get(field) or field.rpartition("_")[2].title(), options)
        yield Move(label, replace(command, **{field: next(iter(options))}), (choice, *params), kind)


def names(fighters: Iterable[Fighter], where: Callable[[Fighter], object] = lambda _: True) -> dict[str, str]:
    return {each.id: each.name for each in fighters if where(each)}


def as_typed(things: Iterable[str]) -> dict[str, str]:
    return {each: each for each in things}


def condition_params(path: str) -> tuple[Param, ...]:
    return Param(f"{path}.name", "Condition", "text"), Param.number(f"{path}.modifier", "Its modifier", -10, 0)


def targets(
    state: Combat, rule: Callable[[Combat, Any], object], command: Command, among: list[Fighter]
) -> dict[str, str]:
    return names(among, lambda each: passes(rule, state, replace(command, target=each.id)))
