"""Generates `schemas/` from the models: `python -m cortex_reports.formats.schemas`."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from cortex_reports.files.resources import resource_folder
from cortex_reports.formats.configuration import Config
from cortex_reports.formats.corpus import RetrievalCorpus
from cortex_reports.formats.envelopes import DmrEnvelope, LocomoEnvelope, LongMemEvalEnvelope
from cortex_reports.formats.eval_comparison import EvalComparison
from cortex_reports.formats.evidence_report import EvidenceReport, RetrievalSummary
from cortex_reports.formats.legacy import LegacyResults
from cortex_reports.formats.protocols import GateProtocolFile, IndependentRun, ReproProtocol
from cortex_reports.formats.published import PublishedResults

MODELS: dict[str, type] = {
    "configuration": Config,
    "eval-comparison.v1": EvalComparison,
    "retrieval-evidence-report.v1": EvidenceReport,
    "retrieval-summary.v1": RetrievalSummary,
    "retrieval-corpus.v1": RetrievalCorpus,
    "locomo-envelope": LocomoEnvelope,
    "dmr-envelope": DmrEnvelope,
    "longmemeval-envelope": LongMemEvalEnvelope,
    "legacy-results": LegacyResults,
    "published-results.v1": PublishedResults,
    "gate-protocol": GateProtocolFile,
    "independent-run": IndependentRun,
    "repro-protocol": ReproProtocol,
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        """A list of types gives clearer errors than `anyOf`."""
        inner = self.generate_inner(schema["schema"])
        if (kinds := inner.get("type")) and not inner.keys() & {"enum", "const"}:
            return inner | {"type": [*([kinds] if isinstance(kinds, str) else kinds), "null"]}
        return super().nullable_schema(schema)


def schema_text(name: str) -> str:
    schema = {"$schema": _Generator.schema_dialect} | TypeAdapter(MODELS[name]).json_schema(schema_generator=_Generator)
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for schema_name in MODELS:
        target = resource_folder("schemas") / f"{schema_name}.schema.json"
        target.write_text(schema_text(schema_name), encoding="utf-8")
