"""The cells that a table marker leaves out with `-`. One may be stale, so `bind` looks at them again."""

from dataclasses import replace

from cortex_reports.analysis.analyser import Analysis
from cortex_reports.binding.matches import NumberMatch


def reopened(analysis: Analysis) -> Analysis:
    """As if those cells had no marker."""
    return replace(analysis, claims=[claim for claim in analysis.claims if not claim.is_left_out])


def leaving_those_to_a_person(analysis: Analysis, matches: list[NumberMatch]) -> list[NumberMatch]:
    """Someone may have left a cell out on purpose, so it is never bound unasked, nor listed without a source."""
    cells = {claim.passage for claim in analysis.claims if claim.is_left_out}
    kept = []
    for match in matches:
        if match.passage not in cells or match.status in ("stale", "ambiguous"):
            kept.append(match)
        elif match.status == "bound":
            kept.append(match._replace(status="ambiguous", detail="the table's marker leaves it out"))
    return kept
