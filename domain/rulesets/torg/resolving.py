"""An action that has been rolled: the Possibilities and cards that are spent on it, and then its result."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final

from msgspec.structs import replace

from domain.cast import changed
from domain.forms import flag, for_any_of
from domain.messages import Act, Command, Event, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Bar, Chapter, Headline, Move, Trial, Turn
from domain.rulesets.torg.actions import (
    MAX_TOTAL,
    TOTAL,
    Affected,
    TakeAction,
    Total,
    bonus_bar,
    defend_odds,
    plan,
    require_may_modify,
    rolled,
    shake_off,
    tally,
    with_another_die,
)
from domain.rulesets.torg.deck import draw
from domain.rulesets.torg.setup import MAX_COUNT
from domain.rulesets.torg.state import Attempt, Combatant, Drama, Table, with_possibilities
from domain.rulesets.torg.stealing import at_stake, expose, has_a_choice, let_go, settle_antes, success_steals
from domain.rulesets.torg.tables import (
    AS_POSSIBILITY,
    BANDS,
    CARD_BONUS,
    FATIGUE,
    MECHANICS,
    POSSIBILITY_FLOOR,
    Action,
    Card,
    Condition,
    Result,
    Side,
    bonus,
)
from domain.rulesets.torg.waiting import Decline, Stage, may_spend, require, waiting

MAX_UNTOLD: Final = 8
INFLICTS: Final = {Result.STYMIED: Condition.STYMIED, Result.UNSKILLED: Condition.UNSKILLED}
TIRES: Final = (Result.FATIGUED, Result.SETBACK_AND_FATIGUED)
NEEDS_WORDS: Final = {
    **dict.fromkeys([Result.SETBACK, Result.UP_AND_SETBACK, Result.SETBACK_AND_FATIGUED], Result.SETBACK),
    Result.BREAK: Result.BREAK,
    Result.PLAYERS_CALL: Result.PLAYERS_CALL,
}


class Spend(Act, tag="torg.spend"):
    """Spend a Possibility on one's own open action, for another die.

    If the target can cancel it, `own_die` keeps the die for the actor to roll afterwards, with `torg.roll`. Otherwise
    it is rolled as soon as the target declines.
    """

    own_die: bool = False


class Cancel(Act, tag="torg.cancel"):
    """Spend a Possibility to cancel the one that was just spent against oneself."""


class RollExtraDie(Act, tag="torg.roll"):
    """Roll the die that was bought with `own_die`, now that it has not been cancelled."""


class Report(Command, tag="torg.report"):
    """The GM gives the open action's new total, cards included, after dice were rolled at the table."""

    total: Total


class Influenced(Event, tag="torg.influenced"):
    """The open action changed, by a card or a Possibility."""

    attempt: Attempt

    def apply(self, state: Drama) -> Drama:
        return replace(state, attempt=self.attempt)


class LetStand(Event, tag="torg.let_stand"):
    """A participant will add no more to the open action."""

    participant: str

    ends_turn = False

    def apply(self, state: Drama) -> Drama:
        attempt = open_attempt(state)
        return replace(state, attempt=replace(attempt, passed=(*attempt.passed, self.participant)))


class PossibilitySpent(Event, tag="torg.possibility_spent"):
    """A participant spent a Possibility on a die, or to cancel one."""

    participant: str

    def apply(self, state: Drama) -> Drama:
        return with_possibilities(state, self.participant, -1)


class Resolved(Event, tag="torg.resolved"):
    """The open action had its result. `effect` is what Coup de Grace added to its effect value."""

    participant: str
    action: Action
    target: str
    total: int
    difficulty: int
    result: Result
    effect: int

    def apply(self, state: Drama) -> Drama:
        return replace(state, attempt=None)


class Defended(Event, tag="torg.defended"):
    """An Attack missed someone who was defending, so their Defend succeeded. It lasts to the end of the round."""

    participant: str

    def apply(self, state: Drama) -> Drama:
        return changed(state, self.participant, defended=True)


