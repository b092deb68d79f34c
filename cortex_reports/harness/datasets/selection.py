"""Selects the questions of a data set to run, and the documents that they need."""

from dataclasses import replace

from cortex_reports.engine.model import Document
from cortex_reports.harness.datasets.model import DEVELOPMENT, Dataset, Question
from cortex_reports.model.errors import UsageError
from cortex_reports.model.text import name_key

_UNLABELLED = "Questions dropped from this run, as they have no valid evidence"


def select(dataset: Dataset, split: str | None, limit: int | None, judged: bool) -> Dataset:
    """The first `limit` questions of a split that can be scored, and the documents that they could reach."""
    questions = dataset.questions
    changes = dataset.changes.copy()
    if split:
        questions = _of_split(questions, split)
    if judged:
        questions = [question for question in questions if question.answer is not None]
        if not questions:
            raise UsageError("the data set has no question with a reference answer")
    elif labelled := [question for question in questions if question.labels]:
        changes[_UNLABELLED] = len(questions) - len(labelled)
        questions = labelled
    if not questions:
        raise UsageError("the data set has no question")
    questions = questions[:limit]
    documents = _within_reach(dataset.documents, questions)
    return replace(dataset, documents=documents, questions=questions, changes=changes)


def _of_split(questions: list[Question], split: str) -> list[Question]:
    wanted = name_key(DEVELOPMENT if split == "dev" else split)
    found = [question for question in questions if name_key(question.split) == wanted]
    if not found:
        splits = sorted({question.split for question in questions})
        raise UsageError(f"the data set has no split `{split}`; it has {', '.join(splits) or 'none'}")
    return found


def _within_reach(documents: list[Document], questions: list[Question]) -> list[Document]:
    for question in questions:
        # Isolation can be tested only if the other projects' records are there to leak.
        if question.labels and question.labels.eligible is not None:
            return documents
    projects = {question.query.filters.project for question in questions}
    return [document for document in documents if document.project in projects]
