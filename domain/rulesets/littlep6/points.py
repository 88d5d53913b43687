"""Points, the GM's rulings on them, and every other source of ADV and DIS."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Final

from msgspec import Meta
from msgspec.structs import replace

from domain.cast import changed
from domain.forms import REASON, flag, for_any_of, override
from domain.messages import MAX_CAST, Command, Event, aloud
from domain.refusals import Refused, require_distinct
from domain.ruleset import Chapter, Move, Param, Turn
from domain.rulesets.littlep6.help import BELIEF, PROMISE
from domain.rulesets.littlep6.setup import MAX_EDGE, MAX_ROUNDS, Modifier, Rounds
from domain.rulesets.littlep6.state import COMBAT, Condition, Debate, Debater, Deed, Edge, Point, Ruling, this_round
from domain.rulesets.littlep6.tables import ADVANTAGE_TRAITS, APPEAL_TRAITS, BELIEFS, Action, Source, Trait
from domain.text import Id, Words, counted, listed

Rulings = Annotated[tuple[Ruling, ...], Meta(max_length=MAX_CAST)]
_MANEUVER_EFFECTS: Final = (Source.IMPEDE, Source.MANEUVER)
ROUNDS: Final = Param.number(
    "rounds", "For how many rounds", 1, MAX_ROUNDS, help="This one counts, unless its tests have been rolled."
)


class Judge(Command, tag="littlep6.judge"):
    """After the reveal, the GM rules on points without rolling yet. A ruling replaces an earlier one."""

    rulings: Rulings


class SetCondition(Command, tag="littlep6.set_condition"):
    """The GM gives a character ADV or DIS for some rounds, in place of the last so given."""

    participant: Id
    effect: Modifier
    rounds: Rounds = 1
    reason: Words = ""


class Judged(Event, tag="littlep6.judged"):
    """The GM ruled on a point."""

    ruling: Ruling

    def apply(self, state: Debate) -> Debate:
        return this_round(state, self.ruling.participant, ruling=self.ruling)


class ConditionGained(Event, tag="littlep6.condition_gained"):
    """A character gained an ADV or a DIS for some rounds. One from the GM replaces the last from the GM."""

    participant: str
    condition: Condition

    def apply(self, state: Debate) -> Debate:
        replaced = Source.GM if self.condition.edge.source is Source.GM else None
        kept = [each for each in state.debater(self.participant).conditions if each.edge.source is not replaced]
        conditions = tuple(each for each in (*kept, self.condition) if each.edge.value)
        return changed(state, self.participant, conditions=conditions)


# What a roll has.


def claimed(state: Debate, debater: Debater) -> tuple[Edge, ...]:
    """What a character's first action has before the GM rules on it."""
    edges = list(_lasting(state, debater))
    for deed in debater.now.deeds[:1]:
        edges += of_trait(debater, ADVANTAGE_TRAITS.get(deed.action))
        edges += _point(state, debater, debater.now.point, deed) if debater.now.point else ()
    return tuple(edges)


def _point(state: Debate, debater: Debater, point: Point, deed: Deed) -> Iterator[Edge]:
    moral_code = deed.target is not None and state.debater(deed.target).moral_code
    for appeal, traits in APPEAL_TRAITS.items():
        if getattr(point, appeal) and (appeal is not Source.ETHICS or moral_code):
            yield from (edge for trait in traits for edge in of_trait(debater, trait, appeal))
    for source, belief in zip(BELIEFS, debater.beliefs, strict=False):
        if getattr(point, source):
            yield Edge(source, 1, f"for the belief “{belief}”")
    if point.promise.strip() and deed.action is Action.DEFEND:
        yield Edge(Source.PROMISE, 1, "for a promise")


def of_trait(debater: Debater, trait: Trait | None, source: Source = Source.TRAIT) -> list[Edge]:
    return [Edge(source, 1, f"for {trait.label}")] if trait and debater.has(trait) else []


def _lasting(state: Debate, debater: Debater) -> Iterator[Edge]:
    yield from for_the_combat(debater)
    yield from (each.edge for each in debater.conditions if each.first_round <= state.round)


