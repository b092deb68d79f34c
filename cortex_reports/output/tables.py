"""Runs and comparisons as tables for a terminal."""

from collections.abc import Iterable, Sequence
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cortex_reports.blocks import views
from cortex_reports.blocks.figures import Figures
from cortex_reports.evidence.change import interval_of
from cortex_reports.evidence.classes import Assessment
from cortex_reports.evidence.comparison import Comparison
from cortex_reports.evidence.gates import Decision
from cortex_reports.files.source import jsonpath_of, walk
from cortex_reports.model.run import Run
from cortex_reports.model.text import one_line
from cortex_reports.output.findings_text import wants_colour
from cortex_reports.project.selectors import artifact_reference, short_reference

_MOST_RAW_VALUES = 20


def _console() -> Console:
    # Wide enough that no reference is cut: people copy them.
    return Console(color_system="auto" if wants_colour() else None, highlight=False, width=1000)


def _plain(value: object, style: str = "") -> Text:
    return Text(one_line(str(value)).replace("\u00a0", " "), style)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], numeric: range = range(0)) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(_plain(header), justify="right" if index in numeric else "left")
    for row in rows:
        table.add_row(*map(_plain, row))
    _console().print(table)


def print_lines(lines: Iterable[object]) -> None:
    console = _console()
    for line in lines:
        console.print(_plain(line), soft_wrap=True)


def print_run(run: Run, assessment: Assessment, data: object) -> None:
    name, fmt = str(assessment.evidence_class), Figures()
    facts = [("format", run.format), ("evidence", f"{name}: {views.CLASSES[name]}")]
    facts += [("lacks", lack) for lack in assessment.lacks]
    facts += [(key, value) for key, value in (("ran by", run.ran_by), ("incomplete", run.incomplete)) if value]
    facts += [(field, values[0]) for field, values in views.protocol_rows([run])]
    if run.publication:
        facts.append(("qualifier", run.publication.qualifier))
    print_lines([f"{run.name} ({run.path})", *(f"  {key:<11}{value}" for key, value in facts), ""])
    if not run.measurements:
        numbers = ((pointer, value) for pointer, value in walk(data) if type(value) in (int, float))
        print_lines(["No measurement of a known format. Cite a value by its JSONPath, as in these:", ""])
        references = ((f"{artifact_reference(run)}#{jsonpath_of(pointer)}", value) for pointer, value in numbers)
        print_table(("Reference", "Value"), islice(references, _MOST_RAW_VALUES), range(1, 2))
        return
    rows = [
        (
            short_reference(run, m),
            views.why_blank(run, m) if m.value is None else fmt.value(m),
            fmt.counts(m),
            fmt.interval(interval_of(m), m),
        )
        for m in run.measurements
    ]
    print_table(("Reference", "Value", "n", "95% interval"), rows, range(1, 4))
    if any(m.inferred for m in run.measurements):
        print_lines(["", "† inferred: the only counts that fit the rounded scores and the totals"])


def print_comparison(comparison: Comparison) -> None:
    fmt, measurements = Figures(), [row.after for row in comparison.rows]
    if not comparison.comparable:
        print_lines([f"Incomparable: {comparison.why_incomparable()}."])
        return
    rows = [
        (
            views.row_label(row.after, measurements),
            fmt.value(row.before),
            fmt.value(row.after),
            fmt.delta(row),
            fmt.percent(row.relative),
            fmt.sizes(row),
            fmt.interval(row.estimate.interval, row.before),
            views.verdict(row),
        )
        for row in comparison.rows
    ]
    headers = ("", comparison.before.name, comparison.after.name, "Δ", "Relative", "n", "95% interval", "Reading")
    print_table(headers, rows, range(1, 7))
    methods = dict.fromkeys(row.estimate.method for row in comparison.rows if row.estimate.method)
    notes: list[str] = [*views.comparison_notes(comparison), *(f"Method: {views.METHODS[m]}." for m in methods)]
    if any(m.inferred for m in measurements):
        notes.append("† inferred: the only counts that fit the rounded scores and the totals")
    print_lines(["", *notes])


def print_decision(decision: Decision, failures: list[str], assessment: Assessment) -> None:
    print_table(("Gate", "Blocking", "Threshold", "Observation", "Verdict"), decision.verdicts)
    lacks = f"; it lacks {'; '.join(assessment.lacks)}" if assessment.lacks else ""
    verdict = f"Failed: {', '.join(failures)}." if failures else "Passed."
    print_lines(["", verdict, f"The report's class is {assessment.evidence_class}{lacks}."])
