"""`show`, `compare` and `gate`."""

import shlex
from collections.abc import Sequence

from cortex_reports.api.naming import NamedArtifact, find_artifacts
from cortex_reports.api.projects import StrPath
from cortex_reports.evidence.comparison import Comparison, compare_runs
from cortex_reports.model.errors import UsageError
from cortex_reports.model.progress import working
from cortex_reports.model.protocols import GateProtocol
from cortex_reports.model.run import Run
from cortex_reports.output import run_text
from cortex_reports.output.findings_text import FindingsText
from cortex_reports.output.records import dumps
from cortex_reports.output.run_records import compare_record, gate_record, show_record
from cortex_reports.output.terminal import Terminal
from cortex_reports.project.project import Project


def load(artifact: StrPath, *, root: StrPath | None = None) -> Run:
    """Reads a run by its alias, path or file stem, or one system of it by `ARTIFACT:SYSTEM`.

    Raises UsageError if the file has an error.
    """
    _, (named,) = find_artifacts([artifact], root)
    if named.errors:
        error = named.errors[0]
        raise UsageError(f"{error.path}:{error.line}:{error.column}: {error.message}")
    return named.run()


def compare(before: Run | StrPath, after: Run | StrPath, *, root: StrPath | None = None) -> Comparison:
    """Deltas and intervals between two runs, or the reason why there are none."""
    if not isinstance(before, Run):
        before = load(before, root=root)
    if not isinstance(after, Run):
        after = load(after, root=root)
    return compare_runs(before, after)


def show_command(terminal: Terminal, artifact: str, style: str) -> bool:
    project, (named,) = find_artifacts([artifact])
    is_sound = _report_errors(terminal, project, [named])
    if not is_sound and named.artifact.content is None:
        return False

    run = named.run()
    assessment = project.assessor.assess(run)
    if style == "json":
        terminal.say(dumps(show_record(run, assessment)))
        return is_sound

    run_text.print_identity(terminal, run, assessment)
    if run.measurements:
        run_text.print_measurements(terminal, run)
    elif named.artifact.source:
        run_text.print_raw_values(terminal, run, named.artifact.source.data)
    if run.is_plain:
        run_text.print_inferences(terminal, run)
    if len(run.systems) > 1:
        terminal.say_lines(["", f"To compare two systems: {_compare_example(artifact, run)}"])
    return is_sound


def compare_command(terminal: Terminal, before: str, after: str | None, style: str) -> bool:
    names = [before] if after is None else [before, after]
    project, found = find_artifacts(names)
    if not _report_errors(terminal, project, found):
        return False

    runs = [named.run() for named in found]
    comparison = _comparison_of(names, runs)
    if style == "json":
        terminal.say(dumps(compare_record(comparison)))
    elif style == "markdown":
        terminal.say(_as_markdown(project, comparison))
    else:
        run_text.print_comparison(terminal, comparison)
    return comparison.comparable


def _as_markdown(project: Project, comparison: Comparison) -> str:
    # Only this format needs Jinja, which is slow to load.
    from cortex_reports.blocks.environment import Templates

    templates = Templates(project, project.config.language)
    return templates.render("parts/comparison.md.j2", comparison=comparison)


@working("Comparing")
def _comparison_of(names: Sequence[str], runs: Sequence[Run]) -> Comparison:
    """Raises UsageError, saying what to type, where the names do not make two sides."""
    for run in runs:
        if run.is_plain and not run.measurements:
            raise UsageError(
                f"no measurement was found in {run.path}. Name its `keys` or `records` in the configuration, "
                "or compare two of its values in a marker: `delta(A#KEY, B#KEY)`."
            )
    first, last = runs[0], runs[-1]
    if first.name == last.name and len(first.systems) > 1:
        example = _compare_example(names[0], first)
        raise UsageError(f"{run_text.systems_held(first)}\nName two of them: {example}")
    if len(runs) == 1:
        raise UsageError("compare needs two runs, BEFORE and AFTER: two files, or FILE:SYSTEM for each.")

    comparison = compare_runs(first, last)
    shares_no_row = {obstacle.field for obstacle in comparison.obstacles} == {"metric"}
    for name, run, other in zip(names, runs, reversed(runs), strict=True):
        if shares_no_row and len(run.systems) > 1 and len(other.systems) <= 1:
            example = shlex.quote(f"{name}:{run.systems[0]}")
            raise UsageError(f"{run_text.systems_held(run)}\nName one of them, as in {example}")
    return comparison


def _compare_example(name: str, run: Run) -> str:
    sides = [f"{name}:{system}" for system in run.systems[:2]]
    return shlex.join(["cortex-reports", "compare", *sides])


def gate_command(terminal: Terminal, gates: str, report: str, style: str) -> bool:
    project, found = find_artifacts([gates, report])
    is_sound = _report_errors(terminal, project, found)
    is_unusable = any(named.artifact.content is None for named in found)
    if is_unusable and not is_sound:
        return False

    gates_file, report_file = found
    run = report_file.run()
    protocol = gates_file.artifact.content
    if not isinstance(protocol, GateProtocol):
        path = gates_file.artifact.path
        raise UsageError(f"{path} is not a gate protocol; schemas/gate-protocol.schema.json describes one")

    decision = project.assessor.decide(protocol, run)
    failures = list(decision.blocking_failures)
    if not is_sound:
        failures.append("errors in the files")
    assessment = project.assessor.assess(run)
    if style == "json":
        terminal.say(dumps(gate_record(decision, failures, assessment)))
    else:
        run_text.print_decision(terminal, decision, failures, assessment)
    return not failures


def _report_errors(terminal: Terminal, project: Project, found: Sequence[NamedArtifact]) -> bool:
    """Prints what is wrong with the files, and says whether they are sound."""
    errors = []
    for named in found:
        errors += named.errors
    if errors:
        text = FindingsText(project.text_of, terminal.has_colour)
        distinct = list(dict.fromkeys(errors))
        terminal.complain(text.findings(distinct))
    return not errors
