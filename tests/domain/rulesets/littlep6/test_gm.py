"""The GM's overrides."""

import pytest

from tests.domain.rulesets.littlep6.debating import duel
from tests.game import refused


def test_adjustments_that_make_no_sense():
    with refused("bad_adjustment"):
        duel().do("adjust", side="red", dp=4)
    with refused("bad_adjustment"):
        duel().do("adjust", side="red")


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("set_goal", {"actor": "ann", "goal": " "}),
        ("reset_goal", {"side": "red", "goal": " "}),
        ("improvise", {"actor": "ann", "deed": " "}),
        ("offer", {"actor": "bo", "terms": " "}),
        ("impose", {"terms": "\n"}),
    ],
)
def test_blank_words_are_refused(name, fields):
    game = duel()
    if "terms" in fields:
        game.do("adjust", side="blue", dp=0)
    with refused("blank_text"):
        game.do(name, **fields)
