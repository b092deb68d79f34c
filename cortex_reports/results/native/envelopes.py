"""Reads the adapter envelopes. Whatever their flags say, they are external evidence."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from cortex_reports.files.source import Source
from cortex_reports.formats.envelopes import DmrEnvelope, LocomoEnvelope, LongMemEvalEnvelope
from cortex_reports.model.run import EvidenceClass, Pointer, Run, known
from cortex_reports.results.native.evidence_report import read_report
from cortex_reports.results.native.legacy import recount_details
from cortex_reports.results.reading import FileReading, broken, repeats
from cortex_reports.results.validation import ModelT, validated


def read_locomo(source: Source) -> FileReading:
    envelope = validated(LocomoEnvelope, source.data)
    run, problems = read_report(envelope.report, ("report",), adapted=True)
    run = replace(
        run,
        format="locomo-envelope",
        format_family=None,
        identity={**run.identity, "benchmark": envelope.dataset.name},
        ceiling=EvidenceClass.EXTERNAL,
        limitations=_distinct([envelope.blocking_limitations, run.limitations]),
    )
    query_ids = [query.query_id for query in envelope.queries]
    return FileReading(run, (*problems, *repeats(query_ids, ("queries",), "query_id")))


def read_dmr(source: Source) -> FileReading:
    envelopes = list(_one_or_many(DmrEnvelope, source).values())
    is_judged = any(envelope.evaluation_mode.endswith("judge") for envelope in envelopes)
    details = [envelope.legacy_result for envelope in envelopes]
    run = Run(
        format="dmr-envelope",
        evaluator="answer-judge" if is_judged else "answer-overlap",
        identity=known(
            benchmark=envelopes[0].benchmark,
            n=len(envelopes),
            protocol=envelopes[0].evaluation_mode,
        ),
        measurements=tuple(recount_details(details)),
        headline="mean_score",
        ceiling=EvidenceClass.EXTERNAL,
        limitations=_distinct(envelope.limitations for envelope in envelopes),
    )
    query_ids = [envelope.query_id for envelope in envelopes]
    return FileReading(run, tuple(repeats(query_ids, (), "query_id")))


def read_longmemeval(source: Source) -> FileReading:
    envelopes = _one_or_many(LongMemEvalEnvelope, source)
    problems = []
    for at, envelope in envelopes.items():
        if envelope.Ability.Code == "ABS" and not envelope.IsAbstention:
            problems.append(broken((*at, "IsAbstention"), "is false; expected true for the ability `ABS`"))
    run = Run(
        format="longmemeval-envelope",
        evaluator="answer-overlap",
        identity=known(benchmark="LongMemEval", n=len(envelopes)),
        ceiling=EvidenceClass.EXTERNAL,
        limitations=_distinct(envelope.Limitations for envelope in envelopes.values()),
    )
    return FileReading(run, tuple(problems))


def _one_or_many(model: type[ModelT], source: Source) -> dict[Pointer, ModelT]:
    """An envelope covers one question, so a file may hold one or many."""
    if not isinstance(source.data, list):
        return {(): validated(model, source.data)}
    envelopes: dict[Pointer, ModelT] = {}
    for index, item in enumerate(source.data):
        at = (index,)
        envelopes[at] = validated(model, item, at)
    return envelopes


def _distinct(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(lists)))
