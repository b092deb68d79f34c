"""`build`, and the same check and site for the MkDocs plugin."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cortex_reports.api.projects import open_project
from cortex_reports.checking.check import check_project
from cortex_reports.model.errors import UsageError
from cortex_reports.model.progress import working
from cortex_reports.model.text import one_line
from cortex_reports.output.findings_text import FindingsText, headline
from cortex_reports.output.terminal import Terminal
from cortex_reports.website.build import build_site
from cortex_reports.website.site import Site


def build_command(terminal: Terminal, paths: Sequence[str], out: Path | None, strict: bool) -> bool:
    project = open_project(paths)
    result = check_project(project, reading_is_enough=True)
    text = FindingsText(project.text_of, terminal.has_colour)
    terminal.say(text.report(result))
    if not result.passed(strict):
        terminal.say("No site was built.")
        return False

    with working("Building the site"):
        folder = build_site(Site(project, result), out)
    terminal.say(f"Built the site in {folder}")
    return True


def checked_site(root: Path, strict: bool, log: Callable[[str, str], None]) -> Site:
    """Checks a project for a site generator, and raises UsageError if it fails.

    `log` is called with a level (`error`, `warning` or `info`) and a message.
    """
    project = open_project((), root)
    result = check_project(project, reading_is_enough=True)
    for finding in result.findings:
        log(finding.severity, f"{headline(finding)}\n  {one_line(finding.hint)}")

    summary = FindingsText(project.text_of).summary(result)
    if not result.passed(strict):
        raise UsageError(summary)
    log("info", summary)
    return Site(project, result)
