"""Evaluates an expression against a project's artifacts."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast

from cortex_reports.claims import functions
from cortex_reports.claims.expressions import AGGREGATES, Call, Expression, Reference, malformed, parse_expression
from cortex_reports.claims.lookup import Match, matches_in, no_match, value_of
from cortex_reports.claims.uncitable import faults_of, incomplete
from cortex_reports.claims.values import Citation, Contrast, Kind, Value
from cortex_reports.model import limits, units
from cortex_reports.model.errors import FindingError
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
    """The cited metrics; for a raw value, its key."""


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
        matches = self._matches(expression)
        if len(matches) > 1:
            hint = "Narrow it, or wrap it in an aggregate such as `mean(…)`."
            raise FindingError("unknown-reference", f"`{expression}` matches {len(matches)} values", hint)
        return value_of(matches[0], expression)

    def _named_claim(self, reference: Reference) -> Expression | None:
        named = self._project.config.claims.get(str(reference))
        return None if named is None else parse_expression(named)

    def _matches(self, reference: Reference) -> list[Match]:
        artifacts = self._project.resolve(reference.artifact)
        self.outcome.paths.update(artifact.path for artifact in artifacts)
        matches: list[Match] = []
        try:
            for artifact in artifacts:
                matches += matches_in(artifact, reference)
            if not matches:
                raise no_match(reference, artifacts[0])
        except FindingError:
            self.outcome.citations += [Citation(artifact.run) for artifact in artifacts if artifact.run]
            self.outcome.faults += [incomplete(a.run) for a in artifacts if a.run and a.run.incomplete]
            raise
        for match in {(match.run.path, match.name, id(match.measurement)): match for match in matches}.values():
            self.outcome.citations.append(Citation(match.run, match.measurement))
            self.outcome.metrics.add(match.name)
        known = {fault.message for fault in self.outcome.faults}
        self.outcome.faults += {f.message: f for f in faults_of(matches) if f.message not in known}.values()
        return matches

    def _call(self, call: Call, depth: int) -> Value:
        name = call.function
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
        try:
            value = functions.contrast(cast(Kind, name), first, second)
        except FindingError as error:
            if error.rule == "incomparable":
                self.outcome.contrasts.append(functions.refused_contrast(first, second))
            raise
        self.outcome.contrasts += filter(None, [value.contrast])
        return value

    def _aggregate(self, call: Call, depth: int) -> Value:
        values: list[Value] = []
        for argument in call.arguments:
            if isinstance(argument, Reference):
                argument = self._named_claim(argument) or argument
            if not isinstance(argument, Reference):
                values.append(self.value(argument, depth))
            elif call.function == "count":
                values += [Value(Fraction(1), citations=(Citation(m.run),)) for m in self._countable(argument)]
            else:
                values += [value_of(match, argument) for match in self._matches(argument)]
        if call.function == "count":
            citations = {citation.run.path: citation for value in values for citation in value.citations}
            return Value(Fraction(len(values)), "count", units.COUNT, tuple(citations.values()))
        return functions.aggregate(call.function, values)

    def _countable(self, reference: Reference) -> list[Match]:
        matches = self._matches(reference)
        if len(matches) == 1 and isinstance(matches[0].content, list):
            hint = f"To count its items, write `count({reference}[*])`."
            raise FindingError("unknown-reference", f"`{reference}` is one array", hint)
        return matches
