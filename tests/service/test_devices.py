"""A seat's named devices and bots."""

DEVICES = "/v1/me/devices"


def test_a_seat_names_lists_and_revokes_its_devices(server, gm):
    laptop = server.client(gm.invite("Ann").post("/v1/me/token", {"name": "Laptop"})["token"])
    linked = server.client(laptop.post(DEVICES, {"name": " Dice\tbot "})["token"])
    bot = server.client(linked.post("/v1/me/token", {"name": "Firefox on Linux"})["token"], gm.table)
    laptop.post(DEVICES)
    mine, bots, unused = laptop.get(DEVICES)["items"]
    assert [(each["name"], each["private"], each["current"]) for each in (mine, bots, unused)] == [
        ("Laptop", True, True),
        ("Dice bot", True, False),
        (None, False, False),
    ]
    assert laptop.call("PATCH", f"{DEVICES}/{unused['id']}", {"name": "Phone"}) == unused | {"name": "Phone"}

    with bot.stream() as lines:
        laptop.call("DELETE", f"{DEVICES}/{bots['id']}")
        assert not [line for line in lines if line.startswith("data")], "the stream ends"
    assert bot.refusal("GET", "/v1/me") == (401, "unauthorized")
    assert [each["name"] for each in laptop.get(DEVICES)["items"]] == ["Laptop", "Phone"]


def test_a_seat_keeps_its_last_token_and_touches_no_other_seats(gm):
    ann = gm.invite("Ann")
    (device,) = ann.get(DEVICES)["items"]
    assert ann.refusal("DELETE", f"{DEVICES}/{device['id']}") == (422, "last_device")
    for id in (device["id"], "phone"):
        assert gm.refusal("DELETE", f"{DEVICES}/{id}") == (404, "no_such_device")
        assert gm.refusal("PATCH", f"{DEVICES}/{id}", {"name": "Mine"}) == (404, "no_such_device")
    assert ann.get(DEVICES)["items"] == [device]
