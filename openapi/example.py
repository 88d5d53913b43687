"""A whole text frontend for Moot, which knows no game. It needs httpx, and a seat's link: `python example.py LINK`."""

import sys
import threading
import time
import uuid

import httpx

USAGE = "Type a move's number to make it, 7+ to be asked all that move 7 takes, ?7 to have it explained, or ? for help."
address, _, token = sys.argv[1].partition("#token=")
moot = httpx.Client(base_url=address, headers={"Authorization": f"Bearer {token}"}, timeout=40)
offers = {}  # By number. No number is ever reused, so a late choice cannot land on another move.
shown = {}


def call(method, path, **options):
    """Every try has the same key, so a move whose reply was lost is not made twice."""
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    while True:
        try:
            reply = moot.request(method, f"/v1{path}", headers=headers, **options)
            if reply.status_code < 500 and reply.status_code != 429:
                return reply.raise_for_status().json()
        except httpx.TransportError:
            pass
        print("Moot is not answering. Trying again.")
        time.sleep(2)


def show(board):
    shown.update(board["conflict"])
    lines = ["", f"== {shown['title']}, entry {board['version']} ==", board["text"], ""]
    numbers = {(conflict, move["id"]): number for number, (conflict, move) in offers.items()}
    for move in board["moves"]:
        number = numbers.get((shown["id"], move["id"]), len(offers) + 1)
        offers[number] = shown["id"], move
        lines.append(f"{number:5}. {move['label']}")
    print(*lines, USAGE, sep="\n", flush=True)


def follow(table, cursor):
    while True:
        page = call("GET", f"/tables/{table}/log", params={"after": cursor, "wait": 30, "with": "board"})
        cursor = page["next"]
        for entry in page["items"]:
            print(*(event["text"] for event in entry["events"] if event["type"] != "sealed"), sep="\n")
            if "board" in entry:
                show(entry["board"])


def explain(conflict, move):
    print(move["help"], *(f"{param['label']}: {param['help']}" for param in move["params"]), sep="\n")
    odds = call("POST", f"/conflicts/{conflict}/odds", json={"move": move["id"]}) if move["has_odds"] else {}
    for row in odds.get("headline", ()):
        print(f"{row['chance']:6.1%} {row['label']}")


def ask(param):
    """Moot reads numbers as they were typed, and leaves a param as it is if the answer is blank."""
    choices = dict(zip(param.get("labels", ()), param.get("options", ()), strict=True))
    limits = {"int": f"{param.get('min')} to {param.get('max')}", "bool": "yes / no", "text": "any words"}
    answer = input(f"{param['label']} ({limits.get(param['type']) or ' / '.join(choices)})? ").strip()
    if param["type"] == "bool" and answer:
        return answer.lower().startswith("y")
    return next((option for label, option in choices.items() if label.lower() == answer.lower()), answer)


def obey(line):
    number = line.strip("?+ ")
    if line == "?" and shown:
        game = call("GET", f"/rulesets/{shown['ruleset']}")
        return print(game["primer"], *(f"{each['term']}: {each['text']}" for each in game["glossary"]), sep="\n")
    if not number.isdecimal() or int(number) not in offers:
        return print(USAGE)
    conflict, move = offers[int(number)]
    if "?" in line:
        return explain(conflict, move)
    values = {param["path"]: ask(param) for param in move["params"] if "+" in line or not param["advanced"]}
    if move["final"] and not input(f"{move['help']} Are you sure? ").lower().startswith("y"):
        return None
    return call("POST", f"/conflicts/{conflict}/commands", json={"move": move["id"], "values": values})


table = call("GET", "/me")["table"]
for newest in call("GET", f"/tables/{table['id']}/conflicts", params={"limit": 1})["items"]:
    show(call("GET", f"/conflicts/{newest['id']}/board"))
threading.Thread(target=follow, args=[table["id"], table["cursor"]], daemon=True).start()
for typed in sys.stdin:
    try:
        obey(typed.strip())
    except httpx.HTTPStatusError as refusal:
        print("Refused:", refusal.response.json()["detail"], flush=True)
