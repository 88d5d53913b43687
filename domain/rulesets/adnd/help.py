"""The game in a newcomer's words, and the params that several chapters ask for."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Final, Unpack

from msgspec import Struct, inspect

from domain.forms import someone
from domain.messages import Sheet
from domain.ruleset import Param, ParamOptions
from domain.rulesets.adnd.tables import BASE, NATURALS, SUCCESS, Band, Kind, Phrase

PRIMER: Final = f"""\
These rules decide what the GM's characters (NPCs) do: how they take to the party, how long they fight, and whether an \
ally stays true. You talk and fight as usual at your table. Moot keeps count, and rolls when it matters.

A moment that matters is a break point, and calls for a check: a twenty-sided die + {BASE} + modifiers. {SUCCESS} or \
more is a success, and the further from it, the stronger the result. A natural 20 adds {NATURALS[20]}, and a natural 1 \
takes away {-NATURALS[1]}.

Reaction is how a group of NPCs feels about the party, from attacking to enthusiastic. It is checked when you meet, at \
each offer or revelation, and when you part. Your leader's Charisma counts, and so does your manner.

Morale is whether a group fights on. The GM reports who goes down, and Moot finds the break points: the first loss, a \
quarter, half, a leader. Their modifiers add up, until the group gives ground, flees or surrenders.

Loyalty is whether a hireling or henchman stands by you when bribed, insulted or sent into danger. Pay and treatment \
count. The GM usually keeps the result secret.

As a player you can take the lead, approach one NPC to make an impression of your own, or intimidate a group to shake \
its next morale roll. There are no turns. You may also roll for advice on how your own character feels, which binds \
nobody.

As the GM, roll the checks that are due, report the fight, and call a check whenever the story wants one. You may keep \
any check secret, waive it or overrule it. End the encounter when the two sides part."""

QUESTIONS: Final = {
    Kind.REACTION: "how a group feels about the party",
    Kind.MORALE: "whether a group fights on",
    Kind.LOYALTY: "whether an ally stays true",
}
MEANINGS: Final = {
    Band.ATTACKS: "They attack at once.",
    Band.HOSTILE: "They mean the party harm, and may soon attack.",
    Band.LEANS_NEGATIVE: "They are wary, and inclined to say no.",
    Band.NEUTRAL: "They have no feeling either way.",
    Band.LEANS_POSITIVE: "They are unsure, but inclined to say yes.",
    Band.FRIENDLY: "They wish the party well.",
    Band.ENTHUSIASTIC: "They are eager to help.",
    Band.SURRENDERS: "They give up. They count as down, but can still be talked to.",
    Band.FLEES_IN_PANIC: "They run. They count as down, and cannot be talked to.",
    Band.RETREATS: "They break off and pull back, but do not count as down.",
    Band.FIGHTING_WITHDRAWAL: "They give ground, still fighting.",
    Band.HOLDS: "They fight on.",
    Band.NONE: "They desert or betray the party at the first chance.",
    Band.DISLOYAL: "They look to their own gain, at the party's cost.",
    Band.LITTLE: "They serve only while it is safe and easy.",
    Band.FAIR: "They do their duty, short of great risk.",
    Band.LOYAL: "They stand by the party, even in danger.",
    Band.FANATICAL: "They would die for their leader.",
}


def phrase(
    path: str,
    label: str,
    phrases: Iterable[Phrase],
    explained: Mapping[Any, str] | None = None,
    **options: Unpack[ParamOptions],
) -> Param:
    return Param.choice(path, label, {each: each.words.capitalize() for each in phrases}, explained, **options)


def actor_param(members: Sequence[Sheet]) -> tuple[Param, ...]:
    """Asks who acts, if the seat has a choice."""
    return (someone("actor", "Who", members, help="Who makes this move."),) if len(members) > 1 else ()


@lru_cache(1024)
def field_param(kind: type[Struct], path: str, **options: Unpack[ParamOptions]) -> Param:
    """Asks for the field of `kind` in which `path` ends, with the title, description and limits of its schema."""
    field = _fields(kind)[path.rpartition(".")[2]]
    label, options["help"] = field.extra_json_schema["title"], field.extra_json_schema["description"]
    if isinstance(field.type, inspect.IntType):
        return Param.number(path, label, field.type.ge or 0, field.type.le or 0, **options)
    return Param(path, label, "bool" if isinstance(field.type, inspect.BoolType) else "text", **options)


@cache
def _fields(kind: type[Struct]) -> dict[str, Any]:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return {field.name: field.type for field in info.fields}
