"""Drawing cards, and giving them up. How many events a draw makes depends on public counts alone."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Final, Unpack

from msgspec import Meta
from msgspec.structs import replace

from domain.cast import changed
from domain.forms import merged, one_of, someone
from domain.messages import EVERYONE, Act, Audience, Command, Event, Setup, Viewer, aloud
from domain.refusals import Refused
from domain.ruleset import Chapter, Move, Param, ParamOptions, Turn
from domain.rulesets.torg.help import CARD_HELP
from domain.rulesets.torg.state import Combatant, Drama, Errand, Place, Table, from_pile, onto_discards, put, take
from domain.rulesets.torg.tables import HAND, MAX_DECK, Card, Cards, Side, holds, named
from domain.rulesets.torg.waiting import Decline, Pass, require, require_under_way, waiting
from domain.text import Id, counted


class Discard(Act, tag="torg.discard"):
    """Give up hand cards at a scene's end, for a Rally, or for Leadership, which can send them `to` an ally's pool."""

    cards: Annotated[tuple[Card, ...], Meta(min_length=1, max_length=MAX_DECK)]
    to: Id | None = None

    names_hidden_cards = True


class Deal(Command, tag="torg.deal"):
    """The GM names cards that a hero drew from a real deck. With none named, all that is owed is drawn at random."""

    participant: Id
    cards: Annotated[tuple[Card, ...], Meta(max_length=MAX_DECK)] = ()


class Reshuffle(Command, tag="torg.reshuffle"):
    """The GM shuffles the discards into the draw pile before it is empty."""


class Drew(Event, tag="torg.drew"):
    """A hero drew `count` cards. The GM has yet to name `owed` more from a real deck."""

    participant: str
    count: int
    owed: int

    ends_turn = False

    def apply(self, state: Drama) -> Drama:
        return changed(state, self.participant, owed=self.owed)


class Dealt(Event, tag="torg.dealt"):
    """These cards went from the draw pile into a hero's hand. Only those who see that hand are told."""

    participant: str
    cards: Cards

    def apply(self, state: Drama) -> Drama:
        return put(from_pile(state, self.cards), self.participant, Place.HAND, self.cards)


class Reshuffled(Event, tag="torg.reshuffled"):
    """The discards went into the draw pile."""

    ends_turn = False

    def apply(self, state: Drama) -> Drama:
        pile = dict(sorted((Counter(state.pile) + Counter(state.discards)).items()))
        flipped = state.flipped[-1:] if state.round else ()
        return replace(state, pile=pile, discards=(), just_discarded=None, flipped=flipped)


class Discarded(Event, tag="torg.discarded"):
    """A hero's cards went face up on the discards, or `to` an ally's pool."""

    participant: str
    cards: Cards
    source: Place
    to: str | None

    ends_turn = False

    def apply(self, state: Drama) -> Drama:
        state = take(state, self.participant, self.source, self.cards)
        return put(state, self.to, Place.POOL, self.cards) if self.to else onto_discards(state, self.cards)


class ErrandSet(Event, tag="torg.errand_set"):
    """A hero has cards to give up from their hand. A null `errand` says that they have finished."""

    participant: str
    errand: Errand | None

    ends_turn = False

    def apply(self, state: Drama) -> Drama:
        return changed(state, self.participant, errand=self.errand)


def audience(state: Drama, command: Command | Setup) -> Audience:
    """Only a deal is secret. Any other command that names a card turns it face up."""
    return state.holder(command.participant) if isinstance(command, Deal) else EVERYONE


def require_real_deck(table: Table) -> None:
    if not table.options.real_deck:
        raise Refused("drawn_blind", "That card is drawn at random: it can be named only in play with a real deck.")


def require_cards(state: Drama, hero: Combatant, place: Place, cards: Cards) -> None:
    """The refusal speaks of the one place, and never of where the card is instead."""
    if not holds(state.cards(hero, place), cards):
        raise Refused("card_not_there", f"{hero.name}'s {place} does not hold {named(cards)}.")


def require_in_pile(turn: Turn[Drama], card: Card) -> None:
    if card not in refilled_pile(turn):
        raise Refused("card_not_there", f"The draw pile does not hold {card.label}.")