class NarrationDue(Event, tag="torg.narration_due"):
    """A Setback, Break or Player's Call awaits the GM's words. Play goes on meanwhile."""

    about: str

    def apply(self, state: Drama) -> Drama:
        others = (each for each in state.untold if each != self.about)
        return replace(state, untold=(*others, self.about)[-MAX_UNTOLD:])


def carry_on(turn: Turn[Drama]) -> None:
    """Take each step in which nobody has a say."""
    while (attempt := turn.state.attempt) and (wait := waiting(turn.state)).stage != "report" and not wait.who:
        if wait.stage == "cancel":
            _not_cancelled(turn, attempt)
        else:
            _resolve(turn, attempt)
    if turn.state.theft and not has_a_choice(turn.state, turn.state.theft):
        let_go(turn, turn.state.theft)


# Possibilities and cards.


def open_attempt(table: Table) -> Attempt:
    assert table.attempt
    return table.attempt


def _require_spender(table: Table, id: str, stage: Stage) -> Combatant:
    who = table.character(id)
    if table.attempt and id in table.attempt.spent:
        raise Refused("one_possibility", f"{who.name} has already spent a Possibility on this action.")
    require(table, stage, of=id)
    if not may_spend(open_attempt(table), who, stage):
        raise Refused("no_possibility", f"{who.name} has no Possibility to spend on this action.")
    return who


def spend(turn: Turn[Drama], command: Spend | Cancel) -> None:
    stage: Stage = "boost" if isinstance(command, Spend) else "cancel"
    who, attempt = _require_spender(turn.state, command.actor, stage), open_attempt(turn.state)
    turn.emit(PossibilitySpent(who.id, **aloud(f"{who.name} spends a Possibility.")))
    own_die = isinstance(command, Spend) and command.own_die
    _as_possibility(turn, replace(attempt, spent=(*attempt.spent, who.id)), stage, own_die)


def _as_possibility(turn: Turn[Drama], attempt: Attempt, stage: Stage, own_die: bool) -> None:
    if stage == "cancel":
        _becomes(turn, replace(attempt, pending=None, own_die=False), "The extra die is cancelled.")
    else:
        in_doubt = _can_be_cancelled(turn.state, attempt)
        text = f"It buys another die{', unless it is cancelled' * in_doubt}."
        _becomes(turn, replace(attempt, pending="cancel", own_die=own_die and in_doubt), text)


def _can_be_cancelled(table: Table, attempt: Attempt) -> bool:
    return bool(waiting(replace(table, attempt=replace(attempt, pending="cancel"))).who)


def _not_cancelled(turn: Turn[Drama], attempt: Attempt) -> None:
    if attempt.own_die and attempt.reported is None:
        text = f"{turn.state.member(attempt.actor).name} is to roll the extra die."
        _becomes(turn, replace(attempt, pending="roll", own_die=False), text)
    else:
        _becomes(turn, with_another_die(turn, attempt))


def roll_extra_die(turn: Turn[Drama], command: RollExtraDie) -> None:
    require(turn.state, "roll", of=command.actor)
    _becomes(turn, with_another_die(turn, open_attempt(turn.state)))


def bring_to_bear(turn: Turn[Drama], card: Card, stage: Stage, own_die: bool) -> None:
    """The effect of a card that was just played on the open action."""
    attempt = open_attempt(turn.state)
    match card:
        case _ if card in AS_POSSIBILITY:
            _as_possibility(turn, attempt, stage, own_die)
        case Card.SECOND_CHANCE:
            _becomes(turn, retried(turn, attempt))
        case Card.OPPONENT_FAILS:
            _becomes(turn, replace(attempt, foiled=True), "The action fails, whatever its total.")
        case Card.COUP_DE_GRACE:
            _becomes(turn, replace(attempt, effect=attempt.effect + CARD_BONUS), "The effect value is raised.")
        case Card.GLORY:
            _becomes(turn, attempt, "The deed will be told of.")
        case _ if stage == "resist":
            _becomes(turn, replace(attempt, difficulty=attempt.difficulty + CARD_BONUS))
        case _:
            _becomes(turn, replace(attempt, plus=attempt.plus + CARD_BONUS))


