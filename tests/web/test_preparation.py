"""Preparing a conflict in the console: the roster in the form, drafts, wings and house rules."""

import csv
import io
import re

from tests.campaign import AYELEN, CALL_OFF, ORC, adjust, at_table, combat, roster, sheet
from tests.web.console import PHONE, button, caught_up, dialog, example, expect, field, group, link, press
from tests.web.setups import card, choose, open_it, opened, start


def saved(page):
    expect(page.locator(".actions.sticky")).to_contain_text("Saved as a draft")


def drafts(gm):
    return [gm.get(at_table(gm, f"/drafts/{each['id']}")) for each in gm.get(at_table(gm, "/drafts"))["items"]]


def add(page, name, to="Participants", **fields):
    """Fills in the first blank card, or else a new one, and gives it."""
    cards = group(page, to).locator(".sheets > .item")
    names = [field(each, "Name").first.input_value() for each in cards.all()]
    if all(names):
        press(group(page, to), "Add participant" if to == "Participants" else "Add reinforcement")
    new = cards.nth([*names, ""].index(""))
    field(new, "Name").first.fill(name)
    for label, value in fields.items():
        field(new, label).select_option(value) if label == "Side" else field(new, label).fill(value)
    return new


def test_what_follows_starts_with_the_survivors_and_their_wounds_in_sight(gm, visit):
    ana, fallen = gm.invite("Ana"), AYELEN | {"id": "tupac", "name": "Tupac", "dead": True}
    first = gm.open(combat(AYELEN, ORC), {"ayelen": ana})
    gm.send(first, adjust(blood=3, xp=7))
    page = visit(link(gm))
    caught_up(2, page)
    gm.send(first, CALL_OFF)
    gm.call("PUT", at_table(gm, "/characters/heathen/tupac"), {"sheet": fallen, "seat": ana.id})
    press(page, "What follows")
    choose(page, "heathen")
    expect(page.locator(".sheets > .item")).to_have_count(2)
    for label, value in {"Blood": "3", "XP": "7"}.items():
        expect(field(card(page, "Ayelen"), label)).to_be_visible()
        expect(field(card(page, "Ayelen"), label)).to_have_value(value)
    expect(button(group(page, "Participants"), "Tupac")).to_contain_text("Dead")
    field(page, "Title").fill("The ford")
    open_it(page)
    conflict, _ = opened(gm)
    assert [(each["id"], each["seat"]) for each in conflict["cast"]] == [("ayelen", ana.id), ("orc", None)]
    assert first.endswith(conflict["follows"]) and (sheet(gm)["blood"], sheet(gm)["xp"]) == (3, 7)

    # The next form starts with the party, and even the example's own Ayelen is somebody else.
    start(page, "heathen")
    expect(card(page, "Ayelen")).to_be_visible()
    expect(card(page, "Orc")).to_have_count(0)
    press(page, "Use the example")
    open_it(page)
    assert (sheet(gm)["blood"], roster(gm)["ayelen"]["seat"]) == (3, ana.id)


def test_a_known_name_is_offered_and_never_assumed(gm, visit):
    ana = gm.invite("Ana")
    gm.send(gm.open(combat(AYELEN | {"xp": 7}, ORC), {"ayelen": ana}), CALL_OFF)
    page = visit(link(gm))
    start(page, "heathen")
    press(page, "Start empty")
    field(page, "Title").fill("Namesakes")
    typed = add(page, " ayelen")
    expect(typed).to_contain_text(re.compile(r"The roster already has Ayelen \(.*XP 7"))
    press(typed, "Use the saved sheet")
    expect(add(page, "Orc", Side="Adversaries", Blood="1")).to_contain_text("already has Orc")
    press(group(page, "Participants").get_by_role("group", name="The roster"), "Orc")
    renamed = page.locator(".sheets > .item").last
    field(renamed, "Name").first.fill("Orc chief")
    press(renamed, "Make a new character instead")
    open_it(page)
    cast = opened(gm)[0]["cast"]
    assert (cast[0]["id"], cast[0]["seat"]) == ("ayelen", ana.id) and "orc" not in [each["id"] for each in cast]
    assert (sheet(gm, "orc")["name"], sheet(gm, "orc")["blood"], len(roster(gm))) == ("Orc", 6, 4)


def test_x12_makes_twelve_from_a_template_that_play_leaves_alone(gm, visit, audit):
    gm.call("PUT", at_table(gm, "/characters/heathen/ayelen"), {"sheet": AYELEN})
    page = visit(link(gm), **PHONE)
    start(page, "heathen")
    field(page, "Title").fill("The patrol")
    press(add(page, "Soldier x12", Side="Adversaries", Blood="5"), "Make Soldier 1 to 12")
    press(dialog(page), "Add them")
    press(group(page, "Participants"), "Soldier Template")
    field(dialog(page), "How many").fill("x2")
    press(dialog(page), "Add them")
    expect(card(page, "Soldier 14")).to_be_visible()
    audit(page)
    open_it(page)
    conflict, _ = opened(gm)
    assert [each["name"] for each in conflict["cast"]] == ["Ayelen", *(f"Soldier {n}" for n in range(1, 15))]
    gm.send(f"/v1/conflicts/{conflict['id']}", adjust(conflict["cast"][1]["id"], blood=1))
    assert [(each["name"], each["sheet"]["blood"]) for each in roster(gm, template=True).values()] == [("Soldier", 5)]
    assert len(roster(gm)) == 2


