"""docs/adding-a-game.md, followed in a copy of the source: a game needs its folder and a registry line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_a_sixth_game_passes_the_shared_suites(tmp_path):
    for part in ("domain", "projections", "service", "migrations", "tests"):
        shutil.copytree(ROOT / part, tmp_path / part)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)

    shutil.copytree(ROOT / "tests/toy/wrestle", tmp_path / "domain/rulesets/wrestle")
    registry = tmp_path / "domain/rulesets/__init__.py"
    registry.write_text(registry.read_text().replace('    "tros",\n', '    "tros",\n    "wrestle",\n'))

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTEST_ADDOPTS": ""}
        result = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    page = tmp_path / "docs/games/wrestle.md"
    page.parent.mkdir(parents=True)
    page.write_text("# Arm wrestling\n\n<!-- help -->\n<!-- /help -->\n")
    for step in ("freeze", "folds", "manual"):
        run("-m", f"tests.{step}", "wrestle")
    suites = [
        "tests/domain/test_help.py",
        "tests/domain/test_moves.py",
        "tests/domain/test_every_ruleset.py",
        "tests/domain/test_secrecy.py",
        "tests/service/test_every_ruleset_over_http.py",
    ]
    report = run("-m", "pytest", "-v", "-n0", "-k", "wrestle", *suites)
    assert all(f"{suite}::" in report for suite in suites)
    assert '"wrestle.push"' in run("-c", "from service.cli import main; main(['openapi'])")
