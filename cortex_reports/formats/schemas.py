"""Generates `schemas/` from the models: `python -m cortex_reports.formats.schemas`."""

import json

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import NullableSchema

from cortex_reports.files.resources import resource_folder
from cortex_reports.formats.base import FileModel
from cortex_reports.formats.configuration import Config
from cortex_reports.formats.corpus import RetrievalCorpus
from cortex_reports.formats.envelopes import DmrEnvelope, LocomoEnvelope, LongMemEvalEnvelope
from cortex_reports.formats.eval_comparison import EvalComparison
from cortex_reports.formats.evidence_report import EvidenceReport, RetrievalSummary
from cortex_reports.formats.legacy import LegacyResults
from cortex_reports.formats.protocols import GateProtocolFile, IndependentRun, ReproProtocol
from cortex_reports.formats.published import PublishedResults

_FILE_MODELS: tuple[type[FileModel], ...] = (
    Config,
    EvalComparison,
    EvidenceReport,
    RetrievalSummary,
    RetrievalCorpus,
    LocomoEnvelope,
    DmrEnvelope,
    LongMemEvalEnvelope,
    LegacyResults,
    PublishedResults,
    GateProtocolFile,
    IndependentRun,
    ReproProtocol,
)
MODELS = {model.schema_name: model for model in _FILE_MODELS}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: NullableSchema) -> JsonSchemaValue:
        """A list of types gives clearer errors than `anyOf`."""
        inner = self.generate_inner(schema["schema"])
        types = inner.get("type")
        lists_its_values = "enum" in inner or "const" in inner
        if not types or lists_its_values:
            return super().nullable_schema(schema)
        if isinstance(types, str):
            types = [types]
        return inner | {"type": [*types, "null"]}


def schema_text(name: str) -> str:
    body = MODELS[name].model_json_schema(schema_generator=_Generator)
    schema = {"$schema": _Generator.schema_dialect} | body
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for schema_name in MODELS:
        target = resource_folder("schemas") / f"{schema_name}.schema.json"
        target.write_text(schema_text(schema_name), encoding="utf-8")
