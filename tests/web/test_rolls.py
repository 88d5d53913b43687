"""Ordinary rolls and talk."""

import re

from tests.web.console import (
    PHONE,
    argument,
    button,
    caught_up,
    choose_move,
    dialog,
    entry,
    example,
    expect,
    field,
    link,
    make_move,
    press,
    rolls,
)


def send(page, words):
    field(page, "Roll or talk").fill(words)
    page.keyboard.press("Enter")


def with_real_dice(page, notation, faces):
    field(page, "Roll or talk").fill(notation)
    press(page, "Tray of dice")
    field(page.locator(".roll-box"), "I roll real dice").check()
    press(page, "Tray of dice")
    press(page, re.compile("^Roll$"))
    field(page, "Faces").fill(faces)
    press(page, "Use these dice")
    expect(dialog(page)).to_have_count(0)


def test_the_first_roll_at_an_empty_table_opens_a_free_scene(gm, visit, audit):
    page, watching = visit(link(gm.invite("Ana")), **PHONE), visit(link(gm.invite("Sam", "spectator")))
    press(page, "Tray of dice")
    for sides in 6, 6, 4:
        press(page, f"Add a die of {sides} sides")
    expect(field(page, "Roll or talk")).to_have_value("2d6+d4")
    press(page, re.compile("^Roll$"))
    caught_up(2, page, watching)
    expect(page.get_by_role("heading", name="Free scene")).to_be_visible()
    expect(field(watching, "Roll or talk")).to_be_hidden()
    press(page, "Roll again: 2d6+d4")
    caught_up(3, page)
    send(page, "Did anyone see that?")
    expect(entry(watching, 4)).to_contain_text("Ana says: “Did anyone see that?”")
    expect(field(page, "Roll or talk")).to_be_in_viewport()
    audit(page)


def test_odds_and_faults_show_while_typing(gm, visit):
    conflict, page = argument(gm), visit(link(gm))
    field(page, "Roll or talk").fill("2d6")
    expect(page.locator(".roll-box .bars > span")).to_have_count(11)
    expect(page.locator(".roll-box .chance", has_text="7 or more")).to_contain_text(f"{21 / 36:.0%}")
    send(page, "d20 is cursed")
    expect(page.locator(".roll-box .refusal mark")).to_have_text("i")
    press(page, "Say it instead")
    expect(entry(page, 2)).to_contain_text("GM says: “d20 is cursed”")
    assert rolls(gm, conflict) == []


def test_a_blind_roll_is_hidden_until_the_gm_reveals_it(gm, visit):
    ana = gm.invite("Ana")
    conflict, page, gms = argument(gm, ana), visit(link(ana)), visit(link(gm))
    field(page, "Roll or talk").fill("d100 # listen")
    press(page, "Tray of dice")
    field(page, "Who sees the roll").select_option("Only the GM")
    field(page, "Roll for").select_option("Night Hawk")
    press(page, "Roll blind")
    caught_up(2, page, gms)
    expect(entry(page, 2)).to_contain_text("Night Hawk: roll d100")
    expect(entry(page, 2).locator(".die")).to_have_count(0)
    press(gms, "Reveal entry 2")
    expect(entry(page, 3)).to_contain_text(f"d100 makes {rolls(gm, conflict)[0]['faces'][0]}")
    expect(button(gms, "Reveal entry 2")).to_have_count(0)


def test_fudge_dice_are_typed_as_they_are_marked_and_undone_alone(gm, visit):
    argument(gm)
    page = visit(link(gm))
    with_real_dice(page, "4dF", "+ + 0 \N{MINUS SIGN}")
    expect(entry(page, 2)).to_contain_text("makes 1.")
    field(page, "I roll real dice").first.uncheck()
    make_move(page, "Position roll")
    caught_up(3, page)
    press(page, "Undo entry 2")
    press(page, "Take it back")
    caught_up(4, page)
    expect(entry(page, 2).locator("del")).to_have_count(1)
    expect(entry(page, 3).locator("del")).to_have_count(0)


def test_an_adnd_fight_reads_as_one_story(gm, visit):
    ana = gm.invite("Ana", physical_dice=True)
    conflict = gm.open(example(gm, "adnd"), {"isolde": ana})
    pages = gms, anas = visit(link(gm)), visit(link(ana), **PHONE)
    make_move(gms, re.compile("^Roll: "))
    caught_up(2, *pages)
    send(anas, "We pay no toll!")
    caught_up(3, *pages)
    with_real_dice(anas, "d20+1 # attack", "13")
    caught_up(4, *pages)
    press(anas, "Dispute entry 4")
    field(anas, "What is wrong?").fill("My sword is +3")
    press(anas, "Raise the dispute")
    press(gms, "Amend it")
    field(dialog(gms), "Reason").fill("So it is")
    field(dialog(gms), "Notation").fill("d20+3")
    press(gms, "Preview")
    press(gms, "Amend the entry")
    caught_up(7, *pages)
    expect(anas.locator(".dispute")).to_have_count(0)
    with_real_dice(anas, "d8+3 # damage", "6")
    caught_up(8, *pages)
    choose_move(gms, "Down: Crow Gang")
    press(gms, "Make the move")
    caught_up(9, *pages)

    story = gm.request("GET", f"{conflict}/transcript").text.replace("\\", "")
    beats = "Reaction check", "We pay no toll!", "d20+3 makes 16", "d8+3 makes 9", "1 of 10 down", "Morale check"
    assert re.search(".*".join(map(re.escape, beats)), story, re.DOTALL), story
    assert "makes 14" not in story
