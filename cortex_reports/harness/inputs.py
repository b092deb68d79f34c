"""What a report records of the files that it was run under, so that it can outlive its commit."""

from pathlib import Path

from cortex_reports.formats.evidence_report import Inputs
from cortex_reports.harness.datasets.model import Dataset
from cortex_reports.model.protocols import GateProtocol, Tolerances, digest_of
from cortex_reports.project.project import Project


def sample_inputs(project: Project, dataset: Dataset) -> Inputs | None:
    """None for a data set that is no native corpus: its version is already a hash of its content."""
    if dataset.digest is None or dataset.file is None:
        return None
    digests = set()
    for artifact in project.artifacts:
        protocol = artifact.content
        if isinstance(protocol, GateProtocol | Tolerances) and project.history.is_as_in_head(Path(artifact.file)):
            digests.add(digest_of(protocol))
    return Inputs(
        corpus_sha256=dataset.digest,
        corpus_committed=project.history.is_as_in_head(dataset.file),
        protocol_sha256=sorted(digests),
    )
