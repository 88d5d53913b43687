"""A scene with no rules, for ordinary rolls and talk between conflicts, or in a game that Moot does not know."""

from collections.abc import Iterator

from domain.forms import override
from domain.messages import Command, Event, Outcome, Setup, Sheet, State, View, Viewer, aloud
from domain.refusals import over
from domain.ruleset import Chapter, Move, Ruleset, Standing, Turn

PRIMER = """\
A free scene has no rules and no turns. Anyone who plays at the table can roll dice or say something at any time.

Type a roll as you would in any dice tool: 2d6+3, d20, 4d6kh3 to keep the highest three, or 6d10>=7 to count \
successes. Words after a # say what it is for. Every roll is on record, and the GM can put a disputed one right."""


class FreeSetup(Setup, tag="free"):
    """A scene with no rules."""


class FreeOutcome(Outcome, tag="free"):
    """The GM ended the scene."""


class Scene(State, View, tag="free"):
    """Whether the scene has ended."""

    ended: bool = False


class End(Command, tag="free.end"):
    """End the scene."""


class Ended(Event, tag="free.ended"):
    """The GM ended the scene."""

    def apply(self, state: Scene) -> Scene:
        return Scene(ended=True)


def end(turn: Turn[Scene], command: End) -> None:
    if turn.state.ended:
        raise over("scene")
    turn.emit(Ended(**aloud("The scene ends.")))


def moves(state: Scene, viewer: Viewer) -> Iterator[Move]:
    if not state.ended:
        yield override("End the scene", End(), help="Marks the scene as finished. Its log stays.", final=True)


RULESET = Ruleset[Scene](
    name="Free scene",
    credit="Ordinary rolls and talk, for any game.",
    primer=PRIMER,
    die=20,
    example_title="Free scene",
    example=FreeSetup(),
    sheet=Sheet,
    view_type=Scene,
    outcome_type=FreeOutcome,
    blank=Scene(),
    chapters=[Chapter(rules={FreeSetup: lambda turn, setup: None, End: end}, events=[Ended], moves=moves)],
    standing=lambda state: Standing((), (), False, FreeOutcome() if state.ended else None, state.ended),
    view=lambda state, viewer: state,
    prompt=lambda view: "The scene has ended." if view.ended else "Anyone may roll dice or talk.",
    board=lambda view: (),
)
