"""What is left to the GM's judgement."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from domain.cast import changed
from domain.forms import REASON, override
from domain.messages import Command, Event, Viewer, aloud, given
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Param, Turn
from domain.rulesets.tros.leaving import corner_move
from domain.rulesets.tros.maneuvers import MODIFIER, begin_speaking, require_under_way
from domain.rulesets.tros.opening import Positioned
from domain.rulesets.tros.setup import Circumstance, Circumstances, Count, Modifier
from domain.rulesets.tros.state import Arguer, Argument, Judgement, Listener
from domain.rulesets.tros.victory import Ended, TurnedDown, end_unresolved, offers
from domain.text import Id, Words, because, listed


class Judge(Command, tag="tros.judge"):
    """The GM sets the modifier of a participant's next maneuver, and perhaps other circumstances for it."""

    participant: Id
    modifier: Modifier = 0
    circumstances: Circumstances | None = None


class SetScene(Command, tag="tros.set_scene"):
    """The GM replaces the scene's circumstances."""

    circumstances: Circumstances


class Adjust(Command, tag="tros.adjust"):
    """The GM sets a participant's numbers, or the Audience's blows (those `by` one speaker, if counted apart)."""

    participant: Id
    pool: Count | None = None
    blows: Count | None = None
    successes: Count | None = None
    by: Id | None = None
    reason: Words = ""


class Pass(Command, tag="tros.pass"):
    """The GM passes for whoever is awaited: a speaker has no refresh and no successes, and a proposal lapses."""


class CallOff(Command, tag="tros.call_off"):
    """The GM ends the argument. One that has been won keeps its outcome."""

    reason: Words = ""


class Judged(Event, tag="tros.judged"):
    """The GM ruled on a participant's next maneuver."""

    participant: str
    modifier: int
    circumstances: tuple[Circumstance, ...] | None

    def apply(self, state: Argument) -> Argument:
        return changed(state, self.participant, judgement=Judgement(self.modifier, self.circumstances))


class SceneSet(Event, tag="tros.scene_set"):
    """The scene's circumstances changed."""

    circumstances: tuple[Circumstance, ...]

    def apply(self, state: Argument) -> Argument:
        return replace(state, circumstances=self.circumstances)


class Adjusted(Event, tag="tros.adjusted"):
    """The GM set a participant's numbers."""

    participant: str
    pool: int
    blows: int
    successes: int

    def apply(self, state: Argument) -> Argument:
        return changed(state, self.participant, pool=self.pool, blows=self.blows, successes=self.successes)


class AudienceAdjusted(Event, tag="tros.audience_adjusted"):
    """The GM set the Audience's blows (`by` that speaker, if counted apart)."""

    blows: int
    by: str | None

    def apply(self, state: Argument) -> Argument:
        assert state.audience
        return replace(state, audience=state.audience.with_blows(self.blows, self.by))


class Passed(Event, tag="tros.passed"):
    """The GM passed for the speaker."""

    participant: str

    def apply(self, state: Argument) -> Argument:
        return replace(begin_speaking(state, self.participant, last=None), speaker=state.opponent(self.participant).id)


def judge(turn: Turn[Argument], command: Judge) -> None:
    arguer = require_under_way(turn.state).arguer(command.participant)
    scene = "" if command.circumstances is None else f" (circumstances: {listed(command.circumstances)})"
    text = f"{arguer.name}'s next maneuver is at {command.modifier:+} TN{scene}."
    turn.emit(Judged(arguer.id, command.modifier, command.circumstances, **aloud(text)))


def set_scene(turn: Turn[Argument], command: SetScene) -> None:
    require_under_way(turn.state)
    text = f"The circumstances are now: {listed(command.circumstances)}."
    turn.emit(SceneSet(command.circumstances, **aloud(text)))


def adjust(turn: Turn[Argument], command: Adjust) -> None:
    state = require_under_way(turn.state)
    if state.audience and command.participant == state.audience.id:
        return _adjust_audience(turn, state.audience, command)
    arguer = state.arguer(command.participant)
    if command.by is not None:
        raise Refused("bad_adjustment", "Only the Audience's blows are counted `by` speaker.")
    if not (numbers := given(command, "pool", "blows", "successes")):
        raise Refused("bad_adjustment", "An adjustment sets a `pool`, `blows` or `successes`.")
    now = replace(arguer, **numbers)
    pool, blows, successes = now.pool, now.blows, now.successes
    text = f"The GM sets {arguer.name} to pool {pool}, blows {blows}, successes {successes}{because(command.reason)}"
    return turn.emit(Adjusted(arguer.id, pool, blows, successes, **aloud(text)))


