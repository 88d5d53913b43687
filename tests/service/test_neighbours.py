"""What keeps one seat's cost its own. How well it does is measured by tests/bench/neighbours.py."""

import asyncio
import json
import re
import socket
from contextlib import ExitStack, suppress
from itertools import count
from time import thread_time
from urllib.parse import urlsplit

import httpx
import pytest

from domain.engine.verify import verify
from service import shares
from service.api.limits import BYTES_A_MINUTE, OPEN_REQUESTS_FOR_A_SEAT
from service.api.paging import PAGE_BYTES
from service.shares import SEAT, Meter, Shares
from service.store.summaries import CACHE_BYTES, Summaries
from tests.example import SETUP, adjust
from tests.faults.greedy import LARGE, LONGEST_TEXT
from tests.faults.wire import request
from tests.game import GM, SPECTATOR, Game
from tests.operating import eventually, sql
from tests.server import HTTP, Server
from tests.stored import store

TALKS = 600


@pytest.fixture(scope="module")
def talk():
    """A log of 10 MB, which is more than a socket's buffers hold."""
    game = Game(SETUP)
    for _ in range(TALKS):
        game.talk(LONGEST_TEXT)
    return game


@pytest.fixture(scope="module")
def talkative(server, talk):
    return store(server, talk)


def pages(client, path, **query):
    """Follows `next` to the end."""
    while (page := client.get(path, limit=1000, **query))["items"]:
        yield page["items"]
        if page["next"] is None:
            return
        query["after"] = page["next"]


def unread(stack, client, path):
    address = urlsplit(client.url)
    connection = stack.enter_context(socket.create_connection((address.hostname, address.port), timeout=30))
    connection.sendall(request("GET", path, client.token))
    return connection


def size(items):
    return len(json.dumps(items, ensure_ascii=False, separators=(",", ":")).encode())


@pytest.mark.parametrize("hashed", [{}, {"hashed": "true"}])
def test_short_pages_of_a_log_give_each_entry_once(talkative, hashed):
    conflict, clients = talkative
    for path in (f"{conflict}/log", f"/v1/tables/{clients[GM].table}/log"):
        found = [*pages(clients[GM], path, **hashed)]
        assert [entry["version"] for page in found for entry in page] == [*range(1, TALKS + 2)]
        assert all(PAGE_BYTES <= size(page) < PAGE_BYTES + 20_000 for page in found[:-1])


def test_short_pages_of_conflicts_give_each_once(gm):
    opened = [gm.open(LARGE).rpartition("/")[2] for _ in range(10)]
    found = [*pages(gm, f"/v1/tables/{gm.table}/conflicts")]
    assert [[each["id"] for each in page] for page in found] == [opened[:4:-1], opened[4::-1]]
    assert gm.get(f"/v1/tables/{gm.table}/conflicts", limit=1)["next"] is not None


def test_where_a_page_ends_does_not_tell_how_long_a_secret_is(server):
    def ends(notation):
        game = Game(SETUP)
        for _ in range(70):
            game.roll(notation, visibility="private")
            game.talk(LONGEST_TEXT)
        conflict, clients = store(server, game)
        return [page[-1]["version"] for page in pages(clients[SPECTATOR], f"{conflict}/log")]

    assert len(short := ends("1d6")) == 2
    assert ends("200d10000") == short


def test_a_long_export_is_streamed_and_verifies(talkative):
    conflict, clients = talkative
    export = clients[GM].request("GET", f"{conflict}/export")
    assert export.headers["transfer-encoding"] == "chunked" and "attachment" in export.headers["content-disposition"]
    assert len(export.json()["entries"]) == TALKS + 1
    verify(export.text, clients[GM].get(conflict)["hash"])
    assert clients[GM].request("HEAD", f"{conflict}/export").status_code == 200


def test_unread_replies_hold_up_only_their_seats_reads_and_end_with_their_client(talkative):
    conflict, clients = talkative
    gm, player = clients[GM], clients[GM].invite("A player")
    with ExitStack() as stack:
        for _ in range(SEAT.requests):
            assert unread(stack, player, f"{conflict}/export").recv(12) == b"HTTP/1.1 200"
        with pytest.raises(httpx.ReadTimeout):
            player.request("GET", "/v1/me", timeout=0.3)
        assert player.post(f"{conflict}/odds", {"command": {"type": "roll", "notation": "1d2"}})["chances"]["1"] == 0.5
        assert gm.get(conflict)["version"] == TALKS + 1
        for _ in range(OPEN_REQUESTS_FOR_A_SEAT):
            last = unread(stack, player, "/v1/me")
        assert last.recv(12) == b"HTTP/1.1 429"
    eventually(lambda: player.request("GET", "/v1/me").status_code == 200)


def test_a_stream_with_requests_pipelined_behind_it_ends_with_its_client(server, gm):
    def ended():
        return server.log().count('"route":"/v1/tables/{table}/stream"')

    before = ended()
    with ExitStack() as stack:
        connection = unread(stack, gm, f"/v1/tables/{gm.table}/stream")
        assert connection.recv(12) == b"HTTP/1.1 200"
        connection.sendall(request("GET", "/v1/me", gm.token) * 2)
    eventually(lambda: gm.open(SETUP) and ended() > before)


def test_a_connection_with_too_many_pipelined_requests_is_closed(gm):
    with ExitStack() as stack, suppress(ConnectionResetError):
        connection = unread(stack, gm, "/v1/me")
        connection.sendall(request("GET", "/v1/me", gm.token) * 100)
        assert connection.makefile("rb").read().count(b"HTTP/1.1 200") < 100


