"""The rule text's example of play."""

from domain.engine.unions import AnyCommand, AnySetup
from domain.rulesets.tros import example as built_in
from tests.domain.rulesets.tros.arguing import EXAMPLE, example, willpower
from tests.game import parse


def test_it_gives_every_printed_pool_blow_and_success_count_and_the_outcome():
    game = example(0)
    for step in EXAMPLE["steps"]:
        assert game.outcome is None
        game.send(**step["request"], faces_only=True)
        for shown, printed in zip(game.view()["participants"], step["participants"], strict=True):
            assert printed.items() <= shown.items()
    assert EXAMPLE["outcome"].items() <= game.outcome.items()


def test_it_gives_every_printed_willpower_roll():
    rolls = [roll for events in example().log() if (roll := willpower(events))]
    assert rolls == [("hawk", 6, 4), ("peregrine", 4, 6), ("hawk", 6, 4), ("peregrine", 4, 9)]


def test_the_built_in_example_is_the_same():
    assert EXAMPLE["open"]["title"] == built_in.TITLE
    assert parse(EXAMPLE["open"]["setup"], AnySetup) == built_in.EXAMPLE
    requests = [step["request"] for step in EXAMPLE["steps"]]
    assert [(parse(each["command"], AnyCommand), each["faces"]) for each in requests] == list(built_in.PLAY)
