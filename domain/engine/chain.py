"""The hash chain. docs/verification.md gives the scheme for other implementations."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Final, NamedTuple

from msgspec.json import Encoder

GENESIS: Final = "0" * 64
canonical: Final = Encoder(order="sorted").encode


class Record(NamedTuple):
    """An event as it is stored: its canonical JSON, and for a secret one a salt that is as secret."""

    body: bytes
    salt: str | None

    @property
    def digest(self) -> str:
        return sha256((self.salt or "").encode() + self.body).hexdigest()

    @property
    def link(self) -> str:
        return link(self.digest, secret=self.salt is not None)


def link(digest: str, *, secret: bool) -> str:
    return f"{'secret' if secret else 'open'} {digest}"


def entry_hash(previous: str, header: object, links: Iterable[str]) -> str:
    return sha256("\n".join([previous, canonical(header).decode(), *links]).encode()).hexdigest()
