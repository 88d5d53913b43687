"""The first half of a round: points, secret actions, and the reveal."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from msgspec.structs import replace

from domain.cast import changed
from domain.forms import flag, one_of, passes, someone
from domain.messages import Act, Command, Event, Message, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Param, Trial, Turn
from domain.rulesets.littlep6.cast import counting_stubborn, require_trait
from domain.rulesets.littlep6.points import in_brackets, ruled
from domain.rulesets.littlep6.state import (
    MAX_PROMISES,
    WITHDRAWAL,
    Debate,
    Debater,
    Deed,
    Edge,
    Point,
    Promise,
    alone,
    spend,
    this_round,
)
from domain.rulesets.littlep6.tables import ACTION_TABLE, APPEAL_TRAITS, BELIEFS, Action, Source, Trait
from domain.rulesets.littlep6.tests import called_for, trial_of
from domain.text import Id, because, counted, listed

NOT_MANEUVERS: Final = (Action.ATTACK, Action.DEFEND, Action.FEINT)
_OUT: Final = {"withdrawn": "has withdrawn", "watching": "is not in the debate", "absent": "has left the scene"}


class Aim(Message):
    """An action and its target, who may be left out when there is only one opponent."""

    action: Action
    target: Id | None = None


class Declare(Act, tag="littlep6.declare"):
    """Make a public point, with a secret action and target. A Schemer may add a second action as `scheme`."""

    action: Action
    target: Id | None = None
    point: Point = Point()
    scheme: Aim | None = None


class SitOut(Act, tag="littlep6.sit_out"):
    """In the first round, have nothing to say, and so stay out of the debate."""


class Reveal(Command, tag="littlep6.reveal"):
    """The GM has every action shown. In the first round, those who have not spoken sit out."""


class SpokeUp(Event, tag="littlep6.spoke_up"):
    """A late speaker took the next place in the initiative order."""

    participant: str

    def apply(self, state: Debate) -> Debate:
        state = changed(state, self.participant, status="arguing")
        return replace(state, initiative=(*state.initiative, self.participant))


class SatOut(Event, tag="littlep6.sat_out"):
    """A character did not speak up in the first round."""

    participant: str

    def apply(self, state: Debate) -> Debate:
        return changed(state, self.participant, status="watching")


class PointMade(Event, tag="littlep6.point_made"):
    """A character made their point."""

    participant: str
    point: Point

    def apply(self, state: Debate) -> Debate:
        if self.point.promise.strip():
            promises = (*state.promises, Promise(self.participant, self.point.promise))
            state = replace(state, promises=promises[-MAX_PROMISES:])
        return this_round(state, self.participant, declared=True, point=self.point)


class Declared(Event, tag="littlep6.declared"):
    """A character wrote down their action, and after it any scheme."""

    participant: str
    deeds: tuple[Deed, ...]

    def apply(self, state: Debate) -> Debate:
        return this_round(state, self.participant, deeds=self.deeds)


class Withdrew(Event, tag="littlep6.withdrew"):
    """A character will be out of the debate when this round ends."""

    participant: str

    def apply(self, state: Debate) -> Debate:
        return this_round(state, self.participant, declared=True, deeds=WITHDRAWAL, revealed=True)


class DeclarationsClosed(Event, tag="littlep6.declarations_closed"):
    """The time came to reveal the actions."""

    def apply(self, state: Debate) -> Debate:
        return replace(state, phase="judging", tests=())


class Revealed(Event, tag="littlep6.revealed"):
    """A character's action was shown, with the ADV and DIS that it has before the GM rules."""

    participant: str
    deeds: tuple[Deed, ...]
    edges: tuple[Edge, ...]

    def apply(self, state: Debate) -> Debate:
        state = spend(state, self.participant, Trait.SCHEMER) if self.deeds[1:] else state
        return this_round(state, self.participant, revealed=True)


def declare(turn: Turn[Debate], command: Declare) -> None:
    speaker = _speaker(turn.state, command.actor)
    deeds = planned(turn.state, speaker, command)
    if speaker.status == "undecided":
        turn.emit(SpokeUp(speaker.id, **aloud(f"{speaker.name} has something to say.")))
    if not deeds:
        turn.emit(Withdrew(speaker.id, **aloud(f"{speaker.name} has no more to say, and withdraws.")))
        return
    turn.emit(PointMade(speaker.id, command.point, **aloud(_point_line(speaker, command.point))))
    write_down(turn, speaker, deeds)


