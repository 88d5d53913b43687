"""What a seat is shown: each side's pool, the successes that stand before them, and the blows that they took."""

from collections.abc import Iterator
from typing import Final

from domain.board import Area, Piece, character, number, quote, slip, tag
from domain.rulesets.tros.state import Arguer, Argument, Listener, TrosOutcome
from domain.rulesets.tros.victory import GRADES
from domain.text import counted, listed, signed

_UNRESOLVED: Final = {
    "broke_off": "The argument was broken off.",
    "escalated": "It came to blows.",
    "called_off": "The GM called the argument off.",
}


def prompt(view: Argument) -> str:
    if view.outcome:
        return _ending(view, view.outcome)
    speaker = view.arguer(view.speaker or "")
    if view.phase == "position":
        return f"Waiting for {speaker.name} to make the Position roll."
    to_beat = counted(view.opponent(speaker.id).successes, "success", "successes")
    return f"Waiting for {speaker.name} to choose a maneuver, against {to_beat}."


def _ending(view: Argument, outcome: TrosOutcome) -> str:
    if not (outcome.winner and outcome.grade):
        return _UNRESOLVED[outcome.result]
    if view.proposal:
        return f"Waiting for {view.opponent(view.proposal.by).name} to accept the concession or turn it down."
    won = f"{view.arguer(outcome.winner).name} wins {GRADES[outcome.grade][1]}"
    if view.phase == "concession":
        return f"{won}: waiting for {listed((each.name for each in view.participants), 'or')} to propose it."
    return f"{won}: “{outcome.terms}”" if outcome.terms else f"{won}."


def board(view: Argument) -> Iterator[Area]:
    yield Area("The argument", [_arguer(each) for each in view.participants])
    if slips := list(_slips(view)):
        yield Area("On the table", slips)


def _arguer(who: Arguer) -> Piece:
    last, judgement = who.last, who.judgement
    judged_scene = judgement.circumstances if judgement else None
    return character(
        who.id,
        who.name,
        quote("Goal", who.goal) if who.goal else None,
        number("Pool", who.pool, style="dice"),
        number("Successes", who.successes, style="chips"),
        number("Blows", who.blows, style="drops"),
        tag(f"Last: {last.maneuver.label}, {last.result}", term=last.maneuver.label) if last else None,
        who.cornered and tag("Cornered", "bad"),
        who.refresh_stopped and tag("No refresh", "bad"),
        *(tag(f"Cannot {each.label}", "bad", term="Ban") for each in who.banned),
        tag(f"Next TN {signed(judgement.modifier)}", term="Judgement") if judgement else None,
        None if judged_scene is None else tag(f"Next scene: {listed(judged_scene)}", term="Judgement"),
        number("Wits", who.wits),
        number("Social", who.social),
        number("Willpower", who.willpower),
        *(number(skill.label, tn, f"TN {tn}", term="TN") for skill, tn in sorted(who.skills.items())),
    )


def _slips(view: Argument) -> Iterator[Piece]:
    if view.audience:
        yield _audience(view, view.audience)
    if view.circumstances:
        yield slip("/scene", "Circumstances", *(tag(each.label) for each in view.circumstances), term="Circumstances")
    if view.proposal and view.outcome:
        terms = quote(f"A {view.outcome.concession} concession", view.proposal.terms, term="Concession")
        yield slip("/proposal", f"{view.arguer(view.proposal.by).name} proposes", terms)


def _audience(view: Argument, audience: Listener) -> Piece:
    apart = (number(f"From {view.arguer(id).name}", blows, term="Blows") for id, blows in audience.blows_by.items())
    blows, willpower = number("Blows", audience.blows, style="drops"), number("Willpower", audience.willpower)
    return character(audience.id, audience.name, tag("Audience"), blows, *apart, willpower)
