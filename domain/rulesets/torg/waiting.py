"""Who is awaited, and for what. It is all read from the `Table`, so that a wait never hints at a hand."""

from collections.abc import Iterable, Sequence
from typing import Final, Literal, NamedTuple

from domain.messages import Act, Command, Viewer
from domain.refusals import Refused, over
from domain.ruleset import Standing
from domain.rulesets.torg.state import Attempt, Combatant, Seizure, Table
from domain.rulesets.torg.tables import AS_POSSIBILITY, GLORIOUS, MECHANICS, RAISED_BY, Card, Result, Side, bonus
from domain.text import Id, listed

Stage = Literal[
    "cancel", "roll", "report", "boost", "resist", "steal", "ante", "discard", "deal", "flip", "act", "lull", "over"
]
INFLUENCE: Final = ("cancel", "boost", "resist")
CALM: Final = ("act", "lull")
_FOR_THE_GM: Final = ("report", "steal", "deal", "flip", "lull")
_DEEDS: Final[dict[Stage, str]] = {
    "cancel": "to cancel the extra die or allow it",
    "roll": "to roll the extra die",
    "report": "to report the new total",
    "boost": "to add to the roll or let it stand",
    "resist": "to resist the roll or let it stand",
    "steal": "to steal a card or decline",
    "ante": "to ante or let the card go",
    "discard": "to give up cards",
    "deal": "to name the cards that were drawn",
    "flip": "to flip a new conflict card",
    "act": "to act",
    "lull": "to begin a round",
}


class Decline(Act, tag="torg.decline"):
    """Say no to what one is asked: to influence an action, to cancel, to ante, to discard more, to pool, or to act.

    With a `stage`, it is refused at any other, and so cannot answer a later question by mistake.
    """

    stage: Stage | None = None


class Pass(Command, tag="torg.pass"):
    """The GM passes for all who are awaited, or for one of them, or declines to steal.

    With a `stage`, it is refused at any other.
    """

    participant: Id | None = None
    stage: Stage | None = None


class Wait(NamedTuple):
    stage: Stage
    who: tuple[Combatant, ...] = ()

    def includes(self, id: str) -> bool:
        return any(each.id == id for each in self.who)

    def played_by(self, viewer: Viewer) -> list[Combatant]:
        return [each for each in self.who if viewer.plays(each.id)]

    def require(self, *stages: Stage) -> "Wait":
        if self.stage not in stages:
            raise self.refusal()
        return self

    def require_of(self, who: Combatant) -> "Wait":
        if not self.includes(who.id):
            raise self.refusal("not_your_turn")
        return self

    def refusal(self, code: str = "wrong_phase") -> Refused:
        if self.stage == "over":
            return over("conflict")
        return Refused(code, f"The table is waiting for {self.in_words()}.")

    def in_words(self) -> str:
        if self.stage in _FOR_THE_GM:
            return f"the GM {_DEEDS[self.stage]}"
        return f"{some_names(self.who)} {_DEEDS[self.stage]}"


def some_names(cast: Sequence[Combatant]) -> str:
    names = [each.name for each in cast]
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"])


def waiting(table: Table) -> Wait:
    if table.outcome:
        return Wait("over")
    if table.attempt:
        return _influencing(table, table.attempt)
    if table.theft:
        return Wait("ante", (table.character(table.theft.victim),)) if table.theft.card else Wait("steal")
    heroes = table.present(Side.HEROES)
    if sorting := tuple(each for each in heroes if each.errand):
        return Wait("discard", sorting)
    if any(each.owed for each in heroes):
        return Wait("deal")
    if table.round and table.round.seized is Seizure.FLIP:
        return Wait("flip")
    for side in table.round.order if table.round else ():
        if ready := tuple(each for each in table.present(side) if each.actions):
            return Wait("act", ready)
    return Wait("lull", tuple(each for each in heroes if each.to_pool and each.hand_size))


def require(table: Table, *stages: Stage, of: str | None = None) -> Wait:
    """Refuse unless play is at one of these stages, and waits for the participant `of`."""
    wait = waiting(table).require(*stages)
    return wait.require_of(table.character(of)) if of else wait


def require_under_way(table: Table) -> None:
    if table.outcome:
        raise over("conflict")


def _influencing(table: Table, attempt: Attempt) -> Wait:
    """The actor's side has its say, and then the target of a success."""

    def able(stage: Stage, cast: Iterable[Combatant]) -> Wait:
        has_means = (each for each in cast if may_spend(attempt, each, stage) or usable(table, attempt, each, stage))
        return Wait(stage, tuple(each for each in has_means if each.id not in attempt.passed))

    target = table.character(attempt.target)
    if attempt.pending == "roll":
        return Wait("roll", (table.character(attempt.actor),))
    if attempt.pending:
        return able("cancel", [target]) if attempt.pending == "cancel" else Wait("report")
    boosting = able("boost", table.present(target.side.other))
    return boosting if boosting.who else able("resist", [] if attempt.result is Result.FAILURE else [target])


def may_spend(attempt: Attempt, who: Combatant, stage: Stage) -> bool:
    spender = {"boost": attempt.actor, "cancel": attempt.target}.get(stage)
    return who.id == spender and who.possibilities > 0 and who.id not in attempt.spent


def usable(table: Table, attempt: Attempt, who: Combatant, stage: Stage) -> list[Card]:
    """The cards in someone's pool that bear on the open action at this stage."""
    raising = RAISED_BY[MECHANICS[attempt.action].attribute]
    own = [raising, Card.ACTION, Card.COUP_DE_GRACE, *AS_POSSIBILITY, Card.SECOND_CHANCE]
    cards = {
        "cancel": [*AS_POSSIBILITY],
        "resist": [raising, Card.OPPONENT_FAILS],
        "boost": own + [Card.GLORY] * _glorious(attempt) if who.id == attempt.actor else [Card.SUPPORTER],
    }
    return [] if table.confused else [card for card in cards[stage] if card in who.pool]


def _glorious(attempt: Attempt) -> bool:
    if attempt.reported is None:
        return attempt.die >= GLORIOUS
    return attempt.reported - attempt.value >= bonus(GLORIOUS)


def standing(table: Table) -> Standing:
    stage, who = waiting(table)
    for_the_gm = stage in _FOR_THE_GM or (stage in CALM and table.unopposed is not None)
    return Standing(table.participants, [each.id for each in who], for_the_gm, table.outcome, stage == "over")