def for_the_combat(debater: Debater) -> Iterator[Edge]:
    if debater.in_fight:
        yield Edge(Source.FIGHT, -1, "for arguing in a fight")
    if debater.wrong_calls:
        yield Edge(Source.WRONG_CALL, -debater.wrong_calls, "for a wrong accusation")


def ruled(state: Debate, debater: Debater) -> tuple[Edge, ...]:
    ruling = debater.now.ruling or Ruling(debater.id)
    kept = [edge for edge in claimed(state, debater) if not ruling.strike.get(edge.source)]
    return _allowed([*kept, *granted(ruling)])


def granted(ruling: Ruling) -> list[Edge]:
    edges = [
        Edge(Source.ROLEPLAY, int(ruling.roleplay), "for role-play"),
        Edge(Source.FITS_ACTION, int(ruling.fits_action), "for a point that fits the action"),
        Edge(Source.REPEATED, -ruling.repeated, "for repeating a point"),
        Edge(Source.ENVIRONMENT, ruling.environment, "for the environment"),
        Edge(Source.GM, ruling.other, "from the GM"),
    ]
    return [edge for edge in edges if edge.value]


def for_check(state: Debate, debater: Debater, more: Iterable[Edge]) -> tuple[Edge, ...]:
    """A Maneuver's effects bear on actions alone."""
    kept = [edge for edge in _lasting(state, debater) if edge.source not in _MANEUVER_EFFECTS]
    return _allowed([*kept, *more])


def _allowed(edges: list[Edge]) -> tuple[Edge, ...]:
    exposed = any(edge.source is Source.EXPOSED for edge in edges)
    return without_advantage(edges) if exposed else tuple(edges)


