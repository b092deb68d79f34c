"""Whether a gate or a tolerance was fixed before a run. Only git history can show it: a flag cannot."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cortex_reports.evidence.history import History, Version
from cortex_reports.model.protocols import GateProtocol, Tolerances
from cortex_reports.model.run import Run


class Registration(NamedTuple):
    status: Literal["passed", "failed", "not_evaluated"]
    reason: str


class Registry:
    def __init__(self, history: History, runs: Sequence[Run]) -> None:
        self._history = history
        self._runs = [run for run in runs if run.rankings]
        self._decided: dict[str, list[tuple[GateProtocol, Run]]] = {}

    def registration(self, protocol: GateProtocol | Tolerances, run: Run) -> Registration:
        history, commit = self._history, str(run.identity.get("commit", "unknown"))
        if history.missing:
            return Registration("not_evaluated", f"no history: {history.missing}")
        if not history.has_commit(commit):
            return Registration("not_evaluated", f"no history: the run's commit, {commit[:12]}, is not in this branch")
        then = history.content_at(commit, protocol.path)
        if not isinstance(then, GateProtocol | Tolerances):
            return Registration("failed", f"it was not yet committed at the run's commit, {commit[:12]}")
        if then.terms != protocol.terms:
            return Registration("failed", f"it was edited after the run's commit, {commit[:12]}")
        known = history.content_at(commit, run.path)
        if isinstance(known, Run) and (known.run_id, known.report_id) == (run.run_id, run.report_id):
            return Registration("failed", "the report was already in the repository at the commit that it names")
        if isinstance(protocol, GateProtocol) and (
            fault := self.unlawful_change(protocol) or self._reuse(protocol, run)
        ):
            return Registration("failed", fault)
        return Registration("passed", f"unchanged since the run's commit, {commit[:12]}")

    def unlawful_change(self, protocol: GateProtocol) -> str | None:
        """What is wrong, if this protocol replaced one under which results were already known."""
        for earlier, run in self._decisions(protocol):
            changed = f"the gates were changed after the results of {run.run_id or run.report_id} were known"
            if earlier.version == protocol.version:
                return f"{changed}, and the version is still {protocol.version!r}"
            if not protocol.has_revision:
                return f"{changed}, and the new version has no approved `revision`"
        return None

    def _reuse(self, protocol: GateProtocol, candidate: Run) -> str | None:
        queries = {ranking.query_id for ranking in candidate.rankings}
        for earlier, run in self._decisions(protocol):
            if earlier.corpus == protocol.corpus and any(ranking.query_id in queries for ranking in run.rankings):
                return f"a revision needs fresh held-out queries; these were used under version {earlier.version!r}"
        return None

    def _decisions(self, protocol: GateProtocol) -> list[tuple[GateProtocol, Run]]:
        """Each candidate that was run while an earlier form of this protocol was in force."""
        if protocol.path not in self._decided:
            earlier = [] if self._history.missing else self._earlier_forms(protocol)
            self._decided[protocol.path] = [
                (form, run)
                for commit, run in (self._results() if earlier else ())
                for form in earlier
                if is_candidate(form, run)
                and self._is_in_force(form, commit)
                and not self._is_in_force(protocol, commit)
            ]
        return self._decided[protocol.path]

    def _is_in_force(self, protocol: GateProtocol, commit: str) -> bool:
        then = self._history.content_at(commit, protocol.path)
        return isinstance(then, GateProtocol) and then.terms == protocol.terms

    def _earlier_forms(self, protocol: GateProtocol) -> list[GateProtocol]:
        versions = list(self._history.versions_beside([protocol.path]))
        own = [
            i
            for i, v in enumerate(versions)
            if isinstance(v.content, GateProtocol) and v.content.terms == protocol.terms
        ]
        metrics = {gate.metric for gate in protocol.gates}
        # The log is newest first, so what follows this protocol's first commit came before it.
        return [
            form._replace(path=path)
            for _, path, form in versions[own[-1] + 1 if own else 0 :]
            if isinstance(form, GateProtocol) and form.is_approved
            if path == protocol.path
            or (form.corpus == protocol.corpus and metrics & {gate.metric for gate in form.gates})
        ]

    def _results(self) -> list[tuple[str, Run]]:
        """Every report, on file or once committed, with each commit at which its results were known."""
        versions = [Version("", run.path, run) for run in self._runs]
        versions += self._history.versions_beside(run.path for run in self._runs)
        return [
            (commit, run)
            for committed_at, _, run in versions
            if isinstance(run, Run)
            for commit in (committed_at, str(run.identity.get("commit")))
            if commit and (commit == committed_at or self._history.has_commit(commit))
        ]


def is_candidate(protocol: GateProtocol, run: Run) -> bool:
    is_baseline = run.report_id in protocol.baseline_report_ids
    return bool(run.rankings) and run.identity.get("corpus") == protocol.corpus and not is_baseline
