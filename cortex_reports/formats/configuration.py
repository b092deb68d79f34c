"""`cortex-reports.toml`, or `[tool.cortex-reports]` in `pyproject.toml`."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, WithJsonSchema
from pydantic.dataclasses import dataclass

from cortex_reports.formats.base import Positive
from cortex_reports.model.publication import Stake
from cortex_reports.model.run import Evaluator

_CLOSED = ConfigDict(extra="forbid", defer_build=True)
_ONE_OR_MANY = {"type": ["string", "array"], "items": {"type": "string"}}

Names = Annotated[list[str], WithJsonSchema(_ONE_OR_MANY)]
SomeNames = Annotated[list[str], WithJsonSchema(_ONE_OR_MANY | {"minItems": 1, "minLength": 1})]


def _empty(default: Any) -> Any:
    return Field(default_factory=type(default), json_schema_extra={"default": default})


@dataclass(frozen=True, kw_only=True, config=_CLOSED)
class RecordsConfig:
    id: str | None = None
    score: SomeNames
    slice: str | None = None


@dataclass(frozen=True, kw_only=True, config=_CLOSED)
class ArtifactConfig:
    path: str
    system: str | None = None
    ran_by: str | None = None
    stake: Stake | None = None
    evaluator: Evaluator | None = None
    headline: str | None = None
    candidates: Positive | None = None
    schema: str | None = None
    qrels: str | None = None
    records: RecordsConfig | None = None
    allow: dict[str, str] = _empty({})
    benchmark: str | None = None
    subset: str | None = None
    split: str | None = None
    n: int | None = None
    metric: str | None = None
    k: int | None = None
    judge: str | None = None
    corpus: str | None = None
    protocol: str | None = None
    hardware: str | None = None
    commit: str | None = None
    dirty: bool | None = None
    embeddings: str | None = None
    model: str | None = None
    profile: str | None = None
    seed: str | None = None
    binary: str | None = None


@dataclass(frozen=True, kw_only=True, config=_CLOSED)
class ProfileConfig:
    stages: list[str | dict[str, Any]] | None = None
    python: str | None = None
    command: list[str] | None = None
    system: str | None = None
    embeddings: str | None = None
    timeout: float = Field(default=600, gt=0, le=1e6)


@dataclass(frozen=True, kw_only=True, config=_CLOSED)
class FixtureConfig:
    dataset: str
    profiles: Names
    split: str | None = None
    out: str = "reports/fixtures"


@dataclass(frozen=True, kw_only=True, config=_CLOSED)
class Config:
    product: str | None = None
    language: Literal["en", "es"] = "en"
    docs: Names | None = None
    reports: Names | None = None
    templates: str | None = None
    lexicons: Names = _empty([])
    gates: Names = _empty([])
    artifacts: dict[str, ArtifactConfig] = _empty({})
    profiles: dict[str, ProfileConfig] = _empty({})
    fixtures: list[FixtureConfig] = _empty([])
    claims: dict[str, str] = _empty({})
    rules: dict[str, Literal["error", "warning", "off"]] = _empty({})
