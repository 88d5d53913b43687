"""`moot serve --demo`: plays the Riddle of Steel example through the real API."""

import json
import shlex
from typing import Any

import click
import httpx
import msgspec

from domain.rulesets.tros.example import EXAMPLE, PLAY, TITLE


def play_demo(url: str, admin_token: str) -> None:
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:

        def post(path: str, token: str, **body: object) -> Any:
            reply = http.post(path, content=msgspec.json.encode(body), headers={"Authorization": f"Bearer {token}"})
            return reply.raise_for_status().json()

        table = post("/v1/tables", admin_token, name="Demo table")
        gm = table["token"]
        opened = post(f"/v1/tables/{table['id']}/conflicts", gm, title=TITLE, setup=EXAMPLE)
        conflict = f"/v1/conflicts/{opened['id']}"
        results = [post(f"{conflict}/commands", gm, command=command, faces=faces) for command, faces in PLAY]
        results.append(post(f"{conflict}/undo", gm, reason="A die was cocked"))
    again = {field: value for field, value in msgspec.to_builtins(PLAY[-1][0]).items() if value is not None}
    headers = "-H", f"Authorization: Bearer {gm}", "-H", "Content-Type: application/json"
    curl = shlex.join(["curl", "-s", f"{url}{conflict}/commands", *headers, "-d", json.dumps({"command": again})])
    story = "\n".join(map(_lines, results))
    click.echo(f"\n{TITLE}\n\n{story}\n\nWatch it as the GM: {table['link']}&keep")
    click.echo(f"\nNight Hawk can try again, with the server's dice:\n\n{curl}\n")


def _lines(result: Any) -> str:
    lines = [event["text"] for event in result["events"] if event["type"] != "requested"]
    return f"{result['version']:>3}  " + "\n     ".join(lines)
