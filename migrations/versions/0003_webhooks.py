"""Webhooks, and the handles by which they mention players."""

from pathlib import Path

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.get_bind().execution_options(no_parameters=True).exec_driver_sql(Path(__file__).with_suffix(".sql").read_text())
