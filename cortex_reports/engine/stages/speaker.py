"""Boosts the turns of a speaker whom the query names: people mostly state facts about themselves.

A field boost, as in BM25F (Robertson, Zaragoza and Taylor, 2004). Simplified: a factor on the final score.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from cortex_reports.engine.search import Collection, Search, Stage, Step
from cortex_reports.engine.terms import terms


class _Speaker(NamedTuple):
    name_terms: set[str]
    turns: NDArray[np.bool_]


class SpeakerBoost(Stage):
    boost: float = Field(0.5, ge=0)

    def prepare(self, collection: Collection) -> Step:
        spoken_by = np.array([document.speaker or "" for document in collection.documents])
        speakers = []
        for name in np.unique(spoken_by):
            name_terms = set(terms(name))
            if name_terms:
                speakers.append(_Speaker(name_terms, turns=spoken_by == name))

        def step(search: Search) -> None:
            query = set(search.terms)
            named = [speaker for speaker in speakers if speaker.name_terms <= query]
            if len(named) == 1:
                factors = 1 + self.boost * named[0].turns
                search.add(search.take() * factors)

        return step
