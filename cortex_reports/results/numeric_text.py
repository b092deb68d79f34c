"""A number that was saved as text, with the unit that the text spells out."""

import re
from typing import NamedTuple

from cortex_reports.files.table_cells import DecimalMark, value_of
from cortex_reports.model import units
from cortex_reports.model.decimals import number_in_text

_AMOUNT = re.compile(
    r"""
    (?P<number> [-+−]? [\d.] [\d.,]* (?: [eE] [-+]? \d+ )? )              # 1,234.5
    \s? (?P<unit> % | [^\W\d]{1,12} (?: / [^\W\d]{1,12} )? )?             # ms, or req/s
    """,
    re.VERBOSE,
)
# In "71.2 ± 0.4 ms" the unit is of both numbers; in "2 s ± 40 ms" each has its own.
_SPREAD = re.compile(r"(?<=\d)\s?(?:±|\+/-)\s?[\d.]+|(?<=[^\d\s])\s?(?:±|\+/-)\s?[\d.]+\s?[^\s\d]*$")
_LONGEST = 60


class NumericText(NamedTuple):
    number: float
    unit: str | None = None


def read_numeric_text(text: str) -> NumericText | None:
    """None for other text, for an unknown unit, and for `1,234`, whose comma may be a decimal one."""
    if (number := number_in_text(text)) is not None:
        return NumericText(number)
    amount = _AMOUNT.fullmatch(_SPREAD.sub("", text.strip(), count=1)) if len(text) <= _LONGEST else None
    if amount is None:
        return None
    value = value_of(amount["number"], DecimalMark.PROBABLY_POINT)
    if not isinstance(value, int | float):
        return None
    if not amount["unit"]:
        return NumericText(value)
    # `7B` is as likely a model's size as seven bytes.
    unit = None if text.endswith(amount["number"] + "B") else known_unit(amount["unit"])
    return NumericText(value, unit) if unit else None


def known_unit(spelled: str) -> str | None:
    amount, slash, divisor = spelled.partition("/")
    # `Mb` may be bits, and `k/s` holds a scale.
    if amount.endswith("b") or amount.lower() in ("k", "m"):
        return None
    unit = units.canonical(amount) + slash + units.canonical(divisor)
    return unit if units.measured_by(unit) else None
