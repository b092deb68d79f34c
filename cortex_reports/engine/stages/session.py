"""Adds the score of a turn's whole session, which sees terms that are spread over several turns.

After passage-level evidence (Callan, 1994). Simplified: one fixed weight.
"""

from pydantic import Field

from cortex_reports.engine.postings import Postings
from cortex_reports.engine.search import Collection, Search, Stage, Step
from cortex_reports.engine.terms import joined, terms


class SessionContext(Stage):
    weight: float = Field(0.5, ge=0)

    def prepare(self, collection: Collection) -> Step:
        texts: dict[int, list[str]] = {}
        for index, document in enumerate(collection.documents):
            text = texts.setdefault(collection.sessions[index], [])
            text += collection.terms[index]
            text += terms(joined(document.date, document.caption))
        postings = Postings(list(texts.values()))

        def step(search: Search) -> None:
            of_session = search.spread(postings.scores(search.terms), collection.sessions)
            search.blend(of_session, self.weight)

        return step
