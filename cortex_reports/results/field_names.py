"""What ordinary field names say of a run or an item: that it failed, or how many candidates it had."""

import re
from collections.abc import Mapping
from typing import Any

from cortex_reports.model.run import name_key
from cortex_reports.results.reading import finite

CORRECT = ("correct", "ncorrect", "numcorrect", "correctcount", "totalcorrect", "correctanswers")
TOTAL = ("total", "n", "count", "totalquestions", "numquestions", "nquestions", "questions", "nsamples", "totalcount")
MOST_MEMBERS = 500

_CANDIDATES = re.compile(
    r"(?:n|num|max|total)?candidates(?:perquery)?|candidate(?:count|pool|poolsize)|(?:corpus|pool|haystack)size"
    r"|maxsessions(?:perconversation)?|(?:total|corpus)doc(?:ument)?s"
)
_FAILED_CALLS = re.compile(
    r"(?:n|num)?(?:(?:judge|api|grader)(?:errors|failures)|failed(?:judge)?calls|errors)|errorcount"
)
_STATUS_KEY = re.compile(r"(?:judge|grader|grading|run|eval)?(?:status|state)")
_JUDGE_KEY = re.compile(r"judge|judgment|grader|grading")
# "failed" is left out: it often means a wrong answer.
_BAD_STATUS = re.compile(
    r"cancell?ed|aborted|interrupted|killed|crashed|running|started|incomplete|timeout|timedout|\w*error|judgefailed"
)
_ERROR_KEY = re.compile(r"(?:judge|eval|api|llm|grader|grading)?(?:error|exception)(?:message)?|judgefailed")
_JUDGE_TEXT_KEY = re.compile(r"judge\w*|judgment|response|hypothesis")
_ERROR_TEXT = re.compile(r"\[?(?:ERROR\]?(?::|$)|Error: |Error code: |(?:API|RateLimit|Timeout)\w*Error\b)")
_FAILED_TEST = re.compile(
    r"(?:Assertion|Name|Type|Value|Index|Key|Syntax|Indentation|Attribute|ZeroDivision|Recursion)Error"
)
"""What generated code raises when it is wrong: an answer, not a failed call."""
_DONE_KEYS, _STOPPED_KEYS = ("completed", "finished"), ("interrupted", "cancelled", "canceled", "aborted")


def number_at(record: Any, names: tuple[str, ...] | re.Pattern[str]) -> tuple[str, float] | None:
    """The one number whose key, without case and punctuation, is among `names`."""
    if not isinstance(record, dict) or len(record) > MOST_MEMBERS:
        return None
    is_wanted = names.__contains__ if isinstance(names, tuple) else names.fullmatch
    found = [
        (key, number) for key in record if is_wanted(name_key(key)) and (number := finite(record[key])) is not None
    ]
    return found[0] if len(found) == 1 else None


def candidates_in(record: Mapping[str, Any]) -> int | None:
    found = number_at(record, _CANDIDATES)
    return int(found[1]) if found and found[1] >= 1 else None


def cutoff_in(record: Mapping[str, Any]) -> int | None:
    found = number_at(record, ("k", "topk"))
    return int(found[1]) if found else None


def why_unfinished(record: Mapping[str, Any]) -> str | None:
    """Of a run, or of a part of one."""
    for key, value in record.items() if len(record) <= MOST_MEMBERS else ():
        if value is (name_key(key) in _STOPPED_KEYS) and name_key(key) in (*_DONE_KEYS, *_STOPPED_KEYS):
            return f"its {key} is {str(value).lower()}"
    return _bad_status(record) or _failed_calls(record)


def _bad_status(record: Mapping[str, Any]) -> str | None:
    for key, value in record.items():
        if isinstance(value, str) and _STATUS_KEY.fullmatch(name_key(key)):
            status = name_key(value[:30])
            if _BAD_STATUS.fullmatch(status) or (name_key(key).startswith("judge") and status in ("failed", "failure")):
                return f"its {key} is {value}"
    return None


def _failed_calls(record: Mapping[str, Any]) -> str | None:
    failed = number_at(record, _FAILED_CALLS)
    if not failed or failed[1] < 1 or not failed[1].is_integer():
        return None
    key, count = failed
    if re.search(r"(?i)judge|api|grader|call", key) or _is_apart_from_wrong_answers(count, record):
        return f"it records {count:g} failed calls in `{key}`"
    return None


def _is_apart_from_wrong_answers(errors: float, record: Mapping[str, Any]) -> bool:
    """Plain "errors" may be the wrong answers, or what the benchmark counts."""
    correct, total, score = (number_at(record, names) for names in (CORRECT, TOTAL, ("accuracy", "acc")))
    if total and correct:
        return correct[1] + errors != total[1]
    if total and score:
        right = score[1] * total[1] / (100 if score[1] > 1 else 1)
        return abs(right + errors - total[1]) > max(0.5, total[1] / 200)
    return False


def failure_in(record: Mapping[str, Any]) -> str | None:
    """What shows that the call behind one item failed."""
    for key, value in record.items():
        if isinstance(value, dict) and _JUDGE_KEY.match(name_key(key)) and (why := failure_in(value)):
            return f"in {key}, {why}"
        if (
            record.get("passed") is False
            and key in ("error", "exception")
            and isinstance(value, str)
            and _FAILED_TEST.search(value)
        ):
            continue
        if isinstance(value, str | dict | bool) and value:
            is_error = _ERROR_KEY.fullmatch(name_key(key)) and str(value).lower() not in ("none", "false", "null")
            if is_error or (
                isinstance(value, str) and _ERROR_TEXT.match(value) and _JUDGE_TEXT_KEY.fullmatch(name_key(key))
            ):
                return f"{key} is {value!s:.80}"
    return _bad_status(record)
