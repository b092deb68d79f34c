"""What becomes of a number, and the test of it against one expression."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cortex_reports.binding.mentions import Mention
from cortex_reports.binding.sources import NumberSource
from cortex_reports.claims.agreement import disagreement
from cortex_reports.claims.claims import ClaimReader
from cortex_reports.claims.values import Value
from cortex_reports.model.units import FRACTION, PERCENT


class BindVerdict(NamedTuple):
    status: Literal["bound", "stale", "ambiguous", "unmatched"]
    expressions: Sequence[str] = ()
    """The one to write, the one that the number differs from, or the candidates."""
    source: NumberSource | None = None
    detail: str = ""


UNMATCHED = BindVerdict("unmatched")


class Trial(NamedTuple):
    expression: str
    holds: bool
    difference: str = ""
    """Both values, if they are of one kind and differ."""
    fault: str = ""
    """Why the expression may not be cited at all."""

    def verdict(self, source: NumberSource | None = None) -> BindVerdict:
        if self.holds and self.fault:
            return BindVerdict("ambiguous", [self.expression], detail=self.fault)
        if self.holds:
            return BindVerdict("bound", [self.expression], source)
        if self.difference:
            return BindVerdict("stale", [self.expression], source, self.difference)
        return UNMATCHED


def attempt(reader: ClaimReader, mention: Mention, expression: str) -> Trial:
    """By the same code as `check`, so that no marker is written which `check` would refuse."""
    outcome = reader.outcome("claim", expression)
    fault = outcome.faults[0].message if outcome.faults else ""
    value = outcome.value
    if value is None:
        return Trial(expression, holds=False, fault=fault)
    found = disagreement(mention.number, mention.context, value, expression)
    if found is None:
        return Trial(expression, holds=True, fault=fault)
    lacks_unit = value.unit is None and value.kind == "level" and not expression.startswith("unit(")
    if lacks_unit and (scaled := _attempt_as_share(reader, mention, expression, value)):
        return scaled
    is_comparable = found.rule == "stale-number" or value.kind != "level"
    return Trial(expression, holds=False, difference=found.message if is_comparable else "", fault=fault)


def _attempt_as_share(reader: ClaimReader, mention: Mention, expression: str, value: Value) -> Trial | None:
    """The doc's own percent sign says how a raw score is stored. Other units are never guessed."""
    number = mention.number
    is_written_as_percent = PERCENT in (number.unit, mention.context.unit)
    if value.number > 1:
        return attempt(reader, mention, f'unit({expression}, "{PERCENT}")') if is_written_as_percent else None
    if is_written_as_percent or number.unit:
        return None
    trial = attempt(reader, mention, f'unit({expression}, "{FRACTION}")')
    return trial if trial.holds or number.readings[0].magnitude > 1 else None
