"""Alembic's entry point. `service.store.schema` hands it a connection that is inside a transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
