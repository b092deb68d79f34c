"""What the name of a key suggests. Names of metrics are left to `metric_named`."""

import re
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache

from cortex_reports.model.metric import metric_named
from cortex_reports.model.units import SPELLINGS


class KeyKind(Enum):
    """What the number under a key is."""

    METRIC = "metric"
    UNKNOWN = "unknown"
    TOTAL = "total"
    """How many items a score is over."""
    SUCCESSES = "successes"
    REPEATS = "repeats"
    """How many times a measurement was made."""
    COUNT = "count"
    DEVIATION = "deviation"
    STANDARD_ERROR = "standard error"
    ANALYSIS = "analysis"
    """Says how sure a result is, as a p-value or a bound does."""
    ID = "id"
    SETTING = "setting"
    TIMESTAMP = "timestamp"
    ENVIRONMENT = "environment"
    IGNORED = "ignored"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.VERBOSE)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LONGEST_KEY = 80
_WORD = _pattern(r"[A-Z]+s?(?![a-z]) | [A-Z]?[^\W\dA-Z_]+ | \d+ | %")  # top1HitRate: top, 1, Hit, Rate
_ITEMS = r"""(?:question|quer(?:y|ie)|sample|item|case|test_case|task|test|example|instance|problem|prompt|row|record
    |utterance|scenario|qa)s?"""
_RUNS = r"(?:run|repeat|repetition|replicate|trial|round|rep|seed|fold)s?"
_SUCCESS = r"(?:correct|passed|pass|passes|hits?|resolved|solved|success|successes|successful|succeeded|wins?|right)"

# Each pattern is matched against the key's words, joined by `_`. The first that fits decides.
_KINDS_BEFORE_METRICS = (
    (
        KeyKind.TIMESTAMP,  # started_at, export_time
        _pattern(r"""(?:.*_)?(?:timestamp|date|datetime|year|month|day|uptime)(?:_.*)? | .*ed_at(?:_.*)? | built_at | ts
            | (?:start|end|finish|stop|export|creation|boot)(?:_time)? | created | updated"""),
    ),
    (
        KeyKind.ID,  # question_id, rank
        _pattern(r"""(?:.*_)?(?:id|idx|uuid|sha|hash|commit|pid|port) | (?:.*_)?[qd]id | slug
            | rank | ranking | position
            | (?:(?:question|query|sample|item|case|row|run|trial|repetition|family|instance)_)?(?:index|number|no)
            | issue | pr | pull_request | line | order | unnamed_0 | i | (?:exit|status|return)_?code | status |"""),
    ),
    (
        KeyKind.ENVIRONMENT,  # python_version, num_cpus
        _pattern(r"""(?:.*_)?(?:versions?|cpus|cores|gpus|mhz|ghz|arch)(?:_.*)? | (?:cpu|gpu|processor|core)_count
            | cpu_(?:freq|temp|model|name).* | gpu | cpu | host | hostname | machine | platform | hardware
            | python | node | os | cuda | load_avg.* | total_(?:ram|mem|memory)(?:_.b)?"""),
    ),
    (KeyKind.STANDARD_ERROR, _pattern(r"(?:.*_)?(?:stderr|std_err|std_error|standard_error|sem|se)(?:_.*)?")),
    (KeyKind.DEVIATION, _pattern(r"(?:.*_)?(?:std|stdev|stddev|std_dev|sd|standard_deviation)(?:_.*)?")),
    (
        KeyKind.ANALYSIS,  # p_value, ci95_low
        _pattern(r"""(?:.*_)?(?:p_?values?|p_bonferroni|ci|intervals?|iqr|mad|variance|moe|rme|cv|statistic|mcnemar
                |wilcoxon|whitney|kruskal|bootstrap|significance|significant|histogram|correlations?|cohens?
                |effect_size|t_test|outliers|confidence_level|sum_squared|(?:lower|upper)_bound)(?:_.*)?
            | p | df | dof | critical | (?:.*_)?(?:lower|upper)"""),
    ),
    (
        KeyKind.TOTAL,  # n, total_questions, task_count
        _pattern(rf"""n | total | count | support | of | total_count | sample_size | .+_n
            | (?:n|num|total|number_of)_{_ITEMS} | {_ITEMS}_(?:count|total|evaluated|scored) | {_ITEMS}(?<=s)"""),
    ),
    (KeyKind.REPEATS, _pattern(rf"(?:(?:n|num|total)_)?(?:{_RUNS}(?<=s)|repeat|iterations)(?:_count|_per_.*)?")),
    (
        KeyKind.SUCCESSES,  # correct, n_passed, pass_num_2
        _pattern(rf"""(?:.*_)?(?:correct|passed|hits|resolved|solved|successes) | (?:n|num|total)_{_SUCCESS}
            | {_SUCCESS}_(?:count|num|answers|{_ITEMS})(?:_\d+)?"""),
    ),
    (
        KeyKind.SETTING,  # top_k, max_tokens, temperature
        _pattern(r"""(?:.*_)?(?:seed|temperature|threshold|timeout|budget|limit|tolerance|warmups?|batch|concurrency
                |threads?|workers?|connections|pipelining|dims?|dimensions?|overlap_size|cutoffs?|shots?|fewshot
                |ceiling|floor|assumed|nprobe|ef)(?:_(?:size|count|s|ms|sec|seconds|minutes|time|tokens|search
                |construction))?
            | (?:top_)?[kp] | top_n
            | (?:max|min)_(?:new_)?(?:tokens|length|len|retries|steps|samples|depth|turns|iterations)
            | (?:chunk|window|context|vocab|block|page|input|corpus|dataset|model)_(?:size|overlap|length|window)
            | alpha | beta | gamma | lr | learning_rate | epochs? | steps? | scale | weight | bits | bit_width | level
            | params?(?:_[bm])? | parameters | forks | loops | (?:expected|target|assumed|configured)(?:_.*)?
            | run | trial | repetition | replicate | rep | round | iteration | fold | attempt"""),
    ),
)
_COUNT = _pattern(r"(?:n|num|number)_.* | .*_(?:count|num)")
_REPEAT_FIELD = _pattern(rf"(?:{_RUNS}|iteration|iter|attempt)(?:_(?:id|idx|index|number|no))?")
_ITEM_ID = _pattern(rf"(?:(?:{_ITEMS}|doc|q|conv|conversation|file|image)_)?(?:id|idx|index|number) | qid | slug")
_ITEM_TEXT = _words("question query prompt input user_input user_prompt instruction problem")
_VERDICT = _pattern(rf"""(?:.*_)?(?:{_SUCCESS}|ok|match|matched|valid|found|judge?ment|verdict|grade|em)(?:_.*)?""")
_NEGATED = _words("not no false expected gold")

