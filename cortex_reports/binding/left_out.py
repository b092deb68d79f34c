"""The cells that a table marker leaves out with `-`. One may be stale, so `bind` looks at them again."""

from dataclasses import replace

from cortex_reports.analysis.analyser import Analysis
from cortex_reports.binding.matcher import Matcher
from cortex_reports.binding.matches import NumberMatch
from cortex_reports.claims.claims import Claim
from cortex_reports.docs.model import Passage, Table


def open_matches(matcher: Matcher, analysis: Analysis) -> list[NumberMatch]:
    """Of the numbers with no marker, and of those left out. Only a person may bind the second kind."""
    tables = {_table_of(claim) for claim in analysis.claims if _is_left_out(claim)}
    if not tables:
        return matcher.matches(analysis)

    # A cell is placed by the rest of its table, so all of that is matched anew.
    set_aside: dict[tuple[Passage, int], Claim] = {}
    kept = []
    for claim in analysis.claims:
        if _table_of(claim) not in tables:
            kept.append(claim)
            continue
        for number in claim.numbers:
            set_aside.update({(claim.passage, index): claim for index in range(number.start, number.end)})

    matches = []
    for match in matcher.matches(replace(analysis, claims=kept)):
        its_claim = set_aside.get((match.passage, match.number.digits[0]))
        if its_claim is None:
            matches.append(match)
        elif _is_left_out(its_claim) and match.status == "bound":
            matches.append(match._replace(status="ambiguous", detail="the table's marker leaves it out"))
        elif _is_left_out(its_claim) and match.status != "unmatched":
            matches.append(match)
    return matches


def _table_of(claim: Claim) -> Table | None:
    return claim.passage.cell.table if claim.passage.cell else None


def _is_left_out(claim: Claim) -> bool:
    """Such a claim has no marker of its own in the file."""
    source = claim.marker.source
    return claim.marker.kind == "unchecked" and source.start == source.end
