"""The combat loop: act until you are hurt, or hurt nobody."""

from collections.abc import Iterable, Iterator
from typing import Final

from msgspec.structs import replace

from domain.forms import choosing, passes
from domain.messages import Act, Command, Event, Viewer, aloud
from domain.refusals import Refused, over
from domain.ruleset import Chapter, Move, Result, Trial, Turn
from domain.rulesets.heathen.setup import Side
from domain.rulesets.heathen.state import Combat, Fighter
from domain.text import Id, listed

OTHER_ACTIONS: Final = "Move or wait"


class EndTurn(Act, tag="heathen.end_turn"):
    """Do something harmless that needs no roll, which ends the turn."""


class NameNext(Act, tag="heathen.name_next"):
    """Say which player takes the next turn."""

    next: Id


class Answer(Command, tag="heathen.answer"):
    """The GM picks the adversary who acts because a player was hurt."""

    adversary: Id


class TurnBegan(Event, tag="heathen.turn_began"):
    """A player, or an adversary in answer, began a turn in this round."""

    participant: str
    round: int

    def apply(self, state: Combat) -> Combat:
        who = self.participant
        if state.fighter(who).side is Side.ADVERSARIES:
            return replace(state, phase="acting", actor=who)
        acted = state.acted if self.round == state.round else ()
        return replace(state, phase="acting", actor=who, round=self.round, acted=(*acted, who), last_player=who)


class TurnEnded(Event, tag="heathen.turn_ended"):
    """A turn ended. If it is to be `answered`, an adversary acts next."""

    participant: str
    answered: bool

    def apply(self, state: Combat) -> Combat:
        return replace(state, phase="answering" if self.answered else "naming", actor=None, intent=None)


def require_under_way(state: Combat) -> Combat:
    if state.phase == "ended":
        raise over("combat")
    return state


def require_no_drop(state: Combat) -> None:
    if require_under_way(state).overloaded:
        raise Refused("drop_first", f"{state.overloaded[0].name} must first drop an item.")


def require_unpaused(state: Combat) -> None:
    require_no_drop(state)
    if state.chase:
        raise Refused("hunt_first", f"{listed(each.name for each in state.hunters)} must first hunt or let go.")
    if state.intent:
        raise Refused("attempt_first", f"{state.fighter(state.intent.actor).name}'s attempt must first be settled.")


def take_turn(turn: Turn[Combat], id: str) -> Fighter:
    """Refuses an action out of turn. If nobody has to be named first, the action begins the actor's turn."""
    state = turn.state
    require_unpaused(state)
    fighter = state.fighter(id).require_standing()
    if state.phase == "answering" and fighter in state.candidates:
        turn.require_gm("pick the adversary who answers")
        begin_turn(turn, id)
    elif state.phase == "naming" and not state.last_player and fighter in state.candidates:
        begin_turn(turn, id)
    elif state.actor != id:
        waiting = listed([each.name for each in state.awaited] or ["the GM"], "or")
        raise Refused("not_your_turn", f"It is not {fighter.name}'s turn: the table is waiting for {waiting}.")
    return fighter


def begin_turn(turn: Turn[Combat], id: str) -> None:
    state = turn.state
    fighter = state.fighter(id).require_standing()
    if fighter not in state.candidates:
        choice = listed((each.name for each in state.candidates), "or")
        raise Refused("cannot_be_next", f"The next turn goes to {choice}, not to {fighter.name}.")
    if state.phase == "answering":
        round, text = state.round, f"{fighter.name} answers."
    else:
        round = state.round if state.yet_to_act else state.round + 1
        text = f"Round {round}: it is {fighter.name}'s turn."
    turn.emit(TurnBegan(id, round, **aloud(text)))


def after_action(turn: Turn[Combat], actor: Fighter, hurt: set[str]) -> None:
    """`hurt` is everyone whom the action cost Blood or gave a condition."""
    if not hurt or actor.id in hurt:
        finish_turn(turn, actor, answered=bool(hurt) and actor.side is Side.PLAYERS)


def finish_turn(turn: Turn[Combat], actor: Fighter, answered: bool = False) -> None:
    text = f"{actor.name} is hurt, which ends the turn." if answered else f"{actor.name}'s turn ends."
    turn.emit(TurnEnded(actor.id, answered, **aloud(text)))


def end_turn(turn: Turn[Combat], command: EndTurn) -> None:
    finish_turn(turn, take_turn(turn, command.actor))


def name_next(turn: Turn[Combat], command: NameNext) -> None:
    state = turn.state
    require_unpaused(state)
    namer = state.fighter(command.actor)
    if state.phase != "naming" or namer not in state.namers:
        raise Refused("not_yours_to_name", f"It is not for {namer.name} to say who is next just now.")
    begin_turn(turn, command.next)


def answer(turn: Turn[Combat], command: Answer) -> None:
    require_unpaused(turn.state)
    if turn.state.phase != "answering":
        raise Refused("nothing_to_answer", "An adversary acts only when a player has been hurt in their own turn.")
    begin_turn(turn, command.adversary)


def end_turn_of_the_fallen(turn: Turn[Combat]) -> None:
    if turn.state.actor and not (actor := turn.state.fighter(turn.state.actor)).standing:
        finish_turn(turn, actor)


def begin_only_possible_turn(turn: Turn[Combat]) -> None:
    if len(candidates := turn.state.candidates) == 1:
        begin_turn(turn, candidates[0].id)


def as_turn_of(view: Combat, id: str) -> Trial[Combat]:
    """A trial with no results. It refuses the odds of an action when the action itself would be out of turn."""

    def play(turn: Turn[Combat]) -> Iterable[Result]:
        take_turn(turn, id)
        return ()

    return Trial(view, (), play)


def acting(state: Combat, viewer: Viewer) -> Fighter | None:
    """The character whose turn it is, if this seat plays them and play is not paused."""
    if state.actor and viewer.plays(state.actor) and passes(require_unpaused, state):
        return state.fighter(state.actor)
    return None


def moves(state: Combat, viewer: Viewer) -> Iterator[Move]:
    if actor := acting(state, viewer):
        help = "Stop here, with no roll. You are not hurt, so no adversary answers."
        yield Move("End the turn", EndTurn(actor.id), help=help, group=OTHER_ACTIONS)
    elif state.actor or not passes(require_unpaused, state):
        return
    elif state.phase == "answering":
        help = "A player was hurt in their own turn, so one adversary of your choice takes a turn now."
        move = Move("Pick the adversary who answers", Answer(""), help=help)
        yield from choosing(state.candidates, move, "adversary", "Adversary")
    elif namer := next((each for each in state.namers if viewer.plays(each.id)), None):
        help = "Choose the player who takes the next turn. Each has one turn in a round, in any order."
        move = Move("Say who goes next", NameNext(namer.id, ""), help=help)
        yield from choosing(state.candidates, move, "next")


CHAPTER: Final = Chapter[Combat](
    rules={EndTurn: end_turn, NameNext: name_next, Answer: answer},
    events=[TurnBegan, TurnEnded],
    moves=moves,
    glossary={
        "Turn": "It lasts while each action hurts someone else, and the one who acts is not hurt.",
        "Answer": "The turn that one adversary takes when a player is hurt in their own turn. They get no other turns.",
        "Has acted": "This player has had their turn in this round. The round ends when every standing player has.",
        "Hurt": "To lose Blood or gain a condition.",
    },
)
