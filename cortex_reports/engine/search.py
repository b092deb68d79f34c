"""What stages work on: one project's documents, and one query on its way through them."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from cortex_reports.engine.model import Document, Query
from cortex_reports.engine.postings import Indices, Postings, Scores
from cortex_reports.engine.terms import joined, terms

Route = Literal["simple", "complex"]
# Scores are compared at this precision, so that no CPU's last bit can change a ranking.
_DECIMALS = 6
_SAMPLE_STEP = 64


class Collection:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        ids = [document.id for document in documents]
        self._id_order = np.argsort(np.argsort(ids, kind="stable"))

    @cached_property
    def terms(self) -> list[list[str]]:
        return [terms(joined(document.title, document.text)) for document in self.documents]

    @cached_property
    def postings(self) -> Postings:
        return Postings(self.terms)

    @cached_property
    def sessions(self) -> Indices:
        """Each document's session, as a number. One with no session is alone in its own."""
        numbers: dict[object, int] = {}
        sessions = []
        for document in self.documents:
            key: object = (document.project, document.session)
            if document.session is None:
                key = document.id
            sessions.append(numbers.setdefault(key, len(numbers)))
        return np.array(sessions, dtype=np.intp)

    def best(self, scores: Scores, limit: int | None = None) -> tuple[Indices, Scores]:
        """The matches, best first, with ties broken by stable ID. A score of zero is no match."""
        floor = 0.0
        if limit and len(scores) > limit * _SAMPLE_STEP:
            # The k-th best of a sample is a lower bound of the k-th best of all, and far cheaper to find.
            sample = np.sort(scores[::_SAMPLE_STEP])
            floor = float(sample[-limit]) - 10.0**-_DECIMALS
        matches = np.flatnonzero(scores > max(floor, 0.0))
        rounded = scores[matches].round(_DECIMALS)
        if limit and len(matches) > 4 * limit:
            keep = rounded >= np.partition(rounded, -limit)[-limit]
            matches = matches[keep]
            rounded = rounded[keep]
        order = np.lexsort((self._id_order[matches], -rounded))[:limit]
        return matches[order], rounded[order]


@dataclass
class Search:
    query: Query
    terms: list[str]
    allowed: NDArray[np.bool_] | None
    """Which documents pass the filters; None if all do."""
    signals: list[Scores] = field(default_factory=list)
    """A retriever adds one, a fusion merges them all, and other stages replace the last."""
    route: Route = "complex"

    def add(self, scores: Scores) -> None:
        """Filters apply to every signal, so a withheld record cannot lend its score to a neighbour."""
        if self.allowed is not None:
            scores = np.where(self.allowed, scores, 0.0)
        self.signals.append(scores)

    def spread(self, group_scores: Scores, membership: Indices) -> Scores:
        """Each document's share of its group's score. A group that holds a withheld record has none to give."""
        if self.allowed is not None:
            group_scores[membership[~self.allowed]] = 0
        return scaled_to_one(group_scores)[membership]

    def blend(self, scores: Scores, weight: float) -> None:
        """Adds scores of at most 1 to the last signal, which is first scaled to match."""
        self.add(scaled_to_one(self.take()) + weight * scores)

    def take(self) -> Scores:
        return self.signals.pop()


Step = Callable[[Search], None]


class Stage(BaseModel):
    """A stage's fields are its options in a profile."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    role: ClassVar[Literal["retriever", "fusion", "modifier", "router"]] = "modifier"

    when: Route | None = None
    """Run only for the queries that the router sends this way."""

    def runs_on(self, route: Route) -> bool:
        return self.when in (None, route)

    @abstractmethod
    def prepare(self, collection: Collection) -> Step:
        """Builds what it needs from the documents, and returns what to do for each query."""


def scaled_to_one(scores: Scores) -> Scores:
    top = scores.max(initial=0.0)
    return scores / top if top > 0 else scores
