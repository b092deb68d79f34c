"""Signs that an item which has a value was not measured all the same. Only an aggregate asks for them."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from cortex_reports.model.text import name_key
from cortex_reports.results.field_names import is_status, why_no_result
from cortex_reports.results.reading import finite

_NEVER_ENDED = re.compile(r"skipped|crashed|timedout|timeout|oom|outofmemory|killed")
_WENT_WRONG = re.compile(r"fail(?:ed|ure|ures)?|errors?")
_WENT_WELL = re.compile(r"(?:is)?(?:ok|success(?:ful)?|succeeded)")
_EXIT_CODE = re.compile(r"(?:exit|return)(?:code|status)|rc")
_HTTP_STATUS = re.compile(r"(?:http)?status(?:code)?|httpcode")
_FIRST_HTTP_ERROR = 400
_FAILED_ITEMS = re.compile(r"(?:n|num)?(?:errors|failures|failed|skipped|timeouts)(?:items|runs|cases|count)?")
_ALL_ITEMS = re.compile(r"(?:n|num)?total\w*|n|attempted")


class FailureSign(NamedTuple):
    key: str
    why: str
    may_be_a_wrong_answer: bool


def failure_sign(record: Mapping[str, Any]) -> FailureSign | None:
    for key, value in record.items():
        if _says(_NEVER_ENDED, key, value):
            return FailureSign(key, f"its {key} is {value}", may_be_a_wrong_answer=False)
    for key, value in record.items():
        if _went_wrong(key, value):
            return FailureSign(key, f"its {key} is {value!s:.80}", may_be_a_wrong_answer=True)
    return None


def _says(words: re.Pattern[str], key: str, value: object) -> bool:
    """As a flag, `"skipped": true`, or as a status, `"status": "skipped"`."""
    if value is True:
        return words.fullmatch(name_key(key)) is not None
    return isinstance(value, str) and is_status(key) and words.fullmatch(name_key(value[:30])) is not None


def _went_wrong(key: str, value: object) -> bool:
    name = name_key(key)
    if isinstance(value, bool):
        return _says(_WENT_WRONG, key, value) or (not value and _WENT_WELL.fullmatch(name) is not None)
    if isinstance(value, int):
        is_http_error = value >= _FIRST_HTTP_ERROR and _HTTP_STATUS.fullmatch(name) is not None
        return is_http_error or (value != 0 and _EXIT_CODE.fullmatch(name) is not None)
    if isinstance(value, list):
        return bool(value) and _WENT_WRONG.fullmatch(name) is not None
    if isinstance(value, dict):
        return why_no_result(value) is not None
    return _says(_WENT_WRONG, key, value)


def failures_beside(parent: Mapping[str, Any], items: list[Any]) -> str | None:
    """What in `parent` shows that failed items were kept out of its list `items`."""
    totals = {finite(value) for key, value in parent.items() if _ALL_ITEMS.fullmatch(name_key(key))}
    for key, value in parent.items():
        if value is items or not _FAILED_ITEMS.fullmatch(name_key(key)):
            continue
        failed = len(value) if isinstance(value, list) else finite(value)
        if not failed:
            continue
        makes_up_the_total = len(items) + failed in totals
        if makes_up_the_total or _are_other_items_that_failed(value, items):
            return f"lacks the {failed:g} under `{key}`"
    return None


def _are_other_items_that_failed(listed: object, items: list[Any]) -> bool:
    """A list of failures may instead repeat the wrong answers, which the items include."""
    if not isinstance(listed, list) or not all(isinstance(each, dict) and why_no_result(each) for each in listed):
        return False
    return not any(map(why_no_result, items))
