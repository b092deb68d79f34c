"""Community-level retrieval: a document gains from the topic cluster that it belongs to (the high level of
LightRAG; Guo et al., 2024, arXiv:2410.05779).

Simplified: communities come from label propagation over shared rare terms, and their pooled words stand in for
summaries written by a language model.
"""

from collections import defaultdict

import numpy as np
from pydantic import Field

from cortex_reports.engine.postings import Postings
from cortex_reports.engine.search import Collection, Search, Stage, Step


class Communities(Stage):
    weight: float = Field(0.1, ge=0)
    rare: int = Field(8, ge=2, le=1000)
    """A term links the documents that hold it if there are at most this many."""
    rounds: int = Field(3, ge=1, le=100)

    def prepare(self, collection: Collection) -> Step:
        labels = np.array(self._labels(collection), dtype=np.intp)
        communities, membership = np.unique(labels, return_inverse=True)
        pooled: list[list[str]] = [[] for _ in communities]
        for community, terms in zip(membership, collection.terms, strict=True):
            pooled[community] += terms
        postings = Postings(pooled)

        def step(search: Search) -> None:
            of_community = search.spread(postings.scores(search.terms), membership)
            search.blend(of_community, self.weight)

        return step

    def _labels(self, collection: Collection) -> list[int]:
        """Each document starts with a label of its own, and in each round takes the one that its links vote for."""
        holders = {}
        for term, posting in collection.postings.lists.items():
            if len(posting.documents) <= self.rare:
                holders[term] = posting.documents.tolist()
        labels = list(range(len(collection.terms)))
        for _ in range(self.rounds):
            for index, terms in enumerate(collection.terms):
                groups = [holders[term] for term in dict.fromkeys(terms) if term in holders]
                labels[index] = _elected(index, groups, labels)
        return labels


def _elected(document: int, groups: list[list[int]], labels: list[int]) -> int:
    """Each group holds one of the document's rare terms, and shares one vote. A tie goes to the lowest label."""
    votes: dict[int, float] = defaultdict(float)
    for group in groups:
        for other in group:
            if other != document:
                votes[labels[other]] += 1 / len(group)
    if not votes:
        return labels[document]
    return max(sorted(votes), key=lambda label: votes[label])