def test_a_long_reply_that_loses_the_database_does_not_look_whole(new_database, talk):
    others = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND "
    with Server(database_url=new_database()) as server:
        conflict, clients = store(server, talk)
        with HTTP.stream("GET", f"{server.url}{conflict}/export", headers=clients[GM].headers) as export:
            sql(server.database_url, f"{others} pid <> pg_backend_pid()")
            with pytest.raises(httpx.TransportError):
                export.read()
        assert '"level":"error"' not in server.log()


def test_disputes_are_shown_whole_and_their_reasons_stored_once(server):
    game, reasons = Game(SETUP), [f"{n} {LONGEST_TEXT[3:]}" for n in range(40)]
    for n, reason in enumerate(reasons):
        game.dispute(1, by=f"seat {n % 2}", reason=reason)
    conflict, clients = store(server, game)
    gm = clients[GM]
    shown = [
        gm.get(f"/v1/tables/{gm.table}/disputes")["items"],
        gm.get(f"/v1/tables/{gm.table}/conflicts")["items"][0]["disputes"],
        gm.send(conflict, adjust(1))["conflict"]["disputes"],
        gm.get(conflict, at=41)["disputes"],
        gm.post(f"{conflict}/undo")["conflict"]["disputes"],
    ]
    assert [[each["reason"] for each in disputes] for disputes in shown] == [reasons] * 5
    for states in ("summaries", "checkpoints"):
        longest = f"SELECT max(octet_length(state::text)) FROM {states} WHERE table_id = %s"
        assert sql(server.database_url, longest, gm.table)[0][0] < 15_000


def test_a_seat_that_has_written_too_much_can_still_read_and_others_can_write(gm):
    path, body = f"/v1/tables/{gm.table}/conflicts", {"title": "Large", "setup": LARGE}
    other = gm.invite("Another GM", "gm")
    opened = next(n for n in count() if gm.request("POST", path, body).status_code != 201)
    # The setup is sent once, and stored in the request, an event and the summary.
    assert opened >= BYTES_A_MINUTE // (5 * size(LARGE))
    eventually(lambda: gm.request("POST", path, body).json().get("code") == "too_much_written")
    assert gm.get(path, limit=1)["items"]
    assert other.open(SETUP)


def test_an_undo_reaches_back_over_talk_and_keeps_the_reason_for_a_blind_roll_secret(server):
    game = Game(SETUP)
    game.send(adjust(1))
    game.roll("1d6", by="player", visibility="blind")
    game.undo(entry=3)
    for _ in range(300):
        game.talk("Hm", by="player")
    conflict, clients = store(server, game)
    gm, player = clients[GM], clients["player"]
    assert gm.post(f"{conflict}/undo")["events"][1]["strikes"] == [2]
    redo = gm.post(f"{conflict}/undo", {"entry": 4})
    again = gm.post(f"{conflict}/undo", {"entry": redo["version"], "reason": "It was a six"})
    assert again["events"][1]["strikes"] == [3] and "It was a six" in str(again)
    assert "It was a six" not in str(player.get(f"{conflict}/log", after=300))


def test_the_cache_counts_bytes():
    cache, large = Summaries(None, None).cache, Game(LARGE).conflict
    for n in range(200):
        cache["a table", n] = large
    assert 0 < len(cache) * size(LARGE) < CACHE_BYTES


def test_opening_a_console_and_a_burst_of_commands_are_never_held_back(server, gm):
    def rested():
        return re.search(r"moot_rested_seconds_total (\S+)", server.admin.request("GET", "/metrics").text)[1]

    server.new_table().get("/v1/me")
    conflict, table, before = gm.open(SETUP), f"/v1/tables/{gm.table}", rested()
    for n in range(100):
        gm.send(conflict, adjust(n))
    for path in ("/v1/me", f"{table}/seats", f"{table}/conflicts", f"{conflict}/board", f"{conflict}/log?hashed=true"):
        gm.get(path)
    assert rested() == before


def burn(seconds):
    end = thread_time() + seconds
    while thread_time() < end:
        pass


async def serve(all, seat, table, work):
    meter = Meter(all)

    async def request():
        await meter.enter(seat, table, writes=False, is_play=True)
        await work()

    try:
        await meter.run(request())
    finally:
        meter.make_way()


@pytest.mark.parametrize(("other_table", "rests"), [("ours", False), ("theirs", True)])
@pytest.mark.parametrize("on_a_thread", [False, True])
def test_a_seat_past_its_share_rests_only_while_another_table_plays(monkeypatch, other_table, rests, on_a_thread):
    monkeypatch.setattr(shares, "SEAT", SEAT._replace(credit=0.001, fraction=0.02))

    async def greedily():
        for _ in range(2):
            if on_a_thread:
                await shares.aside(lambda: burn(0.005))
            else:
                burn(0.005)
                await shares.breathe()

    async def play():
        await serve(all, "modest", other_table, shares.breathe)
        await serve(all, "greedy", "ours", greedily)

    all = Shares(True, (rested := []).append)
    asyncio.run(play())
    assert bool(rested) == rests


def test_a_burst_from_one_seat_lets_another_in_after_each_slice():
    served = []

    def work(seat):
        async def one_slice():
            await asyncio.sleep(0)
            burn(2 * shares.SLICE_SECONDS)
            served.append(seat)

        return serve(all, seat, seat, one_slice)

    async def play():
        await asyncio.gather(*(work("greedy") for _ in range(20)), work("modest"))

    all = Shares(False, print)
    asyncio.run(play())
    assert len(served) == 21 and served.index("modest") <= 2
