"""How each format is told from its content."""

import re
from collections.abc import Callable
from typing import Any

from cortex_reports.files.source import Source

_GO_RESULT = re.compile(r"(?:^|\r)[ \t]*Benchmark\S*[ \t]+\d+[ \t]+[\d.e+]+ [^\s/]+/", re.MULTILINE)


def has(least: int, keys: str, many: bool = False) -> Callable[[Source], bool]:
    """Recognises an object by `least` of its keys, so that one with a key missing is still checked."""
    wanted = frozenset(keys.split())

    def recognise(source: Source) -> bool:
        data = source.data[0] if many and isinstance(source.data, list) and source.data else source.data
        return isinstance(data, dict) and len(wanted & data.keys()) >= least

    return recognise


def _top(source: Source) -> dict[str, Any]:
    return source.data if isinstance(source.data, dict) else {}


def is_lm_eval(source: Source) -> bool:
    return (
        isinstance(_top(source).get("results"), dict)
        and has(2, "versions config configs n-shot")(source)
        and has(1, "versions n-shot")(source)
    )


def is_mteb(source: Source) -> bool:
    return has(3, "task_name scores mteb_version dataset_revision")(source) or "mteb_dataset_name" in _top(source)


def is_hyperfine(source: Source) -> bool:
    results = _top(source).get("results")
    first = results[0] if isinstance(results, list) and results and isinstance(results[0], dict) else {}
    return (
        first.keys() >= {"command", "mean", "user", "system"}
        or first.keys() >= {"command", "summary", "measurements"}
        or first.keys() >= {"command", "mean", "times"}
    )


def _first_records(source: Source) -> list[dict[str, Any]]:
    """Of an array, or of an object of arrays. More than one, since a failed item may lack its score."""
    groups = list(source.data.values()) if isinstance(source.data, dict) else [source.data]
    if not all(isinstance(group, list) for group in groups):
        return []
    return [record for group in groups[:5] for record in group[:20] if isinstance(record, dict)]


def records_with(keys: str) -> Callable[[Source], bool]:
    wanted = frozenset(keys.split())
    return lambda source: any(record.keys() >= wanted for record in _first_records(source))


def is_zep(source: Source) -> bool:
    """`grade` is a common word, so it must be a boolean beside a question."""
    return any("question" in record and isinstance(record.get("grade"), bool) for record in _first_records(source))


def _starts_with(source: Source, line: str) -> bool:
    """Whether the first line that is no comment matches, a space standing for any run of blanks."""
    pattern = r"\s*(?:#[^\r\n]*[\r\n]\s*)*" + line.replace(" ", r"[ \t]+") + r"[ \t]*(?:[\r\n]|\Z)"
    return source.syntax == "text" and re.match(pattern, source.text.content[:4096]) is not None


def is_trec_run(source: Source) -> bool:
    return _starts_with(source, r"\S+ (?:[Qq]0|0) \S+ \d+ [-+\d.,eE]+ \S+")


def is_qrels(source: Source) -> bool:
    return _starts_with(source, r"\S+ [Qq]?0 \S+ -?\d")


def is_trec_eval_output(source: Source) -> bool:
    has_totals = source.syntax == "text" and re.search(r"\tall\t\d", source.text.content)
    return bool(has_totals) and _starts_with(
        source, r"(?:runid|num_\w+|map\w*|recip_rank|(?:P|recall|ndcg)\w*) \S+ \S+"
    )


def is_go_bench(source: Source) -> bool:
    return source.syntax == "text" and _GO_RESULT.search(source.text.content) is not None
