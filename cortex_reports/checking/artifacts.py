"""Rules about artifacts: each alone, and each among the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cortex_reports.model.findings import Finding, Problem
from cortex_reports.model.run import EvidenceClass, Run, name_key
from cortex_reports.project.artifact import Artifact
from cortex_reports.project.project import Project
from cortex_reports.results.known_benchmarks import misnamed_message, slice_renames


def own_faults(project: Project, artifacts: Sequence[Artifact]) -> Iterator[Finding]:
    for artifact in artifacts:
        yield from artifact.findings


def _runs(artifacts: Sequence[Artifact]) -> Iterator[tuple[Artifact, Run]]:
    """Those of a known format: plain data claims no identity."""
    return ((artifact, artifact.run) for artifact in artifacts if artifact.run and not artifact.is_plain)


def identity(project: Project, artifacts: Sequence[Artifact]) -> Iterator[Finding]:
    for artifact, run in _runs(artifacts):
        if run.identity.get("dirty"):
            message = f"`{run.name}` was run from a tree with uncommitted changes"
            hint = "Run it again from a clean checkout, or waive `dirty-build` with a reason."
            yield artifact.finding(Problem("dirty-build", run.pointers.get("dirty", ()), message, hint))
        if "commit" not in run.identity and run.ceiling > EvidenceClass.HISTORICAL:
            hint = "Record the commit in the file, or declare `commit` under `[artifacts.NAME]`."
            yield artifact.finding(Problem("missing-identity", (), f"`{run.name}` records no commit", hint))


def slice_labels(project: Project, artifacts: Sequence[Artifact]) -> Iterator[Finding]:
    for artifact, run in _runs(artifacts):
        if found := slice_renames(run):
            message = misnamed_message(*found, {m.slice: m.n for m in run.measurements if m.n})
            hint = "Correct the category names in the runner."
            yield artifact.finding(Problem("slice-labels", run.pointers.get("slices", ()), message, hint))


def unmatched_baselines(project: Project, artifacts: Sequence[Artifact]) -> Iterator[Finding]:
    chained = [(artifact, run) for artifact, run in _runs(artifacts) if run.baseline]
    holders: dict[tuple[object, str, float | None], set[str]] = defaultdict(set)
    for run in project.runs if chained else ():
        benchmark = name_key(run.identity.get("benchmark"))
        for measurement in run.measurements:
            holders[benchmark, measurement.slice.lower(), measurement.value].add(run.path)
    for artifact, run in chained:
        benchmark = name_key(run.identity.get("benchmark"))
        groups = sorted((holders[benchmark, name.lower(), score] for name, score in run.baseline.items()), key=len)
        if not any(path != run.path and all(path in group for group in groups) for path in groups[0]):
            scores = ", ".join(f"{name} {score:g}" for name, score in run.baseline.items())
            message = f"no report in the project has the baseline of `{run.name}` ({scores})"
            hint = "Commit the baseline report, so that the deltas can be checked."
            yield artifact.finding(Problem("unmatched-baseline", run.pointers.get("baseline", ()), message, hint))


def missing_files(project: Project, artifacts: Sequence[Artifact]) -> Iterator[Finding]:
    for alias, paths in project.aliases.items():
        if not paths and not project.is_limited:
            line, column = project.config_file.locate("artifacts", alias, "path")
            message = f"`{alias}` stands for {project.config.artifacts[alias].path}, which does not exist"
            hint = "Commit the file, or remove the alias."
            yield Finding("unknown-reference", "error", project.config_file.name, line, column, message, hint)
