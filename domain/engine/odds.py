"""Exact odds: the rules of play, run once for every way that their dice can be read."""

from collections.abc import Iterable, Sequence
from typing import Any, Final, Generic, NamedTuple

from domain.dice import CUT_OFF, Dice, Reading
from domain.engine.conflict import Conflict
from domain.engine.turn import require_gm, rule_for
from domain.messages import Audience, Command, Event, Sheet, Viewer, tag_of
from domain.refusals import Refused
from domain.ruleset import Ruleset, S, Trial

MAX_BRANCHES: Final = 10_000


class Odds(NamedTuple):
    chances: dict[str, float]
    cut_off: float
    """The chance that is not accounted for, because it lies in runs of dice too unlikely to follow."""


class Branch(NamedTuple):
    readings: tuple[Any, ...]
    chance: float


def odds(conflict: Conflict, viewer: Viewer, command: Command) -> Odds:
    """The ruleset is handed the viewer's view and no state, so its odds cannot leak."""
    ruleset = conflict.ruleset
    rule_for(ruleset, command)
    trials = list(ruleset.trials(ruleset.view(conflict.game, viewer), command))
    if not trials:
        raise Refused("no_odds", f"There are no odds to give for this {tag_of(command)}.")
    return weigh(ruleset, trials, viewer.gm)


def weigh(ruleset: Ruleset[S], trials: Iterable[Trial[S]], gm: bool) -> Odds:
    chances: dict[str, float] = {}
    cut_off, turn = 0.0, ScriptedTurn(ruleset, gm)
    for trial in trials:
        chances |= dict.fromkeys(trial.labels, 0.0)
        unseen = 1.0
        for labels, chance in turn.every_way(trial):
            unseen -= chance
            for label in labels:
                chances[label] = chances.get(label, 0.0) + chance
        cut_off = max(cut_off, unseen)
    return Odds({label: min(round(chance, 12), 1.0) for label, chance in chances.items()}, round(cut_off, 13))


class ScriptedTurn(Generic[S]):
    """Gives a rule scripted readings. Where the script ends it takes one reading, and queues the others."""

    def __init__(self, ruleset: Ruleset[S], gm: bool) -> None:
        self.state, self.origin = ruleset.blank, 0
        self._evolve, self._gm, self._runs = ruleset.evolve, gm, 0
        self._known: dict[Dice[Any], list[tuple[Any, float]]] = {}
        self._branches: list[Branch] = []
        self._branch, self._rolls = Branch((), 1.0), 0

    def every_way(self, trial: Trial[S]) -> Iterable[tuple[set[str], float]]:
        self._branches = [Branch((), 1.0)]
        while self._branches:
            self.state, self._branch, self._rolls = trial.state, self._branches.pop(), 0
            self._runs += 1
            if self._runs + len(self._branches) > MAX_BRANCHES:
                raise Refused("odds_too_large", f"These dice can fall in more than {MAX_BRANCHES:,} ways that matter.")
            yield set(trial.play(self)), self._branch.chance

    def emit(self, event: Event) -> None:
        self.state = self._evolve(self.state, event)

    def roll(self, dice: Dice[Reading], who: Sheet | None, purpose: str, audience: Audience) -> Reading:
        readings, chance = self._branch
        if self._rolls == len(readings):
            self._branch, *others = [Branch((*readings, each), chance * share) for each, share in self._chances(dice)]
            self._branches += [branch for branch in others if branch.chance >= CUT_OFF]
        self._rolls += 1
        reading: Reading = self._branch.readings[self._rolls - 1]
        return reading

    def draw(
        self, pile: Sequence[str], count: int, who: Sheet | None, purpose: str, audience: Audience
    ) -> tuple[str, ...]:
        raise Refused("no_odds", "Odds are given for dice, and not for cards.")

    def require_gm(self, deed: str) -> None:
        require_gm(self._gm, deed)

    def _chances(self, dice: Dice[Reading]) -> list[tuple[Reading, float]]:
        """The likeliest reading comes first, so that the run in hand is never one to cut off."""
        if dice not in self._known:
            self._known[dice] = sorted(dice.chances().items(), key=lambda item: -item[1])
        return self._known[dice]
