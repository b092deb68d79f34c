"""Evaluates an expression against a project's artifacts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from cortex_reports.claims import functions
from cortex_reports.claims.expressions import AGGREGATES, Call, Expression, Reference, malformed, parse_expression
from cortex_reports.claims.lookup import Lookup, Referent, look_up, no_match, value_of
from cortex_reports.claims.uncitable import faults_of, incomplete
from cortex_reports.claims.values import Citation, Contrast, Value
from cortex_reports.model import limits, units
from cortex_reports.model.errors import FindingError
from cortex_reports.project.artifact import Artifact
from cortex_reports.project.project import Project


@dataclass
class Outcome:
    value: Value | None = None
    faults: list[FindingError] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    """Kept when evaluation fails: a stale or broken claim still ties its sentence to the evidence."""
    contrasts: list[Contrast] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)
    metrics: set[str] = field(default_factory=set)
    """The names of the cited metrics; for a raw value, its key."""


def evaluate(project: Project, text: str) -> Outcome:
    evaluation = _Evaluation(project)
    try:
        value = evaluation.value(parse_expression(text), 0)
        if not value.citations:
            raise malformed("the expression cites no artifact")
        evaluation.outcome.value = value
    except FindingError as error:
        evaluation.outcome.faults.append(error)
    return evaluation.outcome


def _referents_of(lookups: Sequence[Lookup]) -> list[Referent]:
    return [referent for lookup in lookups for referent in lookup.referents]


class _Evaluation:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._steps = 0
        self.outcome = Outcome()

    def value(self, expression: Expression, depth: int) -> Value:
        self._steps += 1
        if depth > limits.EXPRESSION_DEPTH or self._steps > limits.EXPRESSION_STEPS:
            raise malformed("the expression is nested too deeply", "Does a name under `[claims]` refer to itself?")
        if isinstance(expression, Fraction):
            return Value(expression)
        if isinstance(expression, Call):
            return self._call(expression, depth + 1)
        if named := self._named_claim(expression):
            return self.value(named, depth + 1)
        referents = _referents_of(self._look_up(expression))
        if len(referents) > 1:
            hint = "Narrow it, or wrap it in an aggregate such as `mean(…)`."
            raise FindingError("unknown-reference", f"`{expression}` matches {len(referents)} values", hint)
        return value_of(referents[0], expression)

    def _named_claim(self, reference: Reference) -> Expression | None:
        text = self._project.config.claims.get(str(reference))
        if text is None:
            return None
        return parse_expression(text)

    def _look_up(self, reference: Reference, as_items: bool = False) -> list[Lookup]:
        artifacts = self._project.resolve(reference.artifact)
        self.outcome.paths.update(artifact.path for artifact in artifacts)
        try:
            lookups = [look_up(artifact, reference, as_items) for artifact in artifacts]
            referents = _referents_of(lookups)
            if not referents:
                raise no_match(reference, artifacts[0])
        except FindingError:
            self._record_whole_runs(artifacts)
            raise
        self._record(referents)
        return lookups

    def _all_items(self, reference: Reference) -> tuple[list[Referent], list[Value]]:
        """For an aggregate, which must leave none out."""
        # Here and below: the vocabulary of plain data is slow to load, and most checks have no aggregate.
        from cortex_reports.claims.omissions import omissions

        lookups = self._look_up(reference, as_items=True)
        referents = _referents_of(lookups)
        values = [value_of(referent, reference) for referent in referents]
        trails = [(lookup.run, lookup.trail) for lookup in lookups if lookup.trail]
        reported = {(fault.rule, fault.artifacts) for fault in self.outcome.faults}
        for fault in omissions(trails, str(reference)):
            if (fault.rule, fault.artifacts[:1]) not in reported:
                self.outcome.faults.append(fault)
        return referents, values

    def _record(self, referents: Sequence[Referent]) -> None:
        cited = {(referent.citation.key, referent.metric.name): referent for referent in referents}
        for referent in cited.values():
            self.outcome.citations.append(referent.citation)
            self.outcome.metrics.add(referent.metric.name)
        reported = {fault.message for fault in self.outcome.faults}
        for fault in faults_of(referents):
            if fault.message not in reported:
                reported.add(fault.message)
                self.outcome.faults.append(fault)

    def _record_whole_runs(self, artifacts: Sequence[Artifact]) -> None:
        for artifact in artifacts:
            if artifact.run is None:
                continue
            self.outcome.citations.append(Citation(artifact.run))
            if artifact.run.incomplete:
                self.outcome.faults.append(incomplete(artifact.run))

    def _call(self, call: Call, depth: int) -> Value:
        name = call.function
        if name == "count":
            return self._count(call, depth)
        if name in AGGREGATES:
            return self._aggregate(call, depth)
        first = self.value(call.arguments[0], depth)
        if name in ("n", "correct"):
            return functions.count_of(name, first, str(call.arguments[0]))
        if name in ("low", "high"):
            return functions.interval_end(name, first, str(call.arguments[0]))
        if name == "unit":
            return functions.with_unit(first, str(call.arguments[1]))
        second = self.value(call.arguments[1], depth)
        if name == "share":
            return functions.share(first, second)
        return self._contrast(name, first, second)

    def _contrast(self, function: str, first: Value, second: Value) -> Value:
        try:
            value = functions.contrast(function, first, second)
        except FindingError as error:
            if error.rule == "incomparable":
                self.outcome.contrasts.append(functions.refused_contrast(first, second))
            raise
        if value.contrast:
            self.outcome.contrasts.append(value.contrast)
        return value

    def _spelled_out(self, argument: Expression) -> Expression:
        """A name under `[claims]` may stand for a reference with many matches."""
        if isinstance(argument, Reference):
            return self._named_claim(argument) or argument
        return argument

    def _aggregate(self, call: Call, depth: int) -> Value:
        from cortex_reports.results.item_repeats import repeats_per_item

        values: list[Value] = []
        referents: list[Referent] = []
        for argument in map(self._spelled_out, call.arguments):
            if isinstance(argument, Reference):
                items, their_values = self._all_items(argument)
                values += their_values
                referents += items
            else:
                values.append(self.value(argument, depth))
        repeats = repeats_per_item([referent.record or {} for referent in referents])
        return functions.aggregate(call.function, values, repeats)

    def _count(self, call: Call, depth: int) -> Value:
        count = 0
        citations: list[Citation] = []
        for argument in map(self._spelled_out, call.arguments):
            if isinstance(argument, Reference):
                referents = self._countable(argument)
                count += len(referents)
                citations += [Citation(referent.run) for referent in referents]
            else:
                count += 1
                citations += self.value(argument, depth).citations
        by_file = {citation.run.path: citation for citation in citations}
        return Value(Fraction(count), "count", units.COUNT, tuple(by_file.values()))

    def _countable(self, reference: Reference) -> list[Referent]:
        referents = _referents_of(self._look_up(reference, as_items=True))
        if len(referents) == 1 and isinstance(referents[0].content, list):
            hint = f"To count its items, write `count({reference}[*])`."
            raise FindingError("unknown-reference", f"`{reference}` is one array", hint)
        return referents
