"""`python -m tests.manual GAME` copies a game's primer and glossary into its page of the manual."""

import re
import sys
from pathlib import Path
from textwrap import fill

from domain.rulesets import RULESETS
from tests.random_play import GAMES

BEGIN, END = "<!-- help -->", "<!-- /help -->"


def page_of(ruleset):
    return Path(__file__).parent.parent / "docs" / "games" / f"{ruleset}.md"


def with_help(page, ruleset):
    game = RULESETS[ruleset]
    primer = [fill(paragraph, 120, break_on_hyphens=False) for paragraph in game.primer.split("\n\n")]
    terms = "\n".join(f"| {term} | {' '.join(text.split())} |" for term, text in game.glossary.items())
    parts = ["## How to play", *primer, "Each move explains itself where it is offered.", "## Glossary"]
    block = "\n\n".join([BEGIN, *parts, f"| Term | Meaning |\n|---|---|\n{terms}", END])
    filled, found = re.subn(f"{BEGIN}.*{END}", lambda _: block, page, flags=re.DOTALL)
    assert found, f"the page needs the lines {BEGIN} and {END}"
    return filled


if __name__ == "__main__":
    for name in sys.argv[1:] or GAMES:
        page_of(name).write_text(with_help(page_of(name).read_text(encoding="utf-8"), name), encoding="utf-8")
