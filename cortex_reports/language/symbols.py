"""The words that stand for something else in a sentence, and in the lexicons' phrases."""

OWN = "§own"
"""The product's name."""
RIVAL = "§rival"
"""The name of another known system."""
NAME = "§name"
"""Any other capitalised word that the lexicons lack."""
NUMBER = "§number"
DECIMAL = "§decimal"
YEAR = "§year"
CODE = "§code"
TODO = "§todo"
DASH = "—"
QUOTE = '"'

NUMERALS = frozenset((NUMBER, DECIMAL, YEAR, "1"))
"""One stays as it is, since a ranking may speak of "number 1"."""


def is_punctuation(word: str) -> bool:
    return not word[0].isalnum() and word[0] != "§"
