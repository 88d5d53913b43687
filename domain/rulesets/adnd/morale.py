"""Morale: the GM's reports of a fight, and the break points that they reach."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Annotated, Final

from msgspec import Meta
from msgspec.structs import replace

from domain.cast import changed
from domain.forms import flag, passes, someone
from domain.messages import MAX_CAST, Event, Message, Viewer, aloud
from domain.refusals import Refused, require_distinct
from domain.ruleset import Chapter, Move, Param, Trial, Turn
from domain.rulesets.adnd.checks import (
    Checking,
    When,
    defer,
    drop,
    make_checks,
    new_checks,
    odds_of,
    on_terms,
    require_room,
    terms_params,
    when_param,
)
from domain.rulesets.adnd.setup import Role, Size
from domain.rulesets.adnd.state import PARTY, Check, Encounter, Member
from domain.rulesets.adnd.tables import MORALE, REPLACED_BY, Kind
from domain.rulesets.adnd.tables import BreakPoint as B
from domain.text import Id, listed

# Each break point, with how many quarters of a side must be down.
OWN_LOSSES: Final = {B.FIRST_ALLY_DOWN: 0, B.QUARTER_OF_OWN_FORCE_DOWN: 1, B.HALF_OF_OWN_FORCE_DOWN: 2}
ENEMY_LOSSES: Final = {
    B.FIRST_ENEMY_DOWN: 0,
    B.QUARTER_OF_ENEMY_FORCE_DOWN: 1,
    B.HALF_OF_ENEMY_FORCE_DOWN: 2,
    B.ENEMY_ROUTED: 4,
}


class Casualty(Message):
    """A participant takes `count` more casualties. `leader` says whether the NPCs saw one as that side's leader."""

    participant: Id
    count: Size = 1
    leader: bool | None = None
    horrific: bool = False


class Report(Checking, tag="adnd.report"):
    """The GM says what happened at one moment of a fight. Each group that reaches a break point checks its morale.

    The party shows a `frightening` combatant, is greatly `superior` this round, or is `routed`: in the eyes of one
    `group`, or else of all.
    """

    down: Annotated[tuple[Casualty, ...], Meta(max_length=MAX_CAST)] = ()
    frightening: bool = False
    superior: bool = False
    routed: bool = False
    group: Id | None = None
    roll: When = When.NOW


class Felled(Event, tag="adnd.felled"):
    """A participant took `count` more casualties, and now has `down` in all."""

    participant: str
    count: int
    down: int

    def apply(self, state: Encounter) -> Encounter:
        return changed(state, self.participant, down=self.down)


class Reached(Event, tag="adnd.reached"):
    """A group reached morale break points, or had some taken back. `reached` counts all that now modify its rolls."""

    group: str
    break_points: tuple[B, ...]
    reached: dict[B, int]

    def apply(self, state: Encounter) -> Encounter:
        return changed(state, self.group, reached=self.reached)


def report(turn: Turn[Encounter], command: Report) -> None:
    for event in _casualties(turn.state, command):
        turn.emit(event)
    reached = take_stock(turn, command)
    if points := list(_trials_of_loyalty(turn.state, command.down)):
        allies = {ally.id: points for ally in turn.state.all_active(Role.ALLY)}
        defer(turn, new_checks(turn.state, Kind.LOYALTY, allies, turn.origin))
    make_checks(turn, on_terms(_checks(turn.state, reached, turn.origin), command), command.roll)


def _casualties(state: Encounter, command: Report) -> Iterator[Felled]:
    _require_possible(state, command)
    for each in command.down:
        member = state.member(each.participant)
        down = member.down + each.count
        text = f"{member.name}: {down} of {member.size} down." if member.size > 1 else f"{member.name} is down."
        yield Felled(member.id, each.count, down, **aloud(text))


def _require_possible(state: Encounter, command: Report) -> None:
    require_room(state)
    require_distinct((each.participant for each in command.down), "casualties")
    seen = command.frightening or command.superior or command.routed
    if not seen and (command.group or not command.down):
        needs = "`frightening`, `superior` or `routed`"
        raise Refused(
            "nothing_reported", f"A report needs {needs}{' for that group' if command.group else ', or `down`'}."
        )
    if command.group:
        state.active(command.group, Role.GROUP)
    for each in command.down:
        member = state.active(each.participant)
        if each.count > member.up:
            raise Refused("too_many_down", f"{member.name}: {each.count} cannot go down, with only {member.up} left.")


