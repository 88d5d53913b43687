from tests.domain.rulesets.littlep6.debating import debate, dice, duel, sheet
from tests.game import GM, SPECTATOR

TRICKY = "liar", "trickster", "schemer", "empathetic", "stubborn", "insightful"
ANY_ORDER = {"declare_in_any_order": True}

SETUPS = [
    debate(sheet("ann", "red", *TRICKY, mental=4), sheet("bo", "blue", *TRICKY), options=ANY_ORDER),
    debate(sheet("ann", "red", "liar", mental=1), sheet("bo", "blue", "trickster", "evasion", mental=5)),
    debate(
        sheet("ann", "red", "tongue_lasher", "scholar", beliefs=["Bread is a right"]),
        sheet("bo", "blue", "defence_lawyer", "hard_to_read", moral_code=False),
        sheet("cy", "red", "liar", "moral", "leadership"),
        sheet("di", None),
        declarer_goes="second",
        options={"during_fight": True, "action_table": {"feint": {"withdraw": "against"}}},
    ),
]


def twins(play, one, other, outsiders):
    return play(one), play(other), [*outsiders, SPECTATOR]


def four(ann=(), bo=(), **changes):
    return duel(ann, bo, sheet("cy", "red"), sheet("di", "blue"), **changes)


def _declared(choice):
    game = four(["schemer"])
    game.declare("ann", *choice)
    game.declare("bo", "defend", "ann")
    return game


def a_declared_action():
    return twins(_declared, ("attack", "bo"), ("maneuver", "bo"), [GM, "bo", "cy", "di"])


def a_declared_target():
    return twins(_declared, ("attack", "bo"), ("attack", "di"), [GM, "bo", "cy", "di"])


def a_scheme():
    return twins(_declared, ("attack", "bo"), ("attack", "bo", ("feint", "di")), [GM, "bo", "cy", "di"])


def a_declared_target_whom_the_gm_takes_out_and_brings_back():
    def play(target):
        game = _declared(("attack", target))
        game.do("leave", participant="di")
        game.do("correct_sheet", participant="bo", mental=3)
        game.do("bring_in", participant="di", side="red")
        return game

    return twins(play, "bo", "di", [GM, "bo", "cy", "di"])


def a_target_declared_after_a_command_that_the_gm_can_amend():
    def play(target):
        game = four(options=ANY_ORDER)
        game.do("adjust", side="red", dp=2)
        game.declare("ann", "attack", target)
        return game

    return twins(play, "bo", "di", [GM, "bo", "cy", "di"])


def _peeked(bos, change=None):
    game = four(["empathetic"], ["schemer"])
    game.declare("ann", "attack", "bo")
    game.declare("bo", *bos)
    game.do("peek", "ann", dice(6), target="bo")
    if change is not None:
        game.do("change", "ann", **change)
    return game


def what_a_peek_shows():
    return twins(_peeked, ("feint", "ann"), ("defend", "cy"), [GM, "cy", "di"])


def a_scheme_behind_a_peeked_action():
    return twins(_peeked, ("feint", "ann"), ("feint", "ann", ("attack", "cy")), [GM, "ann", "cy", "di"])


def a_change_after_a_peek():
    change = {"action": "feint", "target": "di"}
    return twins(lambda each: _peeked(("defend", "ann"), each), {}, change, [GM, "bo", "cy", "di"])


def announced(total, action="attack", against="defend"):
    """Ann the Liar has rolled `total` against Bo's 3, and says that she passed."""
    game = duel(["liar"], [], sheet("cy", None))
    game.round(action, against, dice(3))
    game.do("roll", "ann", dice(total))
    game.do("announce", "ann", bluff=total <= 3)
    return game


def a_hidden_roll():
    def play(total):
        game = duel(["liar", "trickster"])
        game.round("feint", "feint", dice(3))
        game.do("roll", "ann", dice(total))
        game.do("reroll", "ann", again=False)
        return game

    return twins(play, 0, 6, [GM, "bo"])


def a_bluff_and_an_honest_pass():
    return twins(announced, 0, 6, [GM, "bo", "cy"])


def a_bluff_that_outlasts_an_insight_check_and_a_round():
    def play(total):
        game = announced(total)
        game.do("respond", "bo", dice(0), response="insight")
        game.round("attack", "defend", dice(3))
        game.do("roll", "ann", dice(1))
        return game

    return twins(play, 0, 6, [GM, "bo", "cy"])


def the_margin_of_a_bluffed_maneuver():
    def play(total):
        game = announced(total, "maneuver")
        game.do("respond", "bo", response="let_pass")
        return game

    return twins(play, 0, 6, [GM, "bo", "cy"])


