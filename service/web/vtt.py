"""The Foundry VTT module and the Owlbear Rodeo extension. Each installs from a manifest that names this server."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Final, NamedTuple, Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zlib import crc32

import msgspec
from litestar.exceptions import NotFoundException

from service.api.call import Call
from service.api.endpoint import ANYONE, Reply, endpoint
from service.api.static import Static
from service.web.files import static_file

WEB: Final = Path(__file__).parent
OWLBEAR: Final = "https://www.owlbear.rodeo"
RELEASE: Final = version("moot")
ABOUT: Final = "Play out arguments and fights with Moot as the referee: it rolls the dice and keeps the secrets."


class Module(NamedTuple):
    """Foundry's module, zipped, but for its manifest."""

    archive: bytes
    version: str

    @classmethod
    def of(cls, web: Path) -> Self:
        """Foundry updates only to a higher version, so the files' time comes before their checksum."""
        found = [*web.glob("foundry/*"), *web.glob("console/*/*")]
        paths = sorted(path for path in found if path.suffix in (".js", ".css"))
        archive = _zipped(b"", [(path.relative_to(web).as_posix(), path.read_bytes()) for path in paths])
        return cls(archive, f"{RELEASE}.{max(int(path.stat().st_mtime) for path in paths)}.{crc32(archive)}")


def _zipped(archive: bytes, more: Sequence[tuple[str, bytes]]) -> bytes:
    with ZipFile(buffer := BytesIO(archive), "a") as files:
        for name, content in more:
            files.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


@cache
def _module() -> Module:
    return Module.of(WEB)


def _module_json(base_url: str) -> bytes:
    manifest = {
        "id": "moot",
        "title": "Moot",
        "description": ABOUT,
        "version": _module().version,
        # `verified` would claim that it has been run there.
        "compatibility": {"minimum": "13", "maximum": "14"},
        "esmodules": ["foundry/main.js"],
        "styles": ["foundry/moot.css"],
        "url": f"{base_url}/",
        "manifest": f"{base_url}/vtt/foundry/module.json",
        "download": f"{base_url}/vtt/foundry/module.zip",
        "flags": {"moot": {"address": base_url}},
    }
    return msgspec.json.encode(manifest)


@endpoint("GET /vtt/foundry/module.json", ANYONE)
async def foundry_manifest(call: Call) -> Reply:
    return Reply(_module_json(call.base_url))


@endpoint("GET /vtt/foundry/module.zip", ANYONE)
async def foundry_download(call: Call) -> Reply:
    archive = _zipped(_module().archive, [("module.json", _module_json(call.base_url))])
    return Reply(archive, media_type=b"application/zip")


@endpoint("GET /vtt/owlbear/manifest.json", ANYONE)
async def owlbear_manifest(call: Call) -> Reply:
    icon, popover = f"{call.base_url}/owlbear/icon.svg", f"{call.base_url}/owlbear/popover.html"
    manifest = {
        "name": "Moot",
        "version": RELEASE,
        "manifest_version": 1,
        "description": ABOUT,
        "icon": f"{call.base_url}/console/page/icon.svg",
        "homepage_url": f"{call.base_url}/",
        "action": {"title": "Moot", "icon": icon, "popover": popover, "width": 560, "height": 720},
    }
    return Reply(msgspec.json.encode(manifest))


@cache
def _owlbear_files() -> dict[str, Static]:
    return {path.name: static_file(path, framed_by=OWLBEAR) for path in WEB.glob("owlbear/[a-z]*")}


@endpoint("GET /owlbear/{name}", ANYONE)
async def owlbear_file(call: Call) -> Reply:
    if not (file := _owlbear_files().get(call.path["name"])):
        raise NotFoundException
    return file.reply(call)


VTT_PAGES = [foundry_manifest, foundry_download, owlbear_manifest, owlbear_file]
