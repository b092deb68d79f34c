"""The command line: the program, its exit codes, and how it reports a job that cannot be done."""

import gc
import io
import sys

import click

from cortex_reports import api
from cortex_reports.cli.commands import COMMANDS
from cortex_reports.cli.streams import progress, terminal

_COULD_NOT_BE_DONE = 2
_INTERRUPTED = 130


class _Program(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            with progress():
                all_is_well = super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (api.UsageError, OSError) as error:
            for line in str(error).split("\n"):
                terminal().complain_line(f"error: {line}")
            ctx.exit(_COULD_NOT_BE_DONE)
        except KeyboardInterrupt:
            terminal().complain("Interrupted.")
            ctx.exit(_INTERRUPTED)
        ctx.exit(0 if all_is_well else 1)


@click.group(cls=_Program, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(api.__version__, prog_name="cortex-reports")
def cli() -> None:
    """Ties each benchmark number and each strong word in your docs to its result file.

    Exit codes: 0 clean, 1 something is wrong, 2 the job could not be done.
    """


def main() -> None:
    # A command allocates millions of objects and frees few, so collecting often only costs time.
    gc.set_threshold(1_000_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="cortex-reports")
    finally:
        # So would the collection that Python makes on its way out.
        gc.freeze()
