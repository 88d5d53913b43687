"""Ann (who speaks first, with 7 dice) and Bo (with 12) argue, and their dice fall as a case asks."""

import json
import re
from pathlib import Path

from domain.refusals import Refused
from tests.domain.rulesets.tros.samples import argument
from tests.game import GM, Game, command_of

EXAMPLE = json.loads((Path(__file__).parents[3] / "tros-example.json").read_text())
SILENCES = ["steel_yourself", "gather_wits", "compose_yourself"]
USUAL = {
    "reason": {"skill": "persuasion"},
    "insult": {"skill": "ridicule"},
    "placate": {"skill": "etiquette"},
    "intimidate": {"skill": "intimidate"},
    "obfuscate": {"skill": "sincerity"},
    "avoid": {"skill": "etiquette"},
    "dismiss": {"skill": "persuasion", "manner": "reason"},
}


def given(position=0, players=(), **setup):
    """Bo has spent `position` dice on as many successes, and Ann is to speak."""
    game = Game(argument(**setup), players)
    game.send({"type": "tros.position", "actor": "bo", "dice": position}, [10] * position)
    return game


def example(steps=None):
    game = Game(EXAMPLE["open"]["setup"])
    for step in EXAMPLE["steps"][:steps]:
        game.send(**step["request"])
    return game


def maneuver(actor, name, dice=0, **fields):
    return {"type": "tros.maneuver", "actor": actor, "maneuver": name, "dice": dice} | USUAL.get(name, {}) | fields


def says(game, name, hits=0, misses=0, resisted=True, **fields):
    """The speaker rolls so many successes and failures. Avoid's two free dice fail."""
    command = maneuver(game.view()["speaker"], name, hits + misses, **fields)
    faces = [10] * hits + [1] * (misses + (2 if name == "avoid" else 0))
    while True:
        try:
            return game.send(command, faces, faces_only=True)
        except Refused as refusal:
            if not refusal.needs or refusal.needs.purpose != "willpower":
                raise
            faces += [10 if resisted else 1] * refusal.needs.count


def gm(game, name, **fields):
    return game.send(command_of("tros", name, **fields))


def numbers(game, id):
    """Pool, blows and successes."""
    return tuple(game.member(id)[field] for field in ("pool", "blows", "successes"))


def willpower(events):
    """Who rolled Willpower, with how many dice and against what; None if nobody did."""
    for event in events:
        if event["type"] == "rolled" and event["purpose"] == "willpower":
            return event["participant"], event["count"], int(re.search(r"against (\d+)", event["text"])[1])
    return None


def offered(game, seat=GM):
    """The maneuvers among a seat's moves."""
    return {move.command.maneuver for move in game.moves(seat) if hasattr(move.command, "maneuver")}


def act(game, name, actor, faces=(), **fields):
    return game.send({"type": f"tros.{name}", "actor": actor, **fields}, faces)
