"""The evidence class of a run. It is computed: a flag can lower it, and nothing raises it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cortex_reports.evidence.gates import Decision, Verdict, decide, universal_verdicts
from cortex_reports.evidence.history import History
from cortex_reports.evidence.registration import Registry, is_candidate
from cortex_reports.evidence.reproduction import find_repeats, recorded_identity
from cortex_reports.model.corpus import Corpus, is_held_out
from cortex_reports.model.decimals import exact
from cortex_reports.model.protocols import GateProtocol, Tolerances
from cortex_reports.model.run import EvidenceClass, Measurement, Run
from cortex_reports.model.text import Phrase


class Assessment(NamedTuple):
    evidence_class: EvidenceClass
    lacks: tuple[str, ...]
    """What the next class needs."""
    repeats: tuple[Run, ...] = ()


class Holdings(NamedTuple):
    """All that a project has on file."""

    runs: Sequence[Run]
    corpora: Mapping[str, Corpus]
    gates: Sequence[GateProtocol]
    tolerances: Sequence[Tolerances]
    broken_paths: frozenset[str]


class Assessor:
    """Judges runs in the light of all else that is on file."""

    def __init__(self, holdings: Holdings, history: History) -> None:
        self._holdings = holdings
        self._history = history
        self.registry = Registry(history, holdings.runs)
        self._by_identity: dict[object, list[Run]] = defaultdict(list)
        for run in holdings.runs:
            if run.run_id and not self._capped(run):
                self._by_identity[run.system, recorded_identity(run)].append(run)
        self._assessed: dict[str, Assessment] = {}

    def assess(self, run: Run, measurement: Measurement | None = None) -> Assessment:
        if run.path not in self._assessed:
            self._assessed[run.path] = self._capped(run) or self._assess_own(run)
        assessment = self._assessed[run.path]
        if (
            assessment.repeats
            and measurement
            and measurement.evaluator == "timing"
            and not self._is_tolerated(run, measurement)
        ):
            return Assessment(
                EvidenceClass.MEASURED, (Phrase("a tolerance for this timing, registered before the runs"),)
            )
        return assessment

    def corpus_of(self, run: Run) -> Corpus | None:
        return self._holdings.corpora.get(str(run.identity.get("corpus")))

    def decide(self, protocol: GateProtocol, run: Run) -> Decision:
        decision = decide(protocol, run, self.corpus_of(run), self.registry.registration(protocol, run))
        relabelled = Verdict("labels", "universal", "those of the run", "changed since the run", "failed")
        return Decision((*decision.verdicts, relabelled)) if self._is_relabelled(run) else decision

    def _is_relabelled(self, run: Run) -> bool:
        corpus, commit = self.corpus_of(run), str(run.identity.get("commit"))
        if corpus is None or self._history.missing or not self._history.has_commit(commit):
            return False
        then = self._history.content_at(commit, corpus.path)
        return isinstance(then, Corpus) and then.labels != corpus.labels

    def _capped(self, run: Run) -> Assessment | None:
        """The verdict on a run that no repeat could raise."""
        if run.ceiling == EvidenceClass.HISTORICAL:
            return Assessment(EvidenceClass.HISTORICAL, (Phrase("a named run behind the figures"),))
        lacks = [Phrase("a run for which {flag} is not false", flag=flag) for flag in run.false_flags]
        if run.ran_by or run.ceiling == EvidenceClass.EXTERNAL:
            lacks.append(Phrase("a run by this project"))
        if lacks:
            return Assessment(EvidenceClass.EXTERNAL, tuple(lacks))
        if run.incomplete:
            return Assessment(EvidenceClass.MEASURED, (Phrase("a complete run"),))
        if run.path in self._holdings.broken_paths:
            return Assessment(EvidenceClass.MEASURED, (Phrase("a report that passes its own checks"),))
        return None

    def _assess_own(self, run: Run) -> Assessment:
        repeats, lacks = find_repeats(run, self._by_identity.get((run.system, recorded_identity(run)), ()))
        if lacks := lacks or list(self._missed_tolerances([run, *repeats])):
            return Assessment(EvidenceClass.MEASURED, tuple(lacks))
        lacks = list(dict.fromkeys(self._release_shortfalls(run, repeats)))
        return Assessment(EvidenceClass.REPRODUCED if lacks else EvidenceClass.RELEASE, tuple(lacks), tuple(repeats))

    def _missed_tolerances(self, runs: list[Run]) -> Iterator[str]:
        for protocol in self._holdings.tolerances:
            for key, widest in protocol.max_ranges.items():
                samples = [exact(value) for run in runs if (value := run.measured_fields.get(key)) is not None]
                if key in runs[0].measured_fields and (
                    len(samples) < len(runs) or max(samples) - min(samples) > exact(widest)
                ):
                    yield Phrase("runs that agree on {key} within its tolerance", key=key)

    def _is_tolerated(self, run: Run, measurement: Measurement) -> bool:
        runs = (run, *self._assessed[run.path].repeats)
        return any(
            measurement.tolerance_key in protocol.max_ranges
            and all(self.registry.registration(protocol, each).status == "passed" for each in runs)
            for protocol in self._holdings.tolerances
        )

    def _release_shortfalls(self, run: Run, repeats: list[Run]) -> Iterator[str]:
        corpus = self.corpus_of(run)
        if corpus is None:
            yield Phrase("its corpus on file, with relevance labelled by stable ID")
        elif not is_held_out(str(run.identity.get("split", "held-out"))) or {r.query_id for r in run.rankings} != {
            q for q, labels in corpus.labels.items() if is_held_out(labels.split)
        }:
            yield Phrase("a run on the held-out split, all of it and nothing else")
        for verdict in universal_verdicts(run, corpus):
            if verdict.blocks:
                yield Phrase("a pass of the universal gate {gate}", gate=verdict.id)
        approved = [
            protocol for protocol in self._holdings.gates if protocol.is_approved and is_candidate(protocol, run)
        ]
        if not approved:
            yield Phrase("an approved gate, registered before the run")
            return
        yield from self._gate_shortfalls(run, approved)
        if not self._history.missing:
            paths = [run.path, *([corpus.path] if corpus else [])]
            if not all(map(self._history.is_committed, paths)) or not any(
                self._history.is_committed(r.path) for r in repeats
            ):
                yield Phrase("its reports and corpus committed")
            if self._is_relabelled(run):
                yield Phrase("a corpus whose labels have not changed since the run")

    def _gate_shortfalls(self, run: Run, approved: list[GateProtocol]) -> Iterator[str]:
        registrations = [(protocol, self.registry.registration(protocol, run)) for protocol in approved]
        in_force = [protocol for protocol, registration in registrations if registration.status == "passed"]
        if not in_force:
            yield Phrase(
                "a gate that git history shows was registered before the run ({why})", why=registrations[0][1].reason
            )
        for protocol in in_force:
            for verdict in self.decide(protocol, run).verdicts:
                if verdict.blocks and verdict.blocking != "universal":
                    yield Phrase("a pass of the gate {gate}", gate=verdict.id)
