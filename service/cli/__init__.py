"""The command line. Each command imports what it needs, so that the quick ones start quickly."""

import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO

import click

from service.cli.backup import backup, restore
from service.cli.options import data_folder, database, database_options, option
from service.settings import DEFAULT_RATE_LIMIT, Settings


@click.group(commands=[backup, restore])
@click.version_option(package_name="moot")
def main() -> None:
    """Moot, a referee service for tabletop role-playing games."""


@main.command()
@option("--host", "The address to listen on.", default="127.0.0.1")
@option("--port", "The port; 0 takes a free one.", default=8000, type=click.IntRange(0, 65535))
@option("--public-url", "The address at which others reach this service, for invite links and manifests.")
@database_options
@option("--workers", "Server processes.", default=1, type=click.IntRange(1, 64))
@option("--demo", "Also play an example on a demo table.", is_flag=True)
@option("--admin-token", "Manages tables. Without one, Moot makes one and keeps it in the data folder.")
@option("--rate-limit", "Requests a minute per token; 0 for none.", default=DEFAULT_RATE_LIMIT, type=click.IntRange(0))
def serve(
    host: str,
    port: int,
    public_url: str | None,
    data_dir: Path | None,
    database_url: str | None,
    workers: int,
    demo: bool,
    admin_token: str | None,
    rate_limit: int,
) -> None:
    """Serve the API and the console."""
    from service.cli.serve import kept_admin_token, listen, local_url, run
    from service.logs import configure_logging
    from service.store import schema

    if public_url and not public_url.startswith(("http://", "https://")):
        raise click.BadParameter("it must start with http:// or https://", param_hint="--public-url")
    configure_logging()
    listener = listen(host, port)
    with suppress(KeyboardInterrupt), database(data_dir, database_url, serving=True) as url:
        schema.migrate(url)
        token = (admin_token or "").strip() or kept_admin_token(data_folder(data_dir))
        settings = Settings(url, token, public_url and public_url.rstrip("/"), rate_limit)
        settings.export()
        address = local_url(listener)
        click.echo(f"Moot is serving at {address}")
        click.echo(f"Console: {settings.public_url or address}/{'' if admin_token else f'#admin={token}'}")
        if demo:
            from service.cli.demo import play_demo

            Thread(target=play_demo, args=[address, token], daemon=True).start()
        run(listener, workers)


@main.command()
@database_options
def migrate(data_dir: Path | None, database_url: str | None) -> None:
    """Bring the database's schema up to date."""
    from service.store import schema

    with database(data_dir, database_url) as url:
        schema.migrate(url)
    click.echo("The schema is up to date.")


@main.command()
@option("--check", "Only compare, and exit 1 on a difference.", is_flag=True)
@database_options
def rebuild(check: bool, data_dir: Path | None, database_url: str | None) -> None:
    """Rebuild the projections from the log. It is safe while serving."""
    from service.cli.rebuild import rebuild_all
    from service.store.schema import require_up_to_date

    with database(data_dir, database_url, create=False) as url:
        require_up_to_date(url)
        total, different = rebuild_all(url, check=check)
    for conflict in different:
        click.echo(f"{conflict}: its projections {'differ' if check else 'differed'} from its log")
    click.echo(f"Conflicts replayed: {total}. {'Different' if check else 'Repaired'}: {len(different)}.")
    sys.exit(1 if check and different else 0)


@main.command()
@click.argument("file", type=click.File(encoding="utf-8-sig"))
@option("--head", "A hash that you kept from the conflict.", metavar="HASH")
def verify(file: IO[str], head: str | None) -> None:
    """Check an export offline. Exits 1, and names the first bad version, if it has been altered."""
    from domain.engine import verify

    try:
        verified = verify.verify(file.read(), head and head.strip().lower())
    except verify.Tampered as error:
        click.echo(f"Not sound, at {error}.")
        sys.exit(1)
    except (ValueError, RecursionError) as error:
        raise click.ClickException(f"{file.name} is not a Moot export: {error}") from None
    click.echo(verified.report())


@main.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    from service.api.spec import openapi_json

    click.echo(openapi_json(), nl=False)
