"""An argument as it stands. Nothing in it is secret, so the state is its own view."""

from typing import Literal, Self

from msgspec.structs import replace

from domain.cast import member_of
from domain.messages import Message, Outcome, State, View
from domain.ruleset import Standing
from domain.rulesets.tros.setup import AudienceSheet, Circumstance, Options, TrosSheet
from domain.rulesets.tros.tables import ManeuverName

Result = Literal["won", "tied", "lost", "uncontested"]
Grade = Literal["quick", "complete", "victory", "slim"]
Concession = Literal["none", "minor", "major"]


class Spoken(Message):
    """A participant's last maneuver. A Repeat counts as the maneuver that it repeated."""

    maneuver: ManeuverName
    target: str
    result: Result


class Judgement(Message):
    """The GM's word on a participant's next maneuver."""

    modifier: int = 0
    circumstances: tuple[Circumstance, ...] | None = None


class Arguer(TrosSheet, kw_only=True):
    """A participant, with their Argument Pool, the blows that they took and the successes before them."""

    pool: int = 0
    blows: int = 0
    successes: int = 0
    cornered: bool = False
    banned: tuple[ManeuverName, ...] = ()
    refresh_stopped: bool = False
    last: Spoken | None = None
    judgement: Judgement | None = None


class Listener(AudienceSheet, kw_only=True):
    """The Audience, with all its blows, and with those of each speaker if they are counted apart."""

    blows: int = 0
    blows_by: dict[str, int] = {}

    def blows_from(self, by: str | None) -> int:
        return self.blows_by.get(by, 0) if by else self.blows

    def with_blows(self, blows: int, by: str | None) -> Self:
        blows_by = self.blows_by | {by: blows} if by else {}
        return replace(self, blows=sum(blows_by.values()) or blows, blows_by=blows_by)


class Proposal(Message):
    """A concession that awaits the other side's answer."""

    by: str
    terms: str


class TrosOutcome(Outcome, tag="tros", omit_defaults=True):
    """`winner`, `grade` and `concession` are set when someone is convinced, and `terms` once they are agreed."""

    result: Literal["convinced", "broke_off", "escalated", "called_off"]
    winner: str | None
    grade: Grade | None
    concession: Concession | None
    terms: str | None = None


class Argument(State, View, tag="tros"):
    """`speaker` is who must act: at first the one who makes the Position roll."""

    participants: tuple[Arguer, ...] = ()
    audience: Listener | None = None
    circumstances: tuple[Circumstance, ...] = ()
    options: Options = Options()
    phase: Literal["position", "first_maneuver", "maneuvers", "concession", "over"] = "position"
    speaker: str | None = None
    proposal: Proposal | None = None
    outcome: TrosOutcome | None = None

    def arguer(self, id: str) -> Arguer:
        return member_of(self.participants, id)

    def opponent(self, id: str) -> Arguer:
        first, second = self.participants
        return second if first.id == id else first


def standing(state: Argument) -> Standing:
    awaited = [state.speaker] if state.speaker else []
    if state.phase == "concession":
        awaited = [each.id for each in state.participants if not state.proposal or each.id != state.proposal.by]
    return Standing(state.participants, awaited, False, state.outcome, state.phase == "over")
