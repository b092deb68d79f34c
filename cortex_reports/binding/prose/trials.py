"""Tests a lead by the same code as `check`, so that no marker is written which `check` would refuse."""

from typing import NamedTuple

from cortex_reports.binding.matches import Candidate
from cortex_reports.binding.prose.leads import Lead
from cortex_reports.binding.prose.mentions import Mention
from cortex_reports.claims.agreement import disagreement
from cortex_reports.claims.claims import ClaimReader


class LeadTrial(NamedTuple):
    lead: Lead
    candidate: Candidate
    difference: str = ""
    """Both values, if they are of one kind and differ."""
    fault: str = ""
    """Why the expression may not be cited at all."""


def try_lead(reader: ClaimReader, mention: Mention, lead: Lead) -> LeadTrial:
    outcome = reader.outcome("claim", lead.expression)
    fault = outcome.faults[0].message if outcome.faults else ""
    candidate = Candidate(lead.expression, None, tuple(sorted(outcome.paths)), False, lead.score, lead.reasons)
    if outcome.value is None:
        return LeadTrial(lead, candidate, fault=fault)
    found = disagreement(mention.number, mention.context, outcome.value, lead.expression)
    candidate = candidate._replace(value=float(outcome.value.number), holds=found is None)
    difference = found.message if found and found.rule == "stale-number" else ""
    return LeadTrial(lead, candidate, difference, fault)
