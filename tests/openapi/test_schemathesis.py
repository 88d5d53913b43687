"""Schemathesis, with all of its checks and phases, against a server of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import Server, environment

pytest.importorskip("schemathesis")
HERE = Path(__file__).parent


def test_it_finds_nothing(new_database, tmp_path):
    with Server(database_url=new_database(), rate_limit=0, webhook_allow="127.0.0.0/8") as server:
        program = [Path(sys.executable).with_name("schemathesis"), f"--config-file={HERE / 'schemathesis.toml'}"]
        variables = environment(url=server.url, admin_token=server.admin_token) | {"PYTHONPATH": str(HERE.parents[1])}
        run = subprocess.run([*program, "run", f"{server.url}/openapi.json"], cwd=tmp_path, env=variables)
        assert run.returncode == 0
        spec = server.client().get("/openapi.json")
        assert '"level":"error"' not in server.log()
    operations = {each["operationId"] for methods in spec["paths"].values() for each in methods.values()}
    assert set((tmp_path / "succeeded").read_text().split()) == operations, "each must have been got to succeed"
