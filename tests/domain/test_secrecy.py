"""Two histories that differ only in a secret look the same to whoever is outside it."""

from random import Random

import pytest

from domain.engine.events import Drawn, Rolled
from domain.messages import EVERYONE
from domain.refusals import Refused
from domain.rulesets import RULESETS
from tests.game import GM, wire
from tests.random_play import open_game, pick, samples, steps, varied

TWINS = [twins for ruleset in RULESETS for twins in samples(ruleset, "TWINS")]


def everything_shown(game, seat, probes):
    """All that a seat can learn, short of what it would learn by changing the game."""
    standing = game.standing
    return {
        "log": game.log(seat),
        "view": game.view(seat),
        "moves": wire(game.moves(seat)),
        "cast": [(each.id, each.name, each.ref) for each in standing.cast],
        "sheets": [game.conflict.ruleset.sheet_of(each) for each in standing.cast] if seat == GM else None,
        "standing": standing[1:],
        "refusals": [_refusal(game.fork().send, command, by=seat) for command in probes],
        "odds": [_refusal(game.odds, command, seat) or game.odds(command, seat) for command in probes[:6]],
    }


def _refusal(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except Refused as refusal:
        return refusal.code, refusal.why
    return None


def probes_for(games, rng, most):
    """Commands that somebody could send in one of the games, and so might be refused in the other."""
    moves = [move for game in games for seat in game.seats for move in game.moves(seat)]
    return [varied(wire(move.command), wire(move.params), rng) for move in rng.sample(moves, min(len(moves), most))]


@pytest.mark.parametrize("twins", TWINS)
def test_twins_look_the_same_from_outside(twins):
    one, other, outsiders = twins()
    assert one.state != other.state or one.entries != other.entries
    probes = probes_for([one, other], Random(0), 200)
    for seat in outsiders:
        assert everything_shown(one, seat, probes) == everything_shown(other, seat, probes), seat


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_game_with_secrets_has_twins(ruleset):
    game = open_game(ruleset, 0)
    list(steps(game, 0, 60))
    secret = any(event.audience != EVERYONE for entry in game.entries for event in entry.events)
    assert samples(ruleset, "TWINS") or not secret


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_seat_learns_nothing_but_from_the_events_that_it_sees(ruleset):
    for seed in range(6):
        game, rng = open_game(ruleset, seed), Random(seed)
        for _ in steps(game, seed, 30):
            if not game.standing.finished:
                _compare_two_ways_on(game, rng)
        assert game.version > 1


def _compare_two_ways_on(game, rng):
    seat, command = pick(game, rng)
    alike = [move for move in game.moves(seat) if wire(move.command)["type"] == command["type"]]
    move = rng.choice(alike)
    one, other = game.fork(seed=1), game.fork(seed=2)
    one.send(command, by=seat)
    chance = any(isinstance(event, Rolled | Drawn) for event in one.entries[-1].events)
    other.send(command if chance else varied(wire(move.command), wire(move.params), rng), by=seat)
    for outsider in game.seats:
        if one.state != other.state and one.log(outsider, game.version) == other.log(outsider, game.version):
            probes = probes_for([one, other], rng, 12)
            assert everything_shown(one, outsider, probes) == everything_shown(other, outsider, probes), outsider
