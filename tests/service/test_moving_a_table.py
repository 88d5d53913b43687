"""One table's backup, and what Moot 0.1.0 stored. The files in tests/released were written by that release."""

import json
from pathlib import Path
from shutil import copyfileobj
from zipfile import ZipFile

import pytest

from domain.engine.verify import verify
from service.store.backup import back_up
from service.store.schema import schema_of
from tests.campaign import AYELEN, ORC, adjust, at_table, combat, history, sheet
from tests.example import play_example
from tests.operating import everything, failure, success
from tests.server import Server, moot

RELEASED = Path(__file__).parent.parent / "released"


@pytest.fixture(scope="module")
def host(new_database):
    """Another server, which has a table of its own."""
    with Server(database_url=new_database()) as host:
        host.neighbour = host.new_table()
        play_example(host.neighbour, 1)
        yield host


def a_campaign(gm):
    player = gm.invite("Ana")
    gm.call("PUT", at_table(gm, "/house-rules/heathen"), {"options": {"d_cost": 9}})
    body = {"title": "The ford", "setup": combat(AYELEN, ORC), "seats": {"ayelen": player.id}, "notes": "Hush"}
    draft = at_table(gm, f"/drafts/{gm.post(at_table(gm, '/drafts'), body)['id']}")
    conflict = f"/v1/conflicts/{gm.post(f'{draft}/open')['id']}"
    gm.send(conflict, adjust(blood=3))
    reads = [at_table(gm, path) for path in ("/characters/heathen/ayelen/history", "/house-rules/heathen", "/seats")]
    return player, conflict, {path: gm.get(path) for path in [*reads, draft, f"{conflict}/wings", f"{conflict}/export"]}


def test_a_table_moves_by_the_command_line_and_overwrites_only_itself(server, gm, host, tmp_path):
    player, conflict, shown = a_campaign(gm)
    file, before, there = tmp_path / "table.zip", everything(host.database_url), gm.at(host)
    assert "Tables: 1." in success(moot("backup", file, "--table", gm.table, database_url=server.database_url))
    success(moot("restore", file, database_url=host.database_url))
    assert {path: there.get(path) for path in shown} == shown
    assert player.at(host).get("/v1/me/characters")["items"][0]["sheet"]["blood"] == 3
    there.send(conflict, adjust(blood=1))
    assert "--overwrite" in failure(moot("restore", file, database_url=host.database_url))
    assert sheet(there)["blood"] == 1
    success(moot("restore", file, "--overwrite", database_url=host.database_url))
    assert {path: there.get(path) for path in shown} == shown
    host.admin.call("DELETE", at_table(gm))
    assert everything(host.database_url) == before


def test_the_admin_moves_a_table_over_http(server, gm, host):
    _, _, shown = a_campaign(gm)
    file = server.admin.request("GET", at_table(gm, "/backup")).content
    for bad in (b"", file[:-9]):
        assert host.admin.refusal("POST", "/v1/restores", content=bad) == (422, "bad_backup")
    assert host.admin.post("/v1/restores", content=file)["id"] == gm.table
    late = gm.at(host).invite("Late")
    assert host.admin.refusal("POST", "/v1/restores", content=file) == (409, "table_exists")
    host.admin.post("/v1/restores?overwrite=true", content=file)
    assert {path: gm.at(host).get(path) for path in shown} == shown
    assert late.refusal("GET", "/v1/me") == (401, "unauthorized")


def test_one_table_is_taken_from_a_backup_of_many(server, gm, host, tmp_path):
    other = server.new_table("Friday")
    with (file := tmp_path / "all.zip").open("wb") as opened:
        back_up(server.database_url, opened)
    problem = host.admin.request("POST", "/v1/restores", content=file.read_bytes()).json()
    assert problem["code"] == "which_table"
    host.admin.post(f"/v1/restores?table={other.table}", content=file.read_bytes())
    assert other.at(host).get("/v1/me")["table"]["name"] == "Friday"
    assert gm.at(host).refusal("GET", "/v1/me") == (401, "unauthorized")


def as_released(url):
    """The rows that 0.1.0 wrote, in its own schema."""
    with schema_of(url) as schema, ZipFile(RELEASED / "backup.zip") as backup:
        schema.migrate("0001")
        for table in ("tables", "seats", "tokens", "entries", "events", "summaries", "checkpoints"):
            with backup.open(f"{table}.tsv") as rows, schema.connection.cursor().copy(f"COPY {table} FROM STDIN") as to:
                copyfileobj(rows, to)


def restored(url):
    success(moot("restore", RELEASED / "backup.zip", database_url=url))


@pytest.mark.parametrize("load", [as_released, restored])
def test_a_database_and_a_backup_of_the_first_release_open_whole(new_database, load):
    load(url := new_database())
    with Server(database_url=url) as server:
        assert_whole(server)
    assert "Damaged: 0." in success(moot("rebuild", "--check", database_url=url))


def test_a_table_of_the_first_release_joins_others(host):
    host.admin.post("/v1/restores", content=(RELEASED / "backup.zip").read_bytes())
    assert_whole(host)
    assert host.neighbour.get("/v1/me")["table"]["cursor"] == 2


def assert_whole(server):
    then = json.loads((RELEASED / "replies.json").read_text("utf-8"))
    gm = server.client(then["token"], then["table"])
    for path in ("/characters", "/statistics", "/seats"):
        assert within(gm.get(at_table(gm, path)), then[path]) == then[path]
    assert {each["id"]: each["hash"] for each in gm.get(at_table(gm, "/conflicts"))["items"]} == then["hashes"]
    for id, head in then["hashes"].items():
        assert verify(gm.request("GET", f"/v1/conflicts/{id}/export").text, head).kept_at
    assert (3, 7) in [(each["sheet"]["blood"], each["sheet"]["xp"]) for each in history(gm)]
    gm.send(f"/v1/conflicts/{then['running']}", adjust(blood=2))
    assert sheet(gm)["blood"] == 2


def within(now, then):
    """Today's reply, without the fields that it has gained."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {field: within(now[field], then[field]) for field in then}
    return [within(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now
