"""Reduces headers, sentences, file names and keys to one vocabulary, in English and Spanish."""

import re
from functools import lru_cache

from cortex_reports.language.folding import fold

BEFORE, AFTER, OURS, WHOLE, CHANGE = "before", "after", "ours", "overall", "change"

_SYNONYMS = {
    BEFORE: "pre change|prechange|pre cambio|precambio|pre|baseline|linea base|old|previous|antes|anterior|viejo",
    AFTER: "post change|postchange|post cambio|postcambio|post|new|now|current|latest|despues|nuev[oa]|actual|ahora",
    OURS: "our|we|us(?! op)|this work|nuestr[oa]s?|nosotros",
    WHOLE: "global|all|total|general|aggregate|en conjunto",
    CHANGE: "δ|∆|delta|diff|difference|gain|lift|improvement|speedup|reduction|relative|absolute"
    "|cambio|diferencia|mejora|relativ[oa]|absolut[oa]",
    "best": "(?:second|third|segund[oa]) (?:best|highest|mejor)",
    "first": "1st|primer[oa]?",
    "second": "2nd|segund[oa]",
    "third": "3rd|tercer[oa]?",
    "singlehop": "single hop|un salto|salto unico",
    "multihop": "multi hop|multi ?salto|varios saltos",
    "opendomain": "open domain|dominio abierto",
    "temporal": "temporal reasoning|temporales",
    "longmemeval": "long mem eval",
    "abstention": "abstencion",
    "accuracy": "acc|exactitud|aciertos?|accurate|llm score|llm judge|llm as a judge|grade",
    "recall": "exhaustividad",
    "mrr": "recip rank|reciprocal rank",
    "perplexity": "ppl|perplejidad",
    "latency": "latencia|latencies",
    "throughput": "qps|rps",
    "mean": "average|avg|media|promedio",
    "p50": "median|mediana",
    "min": "minimum|minimo",
    "max": "maximum|maximo",
    "memory": "memoria|rss",
    "questions": "question|preguntas?|queries|consultas|samples|muestras|items|n",
    "correct": "correctas?",
}
_SYNONYM = re.compile("|".join(rf"\b(?P<{word}>{spellings})\b" for word, spellings in _SYNONYMS.items()))


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


BENCHMARKS = _set("locomo longmemeval dmr mmlu hotpotqa msmarco gsm8k humaneval convomem")
METRICS = _set("""accuracy recall precision f1 mrr ndcg map bleu rouge perplexity latency throughput coverage cost""")
STATISTICS = _set("p50 p90 p95 p99 min max stddev")
CATEGORIES = _set("singlehop multihop opendomain temporal adversarial abstention")
_KNOWN = BENCHMARKS | METRICS
_SAYS_NOTHING = _set(
    """a an the of on in at by for with to from is are was and or per as it its vs el la los las de del en con
    por para un una es y o al result resultado score puntuacion value valor metric metrica eval evaluation
    run report benchmark bench data summary stat category categoria type slice default test none json jsonl csv txt
    ms s ns op pct percent pts"""
)


def _spaced(text: str) -> str:
    """`R@5`, `recall_at_5` and `recall_5` all become `recall @5`."""
    text = re.sub(r"\b([rp])@", lambda match: {"r": "recall@", "p": "precision@"}[match[1]], text)
    text = re.sub(r"(?:@|[_ ](?:at|cut)[_ ]|(?:(?<=recall)|(?<=ndcg))_)(\d+)", r" @\1", text)
    text = re.sub(r"(?<=step)(?=\d)", " ", text)
    return " ".join(re.findall(r"[δ∆]|@\d+|\d+(?:\.\d+)+|[^\W_δ]+", text))


def _uncamelled(word: re.Match[str]) -> str:
    return word[0] if word[0].lower() in _KNOWN else re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z])", " ", word[0])


@lru_cache(maxsize=65536)
def words(text: str, split_case: bool = True) -> frozenset[str]:
    parts = re.sub(r"[A-Za-z\d]+", _uncamelled, text) if split_case else text
    canonical = _SYNONYM.sub(lambda match: match.lastgroup or "", _spaced(fold(parts)))
    singular = (word if word in _SYNONYMS else re.sub(r"(?<=\w\w[^s\d])s$", "", word) for word in canonical.split())
    return frozenset(singular) - _SAYS_NOTHING


def spoken(text: str) -> frozenset[str]:
    """A doc's words. Its `MemPalace` must meet a file's `mempalace` and its `mem_palace`."""
    found = words(text) | words(text, split_case=False)
    # Spanish has one word for both.
    return found | {"accuracy"} if re.search(r"(?i)precisión", text) else found


def cutoffs(among: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in among if word[0] == "@")
