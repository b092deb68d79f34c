"""Queries a second of the BM25 stage, rank-bm25 and bm25s, on one corpus in one run.

python tests/benchmarks/bm25_speed.py [--out FILE]

Each library is given the same terms and returns its top 10, one query at a time, on one thread. The engine's time also
covers tokenising the query.
"""

import argparse
import json
import time
from pathlib import Path

import bm25s
import numpy as np
from rank_bm25 import BM25Okapi

from cortex_reports.engine.model import Document, Query
from cortex_reports.engine.pipeline import Engine, parse_stages
from cortex_reports.harness.environment import hardware


def zipf_texts(random, count, length, vocabulary=50_000):
    """Word frequencies as in English, less the ten commonest, which are stop words."""
    weights = 1 / np.arange(10, vocabulary + 10)
    return [
        [f"w{word}" for word in row] for row in random.choice(vocabulary, (count, length), p=weights / weights.sum())
    ]


def rate(search, queries):
    started = time.perf_counter()
    for query in queries:
        search(query)
    return len(queries) / (time.perf_counter() - started)


def measure(size):
    random = np.random.RandomState(42)
    corpus, queries = zipf_texts(random, size, 40), zipf_texts(random, 1000, 5)
    engine = Engine(parse_stages(["bm25"]))
    engine.index([Document(f"{index:06d}", " ".join(words)) for index, words in enumerate(corpus)])
    okapi, sparse = BM25Okapi(corpus), bm25s.BM25(k1=1.2, b=0.75)
    sparse.index(corpus, show_progress=False)
    contenders = {
        "engine": (lambda words: engine.search(Query(" ".join(words))), queries),
        "bm25s": (lambda words: sparse.retrieve([words], k=10, show_progress=False), queries),
        "rank_bm25": (lambda words: np.argpartition(okapi.get_scores(words), -10)[-10:], queries[:10]),
    }
    rounds = [{name: rate(*contender) for name, contender in contenders.items()} for _ in range(5)]
    rates = {name: round(float(np.median([rates[name] for rates in rounds])), 2) for name in contenders}
    machine = hardware().model_dump()
    return {"documents": size, "bm25s_version": bm25s.__version__, "hardware": machine, "queries_per_second": rates}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    text = json.dumps(measure(arguments.documents), indent=2) + "\n"
    print(text)
    if arguments.out:
        arguments.out.write_text(text)
