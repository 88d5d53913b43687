"""What a seat is shown: the villains, the deck and the conflict card, whatever is pending, and the heroes' cards."""

from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from domain.board import Area, Maybe, Piece, cards, character, number, pile, slip, tag
from domain.messages import View, Viewer
from domain.rulesets.torg.actions import total_parts
from domain.rulesets.torg.state import Attempt, Combatant, Drama, Round, Seizure, Table, Theft, TorgOutcome
from domain.rulesets.torg.stealing import best_revenge, success_steals
from domain.rulesets.torg.tables import (
    BANDS,
    IGNORED,
    Attribute,
    Card,
    Cards,
    Condition,
    Fortune,
    Result,
    Side,
    Skill,
    bonus,
)
from domain.rulesets.torg.waiting import CALM, Stage, some_names, waiting
from domain.text import because, capitalised, counted, listed, signed


class TorgView(Table, View, tag="torg", tag_field="ruleset", kw_only=True):
    """All that is face up, the `hands` that this seat may see, and the size of the draw pile.

    `stage` is what the table waits for. `total` and `result` are those of the open `attempt` so far.
    """

    stage: Stage
    hands: dict[str, Cards]
    draw_pile: int
    total: int | None
    result: Result | None


def view(state: Drama, viewer: Viewer) -> TorgView:
    return TorgView(
        **state.face_up,
        stage=waiting(state).stage,
        hands={hero: hand for hero, hand in state.hands.items() if viewer.sees(state.holder(hero))},
        draw_pile=sum(state.pile.values()),
        total=state.attempt.total if state.attempt else None,
        result=state.attempt.result if state.attempt else None,
    )


def prompt(view: TorgView) -> str:
    if view.outcome:
        return _ending(view.outcome)
    wait = waiting(view)
    if wait.stage in CALM and (side := view.unopposed):
        return f"No {side.other} are in the scene: waiting for the GM to end the conflict, or to bring someone in."
    if wait.stage == "lull" and wait.who:
        return f"Waiting for {some_names(wait.who)} to move a card to the pool, and for {wait.in_words()}."
    return f"Waiting for {wait.in_words()}{_about(view)}."


def _ending(outcome: TorgOutcome) -> str:
    ending = f"The {outcome.winner} win" if outcome.winner else "The conflict ends with no winner"
    return f"{ending} after {counted(outcome.scenes, 'scene')}{because(outcome.reason)}"


def _about(view: TorgView) -> str:
    if attempt := view.attempt:
        whose = f"{view.member(attempt.actor).name}'s {attempt.action.label}"
        return f" ({whose}: {attempt.total} against {attempt.difficulty})"
    if theft := view.theft:
        victim = view.member(theft.victim).name
        return (
            f" ({theft.card.label} was stolen)" if theft.card else f" (the {theft.action.label} on {victim} succeeded)"
        )
    return ""


def board(view: TorgView) -> Iterator[Area]:
    yield _side(view, Side.VILLAINS)
    scene = "The table" if view.outcome else f"{view.scene.label} scene {view.scene_number}"
    yield Area(scene, list(_middle(view)), term="Scene", style="centre")
    yield _side(view, Side.HEROES)


def _side(view: TorgView, side: Side) -> Area:
    return Area(side.label, [_character(view, each) for each in view.participants if each.side is side])


def _character(view: TorgView, who: Combatant) -> Piece:
    if not who.present:
        return character(who.id, who.name, tag("Out of the scene"), out=True)
    return character(
        who.id,
        who.name,
        number("Possibilities", who.possibilities, style="coins") if who.possibility_rated else tag("Ord"),
        who.members > 1 and tag(f"Mob of {who.members}", term="Members"),
        tag(f"{counted(who.actions, 'action')} left", "good", term="Actions") if who.actions else None,
        tag(f"Shock {who.shock}", "bad", term="Shock") if who.shock else None,
        *(tag(each.label, "good" if each is Condition.UP else "bad") for each in who.conditions),
        tag(f"Defending {who.guard:+}", "good", term="Defend") if who.guard else None,
        None if who.difficulty is None else number("Next difficulty", who.difficulty, term="Difficulty"),
        *(_holdings(view, who) if who.side is Side.HEROES else ()),
        number("Defense", who.passive_defense + who.guard),
        *(number(each.label, who.skills[each]) for each in Skill if who.skills.get(each)),
        *(number(each.label, getattr(who, each), detail=True) for each in Attribute),
        style="blue" if who.side is Side.HEROES else "red",
    )


