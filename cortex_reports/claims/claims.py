"""Joins each marker in a doc to its number and its value."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from cortex_reports.claims.agreement import BY_HAND, Disagreement, disagreement
from cortex_reports.claims.context import context_of
from cortex_reports.claims.directions import Quoted, course_of, would_swap, wrong_course, wrong_winner
from cortex_reports.claims.evaluate import Outcome, evaluate
from cortex_reports.claims.expressions import Reference, malformed, parse_expression, split_arguments
from cortex_reports.claims.marked_number import NumberIndex
from cortex_reports.claims.values import Citation
from cortex_reports.docs.model import Doc, Edit, Marker, Passage, Span
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.model.errors import FindingError
from cortex_reports.project.project import Project, usable_run


@dataclass
class Claim:
    """A `claim`, `unchecked` or `evidence` marker, evaluated."""

    marker: Marker
    passage: Passage
    outcome: Outcome = field(default_factory=Outcome)
    numbers: list[WrittenNumber] = field(default_factory=list)
    """The marked number; for a badge, then its twin in the alt text."""
    faults: list[FindingError] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    @property
    def span(self) -> Span:
        if not self.numbers:
            return self.marker.source
        return self.passage.source_of(self.numbers[0].start, self.numbers[0].end)

    def leave_to_a_person(self) -> None:
        self.edits.clear()
        self.faults = [
            FindingError(fault.rule, fault.message, BY_HAND, fault.artifacts) if fault.rule == "stale-number" else fault
            for fault in self.faults
        ]


class ClaimReader:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._outcomes: dict[tuple[str, str], Outcome] = {}

    def claims(self, document: Doc) -> Iterator[Claim]:
        for passage in document.passages:
            if passage.markers:
                numbers = NumberIndex(passage, document.language)
                claims = [self._claim(marker, passage, numbers) for marker in passage.markers]
                self._check_directions(passage, claims)
                yield from claims

    def outcome(self, kind: str, body: str) -> Outcome:
        if (kind, body) not in self._outcomes:
            self._outcomes[kind, body] = self._evidence(body) if kind == "evidence" else evaluate(self._project, body)
        return self._outcomes[kind, body]

    def _claim(self, marker: Marker, passage: Passage, index: NumberIndex) -> Claim:
        claim = Claim(marker, passage)
        if marker.kind in ("claim", "evidence"):
            claim.outcome = self.outcome(marker.kind, marker.body)
            claim.faults += claim.outcome.faults
        if marker.kind == "evidence":
            return claim
        claim.numbers = index.marked_by(marker, claim.outcome.value)
        if not claim.numbers and marker.kind != "bad":
            hint = "Put the marker right after its number, with no space between."
            claim.faults.append(malformed(f"no number stands right before this `{marker.kind}` marker", hint))
        if value := claim.outcome.value:
            for number in claim.numbers:
                context = context_of(passage, number, index.following(number))
                if found := disagreement(number, context, value, marker.body):
                    self._record(claim, found)
        return claim

    def _check_directions(self, passage: Passage, claims: list[Claim]) -> None:
        """True numbers can still stand in a false sentence, and then `render` must leave them."""
        quoted = [(c, Quoted(c.numbers[0], c.outcome.value)) for c in claims if c.numbers and c.outcome.value]
        for claim, number in quoted:
            if wrong := wrong_winner(passage.text, number):
                claim.leave_to_a_person()
                self._record(claim, wrong)
        for (one, first), (other, second) in pairwise(quoted):
            course = course_of(passage.text, first, second)
            if course:
                is_left = not course.is_true
            else:
                is_left = bool(one.edits or other.edits) and would_swap(passage.text, first, second)
            if is_left:
                one.leave_to_a_person()
                other.leave_to_a_person()
                if course:
                    self._record(other, wrong_course(course))

    def _record(self, claim: Claim, found: Disagreement) -> None:
        paths = tuple(sorted(claim.outcome.paths))
        is_doubtful = claim.outcome.faults or any(self._project.artifact(path).is_broken for path in paths)
        hint = "Mend the artifact first." if is_doubtful and found.mends else found.hint
        if all(fault.rule != found.rule for fault in claim.faults):
            claim.faults.append(FindingError(found.rule, found.message, hint, paths))
        if not is_doubtful:
            claim.edits += [Edit(claim.passage.source_of(*span), digits) for span, digits in found.mends]

    def _evidence(self, body: str) -> Outcome:
        """An `evidence` marker names whole artifacts, or any expression that a claim could."""
        outcome = Outcome()
        try:
            for text in split_arguments(body):
                expression = parse_expression(text)
                is_bare = isinstance(expression, Reference) and str(expression) == expression.artifact
                if is_bare and text not in self._project.config.claims:
                    artifacts = self._project.resolve(str(expression))
                    outcome.paths.update(artifact.path for artifact in artifacts)
                    outcome.citations += [Citation(usable_run(artifact)) for artifact in artifacts]
                else:
                    part = evaluate(self._project, text)
                    outcome.paths |= part.paths
                    outcome.citations += part.citations
                    outcome.contrasts += part.contrasts
                    outcome.faults += part.faults
        except FindingError as error:
            outcome.faults.append(error)
        return outcome
