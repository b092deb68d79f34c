"""`render`."""

from collections.abc import Sequence

from cortex_reports.api.projects import StrPath, open_project
from cortex_reports.editing.render import RenderResult, render_project
from cortex_reports.output.findings_text import FindingsText, plural
from cortex_reports.output.terminal import Terminal


def render(paths: StrPath | Sequence[StrPath] = (), *, root: StrPath | None = None, write: bool = True) -> RenderResult:
    """Mends stale numbers and generated blocks."""
    return render_project(open_project(paths, root), write)


def render_command(terminal: Terminal, paths: Sequence[str], only_diff: bool) -> bool:
    project = open_project(paths)
    result = render_project(project, write=not only_diff)
    for change in result.changes:
        if only_diff:
            terminal.say_lines(change.diff().split("\n"))
        else:
            terminal.say_line(f"{change.path}: {plural(change.edits, 'change')}")
    terminal.say_lines(result.cautions)

    if result.findings:
        text = FindingsText(project.text_of, terminal.has_colour)
        terminal.say(text.findings(result.findings))
        terminal.say(f"{plural(len(result.findings), 'error')} to mend by hand.")
        return False
    if not result.changes:
        terminal.say("Nothing was changed." if result.cautions else "Nothing to change.")
        return True
    return not only_diff
