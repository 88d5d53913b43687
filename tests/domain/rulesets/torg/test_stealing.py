"""The house rule: the steal, and the ante."""

import pytest

from tests.domain.rulesets.torg.samples import copies, do, hero, scene, typed, villain
from tests.domain.rulesets.torg.stacked import BO, VEX, Stacked, kinds
from tests.game import SPECTATOR, Game, only, refused

ANN = hero("ann", possibilities=2, skills={"taunt": 25, "test": 25})
CAST = ANN, BO, VEX, villain("wu"), villain("xi")
FIVE = ["maneuver", "taunt", "test", "trick", "intimidate"]


def taunted(pool=("glory",), line=None, **fields):
    game = Stacked(*CAST, hands={"ann": ["rally"]}, pools={"ann": pool}, line=line or typed())
    game.act("vex", "taunt", "ann", total=25, **fields)
    return game


def anted(source="pool", card="glory", **fields):
    """It is the heroes' half, and Ann's Taunt of Vex needs a die of 11 for a Player's Call."""
    game = taunted(**fields)
    game.send(do("steal", source=source, card=card))
    game.send(do("ante", "ann"))
    game.send(do("pass"))
    return game


def answer(game, face, action="taunt", target="vex"):
    return game.act("ann", action, target, [face]) + game.send(do("decline", "ann"))


@pytest.mark.parametrize("action", FIVE)
def test_an_approved_interaction_steals_when_the_villains_have_the_initiative(action):
    others = [each for each in FIVE if each != action][:2]
    for line, total, steals in [
        (typed(approved=[action]), 8, True),
        (typed(approved=["any"]), 8, True),
        (typed(approved=[action]), 7, False),
        (typed(approved=others), 30, False),
        (typed("heroes", [action], villains="flurry"), 30, False),
    ]:
        game = Stacked(line=line)
        game.act("vex", action, "ann", total=total)
        assert (game.awaited == ("steal",)) == steals


def test_an_attack_steals_only_by_option_and_cannot_be_anted():
    assert "exposed" not in kinds(Stacked(line=typed()).act("vex", "attack", "ann", total=30))
    game = Stacked(ANN, VEX, line=typed(), steal_on_attack=True)
    game.act("vex", "attack", "ann", total=30)
    assert "surrendered" in kinds(game.send(do("steal", source="hand")))


def test_the_conflict_lines_own_villain_entries_are_ignored():
    game = Stacked(line=typed(approved=["defend"], villains="taunt"))
    assert game.awaited == ("act", "vex")
    assert "exposed" not in kinds(game.act("vex", "taunt", "ann", total=30))


def test_the_gm_may_decline():
    game = taunted()
    assert "spared" in kinds(game.send(do("pass")))
    assert (game["ann"].pool, game["ann"].hand_size) == (("glory",), 3)


@pytest.mark.parametrize("card", ["glory", "rally", "romance"])
def test_the_gm_names_a_pool_card_which_is_discarded_without_an_ante(card):
    game = taunted([card])
    with refused("card_needed"):
        game.send(do("steal", source="pool"))
    game.send(do("steal", source="pool", card=card))
    assert game.awaited == ("ante", "ann")
    game.send(do("decline", "ann"))
    assert (game["ann"].pool, game.state.discards, game["ann"].possibilities) == ((), (card,), 2)


def blind(seed=0):
    game = Game(scene(deck=[copies(card) for card in ["hero", "drama", "glory", "rally"]] * 2), ["ann", "bo"], seed)
    game.send(typed())
    game.send(do("act", "vex", action="taunt", target="ann"), [11])
    return game


def test_a_steal_from_the_hand_is_at_random_and_then_public():
    game, taken = blind(), set()
    for seed in range(30):
        fork = game.fork(seed)
        fork.send(do("steal", source="hand"))
        taken.add(only(fork.log(SPECTATOR)[-1], "torg.stolen")["card"])
    assert taken == set(game.state.hands["ann"])


@pytest.mark.parametrize("card", ["hero", "drama", "glory", "rally", "idea"])
def test_a_gm_who_guesses_at_a_hand_learns_nothing(card):
    with refused("drawn_blind"):
        blind().send(do("steal", source="hand", card=card))
    with refused("card_not_there", "Ann's pool does not hold"):
        blind().send(do("steal", source="pool", card=card))


@pytest.mark.parametrize("card", ["romance", "connection", "escape"])
def test_a_card_in_play_is_protected(card):
    game = Stacked(hands={"ann": [card]})
    game.play("ann", card)
    game.send(typed())
    game.act("vex", "taunt", "ann", total=8)
    for source in ("pool", "in_play"):
        with refused("protected_card"):
            game.send(do("steal", source=source, card=card))


def test_a_hero_with_no_cards_has_none_to_lose():
    game = Game(scene(deck=[copies("hero", 4)]))
    game.send(typed())
    assert "exposed" not in kinds(game.send(do("act", "vex", action="taunt", target="bo"), [11]))