def retried(turn: Turn[Drama], attempt: Attempt) -> Attempt:
    """Second Chance starts afresh: what was spent on the first try is lost."""
    fresh = replace(attempt, plus=0, effect=0, spent=(), passed=())
    return rolled(turn, fresh) if attempt.reported is None else replace(fresh, pending="report")


def let_stand(turn: Turn[Drama], who: Combatant) -> None:
    attempt = open_attempt(turn.state)
    if attempt.pending == "cancel":
        _becomes(turn, attempt, f"{who.name} does not cancel.")
        _not_cancelled(turn, attempt)
    elif attempt.pending == "roll":
        roll_extra_die(turn, RollExtraDie(who.id))
    else:
        turn.emit(LetStand(who.id, **aloud(f"{who.name} lets it stand.")))


def report(turn: Turn[Drama], command: Report) -> None:
    require(turn.state, "report")
    _becomes(turn, replace(open_attempt(turn.state), reported=command.total, plus=0, pending=None))


def _becomes(turn: Turn[Drama], attempt: Attempt, text: str = "") -> None:
    turn.emit(Influenced(attempt, **aloud(text or tally(turn.state, attempt))))


# The result.


def _resolve(turn: Turn[Drama], attempt: Attempt) -> None:
    actor, target, result = turn.state.character(attempt.actor), turn.state.character(attempt.target), attempt.result
    numbers = attempt.total, attempt.difficulty, result, attempt.effect
    effect = f", with {attempt.effect:+} to the effect value" if attempt.effect else ""
    text = f"{actor.name}'s {attempt.action.label} on {target.name}: {result.label}{effect}."
    turn.emit(Resolved(actor.id, attempt.action, target.id, *numbers, **aloud(text)))
    for each in (actor.id, *attempt.helpers):
        shake_off(turn, each)
    _take_effect(turn, actor, target, result)
    settle_antes(turn, attempt)
    if result is not Result.FAILURE:
        _reward(turn, actor, attempt.action)
    elif attempt.action is Action.ATTACK and target.guard and not target.defended:
        turn.emit(Defended(target.id, **aloud(f"{target.name}'s Defend succeeds.")))
        _reward(turn, target, Action.DEFEND)
    expose(turn, attempt)


def _take_effect(turn: Turn[Drama], actor: Combatant, target: Combatant, result: Result) -> None:
    if result in INFLICTS:
        _affect(turn, target, INFLICTS[result])
    if result is Result.UP_AND_SETBACK:
        _affect(turn, turn.state.character(actor.id), Condition.UP)
    if result in TIRES:
        text = f"{target.name} takes {FATIGUE} shock."
        turn.emit(Affected(target.id, fatigued(target.shock), target.conditions, **aloud(text)))
    if result in NEEDS_WORDS:
        call_for_words(turn, f"{NEEDS_WORDS[result].label} against {target.name}")


def _affect(turn: Turn[Drama], who: Combatant, condition: Condition) -> None:
    text = f"{who.name} is {condition.label} through their next action."
    turn.emit(Affected(who.id, who.shock, unstacked([*who.conditions, condition]), **aloud(text)))


def _success_draws(table: Table, who: Combatant, action: Action) -> bool:
    return bool(who.side is Side.HEROES and table.round and table.round.approves(action))


def _reward(turn: Turn[Drama], who: Combatant, action: Action) -> None:
    if _success_draws(turn.state, who, action):
        draw(turn, who.id, 1)