# Drawing.


def refilled_pile(turn: Turn[Drama]) -> Cards:
    """The draw pile, refilled from the discards if it is empty."""
    if not turn.state.pile and turn.state.discards:
        reshuffle(turn, Reshuffle())
    return turn.state.draw_pile


def at_random(
    turn: Turn[Drama], heap: Cards, count: int, hero: Combatant | None, purpose: str, audience: Audience = EVERYONE
) -> Cards:
    """`hero` is whose hand it concerns, so that an amendment never looks in one hand for a card drawn from another."""
    return tuple(map(Card, turn.draw([card.label for card in heap], count, hero, purpose, audience)))


def reshuffle(turn: Turn[Drama], command: Reshuffle) -> None:
    require_under_way(turn.state)
    if not turn.state.discards:
        raise Refused("no_discards", "There are no discards to shuffle in.")
    turn.emit(Reshuffled(**aloud(f"The draw pile is refilled with {counted(len(turn.state.discards), 'discard')}.")))


def draw(turn: Turn[Drama], who: str, count: int) -> None:
    hero = turn.state.hero(who)
    if count > 0 and turn.state.options.real_deck:
        turn.emit(Drew(who, 0, hero.owed + count, **aloud(f"{hero.name} is to draw {counted(count, 'card')}.")))
    elif count > 0:
        _draw_at_random(turn, hero, count)


def refill(turn: Turn[Drama], who: str) -> None:
    hero = turn.state.hero(who)
    draw(turn, who, HAND - hero.hand_size - hero.owed)


def _draw_at_random(turn: Turn[Drama], hero: Combatant, count: int) -> None:
    drawn = 0
    while drawn < count and (left := refilled_pile(turn)):
        cards = at_random(turn, left, min(count - drawn, len(left)), hero, "cards", turn.state.holder(hero.id))
        _into_hand(turn, hero, cards)
        drawn += len(cards)
    text = f"{hero.name} draws {counted(drawn, 'card')}{', and none is left to draw' * (drawn < count)}."
    turn.emit(Drew(hero.id, drawn, 0, **aloud(text)))


def _into_hand(turn: Turn[Drama], hero: Combatant, cards: Cards) -> None:
    text = f"{hero.name}'s hand gains {named(cards)}."
    turn.emit(Dealt(hero.id, cards, text=text, audience=turn.state.holder(hero.id)))


def deal(turn: Turn[Drama], command: Deal) -> None:
    require_under_way(turn.state)
    require_real_deck(turn.state)
    hero, count = turn.state.hero(command.participant), len(command.cards)
    if hero.owed < max(count, 1):
        raise Refused("not_owed", f"{hero.name} has {counted(hero.owed, 'card')} to draw.")
    if not count:
        return _draw_at_random(turn, hero, hero.owed)
    for card in command.cards:
        require_in_pile(turn, card)
        _into_hand(turn, hero, (card,))
    return turn.emit(Drew(hero.id, count, hero.owed - count, **aloud(f"{hero.name} draws {counted(count, 'card')}.")))


# Giving cards up.


def set_errand(turn: Turn[Drama], hero: Combatant, errand: Errand) -> None:
    """Ask a hero which cards they give up before they refill, if there is anything to ask."""
    left = min(errand.left, hero.hand_size)
    if left <= 0:
        return _finish_errand(turn, hero)
    duty = "must discard" if errand.cause == "scene_end" else "may give up at most"
    text = f"{hero.name} {duty} {counted(left, 'card')}."
    return turn.emit(ErrandSet(hero.id, replace(errand, left=left), **aloud(text)))


def pass_errand(turn: Turn[Drama], hero: Combatant, errand: Errand) -> None:
    if errand.cause == "scene_end":
        give_up(turn, hero, at_random(turn, turn.state.hands[hero.id], errand.left, hero, "discards"), Place.HAND)
    _finish_errand(turn, hero)


def _finish_errand(turn: Turn[Drama], hero: Combatant) -> None:
    if hero.errand:
        turn.emit(ErrandSet(hero.id, None, **aloud(f"{hero.name} gives up no more cards.")))
    refill(turn, hero.id)


