"""Decimal rounding, free of binary floating-point error."""

from fractions import Fraction


def exact(value: float) -> Fraction:
    """A number as it is written in its file: 0.1 is one tenth."""
    return Fraction(value) if isinstance(value, int) else Fraction(repr(value))


def rounds_to(value: Fraction, written: Fraction, places: int) -> bool:
    """On an exact tie, both neighbours hold."""
    return abs(value - written) * 2 * Fraction(10) ** places <= 1


def times_apart(one: Fraction, other: Fraction) -> Fraction:
    """The larger magnitude over the smaller; 1 if either is zero."""
    small, large = sorted((abs(one), abs(other)))
    return large / small if small else Fraction(1)


def digits(value: Fraction, places: int, point: str = ".", group: str = "") -> str:
    """The magnitude of `value` to `places` decimals, halves away from zero."""
    whole, decimals = divmod(int(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    text = f"{whole:,}".replace(",", group)
    return f"{text}{point}{decimals:0{places}d}" if places else text


def stored_as(stored: float, computed: float, least_places: int = 3) -> bool:
    """Whether `stored` is `computed`, rounded to the decimals that the file shows.

    Writers drop trailing zeros, so 0.5 counts as `least_places` decimals rather than one.
    """
    difference = abs(stored - computed)
    if difference <= 1e-7 * max(1.0, abs(computed)):
        return True
    text = repr(float(stored))
    places = 12 if "e" in text else max(least_places, len(text.partition(".")[2]))
    return bool(difference <= 0.5 * 10.0**-places + 1e-12)


def thousandths(correct: int, total: int) -> int:
    """`correct / total` in thousandths, halves away from zero."""
    return (2000 * correct + total) // (2 * total)
