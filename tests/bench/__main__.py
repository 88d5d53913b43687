"""`uv run --group bench python -m tests.bench [PART ...]` prints the tables of docs/speed.md."""

import argparse
import os
import re
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import uvloop

from tests.bench.console import console
from tests.bench.flat import flat
from tests.bench.neighbours import neighbours
from tests.bench.release import release
from tests.bench.survey import survey
from tests.bench.versus import versus
from tests.postgres import databases

PARTS = ("versus", "release", "flat", "survey", "console", "neighbours")
PAGE = Path(__file__).parents[2] / "docs" / "speed.md"

parser = argparse.ArgumentParser()
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all of them if none is given")
parser.add_argument("--rounds", type=int, default=5)
parser.add_argument("--seconds", type=float, default=4, help="of each run of commands on 32 connections")
parser.add_argument("--program", help="another release's `moot`, whose console is to be measured")
parser.add_argument("--release", metavar="PROGRAM", help="the `moot` of release 0.1.0, for the part `release`")
parser.add_argument("--write", action="store_true", help="put the tables in docs/speed.md")
options = parser.parse_args()
parts = options.parts or PARTS
for unknown in {*parts} - {*PARTS}:
    parser.error(f"there is no part {unknown!r}")
if "release" in parts and not options.release:
    parser.error("the part `release` needs --release")


def run(part, new_database):
    match part:
        case "versus":
            uvloop.run(versus(new_database, options.rounds, options.seconds))
        case "release":
            uvloop.run(release(new_database, options.rounds, options.release))
        case "flat":
            uvloop.run(flat(new_database, options.rounds))
        case "survey":
            survey(new_database)
        case "console":
            console(new_database, options.rounds, options.program)
        case "neighbours":
            uvloop.run(neighbours(new_database, 2 * options.seconds))


def write(part, tables):
    """In place of what stands between the page's two comments with this part's name."""
    marked = re.compile(rf"(<!-- {part} -->\n).*(<!-- /{part} -->)", re.DOTALL)
    PAGE.write_text(marked.sub(lambda found: f"{found[1]}{tables}\n{found[2]}", PAGE.read_text()))


load = os.getloadavg()[0]
with databases() as new_database:
    for part in parts:
        with redirect_stdout(StringIO()) as printed:
            run(part, new_database)
        tables = f"{printed.getvalue().strip()}\n\nThe machine's load average before this run was {load:.1f}."
        print(f"\n{tables}", flush=True)
        if options.write:
            write(part, tables)
