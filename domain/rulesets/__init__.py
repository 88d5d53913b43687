"""The registry of games: each is a folder here whose package holds a `RULESET`."""

from importlib import import_module
from typing import Any

from domain.ruleset import Ruleset

REGISTERED = [
    "tros",
    "torg",
    "littlep6",
    "heathen",
    "adnd",
    "free",
]

RULESETS: dict[str, Ruleset[Any]] = {game: import_module(f"{__name__}.{game}").RULESET for game in REGISTERED}
