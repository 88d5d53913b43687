"""Arm wrestling: the first to win two bouts, each a d6 plus Strength, wins. A whole game in one file."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from domain.board import Area, character, meter, number
from domain.cast import member_of
from domain.dice import Sum
from domain.forms import for_any_of, override
from domain.messages import EVERYONE, Act, Command, Event, Outcome, Setup, Sheet, State, View, Viewer, aloud
from domain.refusals import over, require_distinct
from domain.ruleset import Chapter, Headline, Move, Param, Ruleset, Standing, Trial, Turn
from domain.text import Id

BOUTS_TO_WIN = 2
PRIMER = f"""\
Two wrestlers lock hands across a table, and the first to win {BOUTS_TO_WIN} bouts wins the match.

Either may push at any time. Each then rolls a d6 and adds their Strength, and the higher total wins the bout."""


class Wrestler(Sheet, kw_only=True):
    """Someone with an arm."""

    strength: Annotated[int, Meta(ge=0, le=5)]


class WrestleSetup(Setup, tag="wrestle"):
    """A match between two."""

    participants: Annotated[tuple[Wrestler, ...], Meta(min_length=2, max_length=2)]


class Push(Act, tag="wrestle.push"):
    """Start a bout."""


class Adjust(Command, tag="wrestle.adjust"):
    """The GM sets how many bouts someone has won."""

    participant: Id
    bouts: Annotated[int, Meta(ge=0, le=BOUTS_TO_WIN - 1)] | None = None


class CallOff(Command, tag="wrestle.call_off"):
    """The GM ends the match with no winner."""


class Started(Event, tag="wrestle.started"):
    """The two sat down."""

    participants: tuple[Wrestler, ...]

    def apply(self, state: "Match") -> "Match":
        return Match(self.participants)


class Scored(Event, tag="wrestle.scored"):
    """Someone has now won this many bouts."""

    participant: str
    bouts: int

    def apply(self, state: "Match") -> "Match":
        return replace(state, bouts=state.bouts | {self.participant: self.bouts})


class Ended(Event, tag="wrestle.ended"):
    """The match is over."""

    winner: str | None

    def apply(self, state: "Match") -> "Match":
        return replace(state, outcome=WrestleOutcome(self.winner))


class WrestleOutcome(Outcome, tag="wrestle"):
    """Who won, if anyone did."""

    winner: str | None


class Match(State, View, tag="wrestle"):
    """Nothing is secret, so the state is its own view."""

    participants: tuple[Wrestler, ...] = ()
    bouts: dict[str, int] = {}
    outcome: WrestleOutcome | None = None


def start(turn: Turn[Match], setup: WrestleSetup) -> None:
    require_distinct(each.id for each in setup.participants)
    turn.emit(Started(setup.participants, **aloud("Elbows on the table.")))


def push(turn: Turn[Match], command: Push) -> None:
    pair = facing(turn.state, command.actor)
    mine, theirs = (turn.roll(Sum(1, 6), each, "bout", EVERYONE) + each.strength for each in pair)
    if mine != theirs:
        winner = pair[0] if mine > theirs else pair[1]
        score(turn, winner, turn.state.bouts.get(winner.id, 0) + 1)


def adjust(turn: Turn[Match], command: Adjust) -> None:
    who, _ = facing(turn.state, command.participant)
    score(turn, who, turn.state.bouts.get(who.id, 0) if command.bouts is None else command.bouts)


def call_off(turn: Turn[Match], command: CallOff) -> None:
    if turn.state.outcome:
        raise over("match")
    turn.emit(Ended(None, **aloud("The match is called off.")))


def score(turn: Turn[Match], who: Wrestler, bouts: int) -> None:
    turn.emit(Scored(who.id, bouts, **aloud(f"{who.name} has won {bouts}.")))
    if bouts == BOUTS_TO_WIN:
        turn.emit(Ended(who.id, **aloud(f"{who.name} wins the match.")))


def facing(state: Match, id: str) -> list[Wrestler]:
    if state.outcome:
        raise over("match")
    who = member_of(state.participants, id)
    return sorted(state.participants, key=lambda each: each != who)


def moves(state: Match, viewer: Viewer) -> Iterator[Move]:
    if state.outcome:
        return
    for each in state.participants:
        yield Move(f"{each.name} pushes", Push(each.id), help="Start a bout.", pieces=(each.id,), short="Push")
        won = state.bouts.get(each.id, 0)
        bouts = Param.number("bouts", "Bouts won", 0, BOUTS_TO_WIN - 1, help="The right count.", value=won)
        yield for_any_of([each], override("Adjust", Adjust(each.id), bouts, help="Correct the score."), "participant")
    yield override("Call it off", CallOff(), help="End the match with no winner.", final=True)


def push_trials(view: Match, command: Push) -> Iterator[Trial[Match]]:
    results = ["bout", Headline(f"{member_of(view.participants, command.actor).name} wins the bout")]

    def play(turn: Turn[Match]) -> list[str | Headline]:
        push(turn, command)
        return results if turn.state.bouts.get(command.actor) != view.bouts.get(command.actor) else []

    yield Trial(view, results, play)


def standing(state: Match) -> Standing:
    awaited = [] if state.outcome else [each.id for each in state.participants]
    return Standing(state.participants, awaited, False, state.outcome, finished=bool(state.outcome))


def prompt(view: Match) -> str:
    if not view.outcome:
        return "Either wrestler may push."
    return f"{member_of(view.participants, view.outcome.winner).name} won." if view.outcome.winner else "Nobody won."


def board(view: Match) -> Iterator[Area]:
    pieces = [
        character(
            each.id,
            each.name,
            meter("Bouts", view.bouts.get(each.id, 0), BOUTS_TO_WIN),
            number("Strength", each.strength),
        )
        for each in view.participants
    ]
    yield Area("At the table", pieces)


BOUTS = Chapter(
    rules={WrestleSetup: start, Push: push, Adjust: adjust, CallOff: call_off},
    events=[Started, Scored, Ended],
    moves=moves,
    odds={Push: push_trials},
    glossary={"Bouts": f"The first to win {BOUTS_TO_WIN} wins the match.", "Strength": "It is added to each roll."},
)

RULESET = Ruleset[Match](
    name="Arm wrestling",
    credit="An example for this manual.",
    primer=PRIMER,
    die=6,
    example_title="At the inn",
    example=WrestleSetup((Wrestler(id="ogre", name="Ogre", strength=2), Wrestler(id="imp", name="Imp", strength=1))),
    sheet=Wrestler,
    view_type=Match,
    outcome_type=WrestleOutcome,
    blank=Match(),
    chapters=[BOUTS],
    standing=standing,
    view=lambda state, viewer: state,
    prompt=prompt,
    board=board,
)
