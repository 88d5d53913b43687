import pytest

from tests.domain.rulesets.heathen.fight import Fight, command
from tests.domain.rulesets.heathen.samples import player
from tests.game import only


@pytest.mark.parametrize(("face", "counted", "verdict"), [(8, [0], "succeeds, with 9"), (7, [], "fails, with 8")])
def test_a_check_names_its_parts_and_marks_the_face_that_it_needs(face, counted, verdict):
    events = Fight(player("ann", dex=2, conditions=[{"name": "lame"}])).do("change_zone", "ann", [face])
    assert [only(events, "rolled")[each] for each in ("target", "counted")] == [8, counted]
    parts = f"({face} on the d20 + 2 DEX - 1 for conditions)"
    assert only(events, "heathen.checked")["text"] == f"Ann {verdict} {parts} against DC 9."


def test_the_headline_of_a_check_says_what_success_means():
    rows, charts = Fight(player("ann", dex=2)).headline(command("flee", "ann"))
    assert rows == {"Ann gets away (DC 8)": 15 / 20}
    assert list(charts.values()) == [{str(total): 1 / 20 for total in range(3, 23)}]
