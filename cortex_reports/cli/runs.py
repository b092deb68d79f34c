"""Commands about runs."""

import sys
from typing import TYPE_CHECKING

import click

from cortex_reports.cli.shared import findings_text, format_option, say
from cortex_reports.model.errors import UsageError

if TYPE_CHECKING:
    from cortex_reports.project.artifact import Artifact
    from cortex_reports.project.project import Project


def _report_errors(project: "Project", artifacts: list["Artifact"]) -> bool:
    """Prints what is wrong with the files, and exits if one cannot be used at all."""
    errors = [finding for artifact in artifacts for finding in artifact.findings if finding.severity == "error"]
    if errors:
        say(findings_text(project).findings(errors), err=True)
    if errors and any(artifact.content is None for artifact in artifacts):
        sys.exit(1)
    return bool(errors)


@click.command()
@click.argument("artifact")
@format_option("text", "json")
def show(artifact: str, style: str) -> None:
    """Show an artifact's identity, evidence class and measurements."""
    from cortex_reports.api import find_artifacts, run_in

    project, found = find_artifacts([artifact])
    is_broken = _report_errors(project, found)
    run = run_in(found[0])
    if style == "json":
        from cortex_reports.output.records import dumps, show_record

        say(dumps(show_record(run, project.assessor.assess(run))))
    else:
        from cortex_reports.output.tables import print_run

        print_run(run, project.assessor.assess(run), found[0].source and found[0].source.data)
    sys.exit(int(is_broken))


@click.command()
@click.argument("before")
@click.argument("after")
@format_option("text", "markdown", "json")
def compare(before: str, after: str, style: str) -> None:
    """Compare two runs: deltas, intervals, and what differs."""
    from cortex_reports.api import find_artifacts, run_in
    from cortex_reports.evidence.comparison import compare_runs

    project, found = find_artifacts([before, after])
    if _report_errors(project, found):
        sys.exit(1)
    for artifact in (artifact for artifact in found if artifact.is_plain):
        raise UsageError(
            f"{artifact.path} holds no measurement of a known format. Name its `records` in the configuration, "
            "or compare two of its values in a marker: `delta(A#KEY, B#KEY)`."
        )
    comparison = compare_runs(run_in(found[0]), run_in(found[1]))
    if style == "json":
        from cortex_reports.output.records import compare_record, dumps

        say(dumps(compare_record(comparison)))
    elif style == "markdown":
        from cortex_reports.blocks.environment import Templates

        say(Templates(project, project.config.language).render("parts/comparison.md.j2", comparison=comparison))
    else:
        from cortex_reports.output.tables import print_comparison

        print_comparison(comparison)
    sys.exit(0 if comparison.comparable else 1)


@click.command()
@click.argument("gates")
@click.argument("report")
@format_option("text", "json")
def gate(gates: str, report: str, style: str) -> None:
    """Decide a release gate: each threshold, its observation and the verdict."""
    from cortex_reports.api import find_artifacts, run_in
    from cortex_reports.model.protocols import GateProtocol

    project, found = find_artifacts([gates, report])
    is_broken = _report_errors(project, found)
    protocol, run = found[0].content, run_in(found[1])
    if not isinstance(protocol, GateProtocol):
        raise UsageError(f"{found[0].path} is not a gate protocol; schemas/gate-protocol.schema.json describes one")
    decision = project.assessor.decide(protocol, run)
    failures = [*decision.blocking_failures, *["errors in the files"] * is_broken]
    assessment = project.assessor.assess(run)
    if style == "json":
        from cortex_reports.output.records import dumps, gate_record

        say(dumps(gate_record(decision, failures, assessment)))
    else:
        from cortex_reports.output.tables import print_decision

        print_decision(decision, failures, assessment)
    sys.exit(1 if failures else 0)
