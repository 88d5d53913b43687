"""What each seat is shown."""

import re

import pytest

from domain.rulesets.torg import RULESET
from domain.rulesets.torg.tables import Attribute, Card, Condition, Fortune, Result, Skill
from tests.domain.rulesets.torg.samples import do, hero, typed, villain
from tests.domain.rulesets.torg.stacked import VEX, Stacked
from tests.game import SPECTATOR
from tests.random_play import open_game, steps


@pytest.mark.parametrize("seed", range(5))
def test_no_line_or_label_shows_a_raw_name(seed):
    game, labels = open_game("torg", seed), []
    for _ in steps(game, seed, 60):
        labels += [move.label for seat in game.seats for move in game.moves(seat)]
    lines = [event.text for entry in game.entries for event in entry.events]
    assert [text for text in lines + labels if re.search(r"\w_\w", text)] == []


def test_a_character_shows_attributes_defense_and_only_its_own_seats_hand():
    game = Stacked(hero("ann", dexterity=12, mind=11), VEX, hands={"ann": ["rally"]}, line=typed())
    game.act("ann", "defend", faces=[16])
    assert all(each in game.text("ann") for each in ["Defense 15", "Dexterity 12", "Mind 11", "Rally"])
    assert "Hand: 4 cards face down" in game.text(SPECTATOR) and "Rally" not in game.text(SPECTATOR)


def test_an_ante_shows_what_wins_it_back():
    game = Stacked(hero("ann", possibilities=1, skills={"trick": 20}), villain("vex", perception=9), line=typed())
    game.act("vex", "trick", "ann", total=25)
    game.send(do("steal", source="hand"))
    needs = "To win it back: Trick Vex this round; Total needed 26; Die needed 19"
    assert needs in game.text("ann")
    game.send(do("ante", "ann"))
    assert needs in game.text(SPECTATOR)
    game.send(do("leave", participant="vex"))
    assert "The thief has left" in game.text()


def test_every_card_result_and_condition_is_in_the_glossary():
    terms = {each.label for kind in (Card, Result, Condition, Fortune, Attribute, Skill) for each in kind}
    assert terms - RULESET.glossary.keys() == {Fortune.NONE.label}
