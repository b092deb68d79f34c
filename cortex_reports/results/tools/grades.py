"""Per-question grades, as mem0's, Zep's and LongMemEval's evaluation scripts write them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cortex_reports.files.source import Source
from cortex_reports.model.run import Measurement, Pointer, Run, known
from cortex_reports.model.units import FRACTION
from cortex_reports.results.items import Item, read_items, text_of
from cortex_reports.results.reading import FileReading, InvalidError, broken
from cortex_reports.results.recount import summarise


def _records(data: Any) -> Iterator[tuple[Pointer, dict[str, Any]]]:
    """From one array, or from an array for each conversation. Their order in the file varies between runs."""
    groups = [((), data)] if isinstance(data, list) else [((key,), data[key]) for key in sorted(data)]
    for at, records in groups:
        for index, record in enumerate(records):
            if not isinstance(record, dict):
                raise InvalidError(broken((*at, index), "is not a record"))
            yield (*at, index), record


def _read_by_conversation(source: Source, layout: str, verdict: str, *others: str) -> FileReading:
    items = [
        Item(
            pointer,
            record,
            text_of(record.get("question_id") or record.get("question")) or str(pointer),
            text_of(record.get("category")),
            {verdict: record.get(verdict)} | {name: record[name] for name in others if name in record},
            str(pointer[:-1]),
        )
        for pointer, record in _records(source.data)
    ]
    run, problems = read_items(items, layout)
    return FileReading(_judged(run), problems)


def _judged(run: Run, *more: Measurement, **identity: str | None) -> Run:
    measurements = tuple(
        m if m.metric == run.headline else m._replace(evaluator="answer-overlap") for m in (*run.measurements, *more)
    )
    return replace(
        run, evaluator="answer-judge", identity={**run.identity, **known(**identity)}, measurements=measurements
    )


def read_mem0(source: Source) -> FileReading:
    return _read_by_conversation(source, "mem0-grades", "llm_score", "f1_score", "bleu_score")


def read_zep(source: Source) -> FileReading:
    return _read_by_conversation(source, "zep-grades", "grade")


def read_longmemeval(source: Source) -> FileReading:
    items, judges = [], set()
    for pointer, record in _records(source.data):
        label = record.get("autoeval_label")
        if isinstance(label, dict):
            judges.add(text_of(label.get("model")))
            label = label.get("label")
        item_id = text_of(record.get("question_id")) or str(pointer)
        items.append(Item(pointer, record, item_id, text_of(record.get("question_type")), {"accuracy": label}))
    run, problems = read_items(items, "longmemeval-grades")
    scores = run.measurements[0].items or {}
    unanswerable = {name: score for name, score in scores.items() if name.partition("#")[0].endswith("_abs")}
    more = (
        [summarise("accuracy", "abstention", unanswerable, FRACTION)._replace(higher_is_better=True)]
        if unanswerable
        else []
    )
    judge = ", ".join(sorted(filter(None, judges)))
    return FileReading(_judged(run, *more, benchmark="LongMemEval", judge=judge), problems)
