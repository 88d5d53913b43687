"""The small client that this manual's examples use. It reads MOOT_URL and MOOT_ADMIN_TOKEN."""

import os

import httpx


class Seat:
    """One token. `get`, `post` and `put` give the JSON reply; `send` and `undo` print the lines of a chat log."""

    def __init__(self, token, table=None, id=None):
        self.token, self.table, self.id = token, table, id
        self.http = httpx.Client(base_url=os.environ["MOOT_URL"], headers={"Authorization": f"Bearer {token}"})

    def get(self, path, **query):
        return self.http.get(path, params=query).json()

    def post(self, path, body):
        return self.http.post(path, json=body).json()

    def put(self, path, body):
        return self.http.put(path, json=body).json()

    def invite(self, name, role="player", **fields):
        seat = self.post(f"/v1/tables/{self.table}/seats", {"name": name, "role": role, **fields})
        return Seat(seat["token"], self.table, seat["id"])

    def open(self, title, setup, seats=None, **fields):
        """Open a conflict and give its id. `seats` maps participants to the seats that play them."""
        seats = {participant: seat.id for participant, seat in (seats or {}).items()}
        body = {"title": title, "setup": setup, "seats": seats, **fields}
        reply = self.post(f"/v1/tables/{self.table}/conflicts", body)
        return reply["id"] if "id" in reply else tell(reply)

    def view(self, conflict):
        return self.get(f"/v1/conflicts/{conflict}")["view"]

    def send(self, conflict, command, **fields):
        tell(self.post(f"/v1/conflicts/{conflict}/commands", {"command": command, **fields}))

    def undo(self, conflict, **fields):
        tell(self.post(f"/v1/conflicts/{conflict}/undo", fields))


def new_table(name):
    """Make a table, and give its GM's seat."""
    table = Seat(os.environ["MOOT_ADMIN_TOKEN"]).post("/v1/tables", {"name": name})
    return Seat(table["token"], table["id"], table["seat"])


def tell(reply):
    if "events" not in reply:
        print(f"{reply['status']} {reply['code']}: {reply['detail']}")
    for event in reply.get("events", []):
        if event["type"] != "requested":
            print(event["text"])