def _holdings(view: TorgView, hero: Combatant) -> Iterator[Maybe]:
    hand = view.hands.get(hero.id, ())
    yield cards("Hand", [card.label for card in hand], hero.hand_size - len(hand))
    yield cards("Pool", [card.label for card in hero.pool])
    if hero.in_play:
        yield cards("In play", [card.label for card in hero.in_play])
    if hero.to_pool and hero.hand_size:
        yield tag(f"May pool {counted(hero.to_pool, 'card')}", term="Pool")
    if errand := hero.errand:
        duty = "Must discard" if errand.cause == "scene_end" else "May give up"
        yield tag(f"{duty} {counted(errand.left, 'card')}", term="Hand")
    if hero.owed:
        yield tag(f"{counted(hero.owed, 'card')} to draw", term="Hand")
    if offer := hero.offer:
        yield tag(f"Offers {view.member(offer.partner).name} {offer.give.label} for {offer.take.label}", term="Trade")


def _middle(view: TorgView) -> Iterator[Piece]:
    yield _stack("/draw", "Draw pile", view.draw_pile)
    if view.round:
        yield _conflict_card(view.round)
    yield _stack("/discards", "Discards", len(view.discards), view.just_discarded)
    if view.attempt:
        yield _open_action(view, view.attempt)
    if view.theft:
        yield _theft(view, view.theft, "/steal", "Steal")
    for nth, ante in enumerate(view.antes, 1):
        yield _theft(view, ante, f"/ante-{nth}", "Ante")
    if view.untold and not view.outcome:
        untold = (tag(each, term=each.partition(" against ")[0]) for each in view.untold)
        yield slip("/untold", "To be described", *untold, term="To be described")


def _stack(id: str, label: str, size: int, top: Card | None = None) -> Piece:
    stack = cards("Cards", [top.label] if top else [], size - bool(top), term=label, style="stack")
    text = counted(size, "card") + (f", with {top.label} just discarded" if top else "")
    return pile(id, label, replace(stack, text=text), term=label)


def _conflict_card(round: Round) -> Piece:
    line = round.line
    return slip(
        "/round",
        f"Round {round.number}",
        tag(
            f"Initiative: {line.initiative.label}",
            "good" if line.initiative is Side.HEROES else "bad",
            term="Initiative",
        ),
        *(_fortune(side, line.of(side)) for side in Side),
        tag(f"Approved: {listed(each.label for each in round.approved)}", term="Approved"),
        round.seized is Seizure.KEEP and tag("Kept for the next round", term="Seize Initiative"),
        round.seized is Seizure.FLIP and tag("To be replaced", term="Seize Initiative"),
        term="Conflict card",
        style="conflict-card",
    )


def _fortune(side: Side, fortune: Fortune) -> Maybe:
    if fortune in IGNORED:
        return tag(f"{side.label}: {fortune.label} (ignored)", term="Ignored")
    return fortune is not Fortune.NONE and tag(f"{side.label}: {fortune.label}", term=fortune.label)


def _open_action(view: TorgView, attempt: Attempt) -> Piece:
    actors = some_names([view.member(each) for each in (attempt.actor, *attempt.helpers)])
    result = attempt.result
    return slip(
        "/action",
        f"{attempt.action.label} by {actors} against {view.member(attempt.target).name}",
        *(
            replace(number(capitalised(why), value, signed(value), term=term), text=f"{signed(value)} for {why}")
            for value, why, term in total_parts(view, attempt)
        ),
        number("Total", attempt.total, style="total"),
        tag(f"Difficulty {attempt.difficulty}", term="Difficulty"),
        tag(f"Effect {attempt.effect:+}", term="Coup de Grace") if attempt.effect else None,
        tag(f"So far: {result.label}", "bad" if result is Result.FAILURE else "good", term=result.label, style="title"),
        success_steals(view, attempt) and tag("A success steals a card", "bad", term="Steal"),
        term=attempt.action.label,
        style="sum",
    )


def _theft(view: TorgView, theft: Theft, id: str, term: str) -> Piece:
    victim, villains = view.member(theft.victim), [view.member(each) for each in theft.villains]
    if not theft.card:
        return slip(id, f"{some_names(villains)} may steal from {victim.name}", term=term)
    label = f"{victim.name}'s ante" if term == "Ante" else f"Stolen from {victim.name}"
    at_stake = tag(f"At stake: {theft.card.label}", term=theft.card.label)
    return slip(id, label, at_stake, *_to_win_back(view, theft), term=term)


def _to_win_back(view: TorgView, theft: Theft) -> Iterator[Maybe]:
    if not (revenge := best_revenge(view, theft)):
        yield tag("The thief has left", "bad", term="Ante")
        return
    total = revenge.difficulty + BANDS[-1]
    die = next(die for die in count(1) if revenge.value + bonus(die) >= total)
    yield tag(f"To win it back: {theft.action.label} {view.member(revenge.target).name} this round", term="Ante")
    yield number("Total needed", total, term="Player's Call")
    yield number("Die needed", die, term="Die")
