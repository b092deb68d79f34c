"""`METRIC/SLICE`: from a selector to a measurement, and back."""

import re

from cortex_reports.model.errors import FindingError, did_you_mean
from cortex_reports.model.metric import spelling_key
from cortex_reports.model.run import OVERALL, Measurement, Run, name_key


def _quoted(name: str) -> str:
    if re.fullmatch(r"[\w@.-]+", name) and "--" not in name:
        return name
    # A marker is an HTML comment in a table cell, so these cannot stand in it as they are.
    return '"' + re.sub(r'["\\|<>\x00-\x1f]|-(?=-)', lambda match: f"\\u{ord(match[0]):04x}", name) + '"'


def _unquoted(text: str) -> str:
    text = text.strip()
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "\"'":
        return text
    return re.sub(r"\\u([0-9a-f]{4})|\\(.)", lambda match: match[2] or chr(int(match[1], 16)), text[1:-1])


def artifact_reference(run: Run) -> str:
    is_plain = re.fullmatch(r"[\w@./ -]+", run.name) and not re.fullmatch(r"[\d.]+", run.name)
    return run.name if is_plain and " " not in run.name else f'"{run.name}"'


def full_reference(run: Run, measurement: Measurement) -> str:
    return f"{artifact_reference(run)}:{_quoted(measurement.metric)}/{_quoted(measurement.slice)}"


def short_reference(run: Run, measurement: Measurement) -> str:
    """The shortest reference that names this measurement alone, and would still if the file gained others."""
    is_main_metric = measurement.metric == run.headline or all(m.metric == measurement.metric for m in run.measurements)
    selectors: list[str | None] = [None, _quoted(measurement.metric)] if measurement.slice == OVERALL else []
    for selector in selectors or [_quoted(measurement.slice)] * is_main_metric:
        if _matching(run, selector) == [measurement]:
            return artifact_reference(run) + (f":{selector}" if selector else "")
    return full_reference(run, measurement)


def headline_of(run: Run) -> Measurement | None:
    matches = _matching(run, None)
    return matches[0] if len(matches) == 1 else None


def select(run: Run, selector: str | None) -> Measurement:
    matches = _matching(run, selector)
    if len(matches) == 1:
        return matches[0]
    written = f"{run.name}:{selector}" if selector else run.name
    if not run.measurements:
        hint = f"Select a value by its JSONPath: `{run.name}#KEY`."
        raise FindingError("unknown-reference", f"`{run.name}` holds no measurement of a known format", hint)
    options = ", ".join(f"`{short_reference(run, m)}`" for m in (matches or run.measurements)[:4])
    listing = f"Write one of {options}; `cortex-reports show {artifact_reference(run)}` lists all."
    if matches or not selector:
        raise FindingError("unknown-reference", f"`{written}` names more than one measurement", listing)
    names = {name for m in run.measurements for name in (m.metric, m.slice, f"{m.metric}/{m.slice}")}
    hint = did_you_mean(selector, sorted(names)) or listing
    raise FindingError("unknown-reference", f"`{run.name}` has no measurement `{selector}`", hint)


def _matching(run: Run, selector: str | None) -> list[Measurement]:
    selector = selector or run.headline
    if not selector:
        whole = [m for m in run.measurements if m.slice == OVERALL]
        return whole or list(run.measurements)
    for loose in (False, True):
        if matches := _named(run, selector, loose):
            return matches
    return []


def _named(run: Run, selector: str, loose: bool) -> list[Measurement]:
    def is_metric(measurement: Measurement, name: str) -> bool:
        return spelling_key(measurement.metric) == spelling_key(name) if loose else measurement.metric == name

    def is_slice(measurement: Measurement, name: str) -> bool:
        spellings = map(name_key, filter(None, (measurement.slice, measurement.label)))
        return name_key(name) in spellings if loose else measurement.slice == name

    slashes = [m.start() for m in re.finditer(r'"(?:[^"\\]|\\.)*"|/', selector) if m[0] == "/"]
    for slash in slashes:
        metric, slice_name = _unquoted(selector[:slash]), _unquoted(selector[slash + 1 :])
        both = [
            m for m in run.measurements if (not metric or is_metric(m, metric)) and is_slice(m, slice_name or OVERALL)
        ]
        if both:
            return both
    name = _unquoted(selector)
    by_metric = [m for m in run.measurements if is_metric(m, name)]
    by_slice = [m for m in run.measurements if is_slice(m, name)]
    headline_metric = [m for m in by_slice if m.metric == run.headline]
    return ([m for m in by_metric if m.slice == OVERALL] or by_metric) + (headline_metric or by_slice)
