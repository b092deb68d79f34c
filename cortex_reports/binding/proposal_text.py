"""What `bind` found, for a terminal and as JSON."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from cortex_reports.binding.bind import BindResult
from cortex_reports.binding.matches import Candidate, MatchStatus
from cortex_reports.binding.proposals import Proposal, by_table, taken_together
from cortex_reports.output.findings_text import plural
from cortex_reports.output.records import Record
from cortex_reports.output.unbound_groups import at_lines

MOST_CANDIDATES = 5
_MOST_CELLS_IN_FULL = 3
_MOST_SOURCELESS_SHOWN_APART = 3
_INDENT = "  "
_STATUS_WORDS: dict[MatchStatus, str] = {"bound": "with a source", "stale": "probably stale", "ambiguous": "to choose"}


def number_record(proposal: Proposal) -> Record:
    return {
        "path": proposal.path,
        "line": proposal.line,
        "column": proposal.column,
        "written": proposal.number,
        "status": proposal.verdict.status,
        "candidates": [candidate._asdict() for candidate in proposal.verdict.candidates],
        "detail": proposal.verdict.detail or None,
        "caution": proposal.caution or None,
        "table_line": proposal.table_line,
        "table_marker": proposal.table_marker or None,
    }


def report_lines(result: BindResult, is_written: bool) -> Iterator[str]:
    for _, of_one_doc in groupby(result.as_written, key=lambda proposal: proposal.path):
        yield from _doc_lines(list(of_one_doc))
    for path in result.broken:
        yield f"{path} has errors, so nothing is bound to it; `cortex-reports check` lists them."

    counts = Counter(proposal.verdict.status for proposal in result.proposals)
    verb = "Bound" if is_written else "Can bind"
    yield (
        f"{verb} {counts['bound']} of {len(result.proposals)} numbers; "
        f"{counts['stale']} probably stale, "
        f"{counts['ambiguous']} to choose, "
        f"{counts['unmatched']} with no source."
    )
    if counts["bound"] and not is_written:
        yield "Run again with --write to add the markers."
    if counts["stale"] or counts["ambiguous"]:
        yield "Take the others with --interactive, or with --accept DOC:LINE[:CHOICE]."


def taken_lines(taken: Sequence[Proposal]) -> Iterator[str]:
    written = [proposal for proposal in taken if proposal.verdict.status == "bound"]
    for group in by_table(written):
        if group[0].table_line and len(group) > 1:
            yield from table_lines(group)
        else:
            yield from _number_lines(group[0])
    for proposal in taken:
        if proposal.verdict.status != "bound":
            yield f"{_place(proposal)}: {proposal.number} was not bound: {proposal.verdict.detail}"
    yield f"Bound {plural(len(written), 'number')}."


def _doc_lines(proposals: list[Proposal]) -> Iterator[str]:
    sourceless = [each for each in proposals if not each.verdict.candidates and each.table_line is None]
    is_summed_up = len(sourceless) > _MOST_SOURCELESS_SHOWN_APART
    for group in by_table(proposals):
        first = group[0]
        if len(group) > 1:
            yield from table_lines(group)
            yield from _how_to_take(group)
        elif first.verdict.candidates or first.table_line or not is_summed_up:
            yield from _number_lines(first)
    if is_summed_up:
        places = at_lines(proposal.line for proposal in sourceless)
        yield f"{proposals[0].path}: {len(sourceless)} numbers in the text match no source, {places}"


def table_lines(proposals: Sequence[Proposal]) -> Iterator[str]:
    first = proposals[0]
    yield f"{first.path}:{first.table_line}: {_table_summary(proposals)}"
    covered = Counter(proposal.table_marker for proposal in proposals if proposal.table_marker)
    for marker, count in covered.items():
        yield f"{_INDENT}One marker covers {count}: {marker}"

    shown_in_full = 0
    for proposal in proposals:
        verdict = proposal.verdict
        is_told_by_marker = proposal.table_marker and not proposal.new_number
        if is_told_by_marker or not verdict.candidates:
            continue
        shown_in_full += verdict.status != "bound"
        most = MOST_CANDIDATES if shown_in_full <= _MOST_CELLS_IN_FULL else 1
        for line in _number_lines(proposal, most):
            yield _INDENT + line


def _table_summary(proposals: Sequence[Proposal]) -> str:
    counts = Counter(proposal.verdict.status for proposal in proposals)
    parts = [f"{counts[status]} {words}" for status, words in _STATUS_WORDS.items() if counts[status]]
    if not parts:
        return f"a table of {len(proposals)} numbers matches no source"
    if counts["unmatched"]:
        lines = (proposal.line for proposal in proposals if proposal.verdict.status == "unmatched")
        parts.append(f"{counts['unmatched']} with no source ({at_lines(lines)})")
    return f"a table of {len(proposals)} numbers: {', '.join(parts)}"


def _how_to_take(table: Sequence[Proposal]) -> Iterator[str]:
    together = taken_together(table)
    if any(proposal.verdict.status != "bound" for proposal in together):
        place = shlex.quote(f"{table[0].path}:{table[0].table_line}")
        yield f"{_INDENT}To take each first candidate: cortex-reports bind --accept {place}"


def _number_lines(proposal: Proposal, most: int = MOST_CANDIDATES) -> Iterator[str]:
    yield headline(proposal)
    if proposal.verdict.status == "bound":
        yield from _caution_lines(proposal)
    else:
        yield from candidate_lines(proposal, most)


def _place(proposal: Proposal) -> str:
    return f"{proposal.path}:{proposal.line}:{proposal.column}"


def headline(proposal: Proposal) -> str:
    return f"{_place(proposal)}: {proposal.number} {_said_of(proposal)}"


def _said_of(proposal: Proposal) -> str:
    verdict = proposal.verdict
    if proposal.new_number:
        return f"is now {proposal.new_number}, from `{verdict.candidates[0].expression}`"
    if verdict.status == "bound":
        return f"is `{verdict.candidates[0].expression}`"
    if verdict.status == "stale":
        return f"is probably stale: {verdict.detail}"
    reason = f" ({verdict.detail})" if verdict.detail else ""
    if verdict.status == "ambiguous":
        return f"is left unbound{reason}"
    return f"matches no source{reason}"


def candidate_lines(proposal: Proposal, most: int = MOST_CANDIDATES) -> Iterator[str]:
    candidates = proposal.verdict.candidates
    for rank, candidate in enumerate(candidates[:most], start=1):
        yield f"{_INDENT}{rank}. {_described(candidate)}"
    if len(candidates) > most:
        yield f"{_INDENT}and {len(candidates) - most} more, which `--format json` lists"
    yield from _caution_lines(proposal)


def _caution_lines(proposal: Proposal) -> Iterator[str]:
    if proposal.caution:
        yield f"{_INDENT}{proposal.caution}"


def _described(candidate: Candidate) -> str:
    described = f"`{candidate.expression}`"
    if candidate.value is not None:
        described += f" = {candidate.value:.10g}"
    if not candidate.holds:
        described += ", which differs"
    if candidate.reasons:
        described += f": {'; '.join(candidate.reasons)}"
    return described
