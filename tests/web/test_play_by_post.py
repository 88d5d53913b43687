"""Playing over days, in the console."""

import re

from tests.domain.rulesets.torg.samples import do, typed
from tests.web.console import (
    PHONE,
    argument,
    button,
    caught_up,
    dialog,
    example,
    expect,
    field,
    link,
    position,
    press,
    shown_link,
)

ATTACK = do("act", "rook", action="attack", target="scarab")
# A headless browser's tabs are never hidden, and it shows no notification.
BACKGROUND = """
    Object.defineProperty(document, "hidden", { get: () => Boolean(window.away) });
    window.notes = [];
    window.Notification = class extends EventTarget {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title, options) { super(); notes.push(Object.assign(this, options, { title })); }
      close() { this.closed = true; }
    };
"""


def ambush(gm):
    ann, bo = gm.invite("Ann"), gm.invite("Bo")
    conflict = gm.open(example(gm, "torg"), {"rook": ann, "isolde": bo})
    gm.send(conflict, typed("heroes"))
    return conflict, ann, bo


def your_seat(page):
    press(page, "A table")
    press(page, "Your seat")
    expect(page.get_by_role("heading", name="Devices and bots")).to_be_visible()


def test_standing_orders_are_given_held_by_an_undo_resumed_and_withdrawn(gm, visit, audit):
    conflict, ann, _ = ambush(gm)
    player, master = visit(link(ann), **PHONE), visit(link(gm))
    your_seat(player)
    field(player, "Do not wait for my reactions").check()
    expect(master.locator(".entries")).to_contain_text("Ann gives standing orders")
    audit(player)
    press(player, "A test")
    ann.send(conflict, ATTACK)
    gm.post(f"{conflict}/undo")
    expect(player.locator(".absences")).to_contain_text("standing orders leave the answer to Rook")
    audit(player)
    press(master, "Let the orders answer")
    expect(master.locator(".entry").first).to_contain_text("A standing order answers for Rook.")
    press(player, "Wait for me again")
    expect(player.locator(".absence")).to_have_count(0)
    assert not ann.get("/v1/me")["seat"]["standing_orders"]


def test_a_character_is_lent_and_taken_back(gm, visit):
    conflict, ann, bo = ambush(gm)
    lender, deputy = visit(link(ann)), visit(link(bo))
    your_seat(lender)
    field(lender, "Deputy for Rook").select_option(label="Bo")
    press(lender, "Lend Rook")
    expect(lender.get_by_text("Lent to Bo")).to_be_visible()
    expect(deputy.locator(".absences")).to_have_text("You play Rook for Ann.")
    press(lender, "A test")
    press(lender, "Take Rook back")
    expect(deputy.locator(".absence")).to_have_count(0)
    assert gm.get(conflict)["cast"][0]["seat"] == ann.id


def test_a_device_is_named_and_revoked(server, gm, visit):
    laptop = visit(link(gm.invite("Ann")))
    your_seat(laptop)
    field(laptop, "Name").fill("<b>Phone")
    press(laptop, "Make its link")
    phone = visit(shown_link(laptop))
    phone.locator(".welcome .primary").click()
    expect(phone.locator(".whoami")).to_contain_text("Ann")
    press(laptop, "Rename <b>Phone")
    field(dialog(laptop), "Name").fill("Old phone")
    laptop.get_by_role("button", name="Save", exact=True).click()
    press(laptop, "Revoke Old phone")
    press(dialog(laptop), "Revoke")
    expect(button(laptop, "Revoke")).to_have_count(0)
    expect(phone.locator(".whoami")).to_have_count(0)

    bo = visit(f"{server.url}/#token={gm.invite('Bo').token}")
    bo.locator(".welcome .primary").click()
    press(bo, "Your seat")
    expect(button(bo, re.compile("Rename (Chrome|Firefox) on "))).to_be_visible()


def test_the_list_of_tables_leads_to_each_turn(server, gm, visit, audit):
    ann, other = gm.invite("Ann"), server.new_table("Friday")
    conflict = argument(gm, ann)
    argument(gm)
    argument(other)
    page = visit(link(other.invite("Annie")), **PHONE)
    expect(page.locator(".whoami")).to_contain_text("Annie")
    page.goto(link(ann))
    expect(page.locator(".tabs")).to_contain_text("A table")
    page.get_by_role("link", name="Your tables").click()
    turn = page.get_by_role("link", name="Your turn")
    expect(turn.locator("time")).to_have_attribute("datetime", gm.get(conflict)["waiting_since"])
    audit(page)
    turn.click()
    expect(page.locator(".banner.yours")).to_contain_text("Waiting since")
    assert page.url.endswith(conflict.rpartition("/")[2])


def test_the_log_marks_where_the_player_left_off(gm, visit):
    ann = gm.invite("Ann")
    conflict = argument(gm, ann)
    page = visit(link(ann), BACKGROUND)

    def talk(seat=gm):
        return seat.post(f"{conflict}/commands", {"say": "Well?"})["version"]

    def marked_above(version, page=page):
        expect(page.locator(".bookmark + .entry .number")).to_have_text(str(version))

    caught_up(talk(), page)
    expect(page.locator(".bookmark")).to_have_count(0)
    address = page.url
    page.goto("about:blank")
    talk()
    page.goto(address)
    marked_above(2)
    caught_up(talk(), page)
    marked_above(2)

    page.evaluate("window.away = true")
    talk()
    caught_up(talk(), page)
    marked_above(4)

    own = talk(ann)
    talk()
    marked_above(own, visit(link(ann)))


def test_a_background_tab_tells_of_the_turn_once(gm, visit):
    ann = gm.invite("Ann")
    conflict = gm.open(example(gm, "tros"), {"hawk": gm.invite("Bo")})
    page = visit(link(ann), BACKGROUND)
    your_seat(page)
    field(page, "Notify me when it is my turn").check()
    page.wait_for_function("() => localStorage['moot notifies'] === 'true'")
    press(page, "A test")
    page.evaluate("window.away = true; notes.length = 0")

    gm.call("PUT", f"{conflict}/cast/hawk", {"seat": ann.id})
    expect(page).to_have_title("Your turn · A test · Moot")
    caught_up(gm.post(f"{conflict}/commands", {"say": "Well?"})["version"], page)
    told = "notes.map((each) => [each.title, each.body, Boolean(each.closed)])"
    prompt = ann.get(conflict)["prompt"]
    assert page.evaluate(told) == [["Your turn: A test", prompt, False]]

    gm.call("PUT", f"{conflict}/cast/hawk", {"seat": None})
    position(gm, conflict, [8, 2, 6])
    expect(page).to_have_title("A test · Moot")
    assert page.evaluate(told) == [["Your turn: A test", prompt, True]]
