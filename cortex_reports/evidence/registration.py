"""Whether a gate or a tolerance was fixed before a run. Only git history can show it: a flag cannot."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from cortex_reports.evidence.history import History
from cortex_reports.model.protocols import GateProtocol, Tolerances
from cortex_reports.model.run import UNKNOWN_COMMIT, Run


class Registration(NamedTuple):
    status: Literal["passed", "failed", "not_evaluated"]
    reason: str


class _KnownResult(NamedTuple):
    """A run, and a commit at which its results were known."""

    commit: str
    run: Run


class _EarlierTrial(NamedTuple):
    """A candidate that was run while an earlier form of a protocol was in force."""

    form: GateProtocol
    run: Run


def is_candidate(protocol: GateProtocol, run: Run) -> bool:
    if not run.rankings or run.report_id in protocol.baseline_report_ids:
        return False
    return run.identity.get("corpus") == protocol.corpus


def _commit_of(run: Run) -> str:
    return str(run.identity.get("commit", UNKNOWN_COMMIT))


def _has_same_terms(content: object, protocol: GateProtocol) -> bool:
    return isinstance(content, GateProtocol) and content.terms == protocol.terms


def _gates_the_same_thing(one: GateProtocol, other: GateProtocol) -> bool:
    metrics = {gate.metric for gate in one.gates}
    return one.corpus == other.corpus and any(gate.metric in metrics for gate in other.gates)


class Registry:
    def __init__(self, history: History, runs: Sequence[Run]) -> None:
        self._history = history
        self._runs = [run for run in runs if run.rankings]
        self._trials_by_path: dict[str, list[_EarlierTrial]] = {}

    def registration(self, protocol: GateProtocol | Tolerances, run: Run) -> Registration:
        commit = _commit_of(run)
        short = commit[:12]
        if self._history.missing:
            return Registration("not_evaluated", f"no history: {self._history.missing}")
        if not self._history.has_commit(commit):
            return Registration("not_evaluated", f"no history: the run's commit, {short}, is not in this branch")
        then = self._history.content_at(commit, protocol.path)
        if not isinstance(then, GateProtocol | Tolerances):
            return Registration("failed", f"it was not yet committed at the run's commit, {short}")
        if then.terms != protocol.terms:
            return Registration("failed", f"it was edited after the run's commit, {short}")
        if self._was_on_file_at(commit, run):
            return Registration("failed", "the report was already in the repository at the commit that it names")
        if isinstance(protocol, GateProtocol):
            fault = self.unlawful_change(protocol) or self._reuse_of_queries(protocol, run)
            if fault:
                return Registration("failed", fault)
        return Registration("passed", f"unchanged since the run's commit, {short}")

    def _was_on_file_at(self, commit: str, run: Run) -> bool:
        then = self._history.content_at(commit, run.path)
        if not isinstance(then, Run):
            return False
        return then.run_id == run.run_id and then.report_id == run.report_id

    def unlawful_change(self, protocol: GateProtocol) -> str | None:
        """What is wrong, if this protocol replaced one under which results were already known."""
        for earlier, run in self._earlier_trials(protocol):
            changed = f"the gates were changed after the results of {run.run_id or run.report_id} were known"
            if earlier.version == protocol.version:
                return f"{changed}, and the version is still {protocol.version!r}"
            if not protocol.has_revision:
                return f"{changed}, and the new version has no approved `revision`"
        return None

    def _reuse_of_queries(self, protocol: GateProtocol, candidate: Run) -> str | None:
        queries = {ranking.query_id for ranking in candidate.rankings}
        for earlier, run in self._earlier_trials(protocol):
            is_reused = any(ranking.query_id in queries for ranking in run.rankings)
            if is_reused and earlier.corpus == protocol.corpus:
                return f"a revision needs fresh held-out queries; these were used under version {earlier.version!r}"
        return None

    def _earlier_trials(self, protocol: GateProtocol) -> list[_EarlierTrial]:
        if protocol.path not in self._trials_by_path:
            self._trials_by_path[protocol.path] = list(self._find_earlier_trials(protocol))
        return self._trials_by_path[protocol.path]

    def _find_earlier_trials(self, protocol: GateProtocol) -> Iterator[_EarlierTrial]:
        if self._history.missing:
            return
        forms = self._earlier_forms(protocol)
        if not forms:
            return
        for commit, run in self._known_results():
            for form in forms:
                was_in_force = is_candidate(form, run) and self._is_in_force(form, commit)
                if was_in_force and not self._is_in_force(protocol, commit):
                    yield _EarlierTrial(form, run)

    def _is_in_force(self, protocol: GateProtocol, commit: str) -> bool:
        then = self._history.content_at(commit, protocol.path)
        return _has_same_terms(then, protocol)

    def _earlier_forms(self, protocol: GateProtocol) -> list[GateProtocol]:
        """The approved protocols that this one replaced, under its own name or another."""
        forms: list[GateProtocol] = []
        for version in self._history.versions_beside([protocol.path]):
            form = version.content
            if _has_same_terms(form, protocol):
                # The log is newest first, so only what follows this protocol's first commit came before it.
                forms.clear()
                continue
            if not isinstance(form, GateProtocol) or not form.is_approved:
                continue
            if version.path == protocol.path or _gates_the_same_thing(form, protocol):
                forms.append(form._replace(path=version.path))
        return forms

    def _known_results(self) -> Iterator[_KnownResult]:
        """Every report, on file or once committed, with each commit at which its results were known."""
        for run in self._runs:
            yield from self._at_its_own_commit(run)
        for version in self._history.versions_beside(run.path for run in self._runs):
            if isinstance(version.content, Run):
                yield _KnownResult(version.commit, version.content)
                yield from self._at_its_own_commit(version.content)

    def _at_its_own_commit(self, run: Run) -> Iterator[_KnownResult]:
        commit = _commit_of(run)
        if self._history.has_commit(commit):
            yield _KnownResult(commit, run)
