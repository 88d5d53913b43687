"""A conflict as Markdown, for people to read."""

import re
from collections.abc import Iterator, Sequence

from domain.engine.conflict import Conflict
from domain.engine.events import Requested, Rolled
from domain.engine.log import Entry
from domain.engine.visibility import SEALED, seen
from domain.messages import EVERYONE, Event, Viewer
from projections.strikes import Strike, strikes

# What Markdown would read as markup: anywhere, as a bare link, or at the start of a list item.
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$@]|:(?=//)|(?<=www)\.|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)])")


def transcript(conflict: Conflict, entries: Sequence[Entry], viewer: Viewer, with_undone: bool) -> str:
    """As played, it holds the plays in force. With what was undone, it holds every entry."""
    struck = strikes(entries)
    lines = [f"# {escaped(conflict.title)}", "", f"{conflict.ruleset.name}, {conflict.opened_at:%Y-%m-%d}."]
    for entry in entries:
        strike = struck.get(entry.header.version)
        if with_undone or (entry.header.kind == "play" and not strike):
            lines += ["", _heading(entry, strike), "", *_lines(seen(entry.events, viewer), struck=bool(strike))]
    return "\n".join(lines) + "\n"


def escaped(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _heading(entry: Entry, strike: Strike | None) -> str:
    header = entry.header
    notes = [f"{header.at:%H:%M:%S} UTC"]
    notes += [f"corrects {header.amends}"] if header.amends else []
    notes += [f"repeats {header.repeats}"] if header.repeats else []
    notes += [f"{strike.fate} by {escaped(strike.seat_name)} in {strike.version}"] if strike else []
    return f"**{header.version}. {escaped(header.seat_name)}** ({'; '.join(notes)})"


def _lines(events: Sequence[Event], struck: bool) -> Iterator[str]:
    for before, event in zip([None, *events], events, strict=False):
        if not isinstance(event, Requested) and not (event is SEALED and before is SEALED):
            line = escaped(event.text)
            line += f" ({event.source} dice)" if isinstance(event, Rolled) and event.source != "server" else ""
            line += "" if event.audience == EVERYONE else " (secret)"
            yield f"- ~~{line}~~" if struck else f"- {line}"