def test_only_a_real_possibility_antes_and_a_hero_with_none_is_not_asked():
    game = Stacked(pools={"ann": ["hero", "drama", "glory"]}, line=typed())
    game.act("vex", "taunt", "ann", total=8)
    assert "surrendered" in kinds(game.send(do("steal", source="pool", card="glory")))
    game = taunted(["hero", "glory"])
    game.send(do("steal", source="pool", card="glory"))
    with refused("wrong_phase"):
        game.play("ann", "hero")


def test_an_ante_sets_the_card_aside_and_cannot_be_cancelled():
    game = taunted()
    game.send(do("adjust", participant="vex", possibilities=3))
    game.send(do("steal", source="pool", card="glory"))
    game.send(do("ante", "ann"))
    with refused("wrong_phase"):
        game.send(do("cancel", "vex"))
    assert (game["ann"].possibilities, game.state.discards, game.state.antes[0].card) == (1, (), "glory")


@pytest.mark.parametrize(("source", "card"), [("pool", "glory"), ("hand", "rally")])
def test_a_players_call_wins_both_back_and_still_draws(source, card):
    game = anted(source, card)
    assert "won_back" in kinds(answer(game, 11))
    assert (game["ann"].pool, game.hand("ann")) == (("glory",), ["idea", "idea", "idea", "rally"])
    assert (game["ann"].possibilities, game.state.antes) == (2, ())
    assert game.state.untold == ("Player's Call against Vex",)


def test_a_lesser_result_forfeits_both():
    game = anted()
    assert "forfeited" in kinds(answer(game, 9))
    assert (game["ann"].possibilities, game.state.discards, game.state.antes) == (1, ("glory",), ())


@pytest.mark.parametrize("ending", [typed(), do("end_scene"), do("call_off")])
@pytest.mark.parametrize("attempt", [{"action": "test"}, {"target": "wu"}])
def test_another_action_or_villain_wins_nothing_and_the_rounds_end_forfeits(attempt, ending):
    game = anted()
    answer(game, 19, **attempt)
    assert len(game.state.antes) == 1
    assert "forfeited" in kinds(game.send(ending))
    assert (game["ann"].possibilities, game.state.discards) == (1, ("glory",))


def test_a_group_steals_one_card_and_any_member_can_be_answered():
    game = anted(helpers=["wu"])
    assert len(game.state.antes) == 1
    assert "won_back" in kinds(answer(game, 11, target="wu"))


def test_the_attempt_is_judged_after_a_possibility_or_a_second_chance():
    game = anted(pool=["glory", "second_chance"])
    game.act("ann", "taunt", "vex", [1])
    spent = game.fork()
    spent.send(do("spend", "ann"), [2])
    assert "won_back" in kinds(spent.send(do("decline", "ann")))
    game.play("ann", "second_chance", [11])
    assert "won_back" in kinds(game.send(do("decline", "ann")))


@pytest.mark.parametrize(("face", "fate"), [(11, "won_back"), (9, "forfeited")])
def test_one_attempt_settles_every_ante_for_that_action_and_villain(face, fate):
    game = Stacked(*CAST, line=typed(villains="flurry"))
    game.send(do("adjust", participant="ann", possibilities=4))
    for thief in ("vex", "vex", "wu"):
        game.act(thief, "taunt", "ann", total=25)
        game.send(do("steal", source="hand"))
        game.send(do("ante", "ann"))
    game.send(do("pass"))
    assert kinds(answer(game, face)).count(fate) == 2
    assert [each.villains for each in game.state.antes] == [("wu",)]


def test_opponent_fails_prevents_the_steal():
    game = taunted(["opponent_fails"])
    assert "exposed" in kinds(game.fork().send(do("decline", "ann")))
    assert "exposed" not in kinds(game.play("ann", "opponent_fails"))


def test_master_plan_takes_a_stolen_card_once_it_is_discarded():
    game = anted(pool=["glory", "master_plan"])
    with refused("card_does_not_fit"):
        game.play("ann", "master_plan")
    answer(game, 9)
    game.play("ann", "master_plan")
    assert game["ann"].pool == ("glory",)


def test_a_steal_an_ante_and_its_fate_are_each_undone():
    game, states = taunted(), []
    for command in (do("steal", source="hand"), do("ante", "ann"), typed()):
        states.append(game.state)
        game.send(command)
    for state in reversed(states):
        game.undo()
        assert game.state == state


def robbed(line):
    game = Stacked(hero("ann", possibilities=1, skills={"trick": 25}), VEX, pools={"ann": ["glory"]}, line=line)
    if game.awaited == ("act", "ann"):
        game.send(do("pass"))
    game.act("vex", "trick", "ann", total=25)
    game.send(do("steal", source="pool", card="glory"))
    return game


def test_an_ante_has_a_button_that_wins_it_back():
    game = robbed(typed())
    game.send(game.buttons("ann")["Ann: ante a Possibility on Glory"].command)
    events = game.send(game.buttons("ann")["Ann: Trick, to win back Glory"].command, [11])
    assert only(events, "torg.won_back")["ante"]["card"] == "glory"


def test_a_hero_who_has_already_acted_is_warned_off_the_ante():
    labels = list(robbed(typed(heroes="flurry")).buttons("ann"))
    assert labels == ["Ann: ante a Possibility on Glory (no action left to win it back with)", "Ann: let Glory go"]
