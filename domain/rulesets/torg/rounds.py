"""Rounds and scenes: flipping the conflict card, passing, and ending a scene."""

from collections import Counter
from collections.abc import Iterator
from typing import Final, Literal

from msgspec.structs import asdict, replace

from domain.cast import changed
from domain.forms import flag, one_of
from domain.messages import EVERYONE, Command, Event, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Turn
from domain.rulesets.torg.deck import (
    ErrandSet,
    at_random,
    nameable,
    pass_errand,
    refilled_pile,
    require_in_pile,
    require_real_deck,
    set_errand,
    which_card,
)
from domain.rulesets.torg.resolving import call_for_words, fatigued, let_stand, unstacked
from domain.rulesets.torg.state import (
    Combatant,
    Drama,
    Errand,
    Place,
    Round,
    Seizure,
    Status,
    all_changed,
    begun,
    from_pile,
    put,
    take,
)
from domain.rulesets.torg.stealing import forfeit_all, let_go
from domain.rulesets.torg.tables import (
    DEFAULT_DECK,
    FLURRY_ACTIONS,
    HAND,
    Approvals,
    Approved,
    Card,
    Condition,
    Fortune,
    Line,
    SceneKind,
    Side,
    described,
    plus,
)
from domain.rulesets.torg.waiting import CALM, Decline, Stage, require, some_names, waiting

LINGERS: Final = {Fortune.UP: [Condition.UP], Fortune.STYMIED: [Condition.STYMIED]}
WITH_NO_CARD: Final = Line(Side.HEROES), (Approved.ANY,)


class Flip(Command, tag="torg.flip"):
    """The GM begins a round, perhaps typing in its `line` and `approved` actions, or naming a real deck's `card`."""

    card: Card | None = None
    line: Line | None = None
    approved: Approvals | None = None


class EndScene(Command, tag="torg.end_scene"):
    """The GM ends the scene, and says of what kind the next is."""

    next: SceneKind = SceneKind.STANDARD
    villains_leave: bool = False


class RoundBegan(Event, tag="torg.round_began"):
    """A conflict line took effect, and left everyone with these `statuses`. `printing` is its row in the deck list."""

    round: Round
    printing: int | None
    statuses: dict[str, Status]

    def apply(self, state: Drama) -> Drama:
        if self.round.card and not state.round:
            state = from_pile(state, (self.round.card,))
        for who, status in self.statuses.items():
            state = changed(state, who, **asdict(status))
            if state.member(who).defended:
                state = changed(state, who, guard=0, defended=False)
        flipped = state.flipped if self.printing is None else (*state.flipped, self.printing)
        return replace(all_changed(state, to_pool=0, offer=None), round=self.round, flipped=flipped)


class RoundEnded(Event, tag="torg.round_ended"):
    """The conflict card was discarded."""

    def apply(self, state: Drama) -> Drama:
        discards = plus(state.discards, [state.round.card] if state.round and state.round.card else [])
        return replace(all_changed(state, actions=0, to_pool=0, offer=None), round=None, discards=discards, untold=())


class Passed(Event, tag="torg.passed"):
    """A participant gave up their actions for the round. They may still move `to_pool` cards to their pool."""

    participant: str
    to_pool: int

    ends_turn = False

    def apply(self, state: Drama) -> Drama:
        return begun(changed(state, self.participant, actions=0, to_pool=self.to_pool))


class SceneEnded(Event, tag="torg.scene_ended"):
    """Pools returned to hands, and a scene of the kind `next` began."""

    next: SceneKind

    def apply(self, state: Drama) -> Drama:
        for hero in (each for each in state.participants if each.pool):
            state = put(take(state, hero.id, Place.POOL, hero.pool), hero.id, Place.HAND, hero.pool)
        state = all_changed(state, conditions=(), guard=0, defended=False, difficulty=None, offer=None)
        return replace(state, scene=self.next, scene_number=state.scene_number + 1)


class Left(Event, tag="torg.left"):
    """Someone left the scene. A hero keeps their cards."""

    participant: str

    def apply(self, state: Drama) -> Drama:
        idle = {"actions": 0, "to_pool": 0, "guard": 0, "defended": False, "offer": None}
        return changed(state, self.participant, present=False, **idle)


