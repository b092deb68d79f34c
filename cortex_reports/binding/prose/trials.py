"""A lead that has been evaluated, as the candidate that a user is shown."""

from typing import NamedTuple

from cortex_reports.binding.matches import Candidate
from cortex_reports.binding.prose.leads import Lead
from cortex_reports.binding.prose.mentions import Mention
from cortex_reports.binding.trials import tried
from cortex_reports.claims.claims import ClaimReader


class LeadTrial(NamedTuple):
    lead: Lead
    candidate: Candidate
    difference: str = ""
    """Both values, if they are of one kind and differ."""
    fault: str = ""
    """Why the expression may not be cited at all."""


def offer_lead(reader: ClaimReader, mention: Mention, lead: Lead) -> LeadTrial:
    """Evaluating is slow, and a stored value that is only offered needs none. Words may turn a change or a bound."""
    is_plainly_said = mention.kind != "change" and mention.significant_digits > 0
    if len(lead.facts) != 1 or not is_plainly_said:
        return try_lead(reader, mention, lead)
    [fact] = lead.facts
    candidate = Candidate(lead.expression, fact.value, fact.origin.files, lead.rounds_to_it, lead.score, lead.reasons)
    return LeadTrial(lead, candidate)


def try_lead(reader: ClaimReader, mention: Mention, lead: Lead) -> LeadTrial:
    trial = tried(reader, mention.number, mention.context, lead.expression)
    candidate = Candidate(lead.expression, trial.value, trial.files, trial.holds, lead.score, lead.reasons)
    return LeadTrial(lead, candidate, trial.difference if trial.is_stale else "", trial.fault)