def take_stock(turn: Turn[Encounter], command: Report | None = None) -> list[Reached]:
    """Note each group's new break points, and give them. A group that is down has no morale left to check."""
    state = turn.state
    lapsed = [each for each in state.due if each.kind is Kind.MORALE and not state.member(each.participant).up]
    drop(turn, lapsed, "lapses: the group is down.")
    reached = list(_newly_reached(state, command))
    for event in reached:
        turn.emit(event)
    return reached


def _newly_reached(state: Encounter, command: Report | None) -> Iterator[Reached]:
    losses = _losses(state)
    for group in state.all_active(Role.GROUP):
        points = [point for point in losses[group.id] if point not in group.reached]
        points += _reported(state, group, command) if command else ()
        if points := _unreplaced(points, [*points, *group.reached]):
            yield _reach(group, points)


def _reach(group: Member, points: Sequence[B]) -> Reached:
    every = [*group.reached, *points]
    times = {point: group.reached.get(point, 0) + points.count(point) for point in _unreplaced(every, every)}
    if B.ENEMY_ROUTED in times:
        times[B.ENEMY_ROUTED] = 1
    distinct = tuple(dict.fromkeys(points))
    text = f"Break point for {group.name}: {listed(point.words for point in distinct)}."
    return Reached(group.id, distinct, times, **aloud(text))


def _checks(state: Encounter, reached: Iterable[Reached], origin: int = 0, suffix: str = "") -> list[Check]:
    return new_checks(state, Kind.MORALE, {each.group: each.break_points for each in reached}, origin, suffix)


def _unreplaced(points: Iterable[B], among: Sequence[B]) -> list[B]:
    return [point for point in points if REPLACED_BY.get(point) not in among]


def _losses(state: Encounter) -> dict[str, list[B]]:
    """For each group, the break points that those who are down, on its side and in the party, come to."""
    size, down = Counter[object](), Counter[object]()
    for each in state.all_here():
        size[each.side] += each.size
        down[each.side] += each.size - each.up

    def reached(side: object, points: Mapping[B, int]) -> list[B]:
        return [point for point, quarters in points.items() if down[side] and 4 * down[side] >= quarters * size[side]]

    enemy = reached(PARTY, ENEMY_LOSSES)
    return {each.id: reached(each.side, OWN_LOSSES) + enemy for each in state.all_here(Role.GROUP)}


def _reported(state: Encounter, group: Member, command: Report) -> Iterator[B]:
    for each in command.down:
        member = state.member(each.participant)
        if member.side == group.side:
            yield from _those({B.OWN_LEADER_DOWN: each.leader, B.HORRIFIC_EVENT: each.horrific})
        elif member.role is not Role.GROUP and (member.id == state.leader if each.leader is None else each.leader):
            yield B.ENEMY_LEADER_DOWN
    if command.group in (None, group.id):
        seen = {B.FRIGHTENING_COMBATANT: command.frightening, B.ENEMY_GREATLY_SUPERIOR: command.superior}
        yield from _those(seen | {B.ENEMY_ROUTED: command.routed})


def _trials_of_loyalty(state: Encounter, down: Sequence[Casualty]) -> Iterator[B]:
    if any(each.participant == state.leader for each in down):
        yield B.LEADER_DOWN
    if any(each.horrific and state.member(each.participant).role is not Role.GROUP for each in down):
        yield B.HORRIFIC_ENCOUNTER


def _those(happened: Mapping[B, bool | None]) -> list[B]:
    return [point for point, did in happened.items() if did]


def aftermath(turn: Turn[Encounter]) -> None:
    """A group that fled or surrendered in the open may bring the rest of its force to a break point.

    This runs when a command's checks have all been rolled, so that none of them bears on another.
    """
    if not turn.state.ending:
        reached = take_stock(turn)
        defer(turn, _checks(turn.state, reached, turn.origin, "-after"))


def take_back(turn: Turn[Encounter], before: Encounter) -> None:
    """A flight that no longer stands takes with it the break points, and the due checks, that it brought its force."""
    then, now = _losses(before), _losses(turn.state)
    for group in () if before.ending else turn.state.all_here(Role.GROUP):
        losses = now[group.id]
        gone = [point for point in then[group.id] if point in group.reached and point not in losses]
        if gone:
            kept = {point: times for point, times in group.reached.items() if point not in gone}
            kept |= {lesser: 1 for lesser, point in REPLACED_BY.items() if point in gone and lesser in losses}
            text = f"No longer counted for {group.name}: {listed(point.words for point in gone)}."
            turn.emit(Reached(group.id, (), kept, **aloud(text)))
            _no_longer_due(turn, group, gone)


