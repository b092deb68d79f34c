"""BM25 scoring: rank-bm25's index statistics, laid out as numpy postings."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

Scores: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]


class PostingList(NamedTuple):
    """The documents that hold a term, and what the term adds to the score of each."""

    documents: Indices
    scores: Scores


class Postings:
    def __init__(self, corpus: Sequence[list[str]], k1: float = 1.2, b: float = 0.75) -> None:
        self.size = len(corpus)
        self.lists: dict[str, PostingList] = {}
        # rank-bm25 divides by the number of documents, and by their mean length.
        if not any(corpus):
            return
        statistics = BM25Okapi(corpus)
        holders: dict[str, list[int]] = defaultdict(list)
        frequencies: dict[str, list[int]] = defaultdict(list)
        for index, terms in enumerate(statistics.doc_freqs):
            for term, frequency in terms.items():
                holders[term].append(index)
                frequencies[term].append(frequency)

        lengths = np.array(statistics.doc_len)
        saturation = k1 * (1 - b + b * lengths / statistics.avgdl)
        for term, indices in holders.items():
            documents = np.array(indices, dtype=np.intp)
            counts = np.array(frequencies[term], dtype=float)
            weights = counts * (k1 + 1) / (counts + saturation[documents])
            self.lists[term] = PostingList(documents, self._idf_of(len(indices)) * weights)

    def scores(self, query: Sequence[str]) -> Scores:
        scores = np.zeros(self.size)
        for term in query:
            if term in self.lists:
                np.add.at(scores, *self.lists[term])
        return scores

    def idf(self, term: str) -> float:
        if term not in self.lists:
            return self._idf_of(0)
        return self._idf_of(len(self.lists[term].documents))

    def _idf_of(self, holders: int) -> float:
        """Lucene's. Okapi's is negative for a term in most documents, which sinks the matches of a tiny corpus."""
        others = self.size - holders
        return math.log(1 + (others + 0.5) / (holders + 0.5))
