"""What the tests of the OpenAPI document share. `npm install` in openapi/ fetches the tools that run on Node."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.openapi.corpus import corpus_from
from tests.server import environment

OPENAPI = Path(__file__).parents[2] / "openapi"


@pytest.fixture(scope="session")
def spec(server):
    return server.client().get("/openapi.json")


@pytest.fixture(scope="session")
def corpus(server):
    return corpus_from(server)


@pytest.fixture(scope="session")
def openapi_folder():
    return OPENAPI


@pytest.fixture(scope="session")
def typescript_project(tmp_path_factory, spec):
    """A copy of openapi/, built against the served document."""
    if not (OPENAPI / "node_modules").exists():
        pytest.skip("run `npm install` in openapi/")
    project = tmp_path_factory.mktemp("typescript")
    for name in ("package.json", "tsconfig.json", "example.ts"):
        shutil.copy(OPENAPI / name, project)
    (project / "node_modules").symlink_to(OPENAPI / "node_modules")
    (project / "openapi.json").write_text(json.dumps(spec))
    variables = environment() | {"npm_config_update_notifier": "false"}
    subprocess.run(["npm", "run", "build"], cwd=project, env=variables, check=True)
    return project
