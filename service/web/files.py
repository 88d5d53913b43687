"""The console's page and its static files.

The page names its files under a hash of them all, so a browser keeps them for good and a reload asks for none. It also
lists the modules that it starts with, which a browser would otherwise find one round trip at a time.
"""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Final

from litestar.exceptions import NotFoundException

from service.api.call import Call
from service.api.endpoint import ANYONE, Reply, endpoint
from service.api.static import Static

CONSOLE: Final = Path(__file__).resolve().with_name("console")
MEDIA_TYPES: Final = {
    ".html": b"text/html; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".css": b"text/css; charset=utf-8",
    ".svg": b"image/svg+xml",
}
# With Trusted Types required and no policy allowed, the browser refuses to parse any string as markup.
POLICY: Final = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none';"
    " form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_MODULE_IMPORT: Final = re.compile(r' from "(\.[^"]+)";$', re.MULTILINE)
_STYLE_IMPORT: Final = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)


def static_file(path: Path, framed_by: str = "'none'") -> Static:
    return _static(_text(path), path.suffix, framed_by)


def _static(text: str, suffix: str, framed_by: str = "'none'") -> Static:
    policy = f"{POLICY}; frame-ancestors {framed_by}".encode()
    headers = (b"content-security-policy", policy), (b"referrer-policy", b"no-referrer")
    return Static(text.encode(), MEDIA_TYPES[suffix], headers)


def _text(path: Path) -> str:
    """A stylesheet comes with those that it imports in place."""
    return _STYLE_IMPORT.sub(lambda found: _text(path.with_name(found[1])), path.read_text("utf-8"))


def _name(path: Path) -> str:
    return path.relative_to(CONSOLE).as_posix()


@cache
def _files() -> dict[str, Static]:
    """A request only ever picks from this list, so no path that it names reaches the file system."""
    return {_name(path): static_file(path) for path in sorted(CONSOLE.glob("*/*")) if path.suffix in MEDIA_TYPES}


@cache
def _version() -> str:
    return sha256(b"".join(each.body for each in _files().values())).hexdigest()[:12]


def _imports_of(module: Path) -> list[Path]:
    """The modules that must load before this one runs."""
    return [(module.parent / each).resolve() for each in _MODULE_IMPORT.findall(module.read_text("utf-8"))]


def _with_imports(first: str) -> list[str]:
    modules = [CONSOLE / first]
    for module in modules:
        modules += [each for each in _imports_of(module) if each not in modules]
    return [*map(_name, modules)]


@cache
def _page() -> Static:
    """The screens give way to the requests for what they will show, since a browser has only six connections."""
    priorities = dict.fromkeys(_with_imports("page/main.js"), "high")
    priorities |= {name: "low" for name in _with_imports("screens/frame.js") if name not in priorities}
    preloads = "".join(
        f'<link rel="modulepreload" href="console/{name}" fetchpriority="{priority}" />'
        for name, priority in priorities.items()
    )
    html = _text(CONSOLE / "page/index.html").replace("</head>", f"{preloads}</head>")
    return _static(html.replace('"console/', f'"static/{_version()}/'), ".html")


@endpoint("GET /", ANYONE)
async def console_page(call: Call) -> Reply:
    return _page().reply(call)


@endpoint("GET /console/{folder}/{name}", ANYONE)
async def console_file(call: Call) -> Reply:
    if not (file := _files().get(f"{call.path['folder']}/{call.path['name']}")):
        raise NotFoundException
    return file.reply(call, immutable=call.path.get("version") == _version())


versioned_file = endpoint("GET /static/{version}/{folder}/{name}", ANYONE)(console_file.route)

CONSOLE_PAGES = [console_page, console_file, versioned_file]
