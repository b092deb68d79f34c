"""A file of no known format: data to cite by JSONPath, and what its own fields say against it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from cortex_reports.files.source import Source
from cortex_reports.model.findings import Problem
from cortex_reports.model.run import Run, name_key
from cortex_reports.results.count_checks import check_names, check_tallies
from cortex_reports.results.field_names import candidates_in, why_unfinished
from cortex_reports.results.reading import FileReading

_ABOUT_THE_RUN = frozenset(
    (
        "run",
        "runinfo",
        "meta",
        "metadata",
        "info",
        "summary",
        "stats",
        "config",
        "settings",
        "params",
        "dataset",
        "judge",
    )
)


def read(source: Source) -> FileReading:
    parts = about_the_run(source.data)
    run = Run(
        source.syntax,
        is_plain=True,
        incomplete=next(filter(None, map(why_unfinished, parts)), None),
        candidates=max(filter(None, map(candidates_in, parts)), default=None),
    )
    return FileReading(run, (*check_tallies(source.data), *_check_categories(source.data)))


def about_the_run(data: Any) -> list[dict[str, Any]]:
    """The objects that speak for the whole file. Any other may be one run of several."""
    if not isinstance(data, dict):
        return []
    return [data, *(part for key, part in data.items() if isinstance(part, dict) and name_key(key) in _ABOUT_THE_RUN)]


def _check_categories(data: Any) -> Iterator[Problem]:
    if isinstance(data, list) and all(isinstance(record, dict) for record in data):
        for key in ("category", "category_name", "question_type"):
            yield from check_names(Counter(str(record.get(key)) for record in data), ())
