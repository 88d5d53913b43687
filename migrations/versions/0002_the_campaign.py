"""What a table keeps between conflicts: its roster, drafts, house rules and statistics."""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for script in sorted(Path(__file__).parent.glob("0002_*.sql")):
        op.get_bind().execution_options(no_parameters=True).exec_driver_sql(script.read_text())
