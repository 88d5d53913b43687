"""The console on a slow link: from opening a player's link, and from a reload, until their first move is on screen."""

import shutil
from statistics import median

from playwright.sync_api import sync_playwright

from domain.rulesets import RULESETS
from tests.server import Server

LINK = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
EARLIER_CONFLICTS = 10
# Timed in the page, so that the time that it takes to drive the browser is left out.
STOPWATCH = """
window.firstMove = new Promise((resolve) => {
  const look = () => {
    const moves = document.querySelector("moot-table")?.shadowRoot.querySelectorAll(".moves button") ?? [];
    if (![...moves].some((each) => each.textContent.includes("Position roll") && each.checkVisibility()))
      return requestAnimationFrame(look);
    const files = performance.getEntriesByType("resource").filter((each) => each.transferSize > 0);
    resolve([performance.now() / 1000, files.length + 1]);
  };
  look();
});
"""


def console(new_database, rounds, program=None):
    """`program` is another release's `moot`, to measure in place of this one."""
    with Server(database_url=new_database(), program=program) as server, sync_playwright() as driver:
        gm = server.new_table()
        player, examples = gm.invite("A player"), [each["example"] for each in gm.get("/v1/rulesets")["items"]]
        for at in range(EARLIER_CONFLICTS):
            gm.open(examples[at % len(examples)]["setup"])
        gm.open(RULESETS["tros"].example, {"hawk": player})
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        visits = [_visit(browser, f"{server.url}/#token={player.token}&keep") for _ in range(rounds)]
    print("| The console to its first move | Seconds, median | Least to most | Requests |\n|---|---|---|---|")
    for name, runs in zip(("The first time", "On a reload"), zip(*visits, strict=True), strict=True):
        seconds, requests = zip(*runs, strict=True)
        print(f"| {name} | {median(seconds):.2f} | {min(seconds):.2f} to {max(seconds):.2f} | {median(requests):.0f} |")


def _visit(browser, link):
    with browser.new_context() as context:
        context.add_init_script(STOPWATCH)
        page = context.new_page()
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", LINK)
        page.goto(link, wait_until="commit")
        first = page.evaluate("firstMove")
        page.wait_for_timeout(1500)
        page.reload(wait_until="commit")
        return first, page.evaluate("firstMove")
