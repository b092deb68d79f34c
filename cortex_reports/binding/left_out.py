"""The cells that a table marker leaves out with `-`. One may be stale, so `bind` looks at them again."""

from dataclasses import replace

from cortex_reports.analysis.analyser import Analysis
from cortex_reports.binding.matches import NumberMatch
from cortex_reports.claims.claims import Claim


def reopened(analysis: Analysis) -> Analysis:
    """As if those cells had no marker."""
    return replace(analysis, claims=[claim for claim in analysis.claims if not _is_left_out(claim)])


def leaving_those_to_a_person(analysis: Analysis, matches: list[NumberMatch]) -> list[NumberMatch]:
    """Someone may have left a cell out on purpose, so it is never bound unasked, nor listed without a source."""
    cells = {claim.passage for claim in analysis.claims if _is_left_out(claim)}
    kept = []
    for match in matches:
        if match.passage not in cells or match.status in ("stale", "ambiguous"):
            kept.append(match)
        elif match.status == "bound":
            kept.append(match._replace(status="ambiguous", detail="the table's marker leaves it out"))
    return kept


def _is_left_out(claim: Claim) -> bool:
    """Such a claim has no marker of its own in the file."""
    source = claim.marker.source
    return claim.marker.kind == "unchecked" and source.start == source.end
