"""A move's id means what its sender saw, or nothing."""

import re
from random import Random

import pytest

from domain.engine.moves import with_values
from domain.refusals import Refused, Stale
from domain.rulesets import RULESETS
from tests.game import GM, Game, only, refused, wire
from tests.random_play import GAMES, open_game, pick, play_until, steps

every_game = pytest.mark.parametrize("ruleset", GAMES)


def seated(ruleset, **fields):
    setup = wire(RULESETS[ruleset].example) | fields
    return Game(setup, [each["id"] for each in setup["participants"]])


def offer(game, seat, kind):
    return next(move for move in game.offered(seat) if wire(move.command)["type"] == kind)


def ids(game):
    return {(seat, move.id): move for seat in game.seats for move in game.offered(seat)}


@every_game
def test_an_id_taken_before_another_move_is_refused_or_means_the_same(ruleset):
    gone = set()
    for seed in range(4):
        game, rng = open_game(ruleset, seed), Random(seed)
        while game.version < 40 and not game.standing.finished:
            before, after = ids(game), game.fork()
            assert len(before) == sum(len(game.moves(seat)) for seat in game.seats), "two moves share an id"
            mover, command = pick(game, rng)
            after.send(command, by=mover)
            now = ids(after)
            assert not now.keys() & gone, "an id came back at a later turn"
            for (seat, id), move in before.items():
                assert re.fullmatch(r"[\w-]{1,32}", id, re.ASCII)
                if (seat, id) in now:
                    assert seat != mover
                    assert after.command_of(id, seat, whole=False) == move.command
                    assert _kinds_of_event(after, seat, move) & _kinds_of_event(game, seat, move), move.label
            gone |= before.keys() - now.keys() if after.conflict.turn != game.conflict.turn else set()
            game = after
        gone.clear()


def _kinds_of_event(game, seat, move):
    """The first thing that the move does."""
    return {event["type"] for event in game.fork(seed=0).send(move.command, by=seat)[1:2]} or {None}


@every_game
def test_an_undo_never_brings_an_id_back(ruleset):
    game = open_game(ruleset, 0)
    before = ids(game)
    next(steps(game, 0, 1))
    game.undo()
    assert not before.keys() & ids(game).keys()
    for seat, id in before:
        with pytest.raises(Stale) as caught:
            game.command_of(id, seat)
        assert caught.value.code == "stale_move"


@every_game
def test_disputes_talk_and_ordinary_rolls_leave_every_id_good(ruleset):
    game = seated(ruleset)
    before, player = ids(game), game.seats[1]
    game.dismiss(game.dispute(1, by=player))
    game.talk("Hm", by=player)
    game.roll("2d6", by=player)
    game.amend(game.version, "reroll")
    game.undo(entry=game.version)
    assert ids(game) == before


@every_game
def test_every_param_takes_its_own_value_and_each_end_of_its_range(ruleset):
    tried = set()
    for seed in range(2):
        game = open_game(ruleset, seed)
        for _ in steps(game, seed, 12):
            for (seat, id), move in ids(game).items():
                if (kind := (type(move.command), *(param.path for param in move.params))) in tried:
                    continue
                tried.add(kind)
                for param in move.params[:8]:
                    ends = [param.min, param.max] if param.type == "int" else [*(param.options or ())][-1:]
                    for value in [*ends, *([param.value] if param.value else [])]:
                        command = game.command_of(id, seat, {param.path: wire(value)}, whole=False)
                        assert wire(command) == with_values(move.command, {param.path: wire(value)})


def test_accept_means_the_terms_that_were_on_the_table():
    game = seated("tros")
    game = play_until(
        game, lambda game: any(wire(move.command)["type"] == "tros.propose" for move in game.moves("hawk"))
    )
    game.send({"type": "tros.propose", "actor": "hawk", "terms": "One crate"})
    accept = offer(game, "peregrine", "tros.answer")
    assert accept.command.accept
    game.send({"type": "tros.propose", "actor": "hawk", "terms": "All crates are burned"})
    with refused("stale_move"):
        game.command_of(accept.id, "peregrine")
    propose = offer(game, "peregrine", "tros.propose")
    for blank in ({}, {"terms": ""}, {"terms": " \u200b"}, {"terms": None}):
        with refused("value_needed") as caught:
            game.command_of(propose.id, "peregrine", blank)
        assert caught.value.field == "values.terms"


def test_secret_declarations_that_were_chosen_at_the_same_moment_all_succeed():
    game = seated("littlep6", options={"declare_in_any_order": True})
    chosen = {seat: offer(game, seat, "littlep6.declare").id for seat in game.standing.waiting_for}
    assert len(chosen) > 1
    for seat, id in chosen.items():
        assert only(game.send(game.command_of(id, seat), by=seat), "littlep6.declared")


def test_an_id_belongs_to_one_seat():
    game = seated("tros")
    (seat, id), _ = next((key, move) for key, move in ids(game).items() if key[0] != GM)
    game.assign(seat, None)
    for anyone in (GM, seat):
        with refused("stale_move"):
            game.command_of(id, anyone)


@pytest.mark.parametrize(("typed", "meant"), [(3, 3), ("3", 3), (" +３ ", 3), ("٣", 3)])  # noqa: RUF001
def test_a_number_may_come_as_it_was_typed(typed, meant):
    game = Game(wire(RULESETS["tros"].example))
    assert game.command_of(offer(game, GM, "tros.position").id, GM, {"dice": typed}).dice == meant


@pytest.mark.parametrize("values", [{"dice": 999}, {"dice": "−2"}, {"dice": True}, {"dice": "x"}, {"type": "undo"}])  # noqa: RUF001
def test_a_value_outside_the_params_is_refused_by_name(values):
    game = Game(wire(RULESETS["tros"].example))
    with pytest.raises(Refused) as caught:
        game.command_of(offer(game, GM, "tros.position").id, GM, values)
    assert (caught.value.code, caught.value.field) == ("bad_value", f"values.{next(iter(values))}")