def without_advantage(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    return tuple(edge for edge in edges if edge.value < 0)


def net_of(edges: Iterable[Edge]) -> int:
    return sum(edge.value for edge in edges)


def worth(value: int) -> str:
    return f"+{abs(value)} {'DIS' if value < 0 else 'ADV'}"


def in_brackets(edges: Iterable[Edge]) -> str:
    items = ", ".join(f"{worth(edge.value)} {edge.why}" for edge in edges)
    return f" ({items})" if items else ""


# What the GM grants and strikes.


def judge(turn: Turn[Debate], command: Judge) -> None:
    rule_on(turn, command.rulings)


def rule_on(turn: Turn[Debate], rulings: Sequence[Ruling]) -> None:
    for ruling in new_rulings(turn.state, rulings):
        debater = turn.state.debater(ruling.participant)
        turn.emit(Judged(ruling, **aloud(_ruling_line(turn.state, debater, ruling))))


def new_rulings(state: Debate, rulings: Sequence[Ruling]) -> list[Ruling]:
    """Checks the rulings, and gives those that change anything. A form sends its empty tick boxes too."""
    state.require("rule on the points or roll their tests", "judging")
    require_distinct((each.participant for each in rulings), "rulings")
    ticked = (replace(each, strike={source: True for source, on in each.strike.items() if on}) for each in rulings)
    return [each for each in ticked if _is_news(state, state.debater(each.participant), each)]


def _is_news(state: Debate, debater: Debater, ruling: Ruling) -> bool:
    if not debater.now.deeds:
        raise Refused("no_action", f"{debater.name} takes no action this round.")
    earlier = debater.now.ruling or Ruling(debater.id)
    for source in ruling.strike:
        if source not in strikable(state, debater) and source not in earlier.strike:
            raise Refused("nothing_to_strike", f"{debater.name} has nothing for {source.label.lower()} to strike.")
    return ruling != earlier


def _ruling_line(state: Debate, debater: Debater, ruling: Ruling) -> str:
    given = [f"{worth(edge.value)} {edge.why}" for edge in granted(ruling)]
    struck = [words for source, words in strikable(state, debater).items() if source in ruling.strike]
    deeds = [f"gives {debater.name} {listed(given)}"] * bool(given)
    deeds += [f"strikes {debater.name}'s {listed(struck)}"] * bool(struck)
    return f"The GM {', and '.join(deeds) or f'takes back the ruling on {debater.name}'}."


def strikable(state: Debate, debater: Debater) -> dict[Source, str]:
    """What the GM can strike, in words."""
    edges = claimed(state, debater)
    words = {
        source: listed(f"{worth(edge.value)} {edge.why}" for edge in edges if edge.source is source)
        for source in dict.fromkeys(edge.source for edge in edges)
    }
    return words | ({Source.EVIDENCE: "+1 DP for evidence"} if debater.now.point and debater.now.point.evidence else {})


def set_condition(turn: Turn[Debate], command: SetCondition) -> None:
    turn.state.require("give ADV or DIS", *COMBAT)
    why = f"from the GM (“{command.reason.strip()}”)" if command.reason.strip() else "from the GM"
    give(turn, turn.state.present(command.participant), Edge(Source.GM, command.effect, why), command.rounds)


def give(turn: Turn[Debate], who: Debater, edge: Edge, rounds: int = 1, later: bool = False) -> None:
    """It counts from this round, unless it is for `later` or this round's tests have been rolled."""
    first = turn.state.round + (later or turn.state.phase == "testing")
    span = f"{counted(rounds, 'round')}, from round {first}" if rounds > 1 else f"round {first}"
    until_action = edge.source in _MANEUVER_EFFECTS
    text = f"{who.name} has {worth(edge.value)} {edge.why}, for {'their next action' if until_action else span}."
    text = text if edge.value else f"{who.name} has no ADV or DIS from the GM."
    turn.emit(ConditionGained(who.id, Condition(edge, first, first + rounds - 1, until_action), **aloud(text)))


# Moves.


def ruling_moves(state: Debate) -> Iterator[Move]:
    help = "Grant or strike ADV and DIS, and do not roll yet. This replaces any earlier ruling on the point."
    other = edge_param("rulings.0.other", "Anything else", "For any other reason.")
    for each in state.acting:
        label, command = f"Rule on {each.name}'s point", Judge((Ruling(each.id),))
        form = *ruling_params(state, "rulings.0", each), other
        yield override(label, command, *form, help=help, pieces=(each.id,), short="Rule on the point")


def ruling_params(state: Debate, path: str, debater: Debater) -> Iterator[Param]:
    name = debater.name
    yield flag(f"{path}.roleplay", f"{name} stayed in character", help="It gives +1 ADV.")
    yield flag(f"{path}.fits_action", f"{name}'s point fits the action", help="It gives +1 ADV.")
    yield flag(f"{path}.repeated", f"{name} repeated a point", help="It gives +1 DIS.")
    yield edge_param(f"{path}.environment", f"{name}'s environment", "For the audience, the place or their past.")
    for source, claim in strikable(state, debater).items():
        yield flag(f"{path}.strike.{source}", f"Strike {name}'s {claim}", help="It will not count.", advanced=True)


def edge_param(path: str, label: str, help: str) -> Param:
    help += " Each ADV adds a coin worth 0 or 1 to a roll, and each DIS takes one off."
    return Param.number(path, f"{label} (ADV, or below 0 DIS)", -MAX_EDGE, MAX_EDGE, help=help)


def condition_moves(state: Debate) -> Iterator[Move]:
    if state.phase in COMBAT and (present := state.all_present):
        effect = edge_param("effect", "Effect", "With 0, the last that you gave them ends.")
        help = "It counts on all their rolls for some rounds, in place of the last that you gave them."
        move = override("Give lasting ADV or DIS", SetCondition("", 1), effect, ROUNDS, REASON, help=help)
        yield for_any_of(present, move, "participant")


CHAPTER: Final = Chapter[Debate](
    rules={Judge: judge, SetCondition: set_condition},
    events=[Judged, ConditionGained],
    glossary={
        "ADV": "Advantage: it adds a coin, worth 0 or 1, to a roll. ADV and DIS cancel one for one.",
        "DIS": "Disadvantage: it takes a coin, worth 0 or 1, off a roll. ADV and DIS cancel one for one.",
        "Belief": BELIEF,
        "Point": "What a character says aloud on their turn. It can claim appeals, beliefs, evidence and a promise,"
        " which the GM may strike.",
        "Promise": PROMISE,
    },
)
