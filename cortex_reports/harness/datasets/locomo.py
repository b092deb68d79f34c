"""Loads LOCOMO (Maharana et al., 2024, arXiv:2402.17753). The first three conversations are for development."""

import re
from collections.abc import Iterator

from pydantic import TypeAdapter

from cortex_reports.engine.model import Document, Filters, Query
from cortex_reports.formats.base import Model
from cortex_reports.harness.datasets.model import DEVELOPMENT, HELD_OUT, AsText, Dataset, Question, relevance
from cortex_reports.results.known_benchmarks import LOCOMO_CATEGORIES

_DEVELOPMENT_CONVERSATIONS = 3
_ADVERSARIAL = 5
_SESSION_KEY = re.compile(r"session_\d+")
# Turn 3 of session 1 is `D1:3`. The published file also has the like of `D:1:3`, `D1:03` and `D1:3; D1:4`.
_TURN_ID = re.compile(r"D:?(\d+):(\d+)")


class _LocomoTurn(Model):
    dia_id: AsText
    speaker: AsText
    text: AsText
    blip_caption: AsText | None = None


class _LocomoQuestion(Model):
    question: AsText
    category: int
    answer: AsText = ""
    evidence: list[AsText] | None = None


class _LocomoEntry(Model):
    sample_id: AsText
    conversation: dict[str, object]
    """The turns under `session_N`, and their date under `session_N_date_time`."""
    qa: list[_LocomoQuestion]


_SESSIONS = TypeAdapter(dict[str, list[_LocomoTurn]])


def add(dataset: Dataset, position: int, data: object) -> None:
    entry = _LocomoEntry.model_validate(data)
    name = entry.sample_id
    turns = list(_turns(entry))
    dataset.documents += turns
    turn_ids = {turn.id for turn in turns}
    split = DEVELOPMENT if position < _DEVELOPMENT_CONVERSATIONS else HELD_OUT
    for number, item in enumerate(entry.qa, 1):
        if item.category == _ADVERSARIAL:
            dataset.changes["Adversarial questions dropped, as they have no answer to find"] += 1
            continue
        cited = [f"{name}/{turn}" for turn in _cited_turns(dataset, item)]
        evidence = [turn for turn in cited if turn in turn_ids]
        dataset.changes["Evidence IDs dropped, as they name no turn"] += len(cited) - len(evidence)
        question = Question(
            id=f"locomo/{name}/qa-{number:04d}",
            query=Query(item.question, Filters(name)),
            query_class=LOCOMO_CATEGORIES.get(item.category, f"category-{item.category}"),
            split=split,
            labels=relevance(evidence) if evidence else None,
            answer=item.answer,
        )
        dataset.questions.append(question)


def _turns(entry: _LocomoEntry) -> Iterator[Document]:
    conversation = entry.conversation
    keys = [key for key in conversation if _SESSION_KEY.fullmatch(key)]
    keys.sort(key=lambda key: int(key.removeprefix("session_")))
    sessions = _SESSIONS.validate_python({key: conversation[key] for key in keys})
    for session, turns in sessions.items():
        date = conversation.get(f"{session}_date_time") or ""
        for turn in turns:
            yield Document(
                id=f"{entry.sample_id}/{turn.dia_id}",
                text=turn.text,
                project=entry.sample_id,
                session=session,
                speaker=turn.speaker,
                date=str(date),
                caption=turn.blip_caption or "",
            )


def _cited_turns(dataset: Dataset, item: _LocomoQuestion) -> list[str]:
    cited = []
    for text in item.evidence or ():
        turns = [f"D{int(session)}:{int(turn)}" for session, turn in _TURN_ID.findall(text)]
        if not turns:
            dataset.changes["Malformed evidence strings dropped"] += 1
        elif turns != [text]:
            dataset.changes["Malformed evidence strings repaired"] += 1
        cited += turns
    return cited