_STATISTICS = _words(
    "mean avg average median min max minimum maximum p q percentile fastest slowest best worst sum rate"
)
_MEASURE_WORDS = _words("rate ratio speed similarity reward elo savings")
_VALUE_KEYS = _words("value values val result score point_estimate estimate samples times timings")
_METRIC_FIELDS = _words("metric metrics metric_name measure measurement")

_SETTINGS_SECTIONS = _pattern(r"""(?:.*_)?(?:config|configuration|settings|params|parameters|hyperparameters|options
    |args|arguments|weights|thresholds|floors|targets|budgets|limits|overrides|pricing)(?:_general|_tasks)?""")
_ENVIRONMENT_SECTIONS = _pattern(r"""env | (?:.*_)?(?:environment|hardware|versions|dependencies|requirements)(?:_info)?
    | (?:machine|host|system|platform|device|cpu|gpu|os|git|build)_(?:info|specs?)
    | machine | host | platform | caches""")
_DESCRIPTIONS = _words("meta metadata info run_info context profile system dataset diagnostics")
_WRAPPERS = _words("""results result metrics scores summary summaries stats statistics data aggregate aggregates
    aggregated evaluation evaluations eval report benchmarks benchmark measurements values percentiles details
    performance quality output outputs run runs rows records items entries meta metadata info""")
_WRAPPER_ENDINGS = _words("results metrics metric stats summary judgments details data")
_WHOLE = _words("overall all total totals global average avg mean combined")

_SYSTEM_WORDS = {
    **dict.fromkeys(_words("system library lib framework engine implementation impl competitor contender arm"), 5),
    **dict.fromkeys(_words("model llm retriever embedder reranker algorithm algo solver agent backend server"), 4),
    **dict.fromkeys(_words("database db parser runtime package provider vendor product adapter compiler"), 4),
    **dict.fromkeys(_words("method approach strategy variant tool pipeline technique policy"), 3),
    **dict.fromkeys(_words("mode config configuration preset profile condition setup experiment command"), 2),
    **dict.fromkeys(_words("leaderboard ranking comparison architecture"), 2),
}
_SLICE_WORDS = _words("""category cat type kind class group slice subset split task dataset corpus domain topic subject
    difficulty level tier language lang locale operation op scenario workload case test benchmark bench suite cohort
    bucket size length dimension subcategory ability skill phase stage file fixture document repo repository query
    cutoff k conversation source artifact input""")
