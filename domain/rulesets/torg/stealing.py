"""The house rule: villains steal cards, and heroes ante to win them back."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from domain.forms import for_any_of, someone
from domain.messages import Act, Command, Event, Told, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Headline, Move, Trial, Turn
from domain.rulesets.torg.actions import TakeAction, rolled, unrolled
from domain.rulesets.torg.deck import at_random, require_cards, require_real_deck, which_card
from domain.rulesets.torg.state import (
    Attempt,
    Combatant,
    Drama,
    Place,
    Table,
    Theft,
    onto_discards,
    put,
    take,
    with_possibilities,
)
from domain.rulesets.torg.tables import BANDS, Action, Card, Result, Side, named
from domain.rulesets.torg.waiting import Decline, Pass, require, waiting
from domain.text import listed


class Steal(Command, tag="torg.steal"):
    """The GM takes a named `card` from the pool, or one at random from the hand (named only with a real deck)."""

    source: Place
    card: Card | None = None


class Ante(Act, tag="torg.ante"):
    """Stake a Possibility on winning back the card that was just stolen."""


class Exposed(Event, tag="torg.exposed"):
    """A villain's success lets the GM steal a card."""

    theft: Theft

    def apply(self, state: Drama) -> Drama:
        return replace(state, theft=self.theft)


class Spared(Event, tag="torg.spared"):
    """No card was stolen."""

    def apply(self, state: Drama) -> Drama:
        return replace(state, theft=None)


class Stolen(Event, tag="torg.stolen"):
    """The GM took a hero's card, which is now public."""

    participant: str
    card: Card
    source: Place

    def apply(self, state: Drama) -> Drama:
        assert state.theft
        theft = replace(state.theft, card=self.card, source=self.source)
        return replace(take(state, self.participant, self.source, (self.card,)), theft=theft)


class Surrendered(Event, tag="torg.surrendered"):
    """The stolen card was discarded, with no ante."""

    participant: str
    card: Card

    def apply(self, state: Drama) -> Drama:
        return replace(onto_discards(state, (self.card,)), theft=None)


class Anted(Event, tag="torg.anted"):
    """The hero marked off a Possibility, and the stolen card was set aside."""

    ante: Theft

    def apply(self, state: Drama) -> Drama:
        return replace(with_possibilities(state, self.ante.victim, -1), theft=None, antes=(*state.antes, self.ante))


class WonBack(Event, tag="torg.won_back"):
    """An anted card returned to where it was, and the Possibility with it."""

    ante: Theft

    def apply(self, state: Drama) -> Drama:
        assert self.ante.card and self.ante.source
        state = put(_without(state, self.ante), self.ante.victim, self.ante.source, (self.ante.card,))
        return with_possibilities(state, self.ante.victim, 1)


class Forfeited(Event, tag="torg.forfeited"):
    """An anted card was discarded, and the Possibility lost."""

    ante: Theft

    def apply(self, state: Drama) -> Drama:
        assert self.ante.card
        return onto_discards(_without(state, self.ante), (self.ante.card,))


def _without(state: Drama, ante: Theft) -> Drama:
    at = state.antes.index(ante)
    return replace(state, antes=state.antes[:at] + state.antes[at + 1 :])


# The steal.


def success_steals(table: Table, attempt: Attempt) -> bool:
    """Whether this action lets the GM steal if it succeeds."""
    round, target = table.round, table.character(attempt.target)
    return bool(
        round
        and round.line.initiative is Side.VILLAINS
        and round.approves(attempt.action)
        and (attempt.action is not Action.ATTACK or table.options.steal_on_attack)
        and (target.hand_size or target.pool)
    )


def expose(turn: Turn[Drama], attempt: Attempt) -> None:
    if attempt.result is not Result.FAILURE and success_steals(turn.state, attempt):
        theft = Theft(attempt.target, (attempt.actor, *attempt.helpers), attempt.action)
        turn.emit(Exposed(theft, **aloud(f"The GM may steal a card from {turn.state.hero(theft.victim).name}.")))


