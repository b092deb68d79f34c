"""Reads cortex.retrieval-corpus/v1, and checks that it covers what the format demands."""

from collections import Counter
from collections.abc import Iterator

from cortex_reports.files.source import Source
from cortex_reports.formats.corpus import CorpusQuery, Record, Relevant, RetrievalCorpus
from cortex_reports.model.corpus import Corpus, Labels
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Pointer
from cortex_reports.results.reading import FileReading, broken, repeats
from cortex_reports.results.validation import validated

_HINT = "Correct the corpus, and give it a new `version`."
_COVERAGE = {"ranking": 4, "filter_collision": 7, "lifecycle_temporal": 4, "provenance": 3, "no_answer": 2}
_RECORD_VALUES = {
    "type": "decision bugfix discovery config",
    "kind": "episode fact",
    "scope": "project shared personal",
    "privacy": "project shared private",
    "lifecycle": "active archived soft_deleted superseded replacement stale_deletion_candidate",
}
_QUERY_CLASSES = (
    "exact-topic single-term-lexical multi-term-lexical project-filter type-filter scope-filter "
    "temporal-as-of collision evidence no-answer"
)


def read(source: Source) -> FileReading:
    corpus = validated(RetrievalCorpus, source.data)
    return FileReading(labels_of(corpus), tuple(check_corpus(corpus)))


def labels_of(corpus: RetrievalCorpus) -> Corpus:
    sizes = Counter(record.project for record in corpus.records)
    labels = {}
    for query in corpus.queries:
        relevant, isolation = query.labels.relevant, query.labels.isolation
        labels[query.id] = Labels(
            relevant=frozenset(_record_id(entry) for entry in relevant),
            references=frozenset(
                f"{_record_id(e)}[{e.span.start_byte}:{e.span.end_byte}]" if e.span else _record_id(e) for e in relevant
            ),
            split=query.split,
            no_answer=query.labels.no_answer,
            eligible=frozenset(isolation.eligible_ids),
            excluded=frozenset(isolation.excluded_ids),
            candidates=sizes[isolation.principal_project],
        )
    return Corpus(corpus.version, labels)


def check_corpus(corpus: RetrievalCorpus) -> Iterator[Problem]:
    yield from repeats((record.id for record in corpus.records), ("records",), "id")
    yield from repeats((query.id for query in corpus.queries), ("queries",), "id")
    records = {record.id: record for record in corpus.records}
    for index, record in enumerate(corpus.records):
        yield from _check_record(record, records, ("records", index))
    for index, query in enumerate(corpus.queries):
        yield from _check_labels(query, records, ("queries", index, "labels"))
    yield from _check_coverage(corpus)


def _check_record(record: Record, records: dict[str, Record], at: Pointer) -> Iterator[Problem]:
    if record.privacy == "private" and not record.principal_id:
        yield broken((*at, "principal_id"), "is missing; a private record needs one", _HINT)
    if record.kind != "fact":
        return
    episode = records.get(record.source_episode_id or "")
    if episode is None or episode.kind != "episode" or episode.project != record.project:
        message = f"is {record.source_episode_id!r}; expected an episode of the project {record.project!r}"
        yield broken((*at, "source_episode_id"), message, _HINT)
    for key in ("derivation_id", "derivation_version"):
        if not getattr(record, key):
            yield broken((*at, key), "is missing; a fact needs one", _HINT)


def _check_labels(query: CorpusQuery, records: dict[str, Record], at: Pointer) -> Iterator[Problem]:
    labels = query.labels
    if not labels.relevant and not labels.no_answer:
        yield broken((*at, "relevant"), "is empty; expected an entry, as `no_answer` is false", _HINT)
    for index, entry in enumerate(labels.relevant):
        if sum(form is not None for form in (entry.episode_id, entry.fact_id, entry.span)) != 1:
            yield broken((*at, "relevant", index), "needs exactly one of `episode_id`, `fact_id`, `span`", _HINT)
        elif entry.span and entry.span.end_byte <= entry.span.start_byte:
            message = f"is {entry.span.end_byte}; expected more than `start_byte`"
            yield broken((*at, "relevant", index, "span", "end_byte"), message, _HINT)
    id_lists = {
        ("relevant",): [_record_id(entry) for entry in labels.relevant],
        ("hard_negative_ids",): labels.hard_negative_ids,
        ("temporal", "eligible_evidence_ids"): labels.temporal.eligible_evidence_ids,
        ("isolation", "eligible_ids"): labels.isolation.eligible_ids,
        ("isolation", "excluded_ids"): labels.isolation.excluded_ids,
    }
    for keys, ids in id_lists.items():
        for index, record_id in enumerate(ids):
            if record_id and record_id not in records:
                yield broken((*at, *keys, index), f"is {record_id!r}; expected the ID of a record", _HINT)


def _check_coverage(corpus: RetrievalCorpus) -> Iterator[Problem]:
    records, queries = corpus.records, corpus.queries

    def shared_across_projects(key: str) -> int:
        pairs = {(getattr(record, key), record.project) for record in records}
        return sum(count > 1 for count in Counter(value for value, _ in pairs).values())

    principals = {record.principal_id for record in records if record.privacy == "private"}
    minimums = [
        ("records", "contents that repeat across projects", shared_across_projects("content"), 2),
        ("records", "topic keys that repeat across projects", shared_across_projects("topic_key"), 2),
        ("records", "private principals", len(principals), 2),
        ("queries", "with `no_answer`", sum(query.labels.no_answer for query in queries), 2),
    ]
    for tag, least in _COVERAGE.items():
        minimums.append(("queries", f"that cover `{tag}`", sum(tag in q.coverage for q in queries), least))
    for key, values in _RECORD_VALUES.items():
        present = Counter(getattr(record, key) for record in records)
        minimums += [("records", f"whose {key} is `{value}`", present[value], 1) for value in values.split()]
    classes = Counter(query.query_class for query in queries)
    minimums += [("queries", f"of class `{name}`", classes[name], 1) for name in _QUERY_CLASSES.split()]
    for array, what, found, least in minimums:
        if found < least:
            yield broken((array,), f"has {found} {what}; expected at least {least}", _HINT)


def _record_id(entry: Relevant) -> str:
    return entry.span.episode_id if entry.span else entry.episode_id or entry.fact_id or ""
