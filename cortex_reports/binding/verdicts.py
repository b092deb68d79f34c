"""What becomes of a number, and the test of it against one expression."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cortex_reports.binding.mentions import Mention
from cortex_reports.binding.sources import Source
from cortex_reports.claims.agreement import disagreement
from cortex_reports.claims.claims import ClaimReader
from cortex_reports.model.units import PERCENT


class Verdict(NamedTuple):
    status: Literal["bound", "stale", "ambiguous", "unmatched"]
    expressions: Sequence[str] = ()
    """The one to write, the one that the number differs from, or the candidates."""
    source: Source | None = None
    detail: str = ""


class Trial(NamedTuple):
    expression: str
    holds: bool
    difference: str = ""
    """Both values, if they are of one kind and differ."""
    fault: str = ""
    """Why the expression may not be cited at all."""

    def verdict(self, source: Source | None = None) -> Verdict:
        if self.holds and self.fault:
            return Verdict("ambiguous", [self.expression], detail=self.fault)
        if self.holds:
            return Verdict("bound", [self.expression], source)
        return Verdict("stale", [self.expression], source, self.difference) if self.difference else Verdict("unmatched")


def attempt(reader: ClaimReader, mention: Mention, expression: str) -> Trial:
    """By the same code as `check`, so that no marker is written which `check` would refuse."""
    outcome = reader.outcome("claim", expression)
    fault = outcome.faults[0].message if outcome.faults else ""
    if outcome.value is None:
        return Trial(expression, False, fault=fault)
    found = disagreement(mention.number, mention.context, outcome.value, expression)
    if found and outcome.value.unit is None and outcome.value.kind == "level" and not expression.startswith("unit("):
        # The doc's own percent sign says how a raw score is stored; other units are never guessed.
        is_percent = PERCENT in (mention.number.unit, mention.context.unit)
        stored = "%" if outcome.value.number > 1 else "fraction"
        if is_percent == (stored == "%") and (is_percent or not mention.number.unit):
            scaled = attempt(reader, mention, f'unit({expression}, "{stored}")')
            if scaled.holds or is_percent or mention.number.readings[0].magnitude > 1:
                return scaled
    is_comparable = found and (found.rule == "stale-number" or outcome.value.kind != "level")
    return Trial(expression, found is None, found.message if found and is_comparable else "", fault)
