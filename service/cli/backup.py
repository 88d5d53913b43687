"""`moot backup` and `moot restore`."""

from pathlib import Path

import click

from service.cli.options import database, database_options, overwrite_option


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@overwrite_option("Replace FILE if it exists.")
@database_options
def backup(file: Path, overwrite: bool, data_dir: Path | None, database_url: str | None) -> None:
    """Write all the data to FILE, as of one moment. It is safe while serving."""
    from service.store.backup import back_up

    with database(data_dir, database_url, create=False) as url:
        click.echo(f"Backed up to {file}. {back_up(url, file, overwrite=overwrite)}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@overwrite_option("First erase all the tables that the database has.")
@database_options
def restore(file: Path, overwrite: bool, data_dir: Path | None, database_url: str | None) -> None:
    """Load a backup, whole or not at all, into a database that has no tables of play."""
    from service.store.backup import opened_backup, restore

    with opened_backup(file) as backup, database(data_dir, database_url) as url:
        restore(url, backup, overwrite=overwrite)
    click.echo(f"Restored {file}. {backup.manifest}")
