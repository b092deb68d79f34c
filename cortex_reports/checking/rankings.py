"""A table that a person wrote may not rank figures that were measured under different protocols."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.claims.claims import Claim
from cortex_reports.claims.values import Value, compare_values
from cortex_reports.docs.model import Passage, Table
from cortex_reports.evidence.comparison import Comparison
from cortex_reports.evidence.differences import Difference, differences_in_name
from cortex_reports.language.prose import Prose
from cortex_reports.model.findings import Finding
from cortex_reports.model.text import name_key

_MOST_RIVALS = 200
# A label may shorten a name, as "LongMem" does.
_SHORTEST_NAME = 4
# One system's rows are expected to differ in these.
_PLAIN_TO_SEE = {"metric", "evaluator", "subset", "k", "unit"}


class LabelledCell(NamedTuple):
    cell: Passage
    label: str
    """The text that tells it from the others in its column or row."""


class Entrant(NamedTuple):
    claim: Claim
    value: Value
    system: str
    label: Prose

    @property
    def source(self) -> tuple[str, str]:
        return self.system, self.value.citations[0].run.path


def mixed_rankings(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    hint = "Give each protocol its own table, or use a `ledger` block."
    for table in analysis.document.tables:
        for line in _ranked_lines(analysis, table):
            for entrant, comparison in _misfits(_entrants(analysis, line)):
                message = f"this table ranks figures under different protocols: {comparison.why_incomparable()}"
                paths = (comparison.before.path, comparison.after.path)
                yield analysis.document.finding("incomparable", entrant.claim.span, message, hint, paths)


def _ranked_lines(analysis: Analysis, table: Table) -> Iterator[list[LabelledCell]]:
    header, *body = table.rows
    marked_rows = [row for row in body if any(cell.markers for cell in row)]
    if not marked_rows:
        return
    labels = [" ".join(cell.text for cell in row if not cell.markers) for row in marked_rows]
    for column in range(len(header)):
        yield [LabelledCell(row[column], label) for row, label in zip(marked_rows, labels, strict=True)]
    # With systems across the top, it is each row that ranks them.
    across = [column for column, cell in enumerate(header) if analysis.prose.of_label(cell.text).first_system]
    for row in marked_rows:
        yield [LabelledCell(row[column], header[column].text) for column in across]


def _entrants(analysis: Analysis, line: Sequence[LabelledCell]) -> list[Entrant]:
    """Each cell's first claim, if it is of a score or a timing; and each such result once."""
    product = analysis.prose.reader.product
    entrants = {}
    for cell, label in line:
        claims = analysis.claims_in.get(cell)
        value = claims[0].outcome.value if claims else None
        if not claims or value is None or value.kind != "level":
            continue
        citation = value.citations[0]
        system = citation.run.system or product
        if name_key(system) == name_key(product):
            system = analysis.prose.of_label(label).first_system or system
        entrant = Entrant(claims[0], value, name_key(system), analysis.prose.of_label(f"{label} {cell.text}"))
        entrants[entrant.system, citation.key, value.metric.key] = entrant
    return list(entrants.values())


def _misfits(entrants: list[Entrant]) -> Iterator[tuple[Entrant, Comparison]]:
    is_each_system_once = len({entrant.system for entrant in entrants}) == len(entrants)
    for index, entrant in enumerate(entrants):
        comparisons = _comparisons(entrant, entrants[:_MOST_RIVALS])
        # A long table gives each system several metrics, and each figure then needs only one counterpart.
        counterparts = (entrants[place] for place, comparison in comparisons.items() if comparison.comparable)
        if not is_each_system_once and any(other.system != entrant.system for other in counterparts):
            continue
        for place, comparison in comparisons.items():
            if place < index and _is_wrongly_ranked(entrant, entrants[place], comparison):
                yield entrant, comparison
                break


def _comparisons(entrant: Entrant, others: list[Entrant]) -> dict[int, Comparison]:
    """With each entrant of another system or file, by its place."""
    comparisons = {}
    for place, other in enumerate(others):
        if other.source != entrant.source and (comparison := compare_values(other.value, entrant.value)):
            comparisons[place] = comparison
    return comparisons


def _is_wrongly_ranked(entrant: Entrant, earlier: Entrant, comparison: Comparison) -> bool:
    if comparison.comparable:
        return False
    if entrant.system != earlier.system:
        return True
    # One system's rows may differ in protocol, as long as they say so.
    if _passes_off_one_score_as_another(entrant, earlier, comparison):
        return True
    if any(obstacle.field in _PLAIN_TO_SEE for obstacle in comparison.obstacles):
        return False
    return any(_is_unsaid(obstacle, earlier, entrant) for obstacle in comparison.obstacles)


def _passes_off_one_score_as_another(entrant: Entrant, earlier: Entrant, comparison: Comparison) -> bool:
    """As where a recall stands under a judged accuracy, and nothing in the table says which is which."""
    one = entrant.value.metric
    other = earlier.value.metric
    is_sweep = bool(one.cutoff and other.cutoff)
    is_retrieval_against_answers = one.is_score and other.is_score and one.scores_rankings != other.scores_rankings
    if is_sweep or not is_retrieval_against_answers or not differences_in_name(one, other):
        return False
    if entrant.label.mentions("names_a_metric") or earlier.label.mentions("names_a_metric"):
        return False
    return all(obstacle.field not in ("benchmark", "k") for obstacle in comparison.obstacles)


def _is_unsaid(obstacle: Difference, earlier: Entrant, later: Entrant) -> bool:
    def is_named(value: object, entrant: Entrant) -> bool:
        return name_key(str(value))[:_SHORTEST_NAME] in name_key(entrant.label.text)

    is_said = is_named(obstacle.before, earlier) or is_named(obstacle.after, later)
    return obstacle.field in ("benchmark", "judge") and not is_said
