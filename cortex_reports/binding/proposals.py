"""What `bind` tells of each number, and how a person takes what it was not sure of."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from cortex_reports.binding.matches import NumberMatch
from cortex_reports.model.errors import UsageError

_ACCEPTANCE = re.compile(
    r"""
    (?P<doc> .+? ) : (?P<line> [0-9]{1,9} )
    (?: (?: : (?P<column> [0-9]{1,9} ) )?? : (?P<choice> [0-9]{1,9} ) )?    # README.md:7:2 or README.md:7:13:2
    """,
    re.VERBOSE,
)


class Proposal(NamedTuple):
    """Its places are in the doc as it was read."""

    path: str
    line: int
    column: int
    number: str
    verdict: NumberMatch
    table_line: int | None = None
    """Where the header of its table is."""
    table_marker: str = ""
    """The one that covers it, if any does."""
    caution: str = ""
    """Why the doc may be right and its source stale."""
    new_number: str = ""
    """What a stale number became when its source was accepted."""


Choices: TypeAlias = dict[Proposal, int]
"""For each number that a person took, the index of its candidate."""


class Acceptance(NamedTuple):
    """One `--accept`."""

    doc: str
    line: int
    column: int | None
    choice: int
    """Counted from 1."""

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.doc, self.line, self.column) if part is not None)


def parse_acceptance(text: str) -> Acceptance:
    parts = _ACCEPTANCE.fullmatch(text)
    if parts is None:
        raise UsageError(f"--accept {text}: expected DOC:LINE, DOC:LINE:CHOICE or DOC:LINE:COLUMN:CHOICE")
    column = int(parts["column"]) if parts["column"] else None
    return Acceptance(parts["doc"], int(parts["line"]), column, int(parts["choice"] or 1))


def by_table(proposals: Iterable[Proposal]) -> list[list[Proposal]]:
    """The numbers of each table together, and each other number alone."""
    groups = []
    for (_, table_line), run in groupby(proposals, key=lambda proposal: (proposal.path, proposal.table_line)):
        if table_line is None:
            groups += [[proposal] for proposal in run]
        else:
            groups.append(list(run))
    return groups


def taken_together(proposals: Iterable[Proposal], index: int = 0) -> Choices:
    """Of several numbers, those that are bound or stale, and those for which the candidate at `index` holds."""
    choices = {}
    for proposal in proposals:
        verdict = proposal.verdict
        if verdict.status in ("bound", "stale"):
            choices[proposal] = 0
        elif verdict.status == "ambiguous" and index < len(verdict.candidates) and verdict.candidates[index].holds:
            choices[proposal] = index
    return choices


def accepted(acceptance: Acceptance, proposals: Sequence[Proposal]) -> Choices:
    """Raises UsageError if it names nothing that can be taken."""
    named = [proposal for proposal in proposals if _is_named(acceptance, proposal)]
    if not named:
        raise UsageError(f"{acceptance.place}: `bind` finds no unmarked result number here")
    index = acceptance.choice - 1
    offered = max(len(proposal.verdict.candidates) for proposal in named)
    if not offered:
        raise UsageError(f"{acceptance.place}: `bind` finds no source for what stands here")
    if not 0 <= index < offered:
        hint = "To name one number of a line, write DOC:LINE:COLUMN:CHOICE."
        raise UsageError(f"{acceptance.place}: there is no candidate {acceptance.choice}, of {offered}. {hint}")
    if len(named) == 1:
        return {named[0]: index}
    choices = taken_together(named, index)
    if not choices:
        hint = "Name one of them, as DOC:LINE:COLUMN:CHOICE."
        raise UsageError(f"{acceptance.place}: candidate {acceptance.choice} holds for none of these numbers. {hint}")
    return choices


def _is_named(acceptance: Acceptance, proposal: Proposal) -> bool:
    if proposal.path != acceptance.doc:
        return False
    if acceptance.column is not None:
        return (acceptance.line, acceptance.column) == (proposal.line, proposal.column)
    return acceptance.line in (proposal.line, proposal.table_line)
