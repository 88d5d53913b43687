"""Two histories that differ only in a secret look the same to whoever is outside it."""

from random import Random

import pytest

from domain.engine.dice_source import DiceSource
from domain.engine.events import Drawn, Rolled
from domain.engine.moves import with_values
from domain.engine.turn import judge
from domain.engine.visibility import seen
from domain.messages import EVERYONE, Act, tag_of
from domain.refusals import Refused
from tests.game import GM, wire
from tests.random_play import GAMES, open_game, pick, samples, steps, varied

TWINS = [twins for ruleset in GAMES for twins in samples(ruleset, "TWINS")]
WITH_SECRETS = [ruleset for ruleset in GAMES if samples(ruleset, "TWINS")]


def everything_shown(game, seat, probes):
    """All that a seat can learn, short of what it would learn by changing the game."""
    standing, ruleset = game.standing, game.conflict.ruleset
    view = ruleset.view(game.state, game.viewer(seat))
    return {
        "log": game.log(seat),
        "view": game.view(seat),
        "moves": wire(game.offered(seat)),
        "board": wire(list(ruleset.board(view))),
        "prompt": ruleset.prompt(view),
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
    probes = [varied(wire(move.command), wire(move.params), rng) for move in rng.sample(moves, min(len(moves), most))]
    return [each for at, each in enumerate(probes) if each not in probes[:at]]


@pytest.mark.parametrize("twins", TWINS)
def test_twins_look_the_same_from_outside(twins):
    one, other, outsiders = twins()
    assert one.state != other.state or one.entries != other.entries
    probes = probes_for([one, other], Random(0), 200)
    for seat in outsiders:
        assert everything_shown(one, seat, probes) == everything_shown(other, seat, probes), seat


@pytest.mark.parametrize("twins", [twins for twins in TWINS if GM in twins()[2]])
def test_no_amendment_tells_the_gm_of_a_secret(twins):
    """The GM made some command of their own before the secret, and amends it into every other that they could make."""
    one, other, _ = twins()
    rng, compared = Random(0), 0
    for version in range(max(one.version - 5, 2), one.version + 2):
        pair = [_with_a_gm_command_before(game, version) for game in (one, other)]
        if not all(pair) or pair[0].log() != pair[1].log():
            continue
        moves = [move for move in pair[0].fork_at(version - 1).moves() if not isinstance(move.command, Act)]
        commands = [wire(move.command) for move in moves] + [*_for_each_piece(moves)]
        commands += [varied(wire(move.command), wire(move.params), rng) for move in moves]
        for command in commands:
            this, that = (_amended(game, version, command) for game in pair)
            assert this == that, command
            compared += 1
    assert compared, "no amendment was compared"


def _with_a_gm_command_before(game, version):
    """The same play with the same dice, but with a harmless command of the GM's as entry `version`."""
    twin = game.fork_at(version - 1)
    harmless = [move.command for move in twin.moves() if tag_of(move.command).endswith(".adjust")]
    if not harmless or any(entry.header.kind != "play" for entry in game.entries[version - 1 :]):
        return None
    twin.send(harmless[0])
    for entry in game.entries[version - 1 :]:
        twin.write(_repeat, entry, by=entry.header.seat)
    return twin


def _repeat(transaction, entry):
    conflict, dice = transaction.conflict, DiceSource(transaction.chance, earlier=entry.events)
    turn = judge(conflict.ruleset, conflict.game, entry.command, dice, gm=True, origin=entry.request.origin)
    transaction.write("play", turn.events, turn.state)


def _for_each_piece(moves):
    for move in moves:
        for piece in move.pieces if move.piece_param else ():
            yield with_values(move.command, {move.piece_param: piece})


def _amended(game, version, command):
    """What the GM learns from the preview, and which plays the amendment keeps, drops or refuses."""
    game, before = game.fork(seed=0), game.version
    if refusal := _refusal(game.preview, version, command=command):
        return refusal
    judged, dropped, _, pending, stopped = game.preview(version, command=command)
    foreseen = [wire(seen(each.events, game.viewer())) for each in judged], dropped, pending, stopped
    return foreseen, _refusal(game.amend, version, command=command) or game.log(after=before)[0]


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_game_with_secrets_has_twins(ruleset):
    game = open_game(ruleset, 0)
    list(steps(game, 0, 60))
    secret = any(event.audience != EVERYONE for entry in game.entries for event in entry.events)
    assert samples(ruleset, "TWINS") or not secret


@pytest.mark.parametrize("ruleset", WITH_SECRETS)
def test_a_seat_learns_nothing_but_from_the_events_that_it_sees(ruleset):
    compared = 0
    for seed in range(6):
        game, rng = open_game(ruleset, seed), Random(seed)
        for _ in steps(game, seed, 30):
            if not game.standing.finished:
                compared += len([*_compare_two_ways_on(game, rng)])
    assert compared, "no two ways on differed in a secret alone"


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
            yield outsider
