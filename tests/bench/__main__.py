"""`uv run --group bench python -m tests.bench [PART ...]` prints the tables of docs/speed.md."""

import argparse

import uvloop

from tests.bench.console import console
from tests.bench.flat import flat
from tests.bench.neighbours import neighbours
from tests.bench.release import release
from tests.bench.survey import survey
from tests.bench.versus import versus
from tests.postgres import databases

PARTS = ("versus", "release", "flat", "survey", "console", "neighbours")

parser = argparse.ArgumentParser()
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all of them if none is given")
parser.add_argument("--rounds", type=int, default=5)
parser.add_argument("--seconds", type=float, default=4, help="of each run of commands on 32 connections")
parser.add_argument("--program", help="another release's `moot`, whose console is to be measured")
parser.add_argument("--release", metavar="PROGRAM", help="the `moot` of release 0.1.0, for the part `release`")
options = parser.parse_args()
if "release" in options.parts and not options.release:
    parser.error("the part `release` needs --release")

with databases() as new_database:
    for part in options.parts or PARTS:
        match part:
            case "versus":
                uvloop.run(versus(new_database, options.rounds, options.seconds))
            case "release":
                if options.release:
                    uvloop.run(release(new_database, options.rounds, options.release))
            case "flat":
                uvloop.run(flat(new_database, options.rounds))
            case "survey":
                survey(new_database)
            case "console":
                console(new_database, options.rounds, options.program)
            case "neighbours":
                uvloop.run(neighbours(new_database, 2 * options.seconds))
            case _:
                parser.error(f"there is no part {part!r}")