def steal(turn: Turn[Drama], command: Steal) -> None:
    require(turn.state, "steal")
    assert turn.state.theft
    victim = turn.state.hero(turn.state.theft.victim)
    card = _loot(turn, victim, command.source, command.card)
    text = f"The GM steals {card.label} from {victim.name}'s {command.source}."
    if card is Card.RALLY:
        text += " An evil laugh is in order."
    turn.emit(Stolen(victim.id, card, command.source, **aloud(text)))


def _loot(turn: Turn[Drama], victim: Combatant, source: Place, card: Card | None) -> Card:
    if source is Place.IN_PLAY or (source is Place.POOL and card in victim.in_play and card not in victim.pool):
        raise Refused("protected_card", "An active subplot, a played Connection and a played Escape cannot be stolen.")
    if card:
        if source is Place.HAND:
            require_real_deck(turn.state)
        require_cards(turn.state, victim, source, (card,))
        return card
    if source is Place.POOL:
        raise Refused("card_needed", "To steal from the pool, name the card.")
    if not victim.hand_size:
        raise Refused("empty_hand", f"{victim.name}'s hand is empty.")
    return at_random(turn, turn.state.hands[victim.id], 1, victim, "steal")[0]


def has_a_choice(table: Table, theft: Theft) -> bool:
    """The GM needs a card to take. An ante needs a real Possibility, and an action that has a Player's Call."""
    victim = table.hero(theft.victim)
    if theft.card:
        return victim.possibilities > 0 and theft.action is not Action.ATTACK
    return bool(victim.hand_size or victim.pool)


def let_go(turn: Turn[Drama], theft: Theft) -> None:
    if theft.card:
        turn.emit(Surrendered(theft.victim, theft.card, **aloud(f"The stolen {theft.card.label} is discarded.")))
    else:
        turn.emit(Spared(**aloud("The GM steals nothing.")))


# The ante.


def ante(turn: Turn[Drama], command: Ante) -> None:
    (hero,) = require(turn.state, "ante", of=command.actor).who
    theft = turn.state.theft
    assert theft and theft.card
    turn.emit(Anted(theft, **aloud(f"{hero.name} antes a Possibility, and {theft.card.label} is set aside.")))


def at_stake(table: Table, attempt: Attempt) -> list[Theft]:
    """One attempt settles all of a hero's antes for that action and villain."""
    own = (each for each in table.antes if each.victim == attempt.actor)
    return [each for each in own if each.action is attempt.action and attempt.target in each.villains]


def settle_antes(turn: Turn[Drama], attempt: Attempt) -> None:
    for each in at_stake(turn.state, attempt):
        if attempt.result is Result.PLAYERS_CALL:
            turn.emit(WonBack(each, **_fate(turn.state, each, "wins back")))
        else:
            turn.emit(Forfeited(each, **_fate(turn.state, each, "forfeits")))


def forfeit_all(turn: Turn[Drama]) -> None:
    for each in turn.state.antes:
        turn.emit(Forfeited(each, **_fate(turn.state, each, "forfeits")))


def _fate(table: Table, ante: Theft, verb: str) -> Told:
    assert ante.card
    return aloud(f"{table.member(ante.victim).name} {verb} {ante.card.label} and the Possibility.")


def _thieves(table: Table, theft: Theft) -> list[Combatant]:
    return [each for each in table.present() if each.id in theft.villains]


def best_revenge(table: Table, theft: Theft) -> Attempt | None:
    """The easiest attempt that could win a card back, if any of the thieves is still there."""
    attempts = (unrolled(table.member(theft.victim), theft.action, each) for each in _thieves(table, theft))
    return min(attempts, key=lambda attempt: attempt.difficulty, default=None)


# Moves and odds.


