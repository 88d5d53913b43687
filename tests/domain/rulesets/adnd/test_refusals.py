import pytest

from tests.domain.rulesets.adnd.samples import call, character, do, down, encounter, group
from tests.game import Game, refused


@pytest.mark.parametrize(
    ("code", "command"),
    [
        ("wrong_role", call("morale", participant="ann")),
        ("wrong_role", call("loyalty", participant="bandits")),
        ("wrong_role", call("reaction", participant="hob")),
        ("wrong_break_point", call("reaction", break_points=["offered_a_bribe"])),
        ("wrong_break_point", call("morale", break_points=["own_leader_down"])),
        ("gm_rolls_morale", call("morale", roll="player")),
        ("gm_rolls_morale", down("bandits", roll="player")),
        ("too_many_down", down("bandits", 11)),
        ("duplicate_id", do("report", down=[{"participant": "bo"}] * 2)),
        ("nothing_reported", do("report")),
        ("nothing_reported", down("bo", group="bandits")),
        ("not_due", do("resolve", check="bandits/reaction/v2")),
        ("not_due", do("waive", check="bandits/reaction/v2")),
        ("not_due", do("pass")),
        ("not_due", do("roll", actor="ann", check="bandits/reaction/v1")),
        ("no_such_check", do("reveal", check="bandits/reaction/v1")),
        ("not_secret", do("reveal", check="bandits/reaction/v2")),
        ("wrong_band", do("overrule", check="bandits/reaction/v2", band="holds")),
        ("is_leader", do("approach", actor="ann", group="bandits", individual="Cook")),
        ("which_individual", do("approach", actor="bo", group="bandits")),
        ("only_one", do("approach", actor="bo", group="ogre", individual="Cook")),
        ("wrong_role", do("lead", actor="hob")),
        ("wrong_role", do("adjust", participant="hob", leader=True)),
        ("wrong_role", do("advise", actor="bandits", kind="morale")),
        ("no_charisma", do("advise", actor="ann", kind="morale", toward="bo")),
        ("too_many_down", do("adjust", participant="bandits", down=11)),
        ("bad_modifier", do("set_factors", participant="hob", loyalty={"threat": 1})),
        ("duplicate_id", do("join", participant=character("bo"))),
    ],
)
def test_an_impossible_command(code, command):
    game = Game(encounter())
    game.send(call("reaction"))
    game.send(do("join", participant=group("ogre", 1)))
    with refused(code):
        game.send(command)