def _adjust_audience(turn: Turn[Argument], audience: Listener, command: Adjust) -> None:
    if command.blows is None or command.pool is not None or command.successes is not None:
        raise Refused("bad_adjustment", "The Audience has blows to adjust, and nothing else.")
    if (turn.state.options.audience_blows == "per_speaker") != (command.by is not None):
        raise Refused("bad_adjustment", "Name the speaker in `by` if, and only if, the blows are counted apart.")
    whose = f" from {turn.state.arguer(command.by).name}" if command.by else ""
    text = f"The GM sets {audience.name}'s blows{whose} to {command.blows}{because(command.reason)}"
    turn.emit(AudienceAdjusted(command.blows, command.by, **aloud(text)))


def pass_for(turn: Turn[Argument], command: Pass) -> None:
    if turn.state.phase == "concession":
        return _pass_concession(turn)
    state = require_under_way(turn.state)
    arguer = state.arguer(state.speaker or "")
    text = f"The GM passes for {arguer.name}."
    if state.phase == "position":
        return turn.emit(Positioned(arguer.id, arguer.pool, 0, **aloud(text)))
    return turn.emit(Passed(arguer.id, **aloud(text)))


def _pass_concession(turn: Turn[Argument]) -> None:
    """Silence binds nobody: a proposal lapses, and with none the concession is left unsettled."""
    if proposal := turn.state.proposal:
        arguer = turn.state.opponent(proposal.by)
        text = f"The GM passes for {arguer.name}, and the proposal lapses."
        turn.emit(TurnedDown(arguer.id, **aloud(text)))
    else:
        call_off(turn, CallOff())


def call_off(turn: Turn[Argument], command: CallOff) -> None:
    if turn.state.phase == "concession" and turn.state.outcome:
        text = f"The GM leaves the concession unsettled{because(command.reason)}"
        turn.emit(Ended(turn.state.outcome, True, **aloud(text)))
    else:
        require_under_way(turn.state)
        end_unresolved(turn, "called_off", f"The GM calls the argument off{because(command.reason)}")


def moves(state: Argument, viewer: Viewer) -> Iterator[Move]:
    if state.speaker and viewer.gm:
        yield _pass_move(state.arguer(state.speaker), "They lose this turn, with no refresh and no successes.")
        for each in state.participants:
            yield from _for_arguer(each)
        if state.audience:
            yield from _for_audience(state, state.audience)
        yield from _scene_moves(state)
    if state.proposal:
        yield _pass_move(state.opponent(state.proposal.by), "They give no answer, and the proposal lapses.")
    if state.phase == "concession":
        yield from offers(state)
    if state.phase != "over":
        help = "End the argument now. A victory that has been won stands."
        yield override("Call off", CallOff(), REASON, help=help, final=True)


def _pass_move(arguer: Arguer, help: str) -> Move:
    return override(f"Pass for {arguer.name}", Pass(), help=f"For a player who is away. {help}")


def _scene_moves(state: Argument) -> Iterator[Move]:
    for fact in Circumstance:
        scene = tuple(each for each in Circumstance if (each in state.circumstances) != (each is fact))
        yield override(f"Scene: {'' if fact in scene else 'not '}{fact}", SetScene(scene))


def _for_arguer(arguer: Arguer) -> Iterator[Move]:
    id, name = arguer.id, arguer.name
    yield override(f"Judge {name}'s next maneuver", Judge(id), MODIFIER)
    yield corner_move(arguer)
    numbers = {field: min(getattr(arguer, field), 1000) for field in ("pool", "blows", "successes")}
    params = (Param.number(field, field.title(), 0, max(value, 50)) for field, value in numbers.items())
    yield override(f"Adjust {name}", replace(Adjust(id), **numbers), *params, REASON)


def _for_audience(state: Argument, audience: Listener) -> Iterator[Move]:
    for by in state.participants if state.options.audience_blows == "per_speaker" else [None]:
        blows = min(audience.blows_by.get(by.id, 0) if by else audience.blows, 1000)
        command = Adjust(audience.id, blows=blows, by=by.id if by else None)
        label = f"Adjust {audience.name}'s blows{f' from {by.name}' if by else ''}"
        yield override(label, command, Param.number("blows", "Blows", 0, max(blows, 50)), REASON)


CHAPTER: Final = Chapter[Argument](
    rules={Judge: judge, SetScene: set_scene, Adjust: adjust, Pass: pass_for, CallOff: call_off},
    events=[Judged, SceneSet, Adjusted, AudienceAdjusted, Passed],
    moves=moves,
    glossary={"Judgement": "The GM's change to the TN, or to the circumstances, of this character's next maneuver."},
)
