"""Commands about a project's docs."""

import sys
from pathlib import Path

import click

from cortex_reports.cli.shared import findings_text, format_option, paths_argument, say, strict_option
from cortex_reports.model.errors import UsageError, did_you_mean
from cortex_reports.model.text import one_line


@click.command()
@paths_argument
@strict_option
@format_option("text", "json", "github", "sarif")
def check(paths: tuple[str, ...], strict: bool, style: str) -> None:
    """Verify artifacts and docs. Writes nothing."""
    from cortex_reports.checking.check import check_project
    from cortex_reports.project.project import Project

    project = Project(paths)
    result = check_project(project)
    if style == "text":
        say(findings_text(project).report(result))
    else:
        from cortex_reports.output.annotations import github_lines, sarif_record
        from cortex_reports.output.records import check_record, dumps

        if style == "github":
            say("\n".join([*github_lines(result, project.root), findings_text(project).summary(result)]))
        else:
            say(dumps(check_record(result) if style == "json" else sarif_record(result, project.root)))
    sys.exit(0 if result.passed(strict) else 1)


@click.command()
@paths_argument
@click.option("--diff", is_flag=True, help="Only show what would change; exit with 1 if anything would.")
def render(paths: tuple[str, ...], diff: bool) -> None:
    """Rewrite generated blocks and stale numbers in place."""
    from cortex_reports.editing.render import render_project
    from cortex_reports.output.findings_text import plural
    from cortex_reports.project.project import Project

    project = Project(paths)
    result = render_project(project, write=not diff)
    for change in result.changes:
        lines = change.diff().split("\n") if diff else [f"{change.path}: {plural(change.edits, 'change')}"]
        say("\n".join(map(one_line, lines)))
    if result.findings:
        say(findings_text(project).findings(result.findings))
        say(f"{plural(len(result.findings), 'error')} to mend by hand.")
    elif not result.changes:
        say("Nothing to change.")
    sys.exit(1 if result.findings or (diff and result.changes) else 0)


@click.command()
@paths_argument
@click.option("--out", type=click.Path(path_type=Path), help="Where to put the site.  [default: build/site]")
@strict_option
def build(paths: tuple[str, ...], out: Path | None, strict: bool) -> None:
    """Check, then build the site. Changes no source file."""
    from cortex_reports.checking.check import check_project
    from cortex_reports.project.project import Project

    project = Project(paths)
    result = check_project(project)
    say(findings_text(project).report(result))
    if not result.passed(strict):
        say("No site was built.")
        sys.exit(1)
    from cortex_reports.website.build import build_site

    say(f"Built the site in {build_site(project, result, out)}")


@click.command()
@click.argument("rule", required=False)
def explain(rule: str | None) -> None:
    """Say why a rule exists and how to satisfy it. Without a RULE, list them."""
    from cortex_reports.model.rules import RULES

    if rule is None:
        say("\n".join(f"{found.id:<24}{found.severity}" for found in RULES.values()))
    elif rule in RULES:
        paragraphs = (f"{rule} ({RULES[rule].severity})", RULES[rule].why, RULES[rule].how)
        say("\n\n".join(map(click.wrap_text, paragraphs)))
    else:
        raise UsageError(
            f"`{rule}` is not a rule. {did_you_mean(rule, RULES) or '`cortex-reports explain` lists them.'}"
        )
