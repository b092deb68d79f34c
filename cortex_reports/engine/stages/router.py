"""Routes each query by its complexity (Adaptive-RAG; Jeong et al., 2024, arXiv:2403.14403).

Stages marked `when = "complex"` are skipped for simple queries. Simplified: cue words and length stand in for
the trained classifier, and there are two routes, not three.
"""

import re

from pydantic import Field

from cortex_reports.engine.search import Collection, Search, Stage, Step

_SEVERAL_FACTS = re.compile(
    r"""
    \b(?:
        and | both | all | why | how\ many | compare\w* | between | in\ common | would | likely
      | (?:what|which) \  \w+s \  (?:has|have|did|do|does|are)      # what books has
    )\b
    """,
    re.VERBOSE,
)


class Router(Stage):
    role = "router"

    longest_simple: int = Field(8, ge=0)
    """In terms, not counting stop words."""

    def prepare(self, collection: Collection) -> Step:
        def step(search: Search) -> None:
            is_long = len(search.terms) > self.longest_simple
            if is_long or _SEVERAL_FACTS.search(search.query.text.lower()):
                search.route = "complex"
            else:
                search.route = "simple"

        return step
