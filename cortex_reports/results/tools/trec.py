"""TREC runs, scored against their qrels as trec_eval scores them, and trec_eval's own output."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cortex_reports.files.source import Source
from cortex_reports.files.text import LINE_BREAK, Text
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Measurement, Run, depth_of, known
from cortex_reports.model.units import COUNT, FRACTION
from cortex_reports.results.reading import REGENERATE, FileReading, Qrels, finite
from cortex_reports.results.recount import recount
from cortex_reports.stats import scoring
from cortex_reports.stats.intervals import mean

_CUTOFFS = (1, 3, 5, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
# trec_eval prints four decimals, and both the mean and its parts are rounded.
_LAST_DIGIT = 1e-4 + 1e-12


def _rows(text: Text) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(LINE_BREAK.split(text.content), 1):
        if (fields := line.split()) and not fields[0].startswith("#"):
            yield number, fields


def _number(text: str) -> float | None:
    try:
        return finite(float(text))
    except ValueError:
        return None


def parse_qrels(text: Text) -> Qrels:
    """TREC's four columns, or BEIR's three under a header."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for line, fields in _rows(text):
        grade = _number(fields[-1])
        if grade is None and not grades and fields[-1].lower() in ("score", "relevance", "rel", "label"):
            continue
        if grade is None or not grade.is_integer() or len(fields) not in (3, 4):
            raise UnreadableError("expected a qrels line: query, 0, document and a whole grade", line)
        if grades[fields[0]].setdefault(fields[-2], int(grade)) != grade:
            raise UnreadableError(f"`{fields[-2]}` has two grades for query {fields[0]}", line, hint="Keep one.")
    return Qrels(dict(grades))


def read_qrels(source: Source) -> FileReading:
    return FileReading(parse_qrels(source.text))


def read_run(source: Source, qrels: Qrels | None) -> FileReading:
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    tags, problems = set(), []
    for line, fields in _rows(source.text):
        score = _number(fields[4]) if len(fields) >= 6 else None
        if score is None:
            raise UnreadableError("expected a TREC run line: query, Q0, document, rank, score and tag", line)
        query, document = fields[0], fields[2]
        if document in scores[query]:
            message = f"query {query} lists `{document}` again; its best score counts"
            problems.append(Problem("duplicate-items", (line,), message, "Remove the repeats."))
        scores[query][document] = max(score, scores[query].get(document, score))
        tags.add(fields[5])
    judged = sorted(scores.keys() & qrels.grades.keys()) if qrels else []
    if not (qrels and judged):
        message = f"this run was not scored: {'its qrels judge none of its queries' if qrels else 'it has no qrels'}"
        hint = 'Name them under `[artifacts.NAME]`: `qrels = "path"`.'
        return FileReading(Run("trec-run", "retrieval"), (Problem("unmeasured", (), message, hint, "warning"),))
    # trec_eval ignores the rank column.
    ranked = [sorted(scores[q], key=lambda document: (scores[q][document], document), reverse=True) for q in judged]
    by_query = [dict(_scores(ranking, qrels.grades[q])) for q, ranking in zip(judged, ranked, strict=True)]
    measurements = (
        m for name in by_query[0] for m in recount(name, judged, [None] * len(judged), [s[name] for s in by_query])
    )
    documents = {document for q in judged for document in (*scores[q], *qrels.grades[q])}
    absent = len(qrels.grades) - len(judged)
    labels = repr(sorted((query, sorted(grades.items())) for query, grades in qrels.grades.items()))
    run = Run(
        format="trec-run",
        evaluator="retrieval",
        identity=known(
            corpus=f"qrels/{hashlib.sha256(labels.encode()).hexdigest()[:12]}",
            n=len(judged),
            profile=", ".join(sorted(tags)),
        ),
        measurements=tuple(measurements),
        candidates=len(documents) if len(documents) == min(map(len, ranked)) else None,
        depth=depth_of([len(ranking) for ranking in ranked]),
        limitations=(f"Judged queries that the run lacks, and the means leave out: {absent}.",) * bool(absent),
    )
    return FileReading(run, tuple(problems[:1]))


def _scores(ranked: Sequence[str], grades: Mapping[str, int]) -> Iterator[tuple[str, float]]:
    """As in trec_eval, a document's gain is its grade."""
    gains = {document: grade for document, grade in grades.items() if grade > 0}
    ranks = [rank for rank, document in enumerate(ranked, 1) if document in gains]
    yield "map", sum(found / rank for found, rank in enumerate(ranks, 1)) / (len(gains) or 1)
    yield "mrr", scoring.reciprocal_rank(ranked, gains)
    yield "mrr@10", scoring.reciprocal_rank(ranked[:10], gains)
    yield "ndcg", scoring.ndcg(ranked, gains, max(len(ranked), len(gains)))
    yield "Rprec", scoring.precision(ranked, gains, len(gains))
    yield from ((f"ndcg@{k}", scoring.ndcg(ranked, gains, k)) for k in _CUTOFFS)
    yield from ((f"recall@{k}", scoring.recall(ranked, gains, k)) for k in _CUTOFFS)
    yield from ((f"precision@{k}", scoring.precision(ranked, gains, k)) for k in _CUTOFFS)
    yield from ((f"success@{k}", float(bool(ranks) and ranks[0] <= k)) for k in (1, 5, 10))


def read_output(source: Source) -> FileReading:
    values: dict[str, dict[str, str]] = defaultdict(dict)
    overall_lines = {}
    for line, fields in _rows(source.text):
        if len(fields) != 3:
            raise UnreadableError("expected a line of trec_eval's output: measure, query and value", line)
        values[fields[0]][fields[1]] = fields[2]
        if fields[1] == "all":
            overall_lines[fields[0]] = line
    tag, size = values.pop("runid", {}).get("all"), _number(values.get("num_q", {}).get("all", ""))
    n, measurements = int(size) if size and size > 0 else None, []
    for metric, by_query in values.items():
        if "all" in by_query:
            value, is_count = _number(by_query.pop("all")), metric.startswith("num_")
            is_mean = not re.match(r"num_|gm_", metric)
            items = {
                query: score for query, text in by_query.items() if is_mean and (score := _number(text)) is not None
            }
            unit = COUNT if is_count else FRACTION if 0 <= (value or 0) <= 1 else None
            measurements.append(
                Measurement(metric, OVERALL, value, unit, None if is_count else True, n, items=items or None)
            )
    problems = tuple(problem for m in measurements for problem in _check_mean(m, overall_lines[m.metric]))
    return FileReading(Run("trec-eval", "retrieval", known(n=n, profile=tag), tuple(measurements)), problems)


def _check_mean(stored: Measurement, line: int) -> Iterator[Problem]:
    if not stored.items or stored.value is None or stored.n not in (None, len(stored.items)):
        return
    recounted = mean(list(stored.items.values()))
    # With no `num_q`, the mean may count unlisted queries as zero, as `-c` does.
    lowest, highest = sorted((recounted, recounted if stored.n else 0.0))
    if not lowest - _LAST_DIGIT <= stored.value <= highest + _LAST_DIGIT:
        message = f"{stored.metric} is {stored.value:.4f}; expected {recounted:.4f} (the mean of its queries)"
        yield Problem("arithmetic", (line,), message, REGENERATE)
