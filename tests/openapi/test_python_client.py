"""A client that openapi-python-client generates from the served document."""

import subprocess
import sys
from importlib import import_module

import pytest

pytest.importorskip("openapi_python_client")


@pytest.fixture(scope="module")
def generated(server, tmp_path_factory, openapi_folder):
    """The folder that holds the package `moot_client`."""
    folder = tmp_path_factory.mktemp("python")
    (folder / "config.json").write_text('{"post_hooks": []}')
    (folder / "openapi.json").write_bytes(server.client().request("GET", "/openapi.json").content)
    options = ["--path=openapi.json", "--meta=none", "--output-path=moot_client", "--config=config.json"]
    command = [sys.executable, openapi_folder / "generate_python.py", "generate", "--fail-on-warning", *options]
    subprocess.run(command, cwd=folder, check=True)
    return folder


@pytest.fixture
def models(generated, monkeypatch):
    monkeypatch.syspath_prepend(generated)
    return import_module("moot_client.models")


def class_of(models, schema):
    """The generator spells some names its own way."""
    (name,) = (each for each in models.__all__ if each.lower().strip("_") == schema.lower())
    return getattr(models, name)


def test_no_model_or_operation_is_dropped(generated, models, spec):
    assert all(
        class_of(models, name)
        for name, each in spec["components"]["schemas"].items()
        if not {"oneOf", "anyOf"} & set(each)
    )
    functions = {path.stem for path in generated.glob("moot_client/api/*/*.py")} - {"__init__"}
    assert functions == {each["operationId"] for methods in spec["paths"].values() for each in methods.values()}


def test_it_opens_a_conflict_and_makes_a_move(models, gm):
    client = import_module("moot_client").AuthenticatedClient(gm.url, gm.token)

    def call(operation, *path, **arguments):
        return import_module(f"moot_client.api.{operation}").sync(*path, client=client, **arguments)

    example = next(each.example for each in call("about.list_rulesets").items if each.id == "tros")
    conflict = call("conflicts.open_conflict", gm.table, body=models.NewConflict(example.title, example.setup))
    assert [each.name for each in conflict.cast_] == [each.name for each in example.setup.participants]
    move = call("play.get_board", conflict.id).moves[0]
    assert call("play.send_command", conflict.id, body=models.CommandRequest(move=move.id)).version == 2


def test_each_variant_is_parsed_as_its_own_class_and_sent_back_unchanged(models, spec, corpus):
    conflict = corpus.replies["Conflict"][0]
    event = next(each for each in corpus.variants["Event"] if each["type"] == "requested")
    result = {"version": 1, "conflict": conflict}
    readers = {
        "Event": lambda value: models.Result.from_dict(result | {"events": [value]}).events[0],
        "Command": lambda value: models.CommandRequest.from_dict({"command": value}).command,
        "LoggedCommand": lambda value: models.Requested.from_dict(event | {"command": value}).command,
        "Setup": lambda value: models.NewConflict.from_dict({"title": "A", "setup": value}).setup,
        "View": lambda value: models.Conflict.from_dict(conflict | {"view": value}).view,
        "Outcome": lambda value: models.Conflict.from_dict(conflict | {"outcome": value}).outcome,
        "Character": lambda value: models.CharacterList.from_dict({"items": [value], "next": None}).items[0],
    }
    for union, values in corpus.variants.items():
        discriminator = spec["components"]["schemas"][union]["discriminator"]
        for value in values:
            parsed, schema = readers[union](value), discriminator["mapping"][value[discriminator["propertyName"]]]
            assert type(parsed) is class_of(models, schema.rpartition("/")[2])
            assert parsed.to_dict() == value and not getattr(parsed, "additional_properties", None)


def test_whole_replies_survive_parsing(models, corpus):
    for schema, replies in corpus.replies.items():
        for reply in replies:
            assert in_utc(class_of(models, schema).from_dict(reply).to_dict()) == reply


def in_utc(value):
    """Python writes `+00:00` for `Z`."""
    if isinstance(value, dict):
        return {key: in_utc(each) for key, each in value.items()}
    if isinstance(value, list):
        return [in_utc(each) for each in value]
    return value.replace("+00:00", "Z") if isinstance(value, str) else value
