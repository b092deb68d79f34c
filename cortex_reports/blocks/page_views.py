"""What the templates of the site's pages are told about each artifact."""

from dataclasses import replace
from typing import NamedTuple

from cortex_reports.blocks.overview import main_measurement
from cortex_reports.model.findings import Finding, Waived
from cortex_reports.model.run import Run

_MOST_WHOLE = 100
_MOST_METRICS = 6
_MOST_SYSTEMS = 40


class ArtifactPage(NamedTuple):
    path: str
    name: str
    kind: str
    slug: str
    run: Run | None
    findings: list[Finding]
    waived: list[Waived]


class ResultsExcerpt(NamedTuple):
    run: Run
    """With only the measurements to show."""
    whole: Run


def excerpt_of(run: Run) -> ResultsExcerpt:
    """All of a small run. Of a large one, the first metrics and systems on the slice of its main result."""
    if len(run.measurements) <= _MOST_WHOLE:
        return ResultsExcerpt(run, run)
    main = main_measurement(run)
    on_slice = [measurement for measurement in run.measurements if measurement.slice == main.slice]
    all_metrics = dict.fromkeys(measurement.metric for measurement in (main, *on_slice))
    metrics = list(all_metrics)[:_MOST_METRICS]
    systems = (None, *run.systems[:_MOST_SYSTEMS])
    shown = []
    for measurement in on_slice:
        if measurement.metric in metrics and measurement.system in systems:
            shown.append(measurement)
    return ResultsExcerpt(replace(run, measurements=tuple(shown)), run)
