"""`check`."""

from collections.abc import Sequence

from cortex_reports.api.projects import StrPath, open_project
from cortex_reports.checking.check import check_project
from cortex_reports.model.findings import CheckResult
from cortex_reports.output.annotations import github_lines, sarif_record
from cortex_reports.output.findings_text import FindingsText
from cortex_reports.output.records import check_record, dumps
from cortex_reports.output.terminal import Terminal


def check(paths: StrPath | Sequence[StrPath] = (), *, root: StrPath | None = None) -> CheckResult:
    """Verifies artifacts and docs, and writes nothing. Raises UsageError if there is nothing to check."""
    return check_project(open_project(paths, root))


def check_command(terminal: Terminal, paths: Sequence[str], strict: bool, style: str) -> bool:
    project = open_project(paths)
    result = check_project(project)
    text = FindingsText(project.text_of, terminal.has_colour)
    if style == "json":
        terminal.say(dumps(check_record(result)))
    elif style == "sarif":
        terminal.say(dumps(sarif_record(result, project.root)))
    elif style == "github":
        annotations = github_lines(result, project.root)
        terminal.say("\n".join([*annotations, text.summary(result)]))
    else:
        terminal.say(text.report(result))
    return result.passed(strict)
