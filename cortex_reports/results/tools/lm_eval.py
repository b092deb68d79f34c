"""lm-evaluation-harness results, from before and after version 0.4. Each task is a slice."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from cortex_reports.files.source import Source
from cortex_reports.model.run import Measurement, Run, known
from cortex_reports.model.units import FRACTION
from cortex_reports.results.reading import FileReading
from cortex_reports.results.tools.field_types import Loose, Size, score_in, typed

TOOL = "lm-evaluation-harness"
_NOT_METRICS = ("alias", "name", "samples", "sample_len", "sample_count")
_LOWER_IS_BETTER = re.compile(r"ppl|perplexity|bits_per_byte|^ter$|brier|^wer$|^cer$")
_PROPORTION = re.compile(r"acc|exact_match|^em$|f1|mcc|^mc\d|pass(@|_at_)|recall|precision|mrr")
_RIGHT_OR_WRONG = ("acc", "acc_norm", "exact_match", "em")


class _HarnessConfig(Loose):
    model: str | None = None
    model_args: Any = None
    limit: float | None = None
    num_fewshot: int | None = None


class _Samples(Loose):
    effective: Size | None = None


class _HarnessOutput(Loose):
    results: dict[str, dict[str, Any]]
    config: _HarnessConfig | None = None
    versions: dict[str, Any] = Field(default_factory=dict)
    shots: dict[str, Any] = Field(default_factory=dict, alias="n-shot")
    samples: dict[str, _Samples] = Field(default_factory=dict, alias="n-samples")
    higher_is_better: dict[str, dict[str, bool | None]] = Field(default_factory=dict)
    git_hash: str | None = None
    model_name: str | None = None


def read(source: Source) -> FileReading:
    file = typed(_HarnessOutput, source.data, TOOL)
    config = file.config or _HarnessConfig()
    measurements = tuple(m for task in file.results for m in _task(file, config, task))
    subset = f"limit {config.limit:g}" if config.limit else "all" if "limit" in config.model_fields_set else None
    run = Run(
        format="lm-eval",
        evaluator="other",
        identity=known(benchmark=TOOL, subset=subset, commit=file.git_hash, model=_model(file, config)),
        measurements=measurements,
        headline=measurements[0].metric if len({m.metric for m in measurements}) == 1 else None,
    )
    return FileReading(run)


def _model(file: _HarnessOutput, config: _HarnessConfig) -> str | None:
    arguments = config.model_args
    if not isinstance(arguments, dict):
        arguments = dict(re.findall(r"(\w+)=([^,]*)", str(arguments)))
    name = file.model_name or arguments.get("pretrained") or arguments.get("model") or config.model
    return "@".join(str(part) for part in (name, arguments.get("revision")) if part) or None


def _task(file: _HarnessOutput, config: _HarnessConfig, task: str) -> Iterator[Measurement]:
    scores = file.results[task]
    n = file.samples.get(task, _Samples()).effective or None
    stated = {"shots": file.shots.get(task, config.num_fewshot), "task version": file.versions.get(task)}
    settings = tuple((name, str(value).removesuffix(".0")) for name, value in stated.items() if value is not None)
    for key, stored in scores.items():
        name, comma, answer_filter = key.partition(",")
        if name in _NOT_METRICS or name.endswith("_stderr") or not name.strip():
            continue
        value, higher = score_in(stored), file.higher_is_better.get(task, {}).get(name)
        is_fraction = value is not None and 0 <= value <= 1 and _PROPORTION.search(name)
        count = (value or 0) * (n or 0)
        is_count = is_fraction and n and name in _RIGHT_OR_WRONG and abs(count - round(count)) < 1e-6
        yield Measurement(
            key,
            task,
            value,
            FRACTION if is_fraction else None,
            not _LOWER_IS_BETTER.search(name) if higher is None else higher,
            n,
            round(count) if is_count else None,
            stderr=score_in(scores.get(f"{name}_stderr{comma}{answer_filter}")),
            pointer=("results", task, key),
            settings=settings,
        )
