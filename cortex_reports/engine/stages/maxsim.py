"""Re-ranks the best documents by late interaction: each query word's best match, summed (ColBERT; Khattab and
Zaharia, 2020, arXiv:2004.12832).

Simplified: words are embedded alone, not in context, and the result is added to the earlier score.
"""

import numpy as np
from pydantic import Field

from cortex_reports.engine.embedders import EmbeddingStage, cosines
from cortex_reports.engine.search import Collection, Search, Step, scaled_to_one
from cortex_reports.engine.terms import joined, words


class MaxSim(EmbeddingStage):
    weight: float = Field(0.1, ge=0)
    depth: int = Field(30, ge=1)

    def prepare(self, collection: Collection) -> Step:
        embed = self.load_embedder()
        vocabulary: dict[str, int] = {}
        words_of = []
        for document in collection.documents:
            own = words(joined(document.title, document.text))
            words_of.append([vocabulary.setdefault(word, len(vocabulary)) for word in own])
        vectors = embed(list(vocabulary) or [""])
        lengths = np.linalg.norm(vectors, axis=1)

        def step(search: Search) -> None:
            scores = scaled_to_one(search.take())
            query = words(search.query.text)
            if query:
                # A row for each word of the query, and a column for each of the vocabulary.
                similarities = np.array([cosines(vectors, lengths, vector) for vector in embed(query)])
                best, _ = collection.best(scores, self.depth)
                for index in best:
                    matches = similarities[:, words_of[index]].max(axis=1, initial=0)
                    scores[index] += self.weight * matches.mean()
            search.add(scores)

        return step