def _speaker(state: Debate, actor: str) -> Debater:
    speaker = in_debate(state, actor, "declare")
    if speaker.now.declared:
        raise Refused("already_declared", f"{speaker.name} has had their turn this round.")
    if state.deserted:
        raise Refused("no_opponent", f"{speaker.name} has nobody left to argue with.")
    if speaker.id not in state.speakers:
        raise Refused("not_your_turn", f"{state.debater(state.speakers[0]).name} speaks before {speaker.name}.")
    return speaker


def in_debate(state: Debate, actor: str, deed: str) -> Debater:
    state.require(deed, "declaring")
    debater = state.debater(actor)
    if not debater.in_debate:
        raise Refused("not_in_debate", f"{debater.name} {_OUT[debater.status]}.")
    return debater


def planned(state: Debate, speaker: Debater, command: Declare) -> tuple[Deed, ...]:
    """The actions to write down, of which a Withdraw has none."""
    if command == Declare(speaker.id, Action.WITHDRAW):
        return ()
    if any(getattr(command.point, belief) for belief in BELIEFS[len(speaker.beliefs) :]):
        raise Refused("no_such_belief", f"{speaker.name} has {counted(len(speaker.beliefs), 'belief')}.")
    return deeds_of(state, speaker, Aim(command.action, command.target), command.scheme)


def deeds_of(state: Debate, speaker: Debater, first: Aim, scheme: Aim | None) -> tuple[Deed, ...]:
    if scheme:
        require_trait(speaker, Trait.SCHEMER)
    aims = [first, scheme] if scheme else [first]
    if (Action.MANEUVER, Action.MANEUVER) in pairwise([speaker.last_action, *(aim.action for aim in aims)]):
        raise Refused("maneuver_twice", f"{speaker.name} cannot Maneuver twice in a row.")
    return tuple(_deed(state, speaker, aim) for aim in aims)


def _deed(state: Debate, speaker: Debater, aim: Aim) -> Deed:
    if aim.action is Action.WITHDRAW:
        raise Refused("bad_withdrawal", "A Withdraw is a whole turn, with no point, target or other action.")
    opponents = state.opponents(speaker)
    if aim.target is None and len(opponents) != 1:
        raise Refused("target_needed", f"Say whom {speaker.name} targets: {listed((o.name for o in opponents), 'or')}.")
    return Deed(aim.action, opponent(state, speaker, aim.target or opponents[0].id).id)


def opponent(state: Debate, debater: Debater, id: str) -> Debater:
    target = state.debater(id)
    if not target.in_debate:
        raise Refused("target_gone", f"{target.name} {_OUT[target.status]}, and cannot be targeted.")
    if target.side == debater.side:
        raise Refused("wrong_target", f"{target.name} is on {debater.name}'s own side.")
    return target


def _point_line(speaker: Debater, point: Point) -> str:
    claims = [each.label.lower() for each in (*APPEAL_TRAITS, *BELIEFS, Source.EVIDENCE) if getattr(point, each)]
    promise = f" {speaker.name} promises{because(point.promise)}" if point.promise.strip() else ""
    return f"{speaker.name} makes a point{f' ({listed(claims)})' if claims else ''}{because(point.text)}{promise}"


def write_down(turn: Turn[Debate], speaker: Debater, deeds: tuple[Deed, ...]) -> None:
    text = f"{speaker.name} writes down: {in_words(turn.state, *deeds)}."
    turn.emit(Declared(speaker.id, deeds, text=text, audience=alone(speaker.id)))


def in_words(state: Debate, *deeds: Deed, first_has: str = "") -> str:
    first, *scheme = (f"{deed.action.label} against {state.debater(deed.target or '').name}" for deed in deeds)
    return ", then as a scheme ".join([first + first_has, *scheme])


def sit_out(turn: Turn[Debate], command: SitOut) -> None:
    debater = in_debate(turn.state, command.actor, "sit out")
    if debater.status != "undecided":
        raise Refused("already_arguing", f"{debater.name} is in the initiative order, and must Withdraw to get out.")
    with counting_stubborn(turn):
        turn.emit(SatOut(debater.id, **aloud(f"{debater.name} sits this debate out.")))


