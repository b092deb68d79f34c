"""Commands that run benchmarks."""

import math
import os
import sys
from pathlib import Path

import click

from cortex_reports.cli.shared import findings_text, say
from cortex_reports.model.errors import FindingError, UsageError
from cortex_reports.model.text import one_line


@click.command()
@click.argument("dataset", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The report to write.")
@click.option("--profile", help="A built-in or configured profile.  [default: dialogue]")
@click.option("--split", help="Run only this split, such as development or held-out.")
@click.option("--limit", type=click.IntRange(min=1), help="Run only the first N questions.")
@click.option("--summary", is_flag=True, help="Leave out the ranked IDs, for a far smaller file.")
@click.option("--judge", is_flag=True, help="Score answers with the Ollama judge.")
@click.option("--baseline", type=click.Path(path_type=Path), help="An earlier judged report to compare with.")
@click.option("--min-delta", type=float, help="Fail if a slice gains less than this.  [default: 0]")
def run(
    dataset: Path,
    out: Path,
    profile: str | None,
    split: str | None,
    limit: int | None,
    summary: bool,
    judge: bool,
    baseline: Path | None,
    min_delta: float | None,
) -> None:
    """Run a benchmark: a native corpus, LOCOMO, LongMemEval or DMR."""
    if (baseline and not judge) or (summary and judge):
        raise UsageError("--baseline needs --judge" if baseline else "--summary does not go with --judge")
    if min_delta is not None and not (baseline and math.isfinite(min_delta)):
        raise UsageError("--min-delta needs --baseline, and a finite number")
    if os.path.realpath(out) in (os.path.realpath(path) for path in (dataset, baseline) if path):
        raise UsageError(f"--out would overwrite {out}, which this run reads")
    from cortex_reports.harness.running import Request, run_benchmark

    try:
        report = run_benchmark(Request(dataset, out, profile, split, limit, summary, judge, baseline, min_delta or 0.0))
    except FindingError as error:
        say(one_line(f"error[{error.rule}] {error.message}"), err=True)
        sys.exit(1)
    for line in (*report.limitations, *report.gate_failures):
        say(one_line(line))
    sys.exit(1 if _describe(out) or report.gate_failures else 0)


def _describe(out: Path) -> bool:
    """Reads the new report back, and says whether it has an error, such as a leak."""
    from cortex_reports.api import find_artifacts
    from cortex_reports.project.selectors import headline_of

    project, (artifact,) = find_artifacts([out])
    if errors := [finding for finding in artifact.findings if finding.severity == "error"]:
        say(findings_text(project).findings(errors[:10]))
    headline = headline_of(artifact.run) if artifact.run else None
    say(f"Wrote {out}" + (f": {headline.metric} = {headline.value:.4g} (n = {headline.n})" if headline else ""))
    return bool(errors)


@click.command()
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if a ranking or a score would change.")
def fixtures(check: bool) -> None:
    """Regenerate the configured offline fixtures with the bundled engine."""
    from cortex_reports.harness.fixtures import check_fixtures, regenerate_fixtures
    from cortex_reports.project.config import find_config

    file = find_config(Path.cwd())
    statuses = check_fixtures(file) if check else regenerate_fixtures(file)
    drifted = [status for status in statuses if status.drift]
    for path, drift in drifted:
        say(one_line(f"{os.path.relpath(path, file.root)}: {'stale' if check else 'written'}, since {drift}"))
    say(f"{len(statuses) - len(drifted)} of {len(statuses)} fixtures are unchanged.")
    sys.exit(1 if check and drifted else 0)
