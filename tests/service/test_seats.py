"""Seats, their tokens, and who plays whom."""

import secrets

import psycopg

from tests.example import POSITION, SETUP
from tests.game import only


def seat_path(client):
    return f"/v1/tables/{client.table}/seats/{client.id}"


def seat_of(gm, conflict):
    return gm.get(conflict)["cast"][0]["seat"]


def last_events(client, conflict):
    return client.get(f"{conflict}/log")["items"][-1]["events"]


def test_tokens_are_stored_hashed_and_never_logged(gm, server):
    player = gm.invite("A player")
    gm.request("GET", f"/v1/conflicts/{player.token}?token={player.token}")
    with psycopg.connect(server.database_url) as connection:
        stored = str(connection.execute("SELECT * FROM tokens, seats WHERE seats.id = seat_id").fetchall())
    assert player.id in stored
    for token in (gm.token, player.token, server.admin_token):
        assert token not in stored and token not in server.log()


def test_a_swapped_token_is_the_only_one_that_works(gm, server):
    invited = gm.invite("A player", ref="user.7")
    assert invited.get("/v1/me")["private"] is False
    own = server.client(invited.post("/v1/me/token")["token"])
    assert invited.refusal("GET", "/v1/me") == (401, "unauthorized")
    me = own.get("/v1/me")
    assert (me["private"], me["seat"]["id"], me["seat"]["ref"], me["table"]["id"]) == (
        True,
        invited.id,
        "user.7",
        gm.table,
    )
    assert [seat["claimed"] for seat in gm.get(f"/v1/tables/{gm.table}/seats")["items"]] == [False, True]


def test_a_client_that_makes_its_own_token_needs_no_reply(gm, server):
    invited, own = gm.invite("A player"), server.client(f"moot_{secrets.token_urlsafe(32)}")
    for taken in (invited.token, server.new_table().token):
        assert invited.refusal("POST", "/v1/me/token", {"token": taken}) == (422, "token_in_use")
    for weak in ("moot_password", own.token[:-1] + "\n"):
        assert invited.refusal("POST", "/v1/me/token", {"token": weak}) == (400, "malformed")
    invited.post("/v1/me/token", {"token": own.token})
    assert invited.refusal("POST", "/v1/me/token", {"token": own.token}) == (401, "unauthorized")
    assert own.get("/v1/me")["private"] and own.get("/v1/me")["seat"]["id"] == invited.id


def test_seats_of_one_name_are_told_apart(gm):
    seats = f"/v1/tables/{gm.table}/seats"
    first, _, _, ana = (gm.invite(name) for name in ("Sam", "Sam", "sam", "Ana"))
    assert gm.call("PATCH", f"{seats}/{first.id}", {"name": "Sam", "physical_dice": True})["name"] == "Sam"
    assert gm.call("PATCH", f"{seats}/{ana.id}", {"name": "Sam"})["name"] == "Sam 4"
    assert [each["name"] for each in gm.get(seats)["items"]] == ["GM", "Sam", "Sam 2", "sam 3", "Sam 4"]


def test_a_reissue_revokes_every_device_and_the_table_sees_it(gm, server):
    player = gm.invite("A player")
    conflict, phone = gm.open(SETUP, {"hawk": player}), server.client(player.post("/v1/me/devices")["token"])
    assert phone.get("/v1/me")["seat"]["id"] == player.id
    issued = gm.post(f"{seat_path(player)}/token")
    assert issued["link"] == f"{server.url}/#token={issued['token']}" and issued["reissued_at"]
    assert player.refusal("GET", conflict) == phone.refusal("GET", conflict) == (401, "unauthorized")
    assert only(last_events(server.client(issued["token"]), conflict), "reissued")["seat"] == player.id


def test_a_take_over_is_public_and_outlasts_an_undo(gm):
    player = gm.invite("A player")
    conflict = gm.open(SETUP, {"hawk": player})
    player.send(conflict, POSITION)
    gm.call("PUT", f"{conflict}/cast/hawk", {"seat": None})
    assert only(last_events(player, conflict), "seated")["text"] == "The GM takes over Night Hawk."
    gm.post(f"{conflict}/undo", {"to": 1})
    assert player.refusal("POST", f"{conflict}/commands", {"command": POSITION}) == (403, "not_your_participant")
    assert gm.send(conflict, POSITION)["version"] == 5


def test_the_gm_plays_for_a_seat_that_is_deleted_or_only_watches(gm):
    leaver, watcher = gm.invite("Leaves"), gm.invite("Watches")
    left, watched = gm.open(SETUP, {"hawk": leaver}), gm.open(SETUP, {"hawk": watcher})
    gm.call("DELETE", seat_path(leaver))
    assert gm.call("PATCH", seat_path(watcher), {"role": "spectator"})["name"] == "Watches"
    assert leaver.refusal("GET", left) == (401, "unauthorized")
    for conflict in (left, watched):
        assert seat_of(gm, conflict) is None
        gm.send(conflict, POSITION)
    assert gm.refusal("PUT", f"{watched}/cast/hawk", {"seat": watcher.id}) == (422, "spectator_seat")
    assert gm.refusal("PUT", f"{watched}/cast/hawk", {"seat": leaver.id}) == (422, "no_such_seat")
    assert gm.refusal("PUT", f"{watched}/cast/nobody", {"seat": None}) == (404, "no_such_participant")


def test_leave_to_roll_physical_dice_can_be_given_and_withdrawn(gm):
    player = gm.invite("A player")
    conflict, request = gm.open(SETUP, {"hawk": player}), {"command": POSITION, "faces": [7] * 5}
    gm.call("PATCH", seat_path(player), {"physical_dice": True})
    assert only(player.post(f"{conflict}/commands", request)["events"], "rolled")["source"] == "physical"
    gm.post(f"{conflict}/undo")
    gm.call("PATCH", seat_path(player), {"physical_dice": False})
    assert player.refusal("POST", f"{conflict}/commands", request) == (403, "no_physical_dice")


def test_a_table_keeps_a_gm(gm):
    assert (
        gm.refusal("DELETE", seat_path(gm))
        == gm.refusal("PATCH", seat_path(gm), {"role": "player"})
        == (422, "last_gm")
    )
    heir = gm.invite("A second GM", "gm")
    gm.call("DELETE", seat_path(gm))
    assert [seat["id"] for seat in heir.get(f"/v1/tables/{gm.table}/seats")["items"]] == [heir.id]
