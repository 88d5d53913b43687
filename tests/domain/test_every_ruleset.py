"""What holds for every game. Registering a game enrols it."""

from contextlib import suppress
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from domain.engine.conflict import Conflict
from domain.engine.events import AnyEvent
from domain.engine.history import History
from domain.engine.unions import AnyOutcome, AnyView
from domain.messages import MAX_CAST, tag_of
from domain.refusals import Refused
from domain.rulesets import RULESETS
from tests.folds import entries_of
from tests.freeze import event_types, thawed
from tests.game import SPECTATOR, Game, parse, sender, wire
from tests.random_play import GAMES, open_game, played, setups, steps, varied

pytestmark = pytest.mark.parametrize("ruleset", GAMES)
SEEDS = range(8)


def test_every_listed_move_is_accepted_and_play_is_never_stuck(ruleset):
    for seed in SEEDS:
        game, rng = open_game(ruleset, seed), Random(seed)
        for step, _ in enumerate(steps(game, seed, 60)):
            listed = [(seat, move) for seat in game.seats for move in game.moves(seat)]
            assert game.standing.finished or any(move.kind == "play" for _, move in listed)
            assert game.standing.finished or game.standing.waiting_for or game.standing.waiting_for_gm
            assert game.standing.outcome or not game.standing.finished
            assert len(game.standing.cast) <= MAX_CAST
            assert not game.moves(SPECTATOR)
            for seat, move in listed if step % 4 == 0 else ():
                game.fork().send(move.command, by=seat)
                game.fork().send(varied(wire(move.command), wire(move.params), rng), by=seat)


def test_ordinary_play_and_the_gm_can_each_move_a_game_along(ruleset):
    for setup in setups(ruleset):
        game = Game(setup)
        endings = [move for move in game.moves() if move.kind == "override" and _leads_to_an_outcome(game, move)]
        assert endings, "the GM has no way to end the conflict"
    assert f"{ruleset}.adjust" in map(tag_of, RULESETS[ruleset].rules)


def _leads_to_an_outcome(game, move):
    game = game.fork()
    game.send(move.command)
    return game.standing.outcome


def test_a_command_out_of_its_time_is_accepted_or_refused_before_any_chance(ruleset):
    for seed in SEEDS:
        game, rng, known = open_game(ruleset, seed), Random(seed), []
        for _ in steps(game, seed, 50):
            known += [varied(wire(m.command), wire(m.params), rng) for seat in game.seats for m in game.moves(seat)]
            for command in rng.sample(known, min(len(known), 8)):
                trial = game.fork()
                with suppress(Refused):
                    trial.odds(command, rng.choice(game.seats))
                try:
                    trial.send(command)
                except Refused as refusal:
                    assert trial.chance.getstate() == game.chance.getstate(), f"rolled, then refused: {refusal}"
                else:
                    assert trial.standing.finished or (trial.view() and any(map(trial.moves, trial.seats)))


def test_replay_equals_live_state_and_codecs_round_trip(ruleset):
    for seed in SEEDS:
        game = played(ruleset, seed, 60)
        stored = [
            replace(each.entry, events=parse([msgspec.Raw(r.body) for r in each.records], tuple[AnyEvent, ...]))
            for each in game.written
        ]
        assert stored == game.entries
        for each in game.written[::7] + game.written[-1:]:
            replayed = History.whole(stored).at(each.conflict.version)
            assert replayed == each.conflict == parse(each.conflict, Conflict)
            for viewer in map(game.viewer, game.seats):
                view = replayed.ruleset.view(replayed.game, viewer)
                assert parse(view, AnyView) == view
                assert wire(view) == wire(replayed.ruleset.view(each.conflict.game, viewer))
        assert parse(game.standing.outcome, AnyOutcome | None) == game.standing.outcome


def test_events_have_a_line_of_text_and_no_floats(ruleset):
    for seed in SEEDS:
        for each in played(ruleset, seed).written:
            assert all(event.text.strip() for event in each.entry.events)
            for record in each.records:
                msgspec.json.Decoder(float_hook=pytest.fail).decode(record.body)


def test_undo_to_each_version_gives_that_versions_views(ruleset):
    game = open_game(ruleset, 1)
    views = {1: [game.view(seat) for seat in game.seats]}
    for _ in steps(game, 1, 25):
        views[game.version] = [game.view(seat) for seat in game.seats]
    for version in [1, *Random(1).sample(sorted(views)[1:], len(views) - 1)] if len(views) > 1 else []:
        game.undo(to=version)
        assert [game.view(seat) for seat in game.seats] == views[version]
    assert game.history.at(game.version) == game.conflict


def test_amending_an_entry_to_itself_changes_nothing(ruleset):
    for seed in SEEDS[:4]:
        game = played(ruleset, seed, 30)
        for version in Random(seed).sample(range(1, game.version + 1), min(game.version, 4)):
            amended = game.fork(seed=99)
            try:
                amended.amend(version)
            except Refused as refusal:
                assert "hidden roll is in play" in refusal.why
                continue
            assert amended.state == game.state
            assert amended.version == game.version + 1 + (game.version - version + 1)


def test_any_amendment_leaves_what_replay_gives_and_can_be_undone(ruleset):
    for seed in SEEDS:
        game = played(ruleset, seed, 30)
        before = game.conflict
        game.amend(Random(seed).randint(1, game.version), "reroll")
        assert game.history.at(game.version) == game.conflict
        game.undo(entry=before.version + 1)
        assert game.state == before.game


def test_frozen_logs_hold_every_event_and_replay_to_the_same_views(ruleset):
    logs = thawed(ruleset)
    assert {tag_of(kind) for kind in RULESETS[ruleset].events} <= event_types(logs), "run tests.freeze"
    for log in logs:
        entries = entries_of(log)
        conflict = History.whole(entries).at(len(entries))
        for seat, view in log["views"].items():
            now = wire(conflict.ruleset.view(conflict.game, sender(seat).viewing(conflict.seating)))
            assert _holds(now, view), seat
        assert _holds(wire(conflict.standing.outcome), log["outcome"])


def _holds(now, then):
    """Equal, but for fields that were added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return all(key in now and _holds(now[key], value) for key, value in then.items())
    if isinstance(then, list) and isinstance(now, list):
        return len(now) == len(then) and all(map(_holds, now, then))
    return now == then


def test_the_sheets_of_a_game_can_open_the_next(ruleset):
    """The same people meet again, each as the last conflict left them, but for any who fell."""
    fallen = RULESETS[ruleset].campaign.fallen
    for seed in SEEDS:
        game = played(ruleset, seed)
        setup = wire(game.entries[0].command)
        survivors = {
            each["id"]: each for each, member in zip(game.sheets, game.standing.cast, strict=True) if not fallen(member)
        }
        sheets = [survivors.get(each["id"], each) for each in setup["participants"]]
        following = Game(setup | {"participants": sheets})
        assert following.sheets == sheets
        assert any(move.kind == "play" for move in following.moves())