def flip(turn: Turn[Drama], command: Flip) -> None:
    _require_flippable(turn.state, command)
    last = turn.state.round
    number = last.number + (last.seized is not Seizure.FLIP) if last else 1
    before = {each.id: Status(each.shock, each.conditions, 0) for each in turn.state.present()}
    if last and last.seized is Seizure.FLIP:
        before = {id: last.before.get(id, status) for id, status in before.items()}
    forfeit_all(turn)
    if last and last.seized is Seizure.KEEP:
        return _begin(turn, Round(number, last.card, last.line, last.approved, before), None)
    _end_round(turn)
    round, printing = _next_card(turn, command, number)
    return _begin(turn, replace(round, before=before), printing)


def _require_flippable(state: Drama, command: Flip) -> None:
    require(state, *CALM, "flip")
    if command.card:
        require_real_deck(state)
    if (command.line is None) != (command.approved is None):
        raise Refused("half_a_card", "A conflict card that is typed in needs both its `line` and its `approved`.")
    if state.round and state.round.seized is Seizure.KEEP and command != Flip():
        raise Refused("card_kept", "Seize Initiative keeps the conflict card for this round.")


def _next_card(turn: Turn[Drama], command: Flip, number: int) -> tuple[Round, int | None]:
    if command.card:
        require_in_pile(turn, command.card)
    if command.line and command.approved:
        return Round(number, command.card, command.line, tuple(dict.fromkeys(command.approved))), None
    if not refilled_pile(turn):
        return Round(number, None, *WITH_NO_CARD), None
    card = command.card or at_random(turn, turn.state.draw_pile, 1, None, "conflict_card")[0]
    row = _printing(turn, card)
    printing = (turn.state.deck or DEFAULT_DECK)[row]
    return Round(number, card, printing.line(turn.state.scene), printing.approved), row


def _printing(turn: Turn[Drama], card: Card) -> int:
    """Which copy of the card this is: one that has not been flipped since the last shuffle."""
    deck = turn.state.deck or DEFAULT_DECK
    copies = Counter({row: each.count for row, each in enumerate(deck) if each.card is card})
    rows = list((copies - Counter(turn.state.flipped) or copies).elements())
    lines = [described(deck[row].line(turn.state.scene), deck[row].approved) for row in rows]
    if len(set(lines)) == 1:
        return rows[0]
    return rows[lines.index(turn.draw(lines, 1, None, "conflict_line", EVERYONE)[0])]


def _begin(turn: Turn[Drama], round: Round, printing: int | None) -> None:
    statuses = {each.id: _under(round.line.of(each.side), round.before[each.id]) for each in turn.state.present()}
    text = f"Round {round.number}: {described(round.line, round.approved)}."
    turn.emit(RoundBegan(round, printing, statuses, **aloud(text)))
    for side in Side:
        if round.line.of(side) in (Fortune.SETBACK, Fortune.BREAK):
            call_for_words(turn, f"{round.line.of(side).label} against the {side}")


def _under(fortune: Fortune, status: Status) -> Status:
    shock = {Fortune.INSPIRATION: 0, Fortune.FATIGUED: fatigued(status.shock)}.get(fortune, status.shock)
    return Status(shock, unstacked([*status.conditions, *LINGERS.get(fortune, [])]), actions_under(fortune))


def actions_under(fortune: Fortune) -> int:
    return FLURRY_ACTIONS if fortune is Fortune.FLURRY else 1


def _end_round(turn: Turn[Drama]) -> None:
    if turn.state.round:
        turn.emit(RoundEnded(**aloud(f"The conflict card of round {turn.state.round.number} is discarded.")))


def decline(turn: Turn[Drama], command: Decline) -> None:
    stage = require(turn.state, command.stage or waiting(turn.state).stage, of=command.actor).stage
    who = turn.state.character(command.actor)
    if stage == "discard" and who.errand and who.errand.cause == "scene_end":
        raise Refused("must_discard", f"{who.name} must discard down to a hand of four.")
    do_nothing(turn, who, stage)


def do_nothing(turn: Turn[Drama], who: Combatant, stage: Stage) -> None:
    """What happens when someone who is awaited declines, or the GM passes for them."""
    if turn.state.attempt:
        let_stand(turn, who)
    elif turn.state.theft:
        let_go(turn, turn.state.theft)
    elif who.errand:
        pass_errand(turn, who, who.errand)
    elif stage == "act":
        turn.emit(Passed(who.id, who.to_pool, **aloud(f"{who.name} passes.")))
    else:
        turn.emit(Passed(who.id, 0, **aloud(f"{who.name} moves no card to the pool.")))


