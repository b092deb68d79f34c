"""One benchmark run, from the data set to the file. Nothing is written until all of it has succeeded."""

from pathlib import Path
from typing import NamedTuple

from cortex_reports.engine.profiles import DEFAULT_PROFILE
from cortex_reports.files.atomic import Destination, require_writable
from cortex_reports.harness.datasets.loading import load_dataset
from cortex_reports.harness.datasets.model import Dataset
from cortex_reports.harness.datasets.selection import select
from cortex_reports.harness.environment import sample_checkout
from cortex_reports.harness.execution import execute
from cortex_reports.harness.inputs import sample_inputs
from cortex_reports.harness.judged import judged_report
from cortex_reports.harness.profile import find_profile
from cortex_reports.harness.report import evidence_report, summarised
from cortex_reports.harness.writing import refusing_invalid_reports, write_report
from cortex_reports.project.project import Project


class Request(NamedTuple):
    dataset: Path
    out: Path
    profile: str | None
    split: str | None
    limit: int | None
    summary: bool
    judge: bool
    baseline: Path | None
    min_delta: float


class WrittenReport(NamedTuple):
    """What to tell whoever ran the benchmark."""

    limitations: list[str]
    gate_failures: list[str]


@refusing_invalid_reports()
def run_benchmark(request: Request) -> WrittenReport:
    out = Destination.as_it_is(request.out)
    require_writable([out])
    project = Project([request.baseline] if request.baseline else [])
    profile = find_profile(project.config_file, request.profile or DEFAULT_PROFILE)
    dataset = select(load_dataset(request.dataset), request.split, request.limit, request.judge)
    checkout = sample_checkout(project.root, [request.out])
    subset = _subset(request, dataset)

    if request.judge:
        baseline = None
        if request.baseline:
            baseline = project.given(Path.cwd() / request.baseline)
        judged = judged_report(dataset, profile, checkout, subset, baseline, request.min_delta)
        write_report(out, judged)
        return WrittenReport(judged.limitations, judged.gate.failures or [])

    inputs = sample_inputs(project, dataset)
    execution = execute(dataset, profile)
    report = evidence_report(dataset, profile, execution, checkout, subset, inputs)
    write_report(out, summarised(report) if request.summary else report)
    return WrittenReport(report.limitations, [])


def _subset(request: Request, dataset: Dataset) -> str:
    subset = "all"
    if len(dataset.questions) == request.limit:
        subset = f"first {request.limit} questions"
    # A judged report has no field for the split.
    if request.judge and request.split:
        subset += f" of {dataset.questions[0].split}"
    return subset
