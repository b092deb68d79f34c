"""Rules about what was registered before a run."""

from collections.abc import Iterator, Sequence

from cortex_reports.evidence.registration import is_candidate
from cortex_reports.model.errors import did_you_mean
from cortex_reports.model.findings import Finding, Problem
from cortex_reports.model.protocols import GateProtocol, Tolerances
from cortex_reports.project.artifact import Artifact
from cortex_reports.project.project import Project


def gate_history(project: Project, artifacts: Sequence[Artifact]) -> Iterator[Finding]:
    for artifact in artifacts:
        protocol = artifact.content
        if not isinstance(protocol, GateProtocol) or artifact.is_broken:
            continue
        registry = project.assessor.registry
        if fault := registry.unlawful_change(protocol):
            hint = "Restore the gates, or register a new version with a `revision` and run on fresh held-out queries."
            yield artifact.finding(Problem("gate", ("version",), fault, hint))
        for run in (run for run in project.runs if protocol.is_approved and is_candidate(protocol, run)):
            status, reason = registry.registration(protocol, run)
            if status == "not_evaluated":
                message = f"`release` is withheld: these gates may be newer than `{run.name}` ({reason})"
                yield artifact.finding(
                    Problem("no-history", (), message, "Check from a full clone that has the run's commit.")
                )
                break


def tolerance_keys(project: Project, artifacts: Sequence[Artifact]) -> Iterator[Finding]:
    """A tolerance on a mistyped key would never be missed."""
    for artifact in artifacts:
        if isinstance(artifact.content, Tolerances):
            known = {key for run in project.runs for key in run.measured_fields}
            profiles = {key.partition("/")[0] for key in known}
            for index, key in enumerate(artifact.content.max_ranges):
                # A tolerance is registered first, so its profile may have no run yet.
                profile = key.partition("/")[0]
                if key not in known and (profile in profiles or not ("@" in profile or profile == "resources")):
                    hint = did_you_mean(key, sorted(known)) or "Use a key that the runs measure."
                    yield artifact.finding(
                        Problem("schema", ("tolerances", index, "metric_key"), f"no run measures {key!r}", hint)
                    )


def missing_gates(project: Project, artifacts: Sequence[Artifact]) -> Iterator[Finding]:
    for pattern, paths in project.gate_paths.items():
        if all(project.artifact(path).is_unrecognised for path in paths):
            place = (project.config_file.name, *project.config_file.locate("gates"))
            yield Finding(
                "gate", "error", *place, f"`{pattern}` names no gate protocol", "Commit it, or correct the path."
            )
