"""Reads the adapter envelopes. Whatever their flags say, they are external evidence."""

from dataclasses import replace
from typing import Any

from cortex_reports.files.source import Source
from cortex_reports.formats.envelopes import DmrEnvelope, LocomoEnvelope, LongMemEvalEnvelope
from cortex_reports.model.run import EvidenceClass, Pointer, Run, known
from cortex_reports.results.native.evidence_report import read_report
from cortex_reports.results.native.legacy import recount_details
from cortex_reports.results.reading import FileReading, broken, repeats
from cortex_reports.results.validation import validated


def read_locomo(source: Source) -> FileReading:
    envelope = validated(LocomoEnvelope, source.data)
    run, problems = read_report(envelope.report, ("report",), adapted=True)
    run = replace(
        run,
        format="locomo-envelope",
        identity={**run.identity, "benchmark": envelope.dataset.name},
        ceiling=EvidenceClass.EXTERNAL,
        limitations=tuple(dict.fromkeys((*envelope.blocking_limitations, *run.limitations))),
    )
    return FileReading(run, (*problems, *repeats((q.query_id for q in envelope.queries), ("queries",), "query_id")))


def _each(source: Source) -> list[tuple[Any, Pointer]]:
    """An envelope covers one question, so a file may hold one or many."""
    if isinstance(source.data, list):
        return [(item, (index,)) for index, item in enumerate(source.data)]
    return [(source.data, ())]


def read_dmr(source: Source) -> FileReading:
    envelopes: list[DmrEnvelope] = [validated(DmrEnvelope, item, at) for item, at in _each(source)]
    judged = any(envelope.evaluation_mode.endswith("judge") for envelope in envelopes)
    measurements = recount_details([envelope.legacy_result for envelope in envelopes])
    run = Run(
        format="dmr-envelope",
        evaluator="answer-judge" if judged else "answer-overlap",
        identity=known(benchmark=envelopes[0].benchmark, n=len(envelopes), protocol=envelopes[0].evaluation_mode),
        measurements=tuple(measurements),
        headline="mean_score",
        ceiling=EvidenceClass.EXTERNAL,
        limitations=tuple(dict.fromkeys(text for envelope in envelopes for text in envelope.limitations)),
    )
    return FileReading(run, tuple(repeats((envelope.query_id for envelope in envelopes), (), "query_id")))


def read_longmemeval(source: Source) -> FileReading:
    envelopes: dict[Pointer, LongMemEvalEnvelope] = {
        at: validated(LongMemEvalEnvelope, item, at) for item, at in _each(source)
    }
    problems = [
        broken((*at, "IsAbstention"), "is false; expected true for the ability `ABS`")
        for at, envelope in envelopes.items()
        if envelope.Ability.Code == "ABS" and not envelope.IsAbstention
    ]
    run = Run(
        format="longmemeval-envelope",
        evaluator="answer-overlap",
        identity=known(benchmark="LongMemEval", n=len(envelopes)),
        ceiling=EvidenceClass.EXTERNAL,
        limitations=tuple(dict.fromkeys(text for envelope in envelopes.values() for text in envelope.Limitations)),
    )
    return FileReading(run, tuple(problems))
