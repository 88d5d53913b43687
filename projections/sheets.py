"""Comparing and merging the sheets of any game, by what their fields' types say."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, ValidationError, convert, inspect, to_builtins
from msgspec.structs import asdict, fields, replace

from domain.messages import Sheet
from domain.ruleset import Ruleset
from domain.text import Choice, capitalised

M = TypeVar("M", bound=Sheet)
AnyFields = Annotated[dict[str, Any], Meta(extra_json_schema={"additionalProperties": True})]
"""A sheet or a setup as plain data: one whose game is named elsewhere, or that may be unfinished."""


def merged(game: Ruleset[Any], sheet: M, before: M, after: M) -> M:
    """`sheet`, with the change from `before` to `after` made to it. Changes to the same counter or list add up."""
    if sheet == before:
        return after
    changes = {}
    for field in fields(sheet):
        ours, old, new = (getattr(each, field.name) for each in (sheet, before, after))
        if old != new:
            adds_up = ours != old and field.name in game.campaign.wear
            changes[field.name] = _added_up(field.type, ours, old, new) if adds_up else new
    return replace(sheet, **changes)


def _added_up(kind: Any, ours: Any, old: Any, new: Any) -> Any:
    info = inspect.type_info(kind)
    match info.type if isinstance(info, inspect.Metadata) else info:
        case inspect.IntType(ge=int(least), le=int(most)):
            return max(least, min(ours + new - old, most))
        case inspect.VarTupleType():
            both = (Counter(ours) - (Counter(old) - Counter(new))) + (Counter(new) - Counter(old))
            try:
                return convert(to_builtins([*both.elements()]), kind)
            except ValidationError:  # Together they are too many. The other list stays in the history.
                return new
    return new


def differences(before: Sheet, after: Sheet) -> list[str]:
    """A line for each thing that differs, such as "Blood: 12 → 3"."""
    labels = _labels(type(after))
    return [line for name in labels for line in _differences(labels[name], getattr(before, name), getattr(after, name))]


def _differences(label: str, old: Any, new: Any) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, dict):
        for key in old | new:
            yield from _differences(capitalised(_words(key)), old.get(key), new.get(key))
    elif isinstance(old, Struct) and isinstance(new, Struct):
        yield from _differences(label, asdict(old), asdict(new))
    elif isinstance(old, tuple):
        for verb, these, those in (("lost", old, new), ("gained", new, old)):
            if only := Counter(map(_words, these)) - Counter(map(_words, those)):
                yield f"{label}: {verb} {', '.join(only.elements())}"
    else:
        yield f"{label}: {_words(old)} → {_words(new)}"


def _words(value: Any) -> str:
    match value:
        case None | "":
            return "none"
        case bool():
            return "yes" if value else "no"
        case Choice():
            return value.label
        case Struct():
            return str(getattr(value, "name", "given"))
    return str(value)


@cache
def _labels(kind: type[Sheet]) -> dict[str, str]:
    def title(field_type: Any) -> str | None:
        return (getattr(inspect.type_info(field_type), "extra_json_schema", None) or {}).get("title")

    return {field.name: title(field.type) or capitalised(field.name.replace("_", " ")) for field in fields(kind)}
