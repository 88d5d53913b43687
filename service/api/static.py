"""Content that is the same for everybody, and for as long as the process runs."""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from service.api.call import Call
from service.api.endpoint import Reply


@dataclass
class Static:
    body: bytes
    media_type: bytes = b"application/json"
    headers: Sequence[tuple[bytes, bytes]] = ()

    @cached_property
    def _gzipped(self) -> bytes:
        return gzip.compress(self.body, 6, mtime=0)

    def reply(self, call: Call, immutable: bool = False) -> Reply:
        """It is `immutable` at an address that changes whenever it does."""
        caching = b"public, max-age=31536000, immutable" if immutable else b"no-cache"
        headers = [*self.headers, (b"cache-control", caching), (b"vary", b"accept-encoding")]
        if "gzip" not in call.request.headers.get("accept-encoding", ""):
            return Reply(self.body, 200, self.media_type, headers)
        return Reply(self._gzipped, 200, self.media_type, [*headers, (b"content-encoding", b"gzip")])
