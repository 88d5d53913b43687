"""What is served beside the API."""

from functools import cache
from urllib.parse import urlsplit

from service.api.call import Call
from service.api.endpoint import ANYONE, Reply, endpoint
from service.api.spec import openapi_json
from service.api.spec.page import DOCS_PAGES
from service.api.static import Static
from service.web.files import CONSOLE_PAGES
from service.web.vtt import VTT_PAGES


@cache
def _document(public_url: str) -> Static:
    return Static(openapi_json(urlsplit(public_url).path or "/"))


@endpoint("GET /openapi.json", ANYONE)
async def spec(call: Call) -> Reply:
    return _document(call.moot.settings.public_url or "").reply(call)


PAGES = [spec, *DOCS_PAGES, *CONSOLE_PAGES, *VTT_PAGES]
