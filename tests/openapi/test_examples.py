"""The two text frontends in openapi/, used as somebody at a terminal would use them."""

import re
import subprocess
import sys
from random import Random
from threading import Timer

import pytest

from domain.rulesets import RULESETS
from tests.server import environment

MOVES_BEFORE_ENDING = 40


@pytest.fixture(params=["py", "ts"])
def program(request, openapi_folder):
    source = (openapi_folder / f"example.{request.param}").read_text()
    assert len(source.splitlines()) < 100 and not set(re.findall(r"\w+", source)) & set(RULESETS)
    if request.param == "py":
        return [sys.executable, openapi_folder / "example.py"]
    return ["node", request.getfixturevalue("typescript_project") / "dist/example.js"]


class Terminal:
    def __init__(self, program, seat):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        command = [*program, f"{seat.url}/#token={seat.token}"]
        self.process = subprocess.Popen(command, env=environment() | {"PYTHONUNBUFFERED": "1"}, **pipes)
        self._watchdog = Timer(180, self.process.kill)

    def __enter__(self):
        self._watchdog.start()
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        self.process.wait()
        self._watchdog.cancel()

    def type(self, *lines):
        print(*lines, sep="\n", file=self.process.stdin)

    def read_to(self, pattern):
        """All that is printed, to the end of the first line that has this."""
        text = ""
        for line in self.process.stdout:
            text += line
            if re.search(pattern, line):
                return text
        raise AssertionError(f"It ended without printing {pattern}:\n{text}")

    def next_board(self, seat, conflict):
        """Waits for a board to be shown, and gives it as the API has it, with the number of each of its moves."""
        assert "Refused:" not in (before := self.read_to(r"== .*, entry \d+ ==|Refused:")), before
        screen, board = self.read_to("^Type a move's number"), seat.get(f"{conflict}/board")
        listed = re.findall(r"^ *(\d+)\. (.+)$", screen, re.MULTILINE)
        assert board["text"] in screen and [label for _, label in listed] == [each["label"] for each in board["moves"]]
        for move, (number, _) in zip(board["moves"], listed, strict=True):
            move["number"] = number
        return board


def answer(param, random):
    if param["type"] == "text":
        return "One crate, and no more" if param["required"] else ""
    if param["type"] == "choice":
        return random.choice(param["labels"]).upper()
    if param["type"] == "int":
        return random.randint(param["min"], min(param["max"], param["min"] + 9))
    return random.choice(["yes", "no", ""])


def test_every_game_is_played_to_its_end(program, gm):
    """The GM plays everybody, at random. Some games go on until the GM stops them."""
    random = Random(0)
    with Terminal(program, gm) as terminal:
        terminal.type("anybody there")
        terminal.read_to("^Type a move's number")
        for game in (each for each in RULESETS.values() if each.id != "free"):
            conflict, explained = gm.open(game.example), False
            while not (board := terminal.next_board(gm, conflict))["conflict"]["finished"]:
                plays = [each for each in board["moves"] if each["kind"] == "play" and not each["final"]]
                endings = [each for each in board["moves"] if each["final"]]
                move = random.choice((endings if board["version"] > MOVES_BEFORE_ENDING else plays) or plays or endings)
                if move["has_odds"] and not explained:
                    explained = gm.post(f"{conflict}/odds", {"move": move["id"]})["headline"][-1]["label"]
                    terminal.type(f"?{move['number']}")
                    assert move["help"] in terminal.read_to(f"% {re.escape(explained)}$")
                answers = [answer(each, random) for each in move["params"] if not each["advanced"]]
                terminal.type(move["number"], *answers, *["yes"] * move["final"])
            terminal.type("?")
            assert game.primer in terminal.read_to(f"^{re.escape(max(game.glossary))}: ")


def test_a_choice_that_comes_too_late_lands_on_no_other_move(program, gm):
    conflict = gm.open(RULESETS["tros"].example)
    with Terminal(program, gm) as terminal:
        move = terminal.next_board(gm, conflict)["moves"][0]
        gm.post(f"{conflict}/commands", {"move": move["id"]})
        terminal.next_board(gm, conflict)
        terminal.type(move["number"], 3)
        terminal.read_to("Refused:")
    assert gm.get(conflict)["version"] == 2