def call_for_words(turn: Turn[Drama], about: str) -> None:
    turn.emit(NarrationDue(about, **aloud(f"The GM is to describe the {about}.")))


def fatigued(shock: int) -> int:
    return min(shock + FATIGUE, MAX_COUNT)


def unstacked(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    return tuple(sorted(set(conditions)))


# Moves and odds.


def moves(state: Drama, viewer: Viewer) -> Iterator[Move]:
    if state.attempt and state.attempt.pending == "report":
        help = "The action's dice are rolled at the table. Say what it comes to now."
        yield Move("Report the new total", Report(min(state.attempt.total, MAX_TOTAL)), (TOTAL,), help=help)
    elif state.attempt and state.attempt.pending == "roll":
        help = f"It was not cancelled. Roll a d20, which counts as at least {POSSIBILITY_FLOOR}, and add it."
        actor = state.character(state.attempt.actor)
        yield for_any_of([actor], Move("roll the extra die", RollExtraDie(actor.id), help=help))


def offering_own_die(table: Table, viewer: Viewer, move: Move) -> Move:
    """Another seat's answer cannot bring this seat's faces, so one with real dice is offered to roll afterwards."""
    attempt = open_attempt(table)
    real_dice = (viewer.gm or viewer.physical_dice) and attempt.reported is None
    if not real_dice or viewer.plays(attempt.target) or not _can_be_cancelled(table, attempt):
        return move
    own_die = flag("own_die", "I roll the die myself", help="If it is not cancelled, the table waits for your roll.")
    by_default = table.options.real_deck or not viewer.gm
    return move._replace(command=replace(move.command, own_die=by_default), params=(own_die,))


def reactions(table: Table, viewer: Viewer, who: Combatant, stage: Stage, cards: Iterable[Move]) -> Iterator[Move]:
    """What someone can do about the open action: spend a Possibility, play one of `cards`, or do nothing."""
    able = may_spend(open_attempt(table), who, stage)
    if able and stage == "cancel":
        help = "Spend a Possibility of your own, so that theirs buys no die."
        yield Move("cancel with a Possibility", Cancel(who.id), help=help)
    elif able:
        help = f"Add another die, worth at least {POSSIBILITY_FLOOR}, to your roll. Your target may cancel it."
        yield offering_own_die(table, viewer, Move("spend a Possibility", Spend(who.id), help=help))
    yield from cards
    if stage == "cancel":
        help = f"Spend nothing. They add another die, worth at least {POSSIBILITY_FLOOR}."
        yield Move("do not cancel", Decline(who.id, stage), help=help, declines=True)
    else:
        help = "Spend nothing more on this action, and accept its result."
        yield Move("let it stand", Decline(who.id, stage), help=help, declines=True)


Reroll = Callable[[Turn[Drama], Attempt], Attempt]


def action_odds(view: Table, command: TakeAction) -> Iterator[Trial[Drama]]:
    state = Drama(**view.face_up)
    if command.total is None and command.action in MECHANICS:
        yield _trial(state, plan(state, command), rolled, lambda turn: require_may_modify(turn, command))
    elif command.total is None and command.action is Action.DEFEND:
        yield defend_odds(state, command)


def spend_odds(view: Table, command: Spend) -> Iterator[Trial[Drama]]:
    for trial in open_action_odds(view, "boost", with_another_die):
        _require_spender(view, command.actor, "boost")
        yield trial


def roll_odds(view: Table, command: RollExtraDie) -> Iterator[Trial[Drama]]:
    require(view, "roll", of=command.actor)
    return open_action_odds(view, "roll", with_another_die)


def decline_odds(view: Table, command: Decline) -> Iterator[Trial[Drama]]:
    """What comes of not cancelling."""
    for trial in open_action_odds(view, "cancel", with_another_die):
        require(view, command.stage or "cancel", of=command.actor)
        yield trial


def open_action_odds(view: Table, stage: Stage, roll: Reroll) -> Iterator[Trial[Drama]]:
    """There are none at another stage, or for dice that are rolled at the table."""
    if view.attempt and view.attempt.reported is None and waiting(view).stage == stage:
        yield _trial(Drama(**view.face_up), view.attempt, roll)


def _trial(
    state: Drama, before: Attempt, roll: Reroll, check: Callable[[Turn[Drama]], None] = lambda turn: None
) -> Trial[Drama]:
    actor, target = state.character(before.actor), state.character(before.target)
    steals, staked = success_steals(state, before), at_stake(state, before)
    results = tuple(dict.fromkeys((Result.FAILURE, *MECHANICS[before.action].results)))
    draws = ", and draws a card" * _success_draws(state, actor, before.action)
    rows = {
        Headline(f"{actor.name} succeeds{draws}"): results[1:],
        Headline(f"{actor.name} fails"): results[:1],
    }
    graded = before.action is not Action.ATTACK
    if graded:
        setback = next(at for at, result in enumerate(results) if result in NEEDS_WORDS)
        rows[Headline(f"{target.name} suffers a Setback or worse")] = results[setback:]
        rows[Headline(f"A Player's Call{', which wins the ante back' * bool(staked)}")] = results[-1:]
    if staked:
        rows[Headline("The anted card and Possibility are lost")] = results[:-1]
    if steals:
        rows[Headline(f"The GM may steal a card from {target.name}")] = results[1:]
    keys = {
        "success": results[1:],
        **{result.value: (result,) for result in results},
        "steal": results[1:] if steals else (),
        "won_back": (Result.PLAYERS_CALL,) if staked else (),
    }
    bars = {Bar("Result", at, result.label): (result,) for at, result in enumerate(results) if graded}
    true_for: dict[str | Headline | Bar, tuple[Result, ...]] = dict([*keys.items(), *rows.items(), *bars.items()])

    def play(turn: Turn[Drama]) -> Iterator[str | Headline | Bar]:
        check(turn)
        attempt = roll(turn, before)
        result = attempt.result
        yield from (row for row, among in true_for.items() if result in among)
        if not graded:
            yield bonus_bar("Total", attempt.value + attempt.plus, bonus(attempt.die))

    return Trial(state, list(true_for), play)


CHAPTER: Final = Chapter[Drama](
    rules={Spend: spend, Cancel: spend, RollExtraDie: roll_extra_die, Report: report},
    events=[Influenced, LetStand, PossibilitySpent, Resolved, Defended, NarrationDue],
    moves=moves,
    odds={TakeAction: action_odds, Spend: spend_odds, RollExtraDie: roll_odds, Decline: decline_odds},
    glossary={
        "Possibilities": f"Spend one after your roll to add a die worth at least {POSSIBILITY_FLOOR}, or to cancel an"
        " enemy's, once for each action. One can also be anted on a stolen card.",
        "Shock": "Fatigue and stun. Moot keeps the count, and the GM says when it is too much.",
        "Failure": "The total is below the difficulty, and nothing happens.",
        "Hit": "The Attack lands. The table settles the damage.",
        "Fatigued": f"Takes {FATIGUE} shock.",
        "Stymied": "On their next action, the first die that would roll again does not.",
        "Unskilled": "On their next action, a die rolls again only as it would if they lacked the skill.",
        "Up": "Their next action has an extra die, which cannot be cancelled.",
        "Setback": "Something goes wrong for them. The GM says what.",
        "Break": "Their nerve breaks, and they may flee or give in. The GM says how.",
        "Up and Setback": "The one who acted is Up, and the target suffers a Setback.",
        "Setback and Fatigued": f"The target suffers a Setback, and takes {FATIGUE} shock.",
        "Player's Call": f"The best result, at {BANDS[-1]} or more above the difficulty: the target does just what the"
        " actor wanted. Only this wins an ante back.",
    },
)
