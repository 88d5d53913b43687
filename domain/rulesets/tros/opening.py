"""Who speaks first, the starting pools, and the Position roll."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import asdict, replace

from domain.cast import changed
from domain.dice import MAX_DICE
from domain.messages import Act, Event, Viewer, aloud
from domain.refusals import Refused, require_distinct
from domain.ruleset import Bar, Chapter, Headline, Move, Trial, Turn
from domain.rulesets.tros.maneuvers import dice_param, require_dice, roll_pool
from domain.rulesets.tros.setup import Circumstance, Count, Options, TrosSetup
from domain.rulesets.tros.state import Arguer, Argument, Listener
from domain.rulesets.tros.tables import POSITION_TN
from domain.text import counted

ROLLS_FOR_THE_FIRST_WORD: Final = 3


class Position(Act, tag="tros.position"):
    """Before the first maneuver, the one who does not speak first rolls any number of their dice."""

    dice: Count = 0


class Started(Event, tag="tros.started"):
    """Both sides wrote down their goals."""

    participants: tuple[Arguer, ...]
    listener: Listener | None
    circumstances: tuple[Circumstance, ...]
    options: Options

    def apply(self, state: Argument) -> Argument:
        return Argument(self.participants, self.listener, self.circumstances, self.options)


class SpeakerChosen(Event, tag="tros.speaker_chosen"):
    """It was settled who speaks first, and so what the starting pools are."""

    speaker: str
    pool: int
    other_pool: int

    def apply(self, state: Argument) -> Argument:
        other = state.opponent(self.speaker).id
        state = changed(changed(state, self.speaker, pool=self.pool), other, pool=self.other_pool)
        return replace(state, speaker=other)


class Positioned(Event, tag="tros.positioned"):
    """The Position roll was made."""

    participant: str
    pool: int
    successes: int

    def apply(self, state: Argument) -> Argument:
        state = changed(state, self.participant, pool=self.pool, successes=self.successes)
        return replace(state, phase="first_maneuver", speaker=state.opponent(self.participant).id)


def start(turn: Turn[Argument], setup: TrosSetup) -> None:
    if len(setup.participants) != 2:
        raise Refused("not_a_duel", f"An argument has two participants, not {len(setup.participants)}.")
    first, second = (Arguer(**asdict(sheet)) for sheet in setup.participants)
    listener = Listener(**asdict(setup.audience)) if setup.audience else None
    require_distinct(each.id for each in (first, second, listener) if each)
    text = f"{first.name} and {second.name} argue{f' before {listener.name}' if listener else ''}."
    turn.emit(Started((first, second), listener, setup.circumstances, setup.options, **aloud(text)))
    speaker = turn.state.arguer(setup.first_speaker) if setup.first_speaker else _first_word(turn, first, second)
    other = turn.state.opponent(speaker.id)
    pool, other_pool = speaker.wits + speaker.social, other.wits + other.social + other.willpower
    text = f"{speaker.name} speaks first, with a pool of {pool}; {other.name} has {other_pool}."
    turn.emit(SpeakerChosen(speaker.id, pool, other_pool, **aloud(text)))


def warnings(setup: TrosSetup) -> Iterator[str]:
    for sheet in setup.participants:
        if not sheet.skills:
            yield f"{sheet.name} has no skills, and so can never deal a blow."


def _first_word(turn: Turn[Argument], first: Arguer, second: Arguer) -> Arguer:
    for _ in range(ROLLS_FOR_THE_FIRST_WORD):
        one = roll_pool(turn, first, first.wits, second.social, "first_word")
        other = roll_pool(turn, second, second.wits, first.social, "first_word")
        if one != other:
            return first if one > other else second
    return first


def position(turn: Turn[Argument], command: Position) -> None:
    arguer = turn.state.arguer(command.actor)
    if turn.state.phase != "position":
        raise Refused("wrong_phase", "The time for the Position roll has passed.")
    if turn.state.speaker != arguer.id:
        raise Refused("not_your_turn", f"{arguer.name} speaks first, and so makes no Position roll.")
    require_dice(arguer, command.dice, arguer.pool)
    successes = roll_pool(turn, arguer, command.dice, POSITION_TN, "position")
    text = f"{arguer.name} takes a position of {counted(successes, 'success', 'successes')}."
    turn.emit(Positioned(arguer.id, arguer.pool - command.dice, successes, **aloud(text)))


def moves(state: Argument, viewer: Viewer) -> Iterator[Move]:
    if state.phase == "position" and state.speaker:
        pool = state.arguer(state.speaker).pool
        help = (
            f"Roll dice from your pool; each {POSITION_TN} or more is a success that the first speaker must beat."
            " Dice that you keep stay in the pool for your maneuvers."
        )
        yield Move("Position roll", Position(state.speaker, min(pool // 2, MAX_DICE)), (dice_param(pool),), help=help)


def position_odds(view: Argument, command: Position) -> Iterator[Trial[Argument]]:
    some = Headline("At least one success")

    def play(turn: Turn[Argument]) -> Iterator[Headline | Bar]:
        position(turn, command)
        successes = turn.state.arguer(command.actor).successes
        yield Bar("Successes", successes)
        if successes:
            yield some

    yield Trial(view, [some], play)


CHAPTER: Final = Chapter[Argument](
    rules={TrosSetup: start, Position: position},
    events=[Started, SpeakerChosen, Positioned],
    moves=moves,
    odds={Position: position_odds},
    glossary={
        "Goal": "What this character wants the other to do. The loser of the argument does it.",
        "Pool": "The dice that this character has left to spend on maneuvers. Most maneuvers refresh it first.",
        "Position": f"The roll, at TN {POSITION_TN}, that gives the first speaker something to beat.",
        "Social": "Presence and charm. It is part of the starting pool, and some maneuvers refresh by it.",
        "Willpower": "The dice rolled to resist each blow. One success is enough.",
        "Wits": "Quickness of mind. It is part of the starting pool, and some maneuvers refresh by it.",
    },
)