_NAME_ENDINGS = _words("name id label key tag slug str")
_NOT_THE_SUBJECT = _words(
    "judge grader evaluation expected gold predicted selected actual best worst error failure top"
)

_SYSTEM_NAMES = _words("""baseline base ours our candidate control treatment before after old new naive vanilla random
    oracle bm tfidf dense sparse hybrid rag gpt claude gemini gemma llama qwen mistral deepseek phi bert openai
    whisper faiss""")
_SLICE_NAMES = _words("""easy medium hard small large tiny huge short long low high train test dev val validation
    heldout held en es de fr zh ja ko english spanish single multi hop temporal adversarial cold warm read write
    insert update delete search add load save query index open close encode decode parse get set ingest retrieval
    prompt completion input output cached macro micro weighted""")
_SIZE_IN_NAME = _pattern(r"(?:.*_)?\d+_(?:k|m|kb|mb|gb|bit|rows|items)(?:_.*)? | (?:[a-z]_|top_)?\d+(?:_\d+)?")
_VERSION = _pattern(r"[vV]\d[\d.]*")
_DATE = _pattern(r"20\d\d-\d\d-\d\d[-T_ ]\d\d")  # 2031-04-11T09
_SERIAL_NUMBER = _pattern(r"[\da-f]{6,} | \d+")
_CUTOFF = _pattern(r"(?:at_|k_|top_)?(\d{1,6})")


@lru_cache(maxsize=8192)
def words_of(key: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(key[:_LONGEST_KEY]))


def _joined(key: str) -> str:
    return "_".join(words_of(key))


@lru_cache(maxsize=8192)
def metric_spelling(key: str) -> str:
    """A key above several values may be a plural: `pass_rates` holds each slice's `pass_rate`."""
    if metric_named(key).family:
        return key
    singular = re.sub(r"ies$", "y", key).removesuffix("s")
    return singular if metric_named(singular).family else key


@lru_cache(maxsize=8192)
def kind_of(key: str) -> KeyKind:
    if len(key) > _LONGEST_KEY:
        return KeyKind.UNKNOWN
    section, dot, _ = key.partition(".")
    if dot and (kind_of_section := section_kind(section)):
        return kind_of_section
    joined = _joined(key)
    for kind, pattern in _KINDS_BEFORE_METRICS:
        if pattern.fullmatch(joined):
            return kind
    if _COUNT.fullmatch(joined):
        return KeyKind.COUNT
    metric = metric_named(metric_spelling(key))
    is_known = metric.family or metric.unit or not _MEASURE_WORDS.isdisjoint(words_of(key))
    if is_known or is_statistic(key) or is_value(key):
        return KeyKind.METRIC
    return KeyKind.COUNT if joined.startswith("total_") else KeyKind.UNKNOWN


@lru_cache(maxsize=8192)
def names_a_metric(key: str) -> bool:
    """Whether the key says what was measured, as `latency` does and `mean`, `value` and `scores` do not."""
    return kind_of(key) is KeyKind.METRIC and not (is_statistic(key) or is_value(key) or _joined(key) in _WRAPPERS)


@lru_cache(maxsize=8192)
def is_statistic(key: str) -> bool:
    """Whether it names a statistic and no more than a unit, as `p95_ms` does."""
    words = words_of(key)
    others = [word for word in words if word not in _STATISTICS and not word.isdigit()]
    return bool(words) and words[0] in _STATISTICS and "@" not in key and all(word in SPELLINGS for word in others)


def is_change(key: str) -> bool:
    return metric_named(key).statistic == "change"


def is_value(key: str) -> bool:
    return _joined(key) in _VALUE_KEYS


def is_metric_field(key: str) -> bool:
    return _joined(key) in _METRIC_FIELDS


@lru_cache(maxsize=8192)
def is_verdict(key: str) -> bool:
    """Whether true under this key means that an item was got right."""
    return _VERDICT.fullmatch(_joined(key)) is not None and _NEGATED.isdisjoint(words_of(key))


def is_item_id(key: str) -> bool:
    return _ITEM_ID.fullmatch(_joined(key)) is not None


