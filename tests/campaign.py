"""Help for the tests of the campaign, most of which are played in No Peace for the Heathen."""

AYELEN = {"id": "ayelen", "name": "Ayelen", "side": "players", "blood": 14}
ORC = {"id": "orc", "name": "Orc", "side": "adversaries", "blood": 6}
CALL_OFF = {"type": "heathen.call_off"}
SPEND_XP = {"type": "heathen.spend_xp", "actor": "ayelen", "on": "max_dom"}


def combat(*sheets):
    return {"ruleset": "heathen", "participants": [*sheets]}


def adjust(participant="ayelen", **fields):
    return {"type": "heathen.adjust", "participant": participant, **fields}


def at_table(client, path=""):
    return f"/v1/tables/{client.table}{path}"


def character(gm, id="ayelen"):
    """Their path."""
    return at_table(gm, f"/characters/heathen/{id}")


def sheet(gm, id="ayelen"):
    return gm.get(character(gm, id))["sheet"]


def roster(gm, **query):
    return {each["id"]: each for each in gm.get(at_table(gm, "/characters"), **query)["items"]}


def history(gm, id="ayelen"):
    return gm.get(f"{character(gm, id)}/history")["items"]


def fighters(client, conflict):
    return {each["id"]: each for each in client.get(conflict)["view"]["participants"]}


def every_page(client, path, **query):
    pages = [client.get(path, **query)]
    while pages[-1]["next"] is not None:
        pages.append(client.get(path, **query, after=pages[-1]["next"]))
    return [page["items"] for page in pages]
