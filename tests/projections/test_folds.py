"""A stored state is replaced when its shape or its fold changes, and only then."""

from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct, defstruct

from projections.stamp import stamp
from tests.folds import ENGINE, PARTS, current, recorded, unstamped_change


@pytest.mark.parametrize("part", PARTS)
def test_frozen_logs_replay_to_the_states_recorded_for_their_stamp(part):
    then, now = recorded(part), current(part)
    if advice := unstamped_change(part, then, now):
        pytest.fail(advice, pytrace=False)
    # A game's new log need not be in the engine's record, so that adding one changes that game's files alone.
    if now["stamp"] != then["stamp"] or (part != ENGINE and now != then):
        why = "The state has a new shape or revision, or there is a new frozen log, which is fine."
        pytest.fail(f"{why} Run `python -m tests.folds {part}`, and commit its file.", pytrace=False)


def test_a_changed_fold_demands_a_revision():
    then = {"stamp": "same", "logs": {"tros 1": "before"}}
    assert "`REVISION = " in unstamped_change("tros", then, {"stamp": "same", "logs": {"tros 1": "after"}})
    assert not unstamped_change("tros", then, {"stamp": "raised", "logs": {"tros 1": "after"}})


def fight(fields=(("blood", int), ("stance", Literal["high", "low"])), name="Fighter", tag="fighter", **options):
    """The stamp of a state that holds this class deep inside it."""
    return stamp(
        defstruct("Fight", [("cast", dict[str, tuple[defstruct(name, fields, tag=tag, **options) | None, ...]])])
    )


def test_words_names_and_order_leave_the_stamp_alone():
    described = Annotated[int, Meta(description="What is left")]
    assert fight() == fight(name="Warrior", module="elsewhere", namespace={"__doc__": "Reworded."})
    assert fight() == fight([("stance", Literal["low", "high"]), ("blood", described)])


def test_each_change_of_structure_or_revision_gives_a_new_stamp():
    stance = "stance", Literal["high", "low"]
    stamps = [
        fight(),
        fight(tag="warrior"),
        fight(namespace={"REVISION": 2}),
        fight([("wounds", int), stance]),
        fight([("blood", str), stance]),
        fight([("blood", int), stance, ("cornered", bool, False)]),
        fight([("blood", int), ("stance", Literal["high", "low", "middle"])]),
    ]
    assert len(set(stamps)) == len(stamps)


class Zone(Struct):
    within: "Zone | None"


def test_a_recursive_state_has_a_stamp():
    assert stamp(Zone) != stamp(defstruct("Zone", [("within", None)]))