def is_item_text(key: str) -> bool:
    return _joined(key) in _ITEM_TEXT


def is_repeat_field(key: str) -> bool:
    return _REPEAT_FIELD.fullmatch(_joined(key)) is not None


def names_an_occasion(key: str) -> bool:
    return not {"commit", "sha", "revision", "date"}.isdisjoint(words_of(key))


def is_name_field(key: str) -> bool:
    words = words_of(key)
    return bool(words) and words[-1] in ("name", "label", "title")


@lru_cache(maxsize=8192)
def section_kind(key: str) -> KeyKind | None:
    """What an object or array under this key holds, if that is not results."""
    joined = _joined(key)
    if _SETTINGS_SECTIONS.fullmatch(joined) and not _is_breakdown(key):
        return KeyKind.SETTING
    if _ENVIRONMENT_SECTIONS.fullmatch(joined):
        return KeyKind.ENVIRONMENT
    if kind_of(key) in (KeyKind.ANALYSIS, KeyKind.DEVIATION, KeyKind.STANDARD_ERROR):
        return KeyKind.ANALYSIS
    return None


def is_description(key: str) -> bool:
    """Whether an object under this key is mostly about the run, though it may hold a result."""
    return _joined(key) in _DESCRIPTIONS


def _is_breakdown(key: str) -> bool:
    words = words_of(key)
    return "by" in words or words[:1] == ("per",)


@lru_cache(maxsize=8192)
def is_wrapper(key: str) -> bool:
    """Whether the key only says that results follow."""
    return _joined(key) in _WRAPPERS or (_is_breakdown(key) and not names_a_metric(key))


def ends_as_wrapper(key: str) -> bool:
    words = words_of(key)
    return bool(words) and words[-1] in _WRAPPER_ENDINGS


def is_whole(name: str) -> bool:
    """Whether a slice of this name is all the others together."""
    return _joined(name) in _WHOLE


def names_the_whole(metric: str) -> bool:
    """Whether a metric's name fits no slice, as `overall_accuracy` does not."""
    return "overall" in words_of(metric)


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word if word in _SLICE_WORDS else word.removesuffix("s")


@lru_cache(maxsize=8192)
def _subject_of(key: str) -> str:
    """What a key lists: `model` for `model_name`, `by_model` and `model_results`."""
    words = list(words_of(key))
    if not words or not _NOT_THE_SUBJECT.isdisjoint(words):
        return ""
    while len(words) > 1 and (words[-1] in _NAME_ENDINGS or words[-1] in _WRAPPERS or names_a_metric(words[-1])):
        words.pop()
    return _singular(words[-1])


def system_weight(key: str) -> int:
    """How surely the key lists systems, from 0 to 5."""
    return _SYSTEM_WORDS.get(_subject_of(key), 0)


def system_weight_of_heading(key: str) -> int:
    """The keys of `models` or `by_model` are systems, but those of `model` describe one."""
    words = words_of(key)
    is_plural = bool(words) and words[-1].endswith("s")
    return system_weight(key) if is_plural or _is_breakdown(key) else 0


def lists_slices(key: str) -> bool:
    return _subject_of(key) in _SLICE_WORDS and _joined(key) not in _WRAPPERS - {"benchmark"}


def sounds_like_system(name: str) -> bool:
    return is_version(name) or not _SYSTEM_NAMES.isdisjoint(words_of(name))


def is_baseline(name: str) -> bool:
    """Whether it is what others are set against, or the author's own entry."""
    return _joined(name) in ("baseline", "ours", "control")


def is_version(name: str) -> bool:
    return _VERSION.fullmatch(name) is not None


def is_date(text: str) -> bool:
    return _DATE.search(text) is not None


def holds_a_size(name: str) -> bool:
    return _SIZE_IN_NAME.fullmatch(_joined(name)) is not None and not is_version(name)


def sounds_like_slice(name: str) -> bool:
    return holds_a_size(name) or not _SLICE_NAMES.isdisjoint(words_of(name))


def are_serial(names: Sequence[str]) -> bool:
    """Whether names differ mostly in their digits, as `q1` and `q2` do."""
    stems = {_SERIAL_NUMBER.sub("", name) for name in names}
    return 2 * len(stems) <= len(names)


def cutoff_of(key: str) -> int | None:
    """The k of `5`, `@5`, `k=5` or `top5`."""
    match = _CUTOFF.fullmatch(_joined(key))
    return int(match[1]) if match and "." not in key else None
