"""Loads DMR, or MSC-Self-Instruct (Packer et al., 2023, arXiv:2310.08560). It has no relevance labels."""

import json

from pydantic import Field

from cortex_reports.engine.model import Document, Filters, Query
from cortex_reports.formats.base import Model
from cortex_reports.harness.datasets.model import HELD_OUT, AsText, Dataset, Question


class _Utterance(Model):
    text: AsText


class _Dialog(Model):
    dialog: list[_Utterance]


class _Exchange(Model):
    question: AsText = Field(alias="B")
    answer: AsText = Field(alias="A")


class _DmrEntry(_Dialog):
    previous_dialogs: list[_Dialog] | None = None
    self_instruct: _Exchange


def load_lines(dataset: Dataset, content: str) -> None:
    for position, line in enumerate(content.split("\n")):
        if not line.strip():
            continue
        try:
            entry = _DmrEntry.model_validate(json.loads(line))
        except (ValueError, RecursionError):
            dataset.changes["Unreadable lines dropped"] += 1
        else:
            _add(dataset, f"conv-{position}", entry)


def _add(dataset: Dataset, name: str, entry: _DmrEntry) -> None:
    earlier = entry.previous_dialogs or []
    for session, held in enumerate([*earlier, entry], 1):
        for number, turn in enumerate(held.dialog, 1):
            turn_id = f"{name}/{session}:{number}"
            dataset.documents.append(Document(turn_id, turn.text, name, session=str(session)))
    exchange = entry.self_instruct
    query = Query(exchange.question, Filters(name))
    dataset.questions.append(Question(name, query, "deep-retrieval", HELD_OUT, answer=exchange.answer))
