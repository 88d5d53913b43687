"""/docs in a real browser that can reach nothing but the server."""

import pytest

from tests.server import Server

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture
def page(browser, server):
    with browser.new_page() as page:
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
        yield page


def test_a_proxys_sub_path_is_kept(server):
    with Server(database_url=server.database_url, public_url="https://example.org/games/moot/") as proxied:
        assert [each["url"] for each in proxied.client().get("/openapi.json")["servers"]] == ["/games/moot"]


def test_it_shows_the_document_and_can_call_the_server(page, server, spec):
    complaints = []
    page.on("pageerror", complaints.append)
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.goto(f"{server.url}/docs/")
    page.locator("#operations-play-send_command .opblock-summary-control").click()
    page.get_by_text("tros.position").first.wait_for()
    assert page.locator(".opblock").count() == sum(map(len, spec["paths"].values()))
    health = page.locator("#operations-about-health")
    for control in (
        health.get_by_text("Check the service"),
        health.locator(".try-out__btn"),
        health.locator(".execute"),
    ):
        control.click()
    health.locator(".live-responses-table").get_by_text('"ok"').wait_for()
    assert complaints == []


def test_its_scripts_cannot_read_the_consoles_tokens(page, server):
    page.goto(f"{server.url}/docs")
    with pytest.raises(playwright.Error, match="sandboxed"):
        page.evaluate("localStorage.length")
