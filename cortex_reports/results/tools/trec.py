"""TREC runs, scored against their qrels as trec_eval scores them."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cortex_reports.files.source import Source
from cortex_reports.files.text import Text
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Measurement, Run, depth_of, known
from cortex_reports.results.reading import FileReading, Guide, Qrels
from cortex_reports.results.recount import recount
from cortex_reports.results.tools.trec_lines import fields_by_line, number_in
from cortex_reports.stats import scoring

_CUTOFFS = (1, 3, 5, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
_SUCCESS_CUTOFFS = (1, 5, 10)
_GRADE_HEADINGS = ("score", "relevance", "rel", "label")


class _RunFile(NamedTuple):
    scores: dict[str, dict[str, float]]
    """By query and document."""
    tags: set[str]
    repeats: list[Problem]


def parse_qrels(text: Text) -> Qrels:
    """TREC's four columns, or BEIR's three under a header."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for line, fields in fields_by_line(text):
        is_header = not grades and fields[-1].lower() in _GRADE_HEADINGS
        if is_header:
            continue
        grade = number_in(fields[-1])
        if grade is None or not grade.is_integer() or len(fields) not in (3, 4):
            raise UnreadableError("expected a qrels line: query, 0, document and a whole grade", line)
        query = fields[0]
        document = fields[-2]
        first_grade = grades[query].setdefault(document, int(grade))
        if grade != first_grade:
            raise UnreadableError(f"`{document}` has two grades for query {query}", line, hint="Keep one.")
    return Qrels(dict(grades))


def read_qrels(source: Source) -> FileReading:
    return FileReading(parse_qrels(source.text))


def read_run(source: Source, guide: Guide) -> FileReading:
    qrels = guide.companions.read("qrels", "qrel", parse_qrels) if guide.companions else None
    file = _parse_run(source.text)
    if qrels is None:
        return _unscored("it has no qrels")
    judged = sorted(file.scores.keys() & qrels.grades.keys())
    if not judged:
        return _unscored("its qrels judge none of its queries")
    rankings = {query: _ranked(file.scores[query]) for query in judged}
    run = Run(
        format="trec-run",
        evaluator="retrieval",
        identity=known(
            corpus=f"qrels/{_fingerprint(qrels)}",
            n=len(judged),
            profile=", ".join(sorted(file.tags)),
        ),
        measurements=_measurements(rankings, qrels),
        candidates=_candidates(rankings, qrels),
        depth=depth_of([len(ranking) for ranking in rankings.values()]),
        limitations=_limitations(absent=len(qrels.grades) - len(judged)),
    )
    return FileReading(run, tuple(file.repeats[:1]))


def _parse_run(text: Text) -> _RunFile:
    file = _RunFile(defaultdict(dict), set(), [])
    for line, fields in fields_by_line(text):
        score = number_in(fields[4]) if len(fields) >= 6 else None
        if score is None:
            raise UnreadableError("expected a TREC run line: query, Q0, document, rank, score and tag", line)
        query, _, document, _, _, tag = fields[:6]
        scores = file.scores[query]
        if document in scores:
            message = f"query {query} lists `{document}` again; its best score counts"
            file.repeats.append(Problem("duplicate-items", (line,), message, "Remove the repeats."))
            score = max(score, scores[document])
        scores[document] = score
        file.tags.add(tag)
    return file


def _unscored(reason: str) -> FileReading:
    hint = 'Name them under `[artifacts.NAME]`: `qrels = "path"`.'
    problem = Problem("unmeasured", (), f"this run was not scored: {reason}", hint, "warning")
    return FileReading(Run("trec-run", "retrieval"), (problem,))


def _ranked(scores: Mapping[str, float]) -> list[str]:
    """trec_eval ignores the rank column, and breaks ties by name."""
    return sorted(scores, key=lambda document: (scores[document], document), reverse=True)


def _fingerprint(qrels: Qrels) -> str:
    labels = [(query, sorted(grades.items())) for query, grades in qrels.grades.items()]
    digest = hashlib.sha256(repr(sorted(labels)).encode())
    return digest.hexdigest()[:12]


def _candidates(rankings: Mapping[str, Sequence[str]], qrels: Qrels) -> int | None:
    """Known only where every query ranks every document."""
    documents: set[str] = set()
    for query, ranking in rankings.items():
        documents.update(ranking, qrels.grades[query])
    shortest = min(map(len, rankings.values()))
    return shortest if shortest == len(documents) else None


def _limitations(absent: int) -> tuple[str, ...]:
    if not absent:
        return ()
    return (f"Judged queries that the run lacks, and the means leave out: {absent}.",)


def _measurements(rankings: Mapping[str, Sequence[str]], qrels: Qrels) -> tuple[Measurement, ...]:
    columns = defaultdict(list)
    for query, ranking in rankings.items():
        for metric, score in _scores(ranking, qrels.grades[query]).items():
            columns[metric].append(score)
    queries = list(rankings)
    no_slices = [None for _ in queries]
    measurements: list[Measurement] = []
    for metric, scores in columns.items():
        measurements += recount(metric, queries, no_slices, scores)
    return tuple(measurements)


def _scores(ranked: Sequence[str], grades: Mapping[str, int]) -> dict[str, float]:
    """As in trec_eval, a document's gain is its grade."""
    gains = {document: grade for document, grade in grades.items() if grade > 0}
    hit_ranks = [rank for rank, document in enumerate(ranked, 1) if document in gains]
    precisions = [found / rank for found, rank in enumerate(hit_ranks, 1)]
    scores = {
        "map": sum(precisions) / (len(gains) or 1),
        "mrr": scoring.reciprocal_rank(ranked, gains),
        "mrr@10": scoring.reciprocal_rank(ranked[:10], gains),
        "ndcg": scoring.ndcg(ranked, gains, max(len(ranked), len(gains))),
        "Rprec": scoring.precision(ranked, gains, len(gains)),
    }
    for k in _CUTOFFS:
        scores[f"ndcg@{k}"] = scoring.ndcg(ranked, gains, k)
    for k in _CUTOFFS:
        scores[f"recall@{k}"] = scoring.recall(ranked, gains, k)
    for k in _CUTOFFS:
        scores[f"precision@{k}"] = scoring.precision(ranked, gains, k)
    for k in _SUCCESS_CUTOFFS:
        scores[f"success@{k}"] = float(any(rank <= k for rank in hit_ranks))
    return scores
