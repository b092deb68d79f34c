"""Whether a written number agrees with its value, and how to mend it if not."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from cortex_reports.claims.context import Context
from cortex_reports.claims.values import Value
from cortex_reports.language.numbers import POINTS, TIMES, Reading, WrittenNumber
from cortex_reports.model import units
from cortex_reports.model.decimals import digits, rounds_to, times_apart

_BOUNDS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "under": operator.lt,
    "over": operator.gt,
    "within": lambda true, written: abs(true) <= written,
}
BY_HAND = "Reword the sentence by hand: a new number alone would leave it false."
_RENDER = "Run `cortex-reports render` to mend it."


class Disagreement(NamedTuple):
    rule: str
    message: str
    hint: str
    mends: tuple[tuple[tuple[int, int], str], ...] = ()
    """Spans of the passage's text and their new digits. Empty where a person must decide."""


def disagreement(number: WrittenNumber, context: Context, value: Value, expression: str) -> Disagreement | None:
    if number.total:
        return _count_disagreement(number, value, expression)
    unit = number.unit or (None if value.kind == "count" else context.unit) or _row_unit(context, value)
    scales = [_scale(value, unit)]
    if unit is None:
        scales += _unspoken_scales(number, context, value)
    written = _Written(number, context, value)
    usable = [scale for scale in scales if scale is not None]
    if any(written.holds(scale) for scale in usable):
        return None
    if wrong_unit := _wrong_unit(written, unit, bool(usable), expression):
        return wrong_unit
    return _stale(written, min(usable, key=written.distance), unit, expression)


def _row_unit(context: Context, value: Value) -> str | None:
    is_of_its_kind = context.row_unit and value.unit and units.factor(value.unit, context.row_unit) is not None
    return context.row_unit if value.kind == "level" and is_of_its_kind else None


def _scale(value: Value, unit: str | None) -> Fraction | None:
    """What the value is multiplied by to be in the written unit; None if it cannot be written so."""
    one = Fraction(1)
    if value.kind in ("rel", "drop"):
        return 100 * one if unit == units.PERCENT else None
    if unit is None:
        return one
    if value.kind == "ratio":
        return {TIMES: one, units.PERCENT: 100 * one, POINTS: None}.get(unit, one)
    if unit == TIMES:
        return one if value.kind != "delta" and units.dimension(value.unit) is None else None
    if unit == units.PERCENT and value.kind == "delta":
        return None
    if unit in (units.PERCENT, POINTS):
        return units.factor(value.unit or units.FRACTION, units.PERCENT)
    return one if value.unit is None else units.factor(value.unit, unit)


def _unspoken_scales(number: WrittenNumber, context: Context, value: Value) -> list[Fraction | None]:
    scales = [_scale(value, context.possible_unit)] if context.possible_unit and value.kind != "count" else []
    # Scores are often written out of 100 with no sign. Above 1, that cannot be mistaken for the fraction.
    reading = number.readings[0]
    looks_like_score = context.in_table or reading.places or number.sign
    if value.unit == units.FRACTION and value.kind in ("level", "delta") and reading.magnitude > 1 and looks_like_score:
        scales.append(Fraction(100))
    return scales


class _Written:
    """A number in its context, set against one value."""

    def __init__(self, number: WrittenNumber, context: Context, value: Value) -> None:
        self.number, self.value = number, value
        self.bound = number.bound or context.bound
        self.is_change = value.kind in ("delta", "rel", "drop")
        if self.bound == "within" and not (number.unit or self.is_change):
            self.bound = None
        self.word_sign = _sign_from_word(context.direction, value) if self.is_change and not number.sign else 0
        self.sign = number.sign or self.word_sign or 1

    def true(self, scale: Fraction) -> Fraction:
        return self.value.number * scale / self.number.scale

    def holds(self, scale: Fraction) -> bool:
        return any(self._holds_as(reading, self.true(scale)) for reading in self.number.readings)

    def _holds_as(self, reading: Reading, true: Fraction) -> bool:
        written = self.sign * reading.magnitude
        if self.bound is None:
            # "Down 0%" is false of a rise, however small.
            return rounds_to(true, written, reading.places) and true * self.word_sign >= 0
        # "Over 90% fewer" bounds the size of the fall.
        if self.word_sign:
            true, written = true * self.word_sign, reading.magnitude
            if true < 0:
                return False
        if _BOUNDS[self.bound](true, written):
            return True
        # In "a gain over 0.26" the word is no bound.
        is_preposition = self.bound in ("over", "under") and (reading.places or true == written)
        return bool(is_preposition) and not self.is_change and rounds_to(true, written, reading.places)

    def nearest(self, scale: Fraction) -> Reading:
        return min(self.number.readings, key=lambda reading: times_apart(self.true(scale), reading.magnitude))

    def distance(self, scale: Fraction) -> Fraction:
        return times_apart(self.true(scale), self.nearest(scale).magnitude)


