"""Every game explains itself: its moves, its board and its odds."""

from functools import cache

import pytest

from domain.board import CardsPart, as_text
from domain.engine.odds import odds
from domain.messages import tag_of
from domain.rulesets import RULESETS
from tests.game import wire
from tests.manual import page_of, with_help
from tests.random_play import GAMES, open_game, setups, steps

pytestmark = pytest.mark.parametrize("ruleset", GAMES)


@cache
def moments(ruleset):
    """Seeded play of each setup, as each seat meets it: whether it is the example, the game, the seat and its view."""
    found, count = [], len(setups(ruleset))
    for seed in [*range(count), count, 2 * count]:
        game = open_game(ruleset, seed)
        for _ in steps(game, seed, 50):
            views = {seat: RULESETS[ruleset].view(game.state, game.viewer(seat)) for seat in game.seats}
            found += [(seed % count == 0, game.fork(), seat, view) for seat, view in views.items()]
    return found


def test_the_primer_takes_two_minutes_to_read(ruleset):
    assert 20 < len(RULESETS[ruleset].primer.split()) <= 500


def test_every_move_and_param_has_help_and_no_move_asks_for_much(ruleset):
    for _, game, seat, _ in moments(ruleset):
        for move in game.moves(seat):
            assert move.help.strip(), move.label
            assert all(param.help.strip() for param in move.params), move.label
            assert sum(not param.advanced for param in move.params) <= 5, move.label
            assert not any(param.required and param.advanced for param in move.params), move.label


def test_a_move_that_ends_the_conflict_without_dice_is_final(ruleset):
    for _, game, seat, _ in moments(ruleset)[::7]:
        for move in () if game.standing.outcome else game.moves(seat):
            after = game.fork()
            events = after.send(move.command, by=seat)
            by_chance = any(event["type"] == "rolled" for event in events)
            only_way_on = move.kind == "play" and not game.standing.waiting_for
            lets_it_happen = move.declines or tag_of(move.command).endswith(".pass")
            assert move.final or by_chance or only_way_on or lets_it_happen or not after.standing.outcome, move.label


def test_every_term_on_a_board_is_in_the_glossary_and_every_move_has_its_pieces(ruleset):
    rules = RULESETS[ruleset]
    assert all(text.strip() for text in rules.glossary.values())
    for is_example, game, seat, view in moments(ruleset):
        areas = list(rules.board(view))
        pieces = [piece for area in areas for piece in area.pieces]
        parts = [part for piece in pieces for part in piece.parts]
        cards = [card for part in parts if isinstance(part, CardsPart) for card in part.cards]
        assert {each.term for each in (*areas, *pieces, *parts, *cards)} - {None} <= rules.glossary.keys()
        assert all(part.term for part in parts if wire(part)["type"] in ("number", "meter"))
        assert len({piece.id for piece in pieces}) == len(pieces)
        assert {id for move in game.moves(seat) for id in move.pieces} <= {piece.id for piece in pieces}
        assert rules.prompt(view).strip()
        if is_example and len(game.standing.cast) <= len(rules.example.participants):
            assert len(as_text(rules.prompt(view), areas)) < 2000


def test_a_move_that_has_odds_answers_in_a_few_rows(ruleset):
    asked = {}
    for _, game, seat, _ in moments(ruleset)[::3]:
        for move in game.offered(seat):
            if move.has_odds and asked.setdefault(move.label, game) is game:
                answer = odds(game.conflict, game.viewer(seat), move.command)
                assert 1 <= len(answer.headline) <= 6, move.label
                assert all(0 <= row.chance <= 1 and row.label for row in answer.headline)
    assert asked


def test_the_manual_has_the_games_own_help(ruleset):
    page = page_of(ruleset).read_text(encoding="utf-8")
    assert page == with_help(page, ruleset), f"run `python -m tests.manual {ruleset}`"
