"""The process's standard streams, as the terminal that commands print to."""

import os
import sys
from functools import partial

import click

from cortex_reports import api


def terminal() -> api.Terminal:
    # Whether to colour is decided when the text is made, so click must not strip it.
    return api.Terminal(
        say=partial(click.echo, color=True),
        complain=partial(click.echo, color=True, err=True),
        has_colour=_wants_colour(),
    )


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
