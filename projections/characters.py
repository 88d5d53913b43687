"""Each character's latest sheet in each game, so that next week's conflict needs no retyping."""

from collections.abc import Iterable

from msgspec import defstruct

from domain.engine.conflict import Conflict
from domain.messages import Message
from domain.rulesets import RULESETS


class Character(Message, tag_field="ruleset"):
    id: str
    name: str
    seat: str | None
    conflict: str


_DOC = "A character as the latest `conflict` that they were in left them. `sheet` goes into a setup's `participants`."
CHARACTERS = {
    id: defstruct(
        f"{id.title()}Character", [("sheet", game.sheet)], bases=(Character,), tag=id, namespace={"__doc__": _DOC}
    )
    for id, game in RULESETS.items()
}


def characters(newest_first: Iterable[Conflict]) -> list[Message]:
    latest: dict[tuple[str, str], Message] = {}
    for conflict in newest_first:
        game = conflict.ruleset
        for each in conflict.standing.cast:
            known_as = each.id, each.name, conflict.seating.get(each.id), conflict.id
            latest.setdefault((game.id, each.id), CHARACTERS[game.id](*known_as, game.sheet_of(each)))  # type: ignore[arg-type]
    return [latest[key] for key in sorted(latest)]
