"""Decides a release gate: each threshold against its observation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cortex_reports.evidence.audit import observe_universals, scorer_for
from cortex_reports.evidence.registration import Registration, is_candidate
from cortex_reports.model import units
from cortex_reports.model.corpus import Corpus
from cortex_reports.model.decimals import exact
from cortex_reports.model.metric import metric_named
from cortex_reports.model.protocols import EXACT_FILTER, ZERO_LEAKAGE, Gate, GateProtocol
from cortex_reports.model.run import OVERALL, Measurement, Run
from cortex_reports.stats.intervals import mean

_WHOLE_RUN = (OVERALL, "all", "*")


class Verdict(NamedTuple):
    id: str
    blocking: str
    threshold: str
    observation: str
    status: str
    """`passed`, `failed` or `not_evaluated`. The last blocks, even for an advisory gate."""

    @property
    def blocks(self) -> bool:
        return self.status == "not_evaluated" or (self.status == "failed" and self.blocking != "advisory")


class Decision(NamedTuple):
    verdicts: tuple[Verdict, ...]

    @property
    def blocking_failures(self) -> list[str]:
        return [verdict.id for verdict in self.verdicts if verdict.blocks]


def _status(passed: bool) -> str:
    return "passed" if passed else "failed"


def universal_verdicts(run: Run, corpus: Corpus | None) -> Iterator[Verdict]:
    leaks, inexact = observe_universals(run, corpus)
    for name, count, what in ((ZERO_LEAKAGE, leaks, "violations"), (EXACT_FILTER, inexact, "inexact queries")):
        if count is None:
            yield Verdict(name, "universal", f"0 {what}", "no corpus with eligibility labels", "not_evaluated")
        else:
            yield Verdict(name, "universal", f"0 {what}", f"{count} {what}", _status(not count))


def decide(protocol: GateProtocol, run: Run, corpus: Corpus | None, registration: Registration) -> Decision:
    observed = str(run.identity.get("corpus")) + (
        ", in a baseline report" * (run.report_id in protocol.baseline_report_ids)
    )
    approval = "approved" if protocol.is_approved else "unapproved"
    return Decision(
        (
            *(_judge(gate, protocol, run, corpus) for gate in protocol.gates),
            *universal_verdicts(run, corpus),
            Verdict(
                "candidate",
                "protocol",
                f"a new run on {protocol.corpus}",
                observed,
                _status(is_candidate(protocol, run)),
            ),
            Verdict("approval", "protocol", "approved", approval, _status(protocol.is_approved)),
            Verdict("registration", "protocol", "before the run", registration.reason, registration.status),
        )
    )


def _judge(gate: Gate, protocol: GateProtocol, run: Run, corpus: Corpus | None) -> Verdict:
    bound = "no threshold" if gate.threshold is None else f"{'≥' if gate.higher_is_better else '≤'} {gate.threshold:g}"

    def verdict(observation: str, status: str) -> Verdict:
        return Verdict(gate.id, gate.blocking, f"{gate.metric} of {gate.query_class}: {bound}", observation, status)

    measurement = _recomputed(gate, run, corpus) or _stored(gate, run)
    if measurement is None or measurement.value is None:
        return verdict("not measured", "not_evaluated")
    if measurement.evaluator == "timing" and run.identity.get("hardware") != protocol.hardware:
        return verdict("timed on other hardware", "not_evaluated")
    if measurement.higher_is_better not in (None, gate.higher_is_better):
        return verdict("the report gives this metric the other direction", "not_evaluated")
    value = exact(measurement.value) * (units.factor(measurement.unit or "", units.canonical(gate.unit)) or 1)
    n = measurement.n or sum(gate.query_class in (ranking.query_class, *_WHOLE_RUN) for ranking in run.rankings)
    observation = f"{float(value):.6g} (n = {n})"
    if gate.threshold is None:
        return verdict(observation, "not_evaluated")
    if n < gate.sample_size:
        return verdict(f"{observation}, below the sample size of {gate.sample_size}", "failed")
    margin = float(value - exact(gate.threshold)) * (1 if gate.higher_is_better else -1)
    # Equality passes, and a mean of floats may miss it in the last bit.
    return verdict(observation, _status(margin >= -1e-12))


def _recomputed(gate: Gate, run: Run, corpus: Corpus | None) -> Measurement | None:
    scorer = scorer_for(run, gate.metric)
    if scorer is None or corpus is None:
        return None
    rankings = [
        r for r in run.rankings if gate.query_class in (r.query_class, *_WHOLE_RUN) and r.query_id in corpus.labels
    ]
    # A run may leave a query unscored only if it has no answer to find.
    counted = [r for r in rankings if gate.metric in r.metrics or not corpus.labels[r.query_id].no_answer] or rankings
    values = [value for r in counted if (value := scorer(r.ids, corpus.labels[r.query_id])) is not None]
    return Measurement(gate.metric, gate.query_class, mean(values), units.FRACTION, n=len(values)) if values else None


def _stored(gate: Gate, run: Run) -> Measurement | None:
    metric = metric_named(re.sub(r"^(latency_p\d\d|throughput)_.*", r"\1", gate.metric)).key
    is_only_class = all(ranking.query_class == gate.query_class for ranking in run.rankings)
    slices = [gate.query_class, *[OVERALL] * (is_only_class or gate.query_class in _WHOLE_RUN)]
    return next(
        (m for name in slices for m in run.measurements if m.slice == name and metric_named(m.metric).key == metric),
        None,
    )