def _no_longer_due(turn: Turn[Encounter], group: Member, gone: Sequence[B]) -> None:
    for check in turn.state.due:
        left = tuple(point for point in check.break_points if point not in gone)
        if check.participant == group.id and not left:
            drop(turn, [check], "lapses: its cause is gone.")
        elif check.participant == group.id and left != check.break_points:
            defer(turn, [replace(check, break_points=left)])


# Moves and odds.

FIGHT: Final = "Report the fight"
_SEEN: Final = {
    "frightening": (
        "A frightening combatant is revealed",
        "Someone in the party terrifies them",
        B.FRIGHTENING_COMBATANT,
    ),
    "superior": (
        "The party is greatly superior this round",
        "Say so once in each such round",
        B.ENEMY_GREATLY_SUPERIOR,
    ),
    "routed": ("The party is routed", "The party breaks, and a group that holds may pursue", B.ENEMY_ROUTED),
}
"""For each flag of a report: its label, the start of its help, and its break point."""


def moves(state: Encounter, viewer: Viewer) -> Iterator[Move]:
    if not (viewer.gm and passes(require_room, state)):
        return
    terms = when_param(state, Kind.MORALE, None, advanced=True), *terms_params(state.secrecy.morale)
    singles = [each for each in state.all_active() if each.size == 1 and each.id != state.leader]
    for each in state.all_active():
        if each not in singles:
            yield _down_move(state, [each], f"Down: {each.name}", terms)
    if singles:
        move = _down_move(state, singles, "Down: someone else", terms)
        who = someone("down.0.participant", "Who", singles, help="Who has gone down.")
        yield move._replace(params=(who, *move.params), piece_param=who.path)
    if groups := state.all_active(Role.GROUP):
        whose = someone("group", "In the eyes of", groups, help="The group that sees it, and checks its morale.")
        for field, (label, what, point) in _SEEN.items():
            command = replace(Report(), group=groups[0].id, **{field: True})
            help = f"{what}. The group checks its morale, at {MORALE[point]:+} from now on."
            yield Move(label, command, (whose, *terms), help=help, group=FIGHT)


def _down_move(state: Encounter, among: Sequence[Member], label: str, terms: Sequence[Param]) -> Move:
    first = among[0]
    count = Param.number("down.0.count", "How many more", 1, first.up, help="Those who have just gone down.")
    leader = (
        f"{MORALE[B.OWN_LEADER_DOWN]:+} morale if it is the NPCs' own, {MORALE[B.ENEMY_LEADER_DOWN]:+} if the party's."
    )
    horrific = f"Devoured, say. In a group that is {MORALE[B.HORRIFIC_EVENT]:+} morale. In the party it tests loyalty."
    params = (
        *[count] * (first.size > 1),
        flag("down.0.leader", "Their leader, as the NPCs see it", help=leader, value=first.id == state.leader),
        flag("down.0.horrific", "By a horrific event", help=horrific),
        *(
            flag(field, words, help=f"At the same moment: {MORALE[point]:+} morale.", advanced=True)
            for field, (words, _, point) in _SEEN.items()
        ),
        *terms,
    )
    command = Report((Casualty(first.id),))
    help = (
        "Report who is killed, helpless or gone from the fight. A group that reaches a break point checks its morale."
    )
    return Move(label, command, params, help=help, group=FIGHT, pieces=tuple(each.id for each in among))


def odds(view: Encounter, command: Report) -> Iterator[Trial[Encounter]]:
    view = _after(view, _casualties(view, command))
    reached = list(_newly_reached(view, command))
    return odds_of(_after(view, reached), on_terms(_checks(view, reached), command))


def _after(state: Encounter, events: Iterable[Felled | Reached]) -> Encounter:
    return reduce(lambda state, event: event.apply(state), events, state)


CHAPTER: Final = Chapter[Encounter](
    rules={Report: report},
    events=[Felled, Reached],
    moves=moves,
    odds={Report: odds},
    glossary={
        "Down": "Out of the fight: killed, helpless, fled or surrendered.",
        "Force": "Groups of one force count their losses together.",
        "Standing": "How many are still in the fight. Morale is checked at the first loss, at a quarter and at half.",
    },
)