def _sign_from_word(direction: str | None, value: Value) -> int:
    if direction is None:
        return 0
    rises = direction in ("up", "better", "faster")
    if direction not in ("up", "down"):
        operand_unit = value.contrast.after.unit if value.contrast else value.unit
        higher_is_better = value.higher_is_better
        if higher_is_better is None:
            is_cost = units.dimension(operand_unit) in ("time", "size") or value.kind == "drop"
            is_speed = direction in ("faster", "slower") and not (operand_unit or "").endswith("/s")
            higher_is_better = not (is_cost or is_speed)
        rises = rises == higher_is_better
    return 1 if rises != (value.kind == "drop") else -1


def _wrong_unit(written: _Written, unit: str | None, can_be_written: bool, expression: str) -> Disagreement | None:
    value, text = written.value, written.number.text

    def wrong(message: str, hint: str) -> Disagreement:
        return Disagreement("wrong-unit", message, hint)

    if value.kind == "delta" and unit == units.PERCENT:
        return wrong(
            f"{text} is a percentage, but `{expression}` is a difference ({float(value.number):+.6g})",
            "Write it in points (`pts`), or cite `rel(…)` for the relative change.",
        )
    if value.kind in ("rel", "drop") and not can_be_written:
        return wrong(
            f"{text} is not a percentage, but `{expression}` is a relative change ({float(value.number):+.1%})",
            "Write it in percent, or cite `delta(…)` for points or `ratio(…)` for a multiple.",
        )
    if not can_be_written:
        stored = value.unit or value.kind
        return wrong(f"{text} is in {unit}, but `{expression}` is a {stored} value", "Write it in a unit of its kind.")
    if written.bound or not value.number:
        return None
    target = units.PERCENT if unit == POINTS else unit
    if value.unit is None and target:
        for stored in units.units_like(target):
            if written.holds(units.factor(stored, target) or Fraction(1)):
                message = f"{text} holds only if `{expression}` ({float(value.number):.6g}) is stored in {stored}"
                return wrong(message, f'If so, say so: `unit({expression}, "{stored}")`.')
    others = units.units_like(value.unit or units.FRACTION)
    for other in (other for other in others if value.kind != "ratio"):
        if written.holds(units.factor(value.unit or units.FRACTION, other) or Fraction(1)):
            spelled = "pts" if other == units.PERCENT and value.kind == "delta" else other
            return wrong(
                f"{text} is `{expression}` in another unit: {spelled}", f"Write the unit that holds: {spelled}."
            )
    return None


def _stale(written: _Written, scale: Fraction, unit: str | None, expression: str) -> Disagreement:
    number, true = written.number, written.true(scale)
    reading = written.nearest(scale)
    new_digits = digits(true, reading.places, reading.point, reading.group)
    if number.text[number.digits[0] - number.start] == "." and new_digits.startswith("0."):
        new_digits = new_digits[1:]
    suffix = number.text[number.digits[1] - number.start :].rstrip("+$")
    sign = "−" if true < 0 else "+" if written.is_change and true else ""
    message = f"the doc says {' '.join(number.text.split())}, but `{expression}` is {sign}"
    if written.bound:
        return Disagreement("stale-number", f"{message}{float(abs(true)):.6g}{suffix}, outside the bound", BY_HAND)
    message += f"{new_digits if new_digits.strip('0.,') else f'{float(abs(true)):.3g}'}{suffix}"
    if true * written.sign < 0 or (written.word_sign and not true):
        return Disagreement("stale-number", f"{message}: the direction differs", BY_HAND)
    unit_is_doubtful = written.value.unit is None and written.value.kind != "ratio"
    if unit_is_doubtful and written.distance(scale) > (10 if unit else 30):
        hint = f'Mend it by hand, or say what unit the value is stored in: `unit({expression}, "…")`.'
        return Disagreement("stale-number", message, hint)
    if written.value.kind == "ratio" and (true - 1) * (reading.magnitude - 1) < 0 and unit != units.PERCENT:
        return Disagreement("stale-number", f"{message}: the direction differs", BY_HAND)
    return Disagreement("stale-number", message, _RENDER, ((number.digits, new_digits),))


def _count_disagreement(number: WrittenNumber, value: Value, expression: str) -> Disagreement | None:
    counts = value.measurement
    if counts is None or counts.correct is None or counts.n is None or number.total is None:
        message = f"{number.text} is a count out of a total, but `{expression}` records no counts"
        return Disagreement("wrong-unit", message, "Cite `share(K, N)`, or write the value itself.")
    mends = []
    for (start, end), true in ((number.digits, counts.correct), (number.total, counts.n)):
        text = number.text[start - number.start : end - number.start]
        group = "".join(mark for mark in text if not mark.isdigit())[:1]
        if text != (new := digits(Fraction(true), 0, "", group)):
            mends.append(((start, end), new))
    message = f"the doc says {number.text}, but `{expression}` is {counts.correct}/{counts.n}"
    return Disagreement("stale-number", message, _RENDER, tuple(mends)) if mends else None