def reveal(turn: Turn[Debate], command: Reveal) -> None:
    state = turn.state
    state.require("reveal", "declaring")
    state.require_answered()
    if awaited := state.to_change + state.to_declare:
        raise Refused("still_declaring", f"The table waits for {listed(state.debater(id).name for id in awaited)}.")
    for each in state.participants:
        if each.status == "undecided":
            sit_out(turn, SitOut(each.id))
    turn.emit(DeclarationsClosed(**aloud(f"The actions of round {state.round} are revealed.")))
    for each in map(state.debater, state.initiative):
        if each.now.point:
            claimed = ruled(state, each)
            text = f"{each.name}: {in_words(state, *each.now.deeds, first_has=in_brackets(claimed))}."
            turn.emit(Revealed(each.id, each.now.deeds, claimed, **aloud(text)))


# Moves and odds.


def moves(state: Debate, me: Debater) -> Iterator[Move]:
    if passes(_speaker, state, me.id):
        for label, first, scheme, params in plans(me, state.opponents(me)):
            declaration = Declare(me.id, first.action, first.target, scheme=scheme)
            yield Move(f"Make a point{label}", declaration, (*params, *_point_params(me)))
        yield Move("Withdraw", Declare(me.id, Action.WITHDRAW))
    if state.phase == "declaring" and me.status == "undecided":
        yield Move("Sit out", SitOut(me.id))


def plans(me: Debater, opponents: list[Debater]) -> Iterator[tuple[str, Aim, Aim | None, tuple[Param, ...]]]:
    """A scheme takes two forms, since a Maneuver may come first or second but not both."""
    if not opponents:
        return
    firsts = NOT_MANEUVERS if me.last_action is Action.MANEUVER else tuple(ACTION_TABLE)
    aim, target = Aim(Action.ATTACK, opponents[0].id), someone("target", "Target", opponents)
    yield "", aim, None, (one_of("action", "Action", firsts), target)
    if me.can_use(Trait.SCHEMER):
        second = one_of("scheme.action", "Second action", NOT_MANEUVERS)
        other = someone("scheme.target", "Second target", opponents)
        yield ", with a scheme", aim, aim, (one_of("action", "Action", firsts), target, second, other)
        params = one_of("action", "Action", NOT_MANEUVERS), target, other
        yield ", with a Maneuver as a scheme", aim, replace(aim, action=Action.MANEUVER), params


def _point_params(me: Debater) -> Iterator[Param]:
    yield Param("point.text", "Your point", "text")
    for appeal, traits in APPEAL_TRAITS.items():
        if any(map(me.has, traits)):
            yield flag(f"point.{appeal}", f"An appeal to {appeal}")
    for source, belief in zip(BELIEFS, me.beliefs, strict=False):
        yield flag(f"point.{source}", f"Belief: {belief}")
    yield flag("point.evidence", "With evidence")
    yield Param("point.promise", "A promise", "text")


def gm_moves(state: Debate) -> Iterator[Move]:
    if state.phase == "declaring" and not (state.to_declare or state.to_change or state.question):
        silent = [each.name for each in state.participants if each.status == "undecided"]
        yield Move(f"Reveal the actions{f', leaving out {listed(silent)}' if silent else ''}", Reveal())


def declare_odds(view: Debate, command: Declare) -> Iterator[Trial[Debate]]:
    actor = in_debate(view, command.actor, "declare")
    return against_each(view, having(actor, planned(view, actor, command), point=command.point))


def having(debater: Debater, deeds: tuple[Deed, ...], **changes: Point | None) -> Debater:
    return replace(debater, now=replace(debater.now, deeds=deeds, **changes))


def against_each(view: Debate, actor: Debater) -> Iterator[Trial[Debate]]:
    """The target is imagined to aim back, with the point that they have made, if any."""
    for nth, deed in enumerate(actor.now.deeds):
        target = view.debater(deed.target or "")
        for theirs in Action:
            leaving = theirs is Action.WITHDRAW
            reply = (Deed(theirs, None if leaving else actor.id),)
            rival = having(target, reply, point=None if leaving else target.now.point)
            test = called_for(replace(view, participants=(actor, rival, *view.participants)), actor, deed, nth > 0)
            yield trial_of(view, test, {f"{'scheme_' * nth}against_{theirs}": actor.id})


CHAPTER: Final = Chapter[Debate](
    rules={Declare: declare, SitOut: sit_out, Reveal: reveal},
    events=[SpokeUp, SatOut, PointMade, Declared, Withdrew, DeclarationsClosed, Revealed],
    odds={Declare: declare_odds},
)
