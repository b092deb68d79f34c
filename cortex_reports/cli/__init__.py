"""The command line. Each command imports what it needs when it runs, to keep start-up short."""

import gc
import io
import os
import sys
from contextlib import suppress
from typing import Any

import click

from cortex_reports import __version__
from cortex_reports.cli import adoption, benchmarks, docs, runs
from cortex_reports.model.errors import UsageError
from cortex_reports.model.text import one_line


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UsageError, OSError) as error:
            for line in str(error).split("\n"):
                click.echo(f"error: {one_line(line)}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="cortex-reports")
def cli() -> None:
    """Ties each benchmark number and each strong word in your docs to its result file.

    Exit codes: 0 clean, 1 something is wrong, 2 the job could not be done.
    """


for _command in (
    adoption.init,
    adoption.bind,
    docs.check,
    docs.render,
    docs.build,
    docs.explain,
    runs.show,
    runs.compare,
    runs.gate,
    benchmarks.run,
    benchmarks.fixtures,
):
    cli.add_command(_command)


def main() -> None:
    # A run allocates millions of objects and frees few, so collecting often only costs time.
    gc.set_threshold(1_000_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="cortex-reports")
    except SystemExit as stop:
        # Freeing them all takes a tenth of a check, which has opened nothing that needs closing.
        if sys.argv[1:2] == ["check"] and stop.code in (0, 1):
            with suppress(OSError):
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(int(stop.code or 0))
        raise
