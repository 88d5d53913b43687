import signal
import sys
from time import monotonic

import click

from tests.faults.harness import Run


@click.command(context_settings={"show_default": True})
@click.option("--commands", default=5000, type=click.IntRange(1, 1_000_000), help="The fewest writes to acknowledge.")
@click.option("--faults", default=18, type=click.IntRange(0, 1000))
@click.option("--seed", default=1)
@click.option("--seconds", default=900, type=click.IntRange(1, 7200), help="Fail if the play takes longer.")
def main(commands, faults, seed, seconds):
    """Play all the games on two servers while things break, and check that nothing was lost or doubled."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    started = monotonic()
    run = Run(commands, faults, seed, seconds, tell=lambda line: click.echo(line, err=True))
    click.echo(f"\n{monotonic() - started:>9,.0f} seconds\n{run.report()}")
    sys.exit(bool(run.problems))


main()