def two_liers(total):
    """Ann says that she beat Bo's hidden 4."""
    game = duel(["liar"], ["liar"])
    game.round("feint", "feint")
    game.do("roll", "ann", dice(total))
    game.do("roll", "bo", dice(4))
    game.do("announce", "ann", bluff=total <= 4)
    return game


def a_bluff_against_another_lier():
    def play(total):
        game = two_liers(total)
        game.do("pass")
        return game

    return twins(play, 0, 6, [GM, "bo"])


def last_test(total):
    """Bo the Liar withdraws, says that he beat Ann's 2, and admits that he did not beat Cy's 6."""
    game = duel([], ["liar"], sheet("cy", "red"))
    for declaration in [("ann", "attack"), ("bo", "withdraw"), ("cy", "attack")]:
        game.declare(*declaration)
    game.resolve(dice(2, 6))
    game.do("roll", "bo", dice(total))
    game.do("announce", "bo", bluff=total <= 2)
    game.do("pass")
    game.do("announce", "bo")
    return game


def a_bluff_on_a_last_test_that_also_fails():
    return twins(last_test, 0, 4, [GM, "ann", "cy"])


PLANT = {"level": 2, "difficulty": 3, "target": "bo", "effect": -1}


def peeked(total):
    game = duel(["liar", "empathetic"], [], sheet("cy", None))
    game.declare("ann", "attack")
    game.declare("bo", "defend")
    game.do("peek", "ann", dice(total), target="bo")
    return game


def insight(total, *others):
    """Bo bluffs his Attack, and Ann, whose own is still to be rolled, tries to see through it."""
    game = duel(["liar"], ["liar"], sheet("cy", None), *others, declarer_goes="second")
    game.declare("bo", "attack", "ann")
    game.declare("ann", "attack")
    for each in others:
        game.declare(each["id"], "feint")
    game.resolve()
    game.do("roll", "bo", dice(0))
    game.do("announce", "bo", bluff=True)
    game.do("respond", "ann", dice(total), response="insight")
    return game


def improvised(total, **ruling):
    game = duel(["liar"], [], sheet("cy", None))
    game.do("improvise", "ann", deed="Plants a letter")
    game.do("rule_improv", participant="ann", **PLANT, **ruling)
    game.do("roll", "ann", dice(total))
    return game


def watched(total):
    game = duel(["liar"], [], sheet("cy", None))
    game.do("improvise", "bo", deed="Palms a coin")
    game.do("rule_improv", faces=dice(3), participant="bo", watch={"by": "ann", "level": 2}, **PLANT | {"effect": 0})
    game.do("roll", "ann", dice(total))
    return game


CHECKS = {"peek": peeked, "insight": insight, "improv": improvised, "awareness": watched}
"""In each, Ann the Liar has rolled a total that passes from 3 and fails below 2."""


def check_announced(check, total):
    game = CHECKS[check](total)
    game.do("announce", "ann", bluff=total < 2)
    return game


def _a_bluffed(check, passes):
    def play(total):
        game = check_announced(check, total)
        for _ in range(passes):
            game.do("pass")
        return game

    def both():
        return twins(play, 0, 6, [GM, "bo", "cy"])

    both.__name__ = f"a_bluffed_{check}_{'that_stands' if passes else 'in_doubt'}"
    return both


def a_goal_in_the_setup():
    return twins(lambda goal: four(goals=(goal, "Taxes")), "Bread", "", ["bo", "di"])


def a_goal_that_is_written_reset_and_told_to_a_newcomer():
    def play(goal):
        game = four()
        game.do("set_goal", "cy", goal=goal)
        game.do("reset_goal", side="red", goal=f"Half the {goal}")
        game.do("join", participant=sheet("ed", "red"))
        return game

    return twins(play, "bread", "castle", ["bo", "di"])


TWINS = [
    a_declared_action,
    a_declared_target,
    a_declared_target_whom_the_gm_takes_out_and_brings_back,
    a_target_declared_after_a_command_that_the_gm_can_amend,
    a_scheme,
    what_a_peek_shows,
    a_scheme_behind_a_peeked_action,
    a_change_after_a_peek,
    a_hidden_roll,
    a_bluff_and_an_honest_pass,
    a_bluff_that_outlasts_an_insight_check_and_a_round,
    the_margin_of_a_bluffed_maneuver,
    a_bluff_against_another_lier,
    a_bluff_on_a_last_test_that_also_fails,
    *(_a_bluffed(check, passes) for check in CHECKS for passes in (0, 1)),
    a_goal_in_the_setup,
    a_goal_that_is_written_reset_and_told_to_a_newcomer,
]
