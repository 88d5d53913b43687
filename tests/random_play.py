"""Seeded random play through `moves`, for any registered game.

A game's tests may hold a `samples.py` with `SETUPS`, further setups to play, and `TWINS`, functions that each give
two games that differ only in a secret, and the seats that are outside it.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random

from domain.rulesets import RULESETS
from tests.game import Game, wire

GAMES = [ruleset for ruleset in RULESETS if ruleset != "free"]
"""The rulesets that have rules."""
WORDS = ["Aye", "<b>“No”</b> | *never*", "Ærin's 'price'; --"]


def samples(ruleset, name):
    if not (Path(__file__).parent / "domain" / "rulesets" / ruleset / "samples.py").exists():
        return []
    return getattr(import_module(f"tests.domain.rulesets.{ruleset}.samples"), name, [])


def setups(ruleset):
    return [wire(RULESETS[ruleset].example), *samples(ruleset, "SETUPS")]


def varied(command, params, rng):
    """A move's command as JSON, with some of its params changed. `params` are JSON too."""
    for param in params:
        if rng.random() < 0.6:
            *path, field = (int(step) if step.isdigit() else step for step in param["path"].split("."))
            holder = command
            for step in path:
                holder = holder[step]
            holder[field] = _value(param, rng)
    return command


def some_values(params, rng):
    """`values` for a move that is sent by its id: for each param that is required, and for some of the others."""
    return {each["path"]: _value(each, rng) for each in params if each["required"] or rng.random() < 0.6}


def _value(param, rng):
    match param["type"]:
        case "int":
            return rng.choice([param["min"], param["max"], *[rng.randint(param["min"], param["max"])] * 4])
        case "choice":
            return rng.choice(param["options"])
        case "bool":
            return rng.random() < 0.5
    return rng.choice(WORDS)


def open_game(ruleset, seed):
    """Takes the setups in turn, with some participants seated and the rest left to the GM."""
    rng, choices = Random(seed), setups(ruleset)
    setup = choices[seed % len(choices)]
    cast = Game(setup).standing.cast
    return Game(setup, [each.id for each in cast if rng.random() < 0.6], seed)


def pick(game, rng):
    """A seat and a command for it, mostly ordinary play, and seldom one that ends the game early."""
    listed = [(seat, move) for seat in game.seats for move in game.moves(seat)]
    kind = "play" if rng.random() < 0.85 else "override"
    for _ in range(4):
        seat, move = rng.choice([each for each in listed if each[1].kind == kind] or listed)
        command = varied(wire(move.command), wire(move.params), rng)
        trial = game.fork()
        trial.send(command, by=seat)
        if not trial.standing.finished or any(event["type"] == "rolled" for event in trial.log(after=game.version)[0]):
            break
    return seat, command


def steps(game, seed, most):
    """Plays on, and yields after each command."""
    rng = Random(seed)
    for _ in range(most):
        if game.standing.finished:
            return
        seat, command = pick(game, rng)
        game.send(command, by=seat)
        yield seat, command


def play_until(game, reached, seed=0):
    """Ordinary play, with each move as it is listed, until `reached` holds for the game."""
    for attempt in range(seed, seed + 20):
        twin, rng = game.fork(attempt), Random(attempt)
        while twin.version < game.version + 40 and not reached(twin) and not twin.standing.finished:
            plays = [(seat, move) for seat in twin.seats for move in twin.moves(seat) if move.kind == "play"]
            seat, move = rng.choice([each for each in plays if not each[1].final] or plays)
            twin.send(move.command, by=seat)
        if reached(twin):
            return twin
    raise AssertionError("play never got there")


def played(ruleset, seed, most=40):
    return _played_once(ruleset, seed, most).fork()


@cache
def _played_once(ruleset, seed, most):
    game = open_game(ruleset, seed)
    for _ in steps(game, seed, most):
        pass
    return game
