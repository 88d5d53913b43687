"""The Intimidate check, which moves a group's next morale roll."""

from collections.abc import Iterator
from typing import Final

from domain.cast import changed
from domain.forms import merged, passes
from domain.messages import EVERYONE, Act, Event, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Headline, Move, Trial, Turn
from domain.rulesets.adnd.help import actor_param
from domain.rulesets.adnd.setup import Role
from domain.rulesets.adnd.state import Attempt, Encounter, Member, Modifier, itemised, natural, total_of
from domain.rulesets.adnd.tables import D20, SUCCESS
from domain.text import Id

INTIMIDATION: Final = 2
HELP: Final = (
    f"Roll a d20 and add the Charisma score. On {SUCCESS} or more the group's next morale roll is at -{INTIMIDATION},"
    f" or +{INTIMIDATION} if its own side did it. Each may try once per morale roll, and successes do not add up."
)


class Intimidate(Act, tag="adnd.intimidate"):
    """Try to move a group's next morale roll: down from the party, up from the group's own force."""

    group: Id


class Intimidated(Event, tag="adnd.intimidated"):
    """An Intimidate check was made. `modifier` goes to the group's next morale roll, and is 0 for a failure."""

    participant: str
    group: str
    modifiers: tuple[Modifier, ...]
    total: int
    modifier: int

    ends_turn = False

    def apply(self, state: Encounter) -> Encounter:
        attempts = (*state.member(self.group).attempts, Attempt(self.participant, self.modifier))
        return changed(state, self.group, attempts=attempts)


def intimidate(turn: Turn[Encounter], command: Intimidate) -> None:
    actor, group = _parties(turn.state, command)
    face = turn.roll(D20, actor, "intimidate", EVERYONE)
    modifiers = (*natural(face), Modifier("Charisma", actor.charisma))
    total = total_of(face, modifiers, base=0)
    effect = _effect(actor, group) if total >= SUCCESS else 0
    verdict = f"{effect:+} to the next morale roll" if effect else "no effect"
    whom = "its own ranks" if actor.id == group.id else group.name
    text = f"{actor.name} tries to intimidate {whom}: {itemised(face, modifiers, 0)}. Total {total}: {verdict}."
    turn.emit(Intimidated(actor.id, group.id, modifiers, total, effect, **aloud(text)))


def _parties(state: Encounter, command: Intimidate) -> tuple[Member, Member]:
    actor, group = state.require_under_way().active(command.actor), state.active(command.group, Role.GROUP)
    _require_untried(actor, group)
    return actor, group


def _require_untried(actor: Member, group: Member) -> None:
    if any(each.by == actor.id for each in group.attempts):
        raise Refused("already_tried", f"{actor.name} cannot try again before the next morale roll of {group.name}.")


def _effect(actor: Member, group: Member) -> int:
    return INTIMIDATION if actor.side == group.side else -INTIMIDATION


def intimidation(group: Member) -> Iterator[tuple[str, int]]:
    """What the attempts add to the group's next morale roll. Ruling: one side's successes do not add up."""
    effects = [0, *(each.modifier for each in group.attempts)]
    yield "intimidated by own side", max(effects)
    yield "intimidated by the enemy", min(effects)


def moves(state: Encounter, viewer: Viewer) -> Iterator[Move]:
    own = [] if state.ending else [each for each in state.all_active() if viewer.plays(each.id)]
    offers = []
    for group in state.all_active(Role.GROUP):
        if actors := [each for each in own if passes(_require_untried, each, group)]:
            command = Intimidate(actors[0].id, group.id)
            offers.append((group, Move("Intimidate", command, actor_param(actors), help=HELP, group="Act")))
    return merged(offers, "group", "Whom", "{label} {name}")


def odds(view: Encounter, command: Intimidate) -> Iterator[Trial[Encounter]]:
    actor, group = _parties(view, command)
    works = Headline(f"It works: {_effect(actor, group):+} to the next morale roll of {group.name}")
    fails = Headline(f"It fails, and {actor.name} cannot try again before that roll")

    def play(turn: Turn[Encounter]) -> list[str | Headline]:
        intimidate(turn, command)
        return ["success", works] if turn.state.member(group.id).attempts[-1].modifier else [fails]

    yield Trial(view, ["success", works, fails], play)


CHAPTER: Final = Chapter[Encounter](
    rules={Intimidate: intimidate},
    events=[Intimidated],
    moves=moves,
    odds={Intimidate: odds},
    glossary={"Intimidate": HELP},
)
