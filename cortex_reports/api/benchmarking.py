"""`run` and `fixtures`."""

import math
import os
from pathlib import Path

from cortex_reports.api.naming import find_artifacts
from cortex_reports.harness.fixtures import check_fixtures, regenerate_fixtures
from cortex_reports.harness.running import Request, run_benchmark
from cortex_reports.model.errors import FindingError, UsageError
from cortex_reports.model.run import Run
from cortex_reports.output.findings_text import FindingsText
from cortex_reports.output.terminal import Terminal
from cortex_reports.project.config import find_config
from cortex_reports.project.selectors import headline_of

_MOST_ERRORS = 10


def run_command(
    terminal: Terminal,
    *,
    dataset: Path,
    out: Path,
    profile: str | None,
    split: str | None,
    limit: int | None,
    summary: bool,
    judge: bool,
    baseline: Path | None,
    min_delta: float | None,
) -> bool:
    if baseline and not judge:
        raise UsageError("--baseline needs --judge")
    if summary and judge:
        raise UsageError("--summary does not go with --judge")
    if min_delta is not None and not (baseline and math.isfinite(min_delta)):
        raise UsageError("--min-delta needs --baseline, and a finite number")
    for source in (dataset, baseline):
        if source and os.path.realpath(source) == os.path.realpath(out):
            raise UsageError(f"--out would overwrite {out}, which this run reads")

    request = Request(dataset, out, profile, split, limit, summary, judge, baseline, min_delta or 0.0)
    try:
        report = run_benchmark(request)
    except FindingError as error:
        terminal.complain_line(f"error[{error.rule}] {error.message}")
        return False

    failures = report.gate_failures
    terminal.say_lines([*report.limitations, *failures])
    is_sound = _read_back(terminal, out)
    return is_sound and not failures


def _read_back(terminal: Terminal, out: Path) -> bool:
    """Describes the new report, and says whether it is free of errors, such as a leak."""
    project, (named,) = find_artifacts([out])
    if named.errors:
        text = FindingsText(project.text_of, terminal.has_colour)
        terminal.say(text.findings(named.errors[:_MOST_ERRORS]))
    terminal.say(f"Wrote {out}{_main_result(named.artifact.run)}")
    return not named.errors


def _main_result(run: Run | None) -> str:
    headline = headline_of(run) if run else None
    if headline is None:
        return ""
    return f": {headline.metric} = {headline.value:.4g} (n = {headline.n})"


def fixtures_command(terminal: Terminal, only_check: bool) -> bool:
    config_file = find_config(Path.cwd())
    if only_check:
        statuses = check_fixtures(config_file)
        outcome = "stale"
    else:
        statuses = regenerate_fixtures(config_file)
        outcome = "written"

    drifted = [status for status in statuses if status.drift]
    for status in drifted:
        path = os.path.relpath(status.file, config_file.root)
        terminal.say_line(f"{path}: {outcome}, since {status.drift}")
    unchanged = len(statuses) - len(drifted)
    terminal.say(f"{unchanged} of {len(statuses)} fixtures are unchanged.")
    return not (only_check and drifted)