def end_scene(turn: Turn[Drama], command: EndScene) -> None:
    require(turn.state, *CALM, "flip")
    forfeit_all(turn)
    _end_round(turn)
    text = f"The scene ends, and pools return to hands. The next is {command.next.label}."
    turn.emit(SceneEnded(command.next, **aloud(text)))
    for villain in turn.state.present(Side.VILLAINS) if command.villains_leave else ():
        turn.emit(Left(villain.id, **aloud(f"{villain.name} leaves.")))
    for hero in turn.state.participants:
        if hero.side is Side.HEROES:
            _back_to_four(turn, hero)


def _back_to_four(turn: Turn[Drama], hero: Combatant) -> None:
    errand = Errand("scene_end", max(hero.hand_size - HAND, 0))
    if hero.present:
        set_errand(turn, hero, errand)
    else:
        turn.emit(ErrandSet(hero.id, errand, **aloud(f"{hero.name} goes back to a hand of four on returning.")))


def moves(state: Drama, viewer: Viewer) -> Iterator[Move]:
    wait = waiting(state)
    if not viewer.gm or wait.stage not in (*CALM, "flip"):
        return
    kind: Literal["play", "override"] = "override" if wait.stage == "act" else "play"
    kept = state.round and state.round.seized is Seizure.KEEP
    deed = "act" if wait.stage == "act" else "pool a card"
    early = f" (yet to {deed}: {some_names(wait.who)})" if wait.who else ""
    help = "Begin a round. Unused actions, chances to pool a card, and open antes are lost."
    yield Move(("Begin the next round" if kept else "Flip a conflict card") + early, Flip(), kind=kind, help=help)
    if not kept:
        for side in Side:
            yield _typed_line(state, side)._replace(kind=kind if state.options.real_deck else "override")
    params = (
        one_of("next", "Next scene", SceneKind, help="Villains lead more often in a Dramatic scene."),
        flag("villains_leave", "The villains leave", help="Take every villain out. They can be brought back."),
    )
    help = f"Pools return to hands, and hands go back to {HAND} cards. The conflict goes on with a new scene."
    yield Move("End the scene", EndScene(), params, kind if state.round else "override", help)


def _typed_line(state: Drama, initiative: Side) -> Move:
    cards = nameable(state)
    params = (
        *([which_card("card", cards, help="The name on the card's other end.", required=True)] if cards else []),
        *(one_of(f"line.{side}", side.label, Fortune, help=f"What the line does to the {side}.") for side in Side),
        one_of("approved.0", "Approved action", Approved, help="The first action that the card approves."),
        one_of("approved.1", "And", Approved, help="The second, or the same again if there is only one."),
    )
    command = Flip(cards[0] if cards else None, Line(initiative), (Approved.ATTACK, Approved.DEFEND))
    help = "Begin a round with a card from a printed deck, or a line of your own."
    return Move(f"Type in a conflict card: {initiative} have the initiative", command, params, help=help)


CHAPTER: Final = Chapter[Drama](
    rules={Flip: flip, Decline: decline, EndScene: end_scene},
    events=[RoundBegan, RoundEnded, Passed, SceneEnded, Left],
    moves=moves,
    glossary={
        "Approved": "The actions that this round rewards. A hero who succeeds at one draws a card. A villain who does"
        " may steal one, if the villains have the initiative and it is not an Attack or Defend.",
        "Conflict card": "The card that is flipped for each round. It gives the initiative, a condition for each side,"
        " and the approved actions.",
        "Initiative": "The side that has it acts first, in any order. Villains steal cards only when they have it.",
        "Scene": "A run of rounds. It is Standard, or Dramatic, where the villains have the initiative more often.",
        "Flurry": f"Everyone on this side has {FLURRY_ACTIONS} actions, and takes them before the other side acts.",
        "Inspiration": "Everyone on this side loses all their shock.",
        "Confused": "This side plays no cards in this round.",
        "Ignored": "A printed card's own Taunt, Test, Trick or Intimidate does nothing. The steal replaces it.",
    },
)