def discard(turn: Turn[Drama], command: Discard) -> None:
    require(turn.state, "discard", of=command.actor)
    hero = turn.state.hero(command.actor)
    assert hero.errand
    if len(command.cards) > hero.errand.left:
        raise Refused("too_many_cards", f"{hero.name} can give up only {counted(hero.errand.left, 'card')}.")
    if command.to and (hero.errand.cause != "leadership" or command.to == hero.id):
        raise Refused("cannot_give", "Only Leadership gives cards away, and only to an ally.")
    require_cards(turn.state, hero, Place.HAND, command.cards)
    give_up(turn, hero, command.cards, Place.HAND, turn.state.hero(command.to) if command.to else None)
    set_errand(turn, turn.state.hero(hero.id), replace(hero.errand, left=hero.errand.left - len(command.cards)))


def give_up(turn: Turn[Drama], hero: Combatant, cards: Cards, source: Place, ally: Combatant | None = None) -> None:
    text = f"{hero.name} gives {ally.name} {named(cards)}." if ally else f"{hero.name} discards {named(cards)}."
    turn.emit(Discarded(hero.id, cards, source, ally.id if ally else None, **aloud(text)))


# Moves.


def which_card(path: str, cards: Cards, label: str = "Card", **options: Unpack[ParamOptions]) -> Param:
    return one_of(path, label, cards, CARD_HELP, **options)


def nameable(state: Drama) -> Cards:
    """The draw pile shows what is in the hands, so only the GM of a real deck may be shown it."""
    return (state.draw_pile or state.discards) if state.options.real_deck else ()


def moves(state: Drama, viewer: Viewer) -> Iterator[Move]:
    wait = waiting(state)
    if wait.stage == "discard":
        yield from merged((hero, move) for hero in wait.played_by(viewer) for move in _errand_moves(state, hero))
    elif wait.stage == "deal" and viewer.gm:
        yield from _deal_moves(state)


def _errand_moves(state: Drama, hero: Combatant) -> Iterator[Move]:
    assert hero.errand
    hand, allies = state.hands[hero.id], [each for each in state.present(Side.HEROES) if each is not hero]
    card = which_card("cards.0", hand, help="The card that leaves your hand.")
    help = f"Give up one card from your hand. When you have finished, you hold at least {HAND} again."
    yield Move("discard", Discard(hero.id, hand[:1]), (card,), help=help)
    if hero.errand.cause == "leadership" and allies:
        params = card, someone("to", "To", allies, help="The hero whose pool it goes to.")
        help = "Put a card from your hand in an ally's pool, ready for them to play."
        yield Move("give an ally a card", Discard(hero.id, hand[:1], allies[0].id), params, help=help)
    if hero.errand.cause != "scene_end":
        help = f"Give up no more cards, and draw until you hold {HAND}."
        reacts = hero.errand.cause == "rally"
        yield Move("keep the rest, and refill", Decline(hero.id, "discard"), help=help, declines=reacts)


def _deal_moves(state: Drama) -> Iterator[Move]:
    cards = nameable(state)
    for hero in state.present(Side.HEROES):
        if hero.owed and cards:
            card = which_card("cards.0", cards, help="The card that they drew at the table.", required=True)
            help = "Say which card they drew from the real deck. Only they and you see it."
            label, command = f"Name {hero.name}'s card", Deal(hero.id, cards[:1])
            yield Move(label, command, (card,), help=help, pieces=(hero.id,), short="Name a card")
    yield Move("Deal the rest at random", Pass(stage="deal"), help="Moot draws every card that is still to be named.")


CHAPTER: Final = Chapter[Drama](
    rules={Discard: discard, Deal: deal, Reshuffle: reshuffle},
    events=[Drew, Dealt, Reshuffled, Discarded, ErrandSet],
    moves=moves,
    glossary={
        "Discards": "Cards that were played, stolen or given up. Master Plan can take the one just discarded.",
        "Draw pile": "The face-down cards. When it is empty, the discards are shuffled to make a new one.",
        "Hand": "A hero's secret cards. They are played outside rounds, and in a round must first go to the pool."
        f" A hand goes back to {HAND} cards when a scene ends.",
    },
)
