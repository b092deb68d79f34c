"""A share that is written as two whole numbers, such as "3 in 4", and is not set against recorded counts."""

from fractions import Fraction

from cortex_reports.claims.statement import Statement
from cortex_reports.claims.values import Value
from cortex_reports.language.number_context import NumberContext
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.model import units

# 0.3 of 2 rounds to 1, yet it is not "1 in 2".
_TOLERANCE = Fraction(1, 200)
_APPROXIMATE_TOLERANCE = Fraction(1, 20)


def share_of(value: Value) -> Fraction | None:
    """The value as a part of one. None if it is no share."""
    if value.kind != "level":
        return None
    if value.unit is None:
        return value.number if 0 < value.number < 1 else None
    scale = units.factor(value.unit, units.FRACTION)
    return value.number * scale if scale else None


def proportion_holds(number: WrittenNumber, context: NumberContext, value: Value) -> bool:
    share = share_of(value)
    if share is None or not number.out_of:
        return False
    statement = Statement(number, context, value._replace(number=share))
    if not statement.holds(number.out_of):
        return False
    written = number.readings[0].magnitude / number.out_of
    tolerance = _APPROXIMATE_TOLERANCE if statement.is_approximate else _TOLERANCE
    return bool(statement.bound) or abs(written - share) <= tolerance
