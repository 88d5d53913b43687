"""What is served beside the API."""

from service.api.call import Call
from service.api.endpoint import ANYONE, Reply, endpoint
from service.api.spec import openapi_json
from service.api.spec.page import DOCS_PAGE
from service.web.files import CONSOLE_PAGES
from service.web.vtt import VTT_PAGES


@endpoint("GET /openapi.json", ANYONE)
async def spec(call: Call) -> Reply:
    return Reply(openapi_json())


@endpoint("GET /docs", ANYONE)
async def docs(call: Call) -> Reply:
    return DOCS_PAGE


PAGES = [spec, docs, *CONSOLE_PAGES, *VTT_PAGES]
