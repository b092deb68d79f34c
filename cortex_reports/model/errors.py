"""The two ways in which work stops."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(Exception):
    """The job cannot be done as asked. The command line exits with 2."""


class FindingError(Exception):
    """Something is wrong with one input. The caller knows where, and turns it into a finding."""

    def __init__(self, rule: str, message: str, hint: str = "", artifacts: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.rule = rule
        self.message = message
        self.hint = hint
        self.artifacts = artifacts


class UnreadableError(Exception):
    """A file cannot be decoded or parsed."""

    def __init__(self, message: str, line: int = 1, column: int = 1, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.column = column
        self.hint = hint or "Mend the file, or write it again with the tool that made it."

    def as_usage_error(self, path: object) -> UsageError:
        """For a file that the job cannot do without."""
        return UsageError(f"{path}:{self.line}:{self.column}: {self.message}")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A suggestion for a mistyped name, or an empty string."""
    by_folded = {option.casefold(): option for option in known}
    close = get_close_matches(name[:200].casefold(), by_folded, n=1)
    return f"Did you mean `{by_folded[close[0]]}`?" if close else ""