def test_a_draft_outlasts_a_reload_stays_secret_and_opens_twice(gm, visit, audit):
    ana = gm.invite("Ana")
    page, ana_page = visit(link(gm)), visit(link(ana))
    start(page, "heathen")
    field(page, "Title").fill("The ambush")
    field(page, "Notes, for GMs alone").fill("The priest is lying.")
    add(page, "Inquisitor", to="In the wings", Side="Adversaries")
    saved(page)
    page.reload()
    expect(field(page, "Notes, for GMs alone")).to_have_value("The priest is lying.")
    field(card(page, "Ayelen"), "Played by").select_option("Ana")
    field(card(page, "Inquisitor"), "Blood").fill("20")
    page.go_back()
    press(page, "Close")
    expect(page.get_by_role("region", name="Drafts")).to_contain_text("The ambush")
    audit(page)
    expect(ana_page.get_by_text("No conflicts yet")).to_be_visible()

    press(page, "Open: The ambush")
    caught_up(1, page, ana_page)
    expect(ana_page.locator("moot-table")).not_to_contain_text("Inquisitor")
    conflict, _ = opened(gm)
    [waiting] = gm.get(f"/v1/conflicts/{conflict['id']}/wings")["items"]
    assert (waiting["sheet"]["name"], waiting["sheet"]["blood"], conflict["cast"][0]["seat"]) == (
        "Inquisitor",
        20,
        ana.id,
    )
    press(page, "A table")
    page.get_by_text("1 draft that you have opened").click()
    press(page, "Open again: The ambush")
    caught_up(1, page)
    assert [len(each["opened"]) for each in drafts(gm)] == [2]


def test_a_draft_loses_nothing_to_a_lost_reply_or_to_a_second_window(gm, visit):
    page = visit(link(gm))
    start(page, "tros")
    field(page, "Title").fill("One")
    saved(page)
    page.route("**/drafts/*", lambda route: (route.fetch(), route.abort()), times=1)
    field(page, "Title").fill("Two")
    expect(page.locator(".actions.sticky")).to_contain_text("Not saved yet")
    field(page, "Title").fill("Three")
    press(page, "Save for later")
    press(page, "Edit Three")
    [draft] = drafts(gm)

    expect(field(page, "Title")).to_have_value("Three")
    gm.call("PUT", at_table(gm, f"/drafts/{draft['id']}"), {"title": "Theirs", "setup": draft["setup"]})
    field(page, "Title").fill("Mine")
    expect(page.locator(".actions.sticky")).to_contain_text("saved as a copy")
    assert [each["title"] for each in drafts(gm)] == ["Mine", "Theirs"]


def test_a_draft_that_a_program_left_in_any_state_can_be_finished(gm, visit):
    setup = example(gm, "tros") | {"circumstances": 7, "unknown": 1}
    setup["participants"][1] = {"name": "Peregrine", "wits": "many", "social": 3, "willpower": 4}
    gm.post(at_table(gm, "/drafts"), {"title": "Rough", "setup": setup | {"first_speaker": None}})
    page = visit(link(gm))
    press(page, "Open: Rough")
    expect(page.get_by_role("alert")).to_contain_text("is not ready")
    press(page, "Edit Rough")
    field(card(page, "Peregrine"), "Wits").fill("4")
    open_it(page)
    assert [each["wits"] for each in opened(gm)[1]["participants"]] == [3, 4]


def test_house_rules_and_a_deck_from_a_spreadsheet_are_kept_for_the_next_conflict(gm, visit):
    page = visit(link(gm))
    start(page, "torg")
    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("Steal on attack").check()
    with page.expect_download() as download:
        press(page, "Download as CSV")
    heading, *rows = csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))

    def load(rows):
        csv.writer(text := io.StringIO(), delimiter=";").writerows([heading, *rows])
        file = {"name": "deck.csv", "mimeType": "text/csv", "buffer": text.getvalue().encode("utf-16")}
        page.locator("input[type=file]").set_input_files(file)

    load([rows[0], ["Nonsense"] * len(heading)])
    expect(page.get_by_role("alert")).to_contain_text(re.compile("row 3", re.IGNORECASE))
    load(rows[:60])
    expect(page.get_by_text("own deck, of 60 rows")).to_be_visible()
    open_it(page)

    start(page, "torg")
    expect(page.get_by_label("Steal on attack")).to_be_visible()
    press(page, "Use the example")
    open_it(page)
    _, setup = opened(gm)
    assert setup["options"]["steal_on_attack"] and len(setup["deck"]) == 60
