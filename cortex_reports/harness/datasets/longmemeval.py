"""Loads LongMemEval (Wu et al., 2024, arXiv:2410.10813), as published and as Cortex converts it."""

from cortex_reports.engine.model import Document, Filters, Query
from cortex_reports.formats.base import Model
from cortex_reports.harness.datasets.model import HELD_OUT, AsText, Dataset, Question, relevance
from cortex_reports.model.corpus import Labels


class _PublishedTurn(Model):
    content: AsText
    has_answer: bool | None = None


class _PublishedQuestion(Model):
    question_id: AsText
    question_type: AsText
    question: AsText
    answer: AsText
    haystack_session_ids: list[AsText]
    haystack_dates: list[AsText]
    haystack_sessions: list[list[_PublishedTurn]]
    answer_session_ids: tuple[AsText, ...] = ()


class _ConvertedTurn(Model):
    content: AsText
    session_id: AsText = ""
    timestamp: AsText = ""


class _ConvertedQuestion(Model):
    id: AsText
    category: AsText
    question: AsText
    answer: AsText
    chat_history: list[_ConvertedTurn]


def add_published(dataset: Dataset, position: int, data: object) -> None:
    entry = _PublishedQuestion.model_validate(data)
    name = entry.question_id
    marked = []
    in_answer_sessions = []
    seen = set()
    sessions = zip(entry.haystack_session_ids, entry.haystack_dates, entry.haystack_sessions, strict=True)
    for session, date, turns in sessions:
        if session in seen:
            dataset.changes["Repeated sessions dropped"] += 1
            continue
        seen.add(session)
        for number, turn in enumerate(turns, 1):
            turn_id = f"{name}/{session}/{number}"
            dataset.documents.append(Document(turn_id, turn.content, name, session=session, date=date))
            if turn.has_answer:
                marked.append(turn_id)
            if session in entry.answer_session_ids:
                in_answer_sessions.append(turn_id)
    question = Question(
        id=f"longmemeval/{name}",
        query=Query(entry.question, Filters(name)),
        query_class=entry.question_type,
        split=HELD_OUT,
        labels=_labels(dataset, name, marked, in_answer_sessions),
        answer=entry.answer,
    )
    dataset.questions.append(question)


def _labels(dataset: Dataset, name: str, marked: list[str], in_answer_sessions: list[str]) -> Labels | None:
    tests_abstention = name.endswith("_abs")
    if tests_abstention:
        return relevance([], no_answer=True)
    if marked:
        return relevance(marked)
    if in_answer_sessions:
        dataset.changes["Questions labelled by whole session, as no turn is marked"] += 1
        return relevance(in_answer_sessions)
    return None


def add_converted(dataset: Dataset, position: int, data: object) -> None:
    """This layout has answers, and no relevance labels."""
    entry = _ConvertedQuestion.model_validate(data)
    for number, turn in enumerate(entry.chat_history, 1):
        document = Document(
            id=f"{entry.id}/{number}",
            text=turn.content,
            project=entry.id,
            session=turn.session_id,
            date=turn.timestamp,
        )
        dataset.documents.append(document)
    question = Question(
        id=f"longmemeval/{entry.id}",
        query=Query(entry.question, Filters(entry.id)),
        query_class=entry.category,
        split=HELD_OUT,
        answer=entry.answer,
    )
    dataset.questions.append(question)
