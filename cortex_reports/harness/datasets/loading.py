"""Recognises a data set's layout, and selects the questions to run."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cortex_reports.files.source import Source, parse_source
from cortex_reports.files.text import read_text
from cortex_reports.formats.corpus import RetrievalCorpus
from cortex_reports.harness.datasets import dmr, locomo, longmemeval, native
from cortex_reports.harness.datasets.model import DEVELOPMENT, Dataset
from cortex_reports.model.errors import UnreadableError, UsageError
from cortex_reports.model.run import name_key
from cortex_reports.results.registry import read

# LongMemEval's larger haystack is about 3 GB.
_LARGEST = 4 * 2**30
_LAYOUTS: tuple[tuple[str, str, Callable[[Dataset, int, dict[str, Any]], None]], ...] = (
    ("conversation", "LOCOMO", locomo.add),
    ("haystack_sessions", "LongMemEval", longmemeval.add_published),
    ("chat_history", "LongMemEval", longmemeval.add_converted),
)


def load_dataset(path: Path) -> Dataset:
    try:
        text = read_text(path, _LARGEST)
        digest = hashlib.sha256(text.content.replace("\r\n", "\n").encode(errors="replace")).hexdigest()[:12]
        if '"self_instruct"' in text.content[:1_000_000]:
            dataset = Dataset("DMR", f"dmr/{digest}")
            dmr.load_lines(dataset, text.content)
        else:
            dataset = _load(parse_source(text, ".json"), digest)
    except UnreadableError as error:
        raise error.as_usage_error(path) from None
    for kind, ids in (("record", [d.id for d in dataset.documents]), ("question", [q.id for q in dataset.questions])):
        for repeated in (name for name, count in Counter(ids).items() if count > 1):
            raise UsageError(f"{path}: the {kind} ID {repeated!r} appears twice")
    return dataset


def _load(source: Source, digest: str) -> Dataset:
    data = source.data
    if isinstance(data, dict) and "records" in data:
        content, problems, _ = read(source)
        for problem in problems:
            raise UnreadableError(problem.message, *source.locate(problem.pointer))
        if hasattr(content, "labels"):
            return native.load(RetrievalCorpus.model_validate(data))
    at = ("questions",) if isinstance(data, dict) else ()
    items = data.get("questions") if isinstance(data, dict) else data
    for key, benchmark, add in _LAYOUTS:
        if isinstance(items, list) and items and isinstance(items[0], dict) and key in items[0]:
            dataset = Dataset(benchmark, f"{benchmark.lower()}/{digest}")
            for position, item in enumerate(items):
                try:
                    add(dataset, position, item)
                except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
                    fault = f"it has no {error}" if isinstance(error, KeyError) else str(error)
                    raise UnreadableError(
                        f"this {benchmark} entry is malformed: {fault}", *source.locate((*at, position))
                    ) from None
            return dataset
    raise UnreadableError("this is not a native corpus, LOCOMO, LongMemEval or DMR")


def select(dataset: Dataset, split: str | None, limit: int | None, judged: bool) -> Dataset:
    """The first `limit` questions of a split that can be scored, and the documents that they could reach."""
    questions, changes = dataset.questions, dataset.changes.copy()
    if split:
        wanted = name_key(DEVELOPMENT if split == "dev" else split)
        questions = [question for question in questions if name_key(question.split) == wanted]
        if not questions:
            splits = ", ".join(sorted({question.split for question in dataset.questions}))
            raise UsageError(f"the data set has no split `{split}`; it has {splits or 'none'}")
    if judged:
        questions = [question for question in questions if question.answer is not None]
    elif any(question.labels for question in questions):
        changes["Questions dropped from this run, as they have no valid evidence"] = sum(
            not q.labels for q in questions
        )
        questions = [question for question in questions if question.labels]
    if not questions:
        raise UsageError(
            "the data set has no question with a reference answer" if judged else "the data set has no question"
        )
    questions = questions[:limit]
    projects = {question.query.filters.project for question in questions}
    # Isolation can be tested only if the other projects' records are there to leak.
    tests_isolation = any(question.labels and question.labels.eligible is not None for question in questions)
    documents = [document for document in dataset.documents if tests_isolation or document.project in projects]
    return replace(dataset, documents=documents, questions=questions, changes=changes)
