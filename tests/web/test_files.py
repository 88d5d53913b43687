"""How the console is served. These tests need no browser."""

import re
from graphlib import TopologicalSorter

import pytest

from service.web.files import CONSOLE


def test_the_page_has_a_strict_policy(server):
    policy = server.client().request("GET", "/").headers["content-security-policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_a_file_is_sent_again_only_if_it_changed(server):
    first = server.client().request("GET", "/console/ui/table.js")
    assert first.headers["content-type"].startswith("text/javascript")
    again = server.client().request("GET", "/console/ui/table.js", headers={"If-None-Match": first.headers["etag"]})
    assert again.status_code == 304


def test_the_pages_own_files_are_compressed_and_kept_for_good(server):
    anyone = server.client()
    paths = re.findall(r'(?:href|src)="([^"]+)"', anyone.request("GET", "/").text)
    assert any(path.endswith("/ui/dom.js") for path in paths), "what a module imports is preloaded"
    assert len(set(paths)) <= 26, "each six files delay the first move by a round trip: use import() for the rest"
    for path in paths:
        reply = anyone.request("GET", f"/{path}")
        assert "immutable" in reply.headers["cache-control"] and reply.headers["content-encoding"] == "gzip"
        assert '@import "' not in reply.text
    plain = anyone.request("GET", "/static/another-release/ui/dom.js", headers={"Accept-Encoding": "identity"})
    assert plain.headers["cache-control"] == "no-cache" and "content-encoding" not in plain.headers


def test_a_long_reply_is_compressed_for_whoever_accepts_that(server):
    plain, packed = (
        server.client().request("GET", "/v1/rulesets", headers={"Accept-Encoding": each})
        for each in ("identity", "gzip")
    )
    assert packed.json() == plain.json() and packed.num_bytes_downloaded < plain.num_bytes_downloaded / 2


def test_the_console_and_the_plugins_have_no_import_cycle():
    """An `import()` counts too, unless it is a type in a comment."""

    def imported(module):
        code = re.sub(r"/\*.*?\*/", "", module.read_text("utf-8"), flags=re.DOTALL)
        return {(module.parent / each).resolve() for each in re.findall(r'(?:from |import[ (])"(\.[^"]+)"', code)}

    graph = {each: imported(each) for each in CONSOLE.parent.rglob("*.js")}
    assert {CONSOLE / "ui/table.js", CONSOLE / "page/home.js"} <= graph[CONSOLE / "page/main.js"]
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(
    "path", ["%2e%2e/files.py", "ui/..%2f..%2ffiles.py", "ui/..%5cfiles.py", "api/types.d.ts", "ui/%00"]
)
def test_nothing_else_is_served(server, path):
    assert server.client().refusal("GET", f"/console/{path}") == (404, "no_such_route")
