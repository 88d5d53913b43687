"""Ordinary rolls and talk. They stand beside the game: they change no state, and no move goes stale for them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Final

from msgspec.structs import replace

from domain.cast import member_of
from domain.dice import Dice, Reading
from domain.engine.commands import Reveal, Roll, Talk
from domain.engine.conflict import Conflict
from domain.engine.dice_source import DiceSource
from domain.engine.events import Requested, Revealed, Rolled, Totalled
from domain.engine.history import History
from domain.engine.notation import Operator, evaluate, parse
from domain.engine.odds import Odds, reported
from domain.engine.play import dice_source, not_played, said
from domain.engine.terms import Chances, Term, combined
from domain.engine.transaction import Transaction
from domain.engine.turn import LiveTurn, require_gm
from domain.messages import EVERYONE, GM_ONLY, Audience, Event, Secret, Sheet, State
from domain.refusals import Forbidden, Refused
from domain.ruleset import Bar, Headline, Result
from domain.text import is_blank, tidy

MAX_EFFORT: Final = 2_000_000
MAX_TOTALS: Final = 10_000
_QUANTILES: Final = (0.1, 0.25, 0.5, 0.75, 0.9)


def talk(transaction: Transaction, words: str) -> None:
    _require_a_voice(transaction)
    if is_blank(words):
        raise Refused("blank_text", "Send a `move`, a `command`, or something to `say`.", field="say")
    transaction.note("talk", Talk(), "talk", said(transaction.sender.name, words))


def roll(
    transaction: Transaction, command: Roll, faces: Sequence[int] = (), faces_only: bool = False, say: str = ""
) -> None:
    """The GM may roll for anyone, since no roll here touches a secret of theirs."""
    _require_a_voice(transaction)
    conflict, sender, viewer = transaction.conflict, transaction.sender, transaction.viewer
    if command.actor and not viewer.gm and not viewer.plays(command.actor):
        raise not_played(conflict, viewer, command.actor)
    source = dice_source(transaction, faces, faces_only, own=True)
    request, *events = rolled(conflict, command, sender.seat, sender.name, source, conflict.version + 1)
    speaker = conflict.name_of(command.actor) if command.actor else sender.name
    transaction.write("roll", [request, *said(speaker, say), *events])


def rolled(
    conflict: Conflict, command: Roll, seat: str | None, name: str, source: DiceSource, origin: int
) -> list[Event]:
    """The events of a roll by this seat, the request first."""
    formula = parse(command.notation)
    who = member_of(conflict.standing.cast, command.actor) if command.actor else None
    asked: Audience = EVERYONE if command.visibility == "open" else Secret(gm=True, seat=seat or "")
    audience = GM_ONLY if command.visibility == "blind" else asked
    turn = _AsideTurn(conflict.game, source, origin, name)

    def value(leaf: int | Term) -> int:
        """A roll is named for its die, so that an amended notation keeps the dice of each kind that it still has."""
        return (
            leaf if isinstance(leaf, int) else turn.roll(leaf, who, "dF" if leaf.fudge else f"d{leaf.sides}", audience)
        )

    total = evaluate(formula.root, value, lambda left, right, operator: operator(left, right))
    source.require_empty()
    label = tidy(command.label or "") or formula.label
    text = f"{f'“{label}”: ' if label else ''}{formula.notation} makes {total}."
    return [
        Requested(command, origin, text=f"{who.name if who else name}: roll {formula.notation}.", audience=asked),
        *turn.events,
        Totalled(formula.notation, total, label, command.actor, text=text, audience=audience),
    ]


def renotated(original: Roll, correction: Roll) -> Roll:
    """The roll with an amendment's notation, and its label if it gives one.

    Who rolled and who may see stay the same.
    """
    label = correction.label or parse(correction.notation).label or original.label or parse(original.notation).label
    return replace(original, notation=correction.notation, label=label or None)


def reveal(transaction: Transaction, command: Reveal, history: History) -> None:
    """The dice are shown again as `kept`, so that statistics do not count what the GM chose to show."""
    require_gm(transaction.viewer.gm, "reveal a roll")
    entry, version = history.entry(command.version), command.version
    if entry.header.kind != "roll" or entry.request.audience == EVERYONE:
        raise Refused("not_a_secret_roll", f"Entry {version} is not a private or a blind roll.")
    if history.is_struck(version):
        raise Refused("already_undone", f"Entry {version} has been undone or amended.")
    if any(each.command == command and not history.is_struck(each.header.version) for each in history.entries):
        raise Refused("already_revealed", f"Entry {version} has already been revealed.")
    text = f"{transaction.sender.name} reveals entry {version}, a roll by {entry.header.seat_name}."
    shown = [
        replace(event, audience=EVERYONE, **({"kept": event.faces} if isinstance(event, Rolled) else {}))
        for event in entry.events
        if isinstance(event, Rolled | Totalled)
    ]
    transaction.note("reveal", command, "reveal", [Revealed(version, text=text, audience=EVERYONE), *shown])


def odds(command: Roll) -> Odds:
    """Terms are independent, so their chances are combined, where a rule's would be tried branch by branch."""
    effort = 0

    def afford(steps: int, totals: int = 0) -> None:
        nonlocal effort
        effort += steps
        if effort > MAX_EFFORT or totals > MAX_TOTALS:
            raise Refused(
                "odds_too_large", "These dice can be rolled, but fall in too many ways to work out their odds."
            )

    def chances_of(leaf: int | Term) -> Chances:
        afford(0 if isinstance(leaf, int) else leaf.effort)
        return {leaf: 1.0} if isinstance(leaf, int) else leaf.chances()

    def join(left: Chances, right: Chances, operator: Operator) -> Chances:
        afford(len(left) * len(right))
        return combined(left, right, operator)

    totals = sorted(evaluate(parse(command.notation).root, chances_of, join).items())
    afford(0, len(totals))
    above = list(zip(reversed(totals), accumulate(chance for _, chance in reversed(totals)), strict=True))
    results: dict[Result, float] = {str(total): chance for total, chance in totals}
    for quantile in reversed(_QUANTILES):
        (total, _), chance = next(each for each in above if each[1] >= quantile - 1e-9)
        results[Headline(f"{total} or more")] = chance
    results |= {Bar("Total", total): chance for total, chance in totals if chance >= 1e-6}
    return reported(results, max(1 - above[-1][1], 0))


def _require_a_voice(transaction: Transaction) -> None:
    if transaction.sender.role == "spectator":
        raise Forbidden("spectator", "A spectator cannot roll or talk.")


class _AsideTurn(LiveTurn[State]):
    def __init__(self, state: State, source: DiceSource, origin: int, roller: str) -> None:
        super().__init__(state, source, False, origin)
        self._roller = roller

    def _announce(self, dice: Dice[Reading], who: Sheet | None, purpose: str) -> str:
        assert isinstance(dice, Term)
        return f"{who.name if who else self._roller} rolls {dice.notation.replace('df', 'dF')}"
