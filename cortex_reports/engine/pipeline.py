"""The engine: a list of stages, applied in order to the documents that pass a query's filters."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from cortex_reports.engine.model import Document, Filters, Hit, Query
from cortex_reports.engine.search import Collection, Search, Stage
from cortex_reports.engine.stages.bm25 import Bm25
from cortex_reports.engine.stages.communities import Communities
from cortex_reports.engine.stages.confidence import ConfidenceGate
from cortex_reports.engine.stages.dense import Dense
from cortex_reports.engine.stages.maxsim import MaxSim
from cortex_reports.engine.stages.neighbours import Neighbours
from cortex_reports.engine.stages.pagerank import PageRank
from cortex_reports.engine.stages.router import Router
from cortex_reports.engine.stages.rrf import ReciprocalRankFusion
from cortex_reports.engine.stages.score_fusion import ScoreFusion
from cortex_reports.engine.stages.session import SessionContext
from cortex_reports.engine.stages.speaker import SpeakerBoost
from cortex_reports.engine.terms import terms
from cortex_reports.model.errors import did_you_mean

STAGES: dict[str, type[Stage]] = {
    "bm25": Bm25,
    "dense": Dense,
    "rrf": ReciprocalRankFusion,
    "score-fusion": ScoreFusion,
    "neighbours": Neighbours,
    "session": SessionContext,
    "speaker": SpeakerBoost,
    "pagerank": PageRank,
    "router": Router,
    "communities": Communities,
    "confidence": ConfidenceGate,
    "maxsim": MaxSim,
}


def parse_stages(entries: Sequence[str | Mapping[str, Any]]) -> list[Stage]:
    """Each entry is a stage's name, or a table with `stage` and its options. Raises ValueError."""
    stages = [_parse_stage({"stage": entry} if isinstance(entry, str) else dict(entry)) for entry in entries]
    for route in ("simple", "complex"):
        signals = 0
        for stage in (stage for stage in stages if stage.when in (None, route)):
            if stage.role in ("modifier", "fusion") and not signals:
                raise ValueError("must begin with a retriever: `bm25` or `dense`")
            signals = 1 if stage.role == "fusion" else signals + (stage.role == "retriever")
        if signals != 1:
            raise ValueError("must end with one ranking: follow several retrievers with `rrf` or `score-fusion`")
    if any(stage.when for stage in stages) and stages[0].role != "router":
        raise ValueError("uses `when`, so it must begin with `router`")
    return stages


def _parse_stage(options: dict[str, Any]) -> Stage:
    name = str(options.pop("stage", ""))
    if name not in STAGES:
        raise ValueError(f"has no stage `{name}`. {did_you_mean(name, STAGES) or 'Use ' + ', '.join(STAGES)}")
    try:
        return STAGES[name](**options)
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0])
        advice = did_you_mean(key, STAGES[name].model_fields) if problem["type"] == "extra_forbidden" else ""
        raise ValueError(f"has a bad `{key}` for `{name}`: {problem['msg']}. {advice}") from None


class _Partition:
    """One project's documents. Each has its own statistics, so that none can sway another's ranking."""

    def __init__(self, documents: Sequence[Document], stages: Sequence[Stage]) -> None:
        self._collection = Collection(documents)
        self._steps = [(stage.when, stage.prepare(self._collection)) for stage in stages]
        self._masks: dict[Filters, NDArray[np.bool_] | None] = {}

    def search(self, query: Query) -> list[Hit]:
        documents = self._collection.documents
        if query.filters not in self._masks:
            mask = np.array(list(map(query.filters.admits, documents)))
            self._masks[query.filters] = None if mask.all() else mask
        search = Search(query, terms(query.text), self._masks[query.filters])
        for route, step in self._steps:
            if route in (None, search.route):
                step(search)
        indices, scores = self._collection.best(search.take(), query.limit)
        return [Hit(documents[index].id, score) for index, score in zip(indices.tolist(), scores.tolist(), strict=True)]


class Engine:
    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages
        self._documents: Sequence[Document] = ()
        self._partitions: dict[str | None, _Partition] = {}

    def index(self, documents: Sequence[Document]) -> None:
        by_project: dict[str | None, list[Document]] = {}
        for document in documents:
            by_project.setdefault(document.project, []).append(document)
        self._documents = documents
        self._partitions = {project: _Partition(members, self._stages) for project, members in by_project.items()}
        if len(by_project) == 1:
            self._partitions[None] = next(iter(self._partitions.values()))

    def search(self, query: Query) -> list[Hit]:
        project = query.filters.project
        if project is None and None not in self._partitions and self._documents:
            self._partitions[None] = _Partition(self._documents, self._stages)
        return self._partitions[project].search(query) if project in self._partitions else []
