"""The models of the native formats, held equal to their JSON Schemas."""

import copy
import json
import math

import builders as b
import jsonschema_rs
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, ValidationError

from cortex_reports.formats.configuration import Config
from cortex_reports.formats.date_time import is_date_time
from cortex_reports.formats.eval_comparison import EvalComparison
from cortex_reports.formats.schemas import MODELS
from cortex_reports.results.reading import InvalidError
from cortex_reports.results.validation import validated

HALF_AN_EMOJI = "cut \ud83d"
PROBES = (
    *(None, True, False),
    *(0, 1, -1, 42, 1.0, 42.0, 0.5, 1.5, 2**53 + 1, math.inf),
    *("", "text", "1", "true", "2026-01-01", "2026-01-01T00:00:00Z", "https://a.example/b c", HALF_AN_EMOJI),
    *([], ["text"], [""], [1], {}, {"key": 1}, {"key": "text"}),
)


def summary():
    columns = {"ids": ["q0"], "classes": ["lexical"], "metrics": {"recall@5": [1.0]}}
    return b.evidence(total=1) | {"schema_version": "retrieval-summary/v1", "queries": columns}


def configuration():
    artifact = {"path": "a.json", "records": {"score": "correct"}, "keys": {}, "allow": {"dirty-build": "A test."}}
    return {
        "artifacts": {"a": artifact},
        "profiles": {"p": {"stages": ["bm25"]}},
        "fixtures": [{"dataset": "d", "profiles": ["p"]}],
        "rules": {"dirty-build": "off"},
    }


def published():
    measurement = {"baseline": {"name": "none"}, "stated_gain": {"kind": "relative", "value": 1}}
    return b.published(measurement=measurement, statements=[{"topic": "t", "system": "s", "text": "Text."}])


def gates():
    promises = {"fresh_held_out_evaluation": True, "reuses_decision_evidence": False}
    return b.gates(revision={"rationale": "A test.", "approved_by": "test", **promises})


EXAMPLES = {
    "configuration": configuration,
    "eval-comparison.v1": lambda: b.judged(before=0.26, embedding={}),
    "retrieval-evidence-report.v1": lambda: b.evidence(total=1) | {"subject": {}},
    "retrieval-summary.v1": summary,
    "retrieval-corpus.v1": b.corpus,
    "locomo-envelope": b.locomo_envelope,
    "dmr-envelope": b.dmr_envelope,
    "longmemeval-envelope": b.longmemeval_envelope,
    "legacy-results": b.legacy,
    "published-results.v1": published,
    "gate-protocol": gates,
    "independent-run": lambda: b.independent_run(b.evidence(total=1)) | {"outliers": []},
    "repro-protocol": lambda: b.tolerances(1),
}


def places(data, read):
    """Each container of `data` with each key that it has or may have. `read` is the same part of the model."""
    if isinstance(read, BaseModel):
        fields = {field.alias or name: name for name, field in type(read).model_fields.items()}
        parts = {key: getattr(read, name) for key, name in fields.items()}
        yield data, "unknown"
    elif isinstance(data, dict):
        parts = read
    elif isinstance(data, list):
        parts = dict(enumerate(read[:1]))
    else:
        return
    for key, part in parts.items():
        yield data, key
        if isinstance(data, list) or key in data:
            yield from places(data[key], part)


def mutations(data, read):
    """Changes `data` in place, one value at a time, and says what it changed."""
    for container, key in list(places(data, read)):
        original = copy.copy(container)
        for probe in PROBES:
            container[key] = probe
            yield key, probe
        del container[key]
        yield key, "removed"
        if isinstance(container, list):
            container[:] = original
        else:
            container.update(original)


def fits(model, data, strict):
    try:
        model.model_validate(data, strict=strict)
    except ValidationError:
        return False
    return True


def follows(validator, data):
    try:
        return validator.is_valid(data)
    except ValueError:
        return False


@pytest.mark.parametrize("name", MODELS)
def test_a_model_and_its_schema_accept_the_same_files(name):
    model = MODELS[name]
    schema = json.loads((ROOT / f"schemas/{name}.schema.json").read_bytes())
    validator = jsonschema_rs.validator_for(schema, validate_formats=True)
    data = EXAMPLES[name]()
    verdicts = set()
    for key, probe in mutations(data, model.model_validate(data, strict=True)):
        is_valid = follows(validator, data)
        verdicts.add(is_valid)
        if not is_valid:
            assert not fits(model, data, strict=True), (key, probe)
        elif probe != math.inf:
            assert fits(model, data, strict=False), (key, probe)
    assert verdicts == {True, False}


@given(
    st.sampled_from(["2024-02-29", "2023-02-29", "0000-02-29", "2026-13-01", "2026-04-31", "2026-1-01", "٢٠٢٦-01-01"]),
    st.sampled_from("Tt "),
    st.sampled_from(["00:00:00", "23:59:60", "22:59:60", "00:29:60", "24:00:00", "12:60:00", "12:00", "12:00:00.25"]),
    st.sampled_from(["Z", "z", "", "+00:00", "-01:00", "+00:30", "+24:00", "+0100", ".Z", "Z\n"]),
)
def test_times_are_those_that_the_schema_allows(day, separator, time, zone):
    text = day + separator + time + zone
    assert is_date_time(text) == jsonschema_rs.is_valid({"format": "date-time"}, text, validate_formats=True)


def test_a_whole_float_is_read_as_an_integer():
    report = validated(EvalComparison, b.changed(b.judged(), "score.correct", 56.0))
    assert isinstance(report, EvalComparison)
    assert repr(report.score.correct) == "56"


def test_one_name_is_read_as_a_list_of_one():
    config = validated(Config, configuration() | {"docs": "README.md"})
    assert (config.docs, config.artifacts["a"].records.score) == (["README.md"], ["correct"])


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("score.correct", "56", '`score.correct` is "56"; expected type "integer"'),
        ("judge.enabled", 1, "`judge.enabled` is 1; expected"),
        ("generated_at", "2026-02-30T00:00:00Z", "`generated_at` is not valid"),
        ("tasks.0.before", math.nan, "`tasks[0].before` is NaN; expected a finite number"),
    ],
)
def test_a_refusal_names_the_place(path, value, message):
    with pytest.raises(InvalidError) as refusal:
        validated(EvalComparison, b.changed(b.judged(), path, value))
    (problem,) = refusal.value.problems
    assert (problem.rule, ".".join(map(str, problem.pointer))) == ("schema", path)
    assert problem.message.startswith(message)
