"""`init`."""

from pathlib import Path

from cortex_reports.editing.init import initialise
from cortex_reports.output.terminal import Terminal


def init_command(terminal: Terminal) -> bool:
    account = initialise(Path.cwd())
    terminal.say_lines(account.split("\n"))
    return True