def moves(state: Drama, viewer: Viewer) -> Iterator[Move]:
    wait = waiting(state)
    if wait.stage == "steal" and state.theft and viewer.gm:
        yield from _steal_moves(state, state.hero(state.theft.victim))
    for hero in wait.played_by(viewer):
        if wait.stage == "ante" and state.theft:
            yield from (for_any_of([hero], move) for move in _ante_moves(state, hero, state.theft))
        elif wait.stage == "act":
            yield from _revenge_moves(state, hero)


def _steal_moves(state: Drama, victim: Combatant) -> Iterator[Move]:
    if victim.hand_size:
        help = "Take one card at random from their hand. Everyone then sees it."
        label = f"Steal blind from {victim.name}'s hand"
        yield Move(label, Steal(Place.HAND), help=help, pieces=(victim.id,), short="Steal blind from the hand")
    for place in (Place.POOL, Place.HAND) if state.options.real_deck else (Place.POOL,):
        if cards := state.cards(victim, place):
            yield Move(
                f"Steal a named card from {victim.name}'s {place}",
                Steal(place, cards[0]),
                (which_card("card", cards, help="The card that they lose."),),
                help="Take the card of your choice." if place is Place.POOL else "Name the card that you drew blind.",
                pieces=(victim.id,),
                short=f"Steal from the {place}",
            )
    yield Move("Steal nothing", Pass(stage="steal"), help="Let the hero keep their cards.", declines=True)


def _ante_moves(state: Drama, hero: Combatant, theft: Theft) -> Iterator[Move]:
    assert theft.card
    card, warning = theft.card.label, "" if hero.actions else " (no action left to win it back with)"
    villains = listed((state.member(each).name for each in theft.villains), "or")
    help = (
        f"Stake a Possibility. If you {theft.action.label} {villains} in this round and win by {BANDS[-1]} or more,"
        " you get both back. Otherwise you lose both."
    )
    yield Move(f"ante a Possibility on {card}{warning}", Ante(hero.id), help=help)
    help = "The stolen card is discarded, and you keep your Possibility."
    yield Move(f"let {card} go", Decline(hero.id, "ante"), help=help, declines=True)


def _revenge_moves(state: Drama, hero: Combatant) -> Iterator[Move]:
    antes = [each for each in state.antes if each.victim == hero.id]
    for aim, first in {(each.action, each.villains): each for each in antes}.items():
        cards = [each.card for each in antes if each.card and (each.action, each.villains) == aim]
        if targets := _thieves(state, first):
            move = Move(
                f"{first.action.label}, to win back {named(cards)}",
                TakeAction(hero.id, first.action, targets[0].id),
                (someone("target", "Target", targets, help="Any villain who had a part in the steal."),),
                help=f"You have one try. Win by {BANDS[-1]} or more, or forfeit the card and the Possibility.",
            )
            yield for_any_of([hero], move)


def ante_odds(view: Table, command: Ante) -> Iterator[Trial[Drama]]:
    (hero,) = require(view, "ante", of=command.actor).who
    assert view.theft
    revenge = best_revenge(view, view.theft) if hero.actions else None
    won, lost = Headline("The roll alone wins both back"), Headline("Both are lost, unless more is spent on the roll")

    def play(turn: Turn[Drama]) -> Iterator[str | Headline]:
        yield from ("won_back", won) if revenge and rolled(turn, revenge).result is Result.PLAYERS_CALL else (lost,)

    yield Trial(Drama(**view.face_up), ["won_back", won, lost], play)


CHAPTER: Final = Chapter[Drama](
    rules={Steal: steal, Ante: ante},
    events=[Exposed, Spared, Stolen, Surrendered, Anted, WonBack, Forfeited],
    moves=moves,
    odds={Ante: ante_odds},
    glossary={
        "Ante": "A Possibility staked on a stolen card. A Player's Call in the same round, with the same action against"
        " the same villain, wins both back. A lesser result, or the end of the round, loses both.",
        "Steal": "When the villains have the initiative, their success at an approved Maneuver, Taunt, Test, Trick or"
        " Intimidate takes a card: the GM's pick from the hero's pool, or one at random from their hand.",
    },
)
