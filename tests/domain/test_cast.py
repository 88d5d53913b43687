"""What the games share: the limits of a cast, and moves that are merged."""

import pytest

from domain.forms import merged
from domain.messages import MAX_CAST, Act, Sheet
from domain.ruleset import Move
from domain.rulesets import RULESETS
from tests.game import Game, command_of, refused, wire
from tests.random_play import GAMES

with_joins = pytest.mark.parametrize("ruleset", ["torg", "littlep6", "heathen", "adnd"])


def crowd(ruleset, size):
    setup = wire(RULESETS[ruleset].example)
    cast = setup["participants"]
    return Game(setup | {"participants": cast + [cast[-1] | {"id": f"extra-{n}"} for n in range(size - len(cast))]})


@with_joins
def test_a_full_cast_takes_back_one_who_left_and_nobody_else(ruleset):
    game = crowd(ruleset, MAX_CAST)
    sheet = game.sheets[-1]
    with refused("duplicate_id"):
        game.send(command_of(ruleset, "join", participant=sheet))
    game.send(command_of(ruleset, "leave", participant=sheet["id"]))
    for code, id in ("absent", sheet["id"]), ("no_such_participant", "stranger"):
        with refused(code):
            game.send(command_of(ruleset, "leave", participant=id))
    with refused("cast_full"):
        game.send(command_of(ruleset, "join", participant=sheet | {"id": "stranger"}))
    game.send(command_of(ruleset, "join", participant=sheet))
    assert len(game.standing.cast) == MAX_CAST


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_conflict_is_called_off_only_once(ruleset):
    game = Game(RULESETS[ruleset].example)
    while not game.standing.finished:
        game.send(command_of(ruleset, "call_off"))
    with refused("conflict_over"):
        game.send(command_of(ruleset, "call_off"))


def test_like_moves_are_merged_and_a_lone_one_is_named():
    ann, bo, cy = (Sheet(id=id, name=f"{{{id}}}") for id in ("ann", "bo", "cy"))
    offers = [(who, Move(label, Act(who.id))) for who, label in [(ann, "wait"), (bo, "run"), (cy, "wait")]]
    wait, run = merged(offers)
    assert (wait.label, wait.command) == ("Wait", Act("ann"))
    assert [(each.path, each.options) for each in wait.params] == [("actor", ("ann", "cy"))]
    assert run == Move("{bo}: run", Act("bo"), pieces=("bo",), short="Run")
