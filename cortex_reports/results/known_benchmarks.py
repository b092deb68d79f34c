"""Category sizes of public benchmarks, by which wrongly named slices are recognised."""

from collections.abc import Mapping
from itertools import permutations

from cortex_reports.model.run import OVERALL, Run
from cortex_reports.model.text import name_key
from cortex_reports.stats.slice_sizes import score_fits

LOCOMO_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}

# Counted in locomo10.json (Maharana et al., arXiv:2402.17753) and LongMemEval (arXiv:2410.10813).
_SIZES: tuple[tuple[str, dict[str, int]], ...] = (
    ("LOCOMO", dict(zip(LOCOMO_CATEGORIES.values(), (282, 321, 96, 841, 446), strict=True))),
    ("LOCOMO", dict(zip(LOCOMO_CATEGORIES.values(), (282, 321, 96, 841), strict=False))),
    ("LOCOMO's first 100 questions", dict(zip(LOCOMO_CATEGORIES.values(), (32, 37, 13, 18), strict=False))),
    (
        "LongMemEval",
        {
            "single-session-user": 70,
            "single-session-assistant": 56,
            "single-session-preference": 30,
            "temporal-reasoning": 133,
            "knowledge-update": 78,
            "multi-session": 133,
        },
    ),
)
_KEYED = [(title, sizes, {name_key(name): n for name, n in sizes.items()}) for title, sizes in _SIZES]
_BY_SIZES = {tuple(sorted(entry[1].values())): entry for entry in _KEYED}
_SYNONYMS = {"temporalreasoning": "temporal", "opendomainknowledge": "opendomain"}


def slice_renames(run: Run) -> tuple[str, dict[str, str]] | None:
    """The benchmark whose category sizes the slices have, and their true names, if they bear others."""
    by_metric: dict[str, dict[str, int]] = {}
    for measurement in run.measurements:
        if measurement.slice != OVERALL and measurement.n:
            by_metric.setdefault(measurement.metric, {})[measurement.slice] = measurement.n
    return next(filter(None, map(misnamed, by_metric.values())), None)


def misnamed_message(benchmark: str, renames: Mapping[str, str], sizes: Mapping[str, int]) -> str:
    listed = ", ".join(f"`{name}` (n = {sizes[name]}) is {true}" for name, true in renames.items())
    return f"by their sizes, these slices are other categories of {benchmark}: {listed}"


def locomo_labels(sizes: Mapping[str, int]) -> dict[str, str]:
    """The names of numbered categories, if their sizes are LOCOMO's."""
    labels = {str(number): name for number, name in LOCOMO_CATEGORIES.items() if str(number) in sizes}
    named = {labels.get(number): n for number, n in sizes.items()}
    return labels if any(named == known for _, known in _SIZES) else {}


def locomo_category_of_size(n: int | None) -> str | None:
    return next((name for name, size in _SIZES[0][1].items() if size == n), None)


def misnamed(sizes: Mapping[str, int]) -> tuple[str, dict[str, str]] | None:
    known = _BY_SIZES.get(tuple(sorted(sizes.values())))
    if known is None:
        return None
    title, true_sizes, by_key = known
    true_names = {n: name for name, n in true_sizes.items()}
    keys = {
        name: _SYNONYMS.get(name_key(name), "") if name_key(name) not in by_key else name_key(name) for name in sizes
    }
    wrong = {name: true_names[n] for name, n in sizes.items() if by_key.get(keys[name], n) != n}
    return (title, wrong) if wrong else None


def size_assignments(names: list[str], total: int) -> list[dict[str, int]]:
    """Every way to give a known benchmark's category sizes to slices that bear its category names."""
    keys = {name_key(name) for name in names}
    return [
        dict(zip(names, order, strict=True))
        for _, sizes, by_key in _KEYED
        if keys == by_key.keys() and len(names) == len(sizes) and sum(sizes.values()) == total
        for order in sorted(set(permutations(sizes.values())))
    ]


def known_sizes_fitting(scores: Mapping[str, float], correct: int, total: int) -> dict[str, int] | None:
    """A known benchmark's sizes, if exactly one assignment of them gives the scores and the total."""
    fitting = [
        sizes
        for sizes in size_assignments(list(scores), total)
        if all(score_fits(scores[name], n) for name, n in sizes.items())
        and sum(round(scores[name] * n) for name, n in sizes.items()) == correct
    ]
    return fitting[0] if len(fitting) == 1 else None
