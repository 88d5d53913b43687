"""The commands that every game shares, as the log records them."""

from typing import Literal

from domain.engine.unions import AnySetup
from domain.messages import Command


class Open(Command, tag="open"):
    """Open a conflict with this setup."""

    setup: AnySetup


class Relabel(Command, tag="relabel"):
    """Rename the conflict, archive it or bring it back."""

    title: str
    archived: bool


class Assign(Command, tag="assign"):
    """Give a participant to a seat, or with none to the GM."""

    participant: str
    seat: str | None


class Release(Command, tag="release"):
    """Give the GM the participants of a seat that no longer plays."""

    seat: str


class Reissue(Command, tag="reissue"):
    """Tell the table that a seat was given a new token."""

    seat: str


class Undo(Command, tag="undo"):
    """Take back an entry and all play after it, or return to a version."""

    reason: str = ""
    entry: int | None = None
    to: int | None = None
    dispute: int | None = None


class Amend(Command, tag="amend"):
    """Correct an entry, and judge later play again."""

    version: int
    reason: str
    dice: Literal["keep", "reroll"]
    roll: str | None = None
    dispute: int | None = None


class Dispute(Command, tag="dispute"):
    """Flag an entry for the GM."""

    version: int
    reason: str
    roll: str | None = None


class Dismiss(Command, tag="dismiss"):
    """Let a disputed entry stand."""

    dispute: int
    reason: str = ""


TableCommand = Open | Relabel | Assign | Release | Reissue | Undo | Amend | Dispute | Dismiss
