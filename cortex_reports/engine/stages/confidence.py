"""A confidence gate that can abstain (Corrective RAG; Yan et al., 2024, arXiv:2401.15884).

With a high-confidence document, only those are kept; else the medium ones; with neither, nothing is returned.
Simplified: confidence is the IDF-weighted share of the query's terms that a document holds, not a trained
evaluator's score, and there is no web search to fall back on.
"""

import numpy as np
from pydantic import Field

from cortex_reports.engine.postings import Postings, Scores
from cortex_reports.engine.search import Collection, Search, Stage, Step


class ConfidenceGate(Stage):
    high: float = Field(0.75, ge=0, le=1)
    medium: float = Field(0.45, ge=0, le=1)

    def prepare(self, collection: Collection) -> Step:
        postings = collection.postings

        def step(search: Search) -> None:
            scores = search.take()
            confidence = _coverage(postings, search.terms) * (scores > 0)
            level = self.medium
            if confidence.max(initial=0) >= self.high:
                level = self.high
            search.add(scores * (confidence >= level))

        return step


def _coverage(postings: Postings, query: list[str]) -> Scores:
    weights = {term: postings.idf(term) for term in query}
    covered = np.zeros(postings.size)
    for term, weight in weights.items():
        if term in postings.lists:
            covered[postings.lists[term].documents] += weight
    total = sum(weights.values()) or 1
    return (covered / total).round(6)
