"""Commands that bring an existing project under check."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cortex_reports.cli.shared import say
from cortex_reports.model.text import one_line

if TYPE_CHECKING:
    from cortex_reports.binding.verdicts import Verdict

_MOST_CANDIDATES = 5


@click.command()
def init() -> None:
    """Write a configuration from what the repository holds. Never overwrites."""
    from cortex_reports.editing.init import initialise

    say("\n".join(map(one_line, initialise(Path.cwd()).split("\n"))))


@click.command()
@click.argument("paths", nargs=-1, metavar="[DOC]...")
@click.option("--write", is_flag=True, help="Write the markers into the docs.")
def bind(paths: tuple[str, ...], write: bool) -> None:
    """Propose markers for the numbers that the docs already have."""
    from cortex_reports.binding.bind import bind_project
    from cortex_reports.project.project import Project

    proposals, _, broken = bind_project(Project(paths), write)
    for path, line, column, number, verdict in proposals:
        say(one_line(f"{path}:{line}:{column}: {number} {_described(verdict)}"))
    for path in broken:
        say(one_line(f"{path} has errors, so nothing is bound to it; `cortex-reports check` lists them."))
    counts = Counter(proposal.verdict.status for proposal in proposals)
    left = f"{counts['stale']} probably stale, {counts['ambiguous']} to choose, {counts['unmatched']} with no source"
    say(f"{'Bound' if write else 'Can bind'} {counts['bound']} of {len(proposals)} numbers; {left}.")
    if counts["bound"] and not write:
        say("Run again with --write to add the markers.")


def _described(verdict: "Verdict") -> str:
    listed = ", ".join(f"`{expression}`" for expression in verdict.expressions[:_MOST_CANDIDATES])
    if len(verdict.expressions) > _MOST_CANDIDATES:
        listed += f" and {len(verdict.expressions) - _MOST_CANDIDATES} more"
    if verdict.status == "bound":
        return f"is {listed}"
    if verdict.status == "stale":
        return f"is probably stale: {verdict.detail}"
    if verdict.status == "ambiguous":
        return f"is left unbound; candidates: {listed}" + (f" ({verdict.detail})" if verdict.detail else "")
    return f"matches no source; its words point at {listed}" if listed else "matches no source"
