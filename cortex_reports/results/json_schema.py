"""Validation against a JSON Schema, with each fault in plain words.

jsonschema-rs gives the verdict, and jsonschema, which is slower, explains a failure.
Each is imported when it is needed: together they take longer to load than a small check takes to run.
"""

import json
import math
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn

from cortex_reports.files.source import walk
from cortex_reports.model.errors import did_you_mean
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Pointer
from cortex_reports.results.reading import broken

if TYPE_CHECKING:
    from jsonschema import ValidationError

_MOST_ERRORS = 20
_LONGEST_VALUE = 120
_LONGEST_MESSAGE = 200
_EXPECTATIONS = {
    "type": "type {}",
    "const": "{}",
    "enum": "one of {}",
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "minLength": "text of at least {} character",
    "minItems": "at least {} entries",
    "maxItems": "at most {} entries",
    "pattern": "text that matches {}",
}


def _refuse_to_fetch(uri: str) -> NoReturn:
    raise ValueError(f"{uri} is not fetched: put what it defines under `$defs`")


class Schema:
    def __init__(self, schema: Any, name: str) -> None:
        """Raises ValueError if `schema` is no valid JSON Schema."""
        import jsonschema_rs

        self._schema = schema
        self._hint = f"Make the file follow {name}."
        self._validator = jsonschema_rs.validator_for(
            schema,
            validate_formats=True,
            retriever=_refuse_to_fetch,
        )

    def problems(self, data: Any, at: Pointer = ()) -> list[Problem]:
        try:
            if self._validator.is_valid(data):
                return []
        except ValueError as error:
            return [broken(at, f"cannot be validated: {error}", self._hint)]
        faults = dict(islice(self._explain(data), _MOST_ERRORS))
        if not faults:
            faults = self._quote_verdict(data)
        problems = []
        for pointer, message in faults.items():
            problems.append(broken((*at, *pointer), message, self._hint))
        return problems

    def _explain(self, data: Any) -> Iterator[tuple[Pointer, str]]:
        from jsonschema import Draft202012Validator
        from jsonschema.exceptions import best_match
        from jsonschema.validators import validator_for

        validator_class = validator_for(self._schema, Draft202012Validator)
        for error in validator_class(self._schema).iter_errors(data):
            for fault in _within_optional(error):
                yield from _describe(best_match([fault]) or fault)

    def _quote_verdict(self, data: Any) -> dict[Pointer, str]:
        """For what jsonschema lets through: NaN, and a bad `date-time`."""
        not_finite = non_finite_numbers(data)
        faults = {}
        for verdict in islice(self._validator.iter_errors(data), _MOST_ERRORS):
            error = _innermost(verdict)
            pointer = tuple(error.instance_path)
            faults[pointer] = not_finite.get(pointer) or _not_valid(error.message)
        return faults


def _within_optional(error: "ValidationError") -> Iterator["ValidationError"]:
    """Where a field may also be null, the faults are those of its other form, which name the key inside."""
    forms: Any = error.validator_value
    if error.validator != "anyOf" or forms[1:] != [{"type": "null"}]:
        yield error
        return
    for inner in error.context:
        if inner.relative_schema_path[0] == 0:
            yield from _within_optional(inner)


def _innermost(error: Any) -> Any:
    """Of an error of jsonschema-rs in a field with several forms, the deepest in the first form."""
    while forms := getattr(error.kind, "context", None):
        error = forms[0][0]
    return error


def non_finite_numbers(data: object) -> dict[Pointer, str]:
    """A message for each NaN and infinity."""
    faults = {}
    for pointer, value in walk(data):
        if isinstance(value, float) and not math.isfinite(value):
            faults[pointer] = f"is {json.dumps(value)}; expected a finite number"
    return faults


def _describe(error: "ValidationError") -> Iterator[tuple[Pointer, str]]:
    pointer = tuple(error.absolute_path)
    keyword = str(error.validator)
    expected: Any = error.validator_value
    found: Any = error.instance
    if keyword == "required":
        for key in expected:
            if key not in found:
                yield (*pointer, key), "is missing; it is required"
    elif keyword == "additionalProperties" and isinstance(error.schema, dict):
        allowed = error.schema.get("properties", {})
        for key in found:
            if key not in allowed and repr(key) in error.message:
                message = f"is not a known key. {did_you_mean(key, allowed)}"
                yield (*pointer, key), message.rstrip()
    elif keyword in _EXPECTATIONS:
        expectation = _EXPECTATIONS[keyword].format(_brief(expected))
        yield pointer, f"is {_brief(found)}; expected {expectation}"
    else:
        yield pointer, _not_valid(error.message)


def _not_valid(reason: str) -> str:
    return f"is not valid: {reason[:_LONGEST_MESSAGE]}"


def _brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= _LONGEST_VALUE:
        return text
    if isinstance(value, list):
        return f"an array of {len(value)}"
    return text[: _LONGEST_VALUE - 3] + "…"
