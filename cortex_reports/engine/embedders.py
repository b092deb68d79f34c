"""Text as vectors: with no download, with a local ONNX model, or from an endpoint."""

import os
import zlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Literal, TypeAlias

import numpy as np

from cortex_reports.engine.http import ollama_endpoint, request_json
from cortex_reports.engine.postings import Scores
from cortex_reports.engine.search import Stage
from cortex_reports.engine.terms import words
from cortex_reports.model.errors import UsageError

Embedder: TypeAlias = Callable[[Sequence[str]], Scores]
MINILM = "Xenova/all-MiniLM-L6-v2"
_DEFAULT_MODELS = {"minilm": MINILM, "ollama": "nomic-embed-text", "openai": "text-embedding-3-small"}
_BUCKETS = 512
_BATCH = 32


class EmbeddingStage(Stage):
    embedder: Literal["hashed-trigrams", "minilm", "ollama", "openai"] = "hashed-trigrams"
    model: str | None = None
    """A model's name; for `minilm`, a hub repository or a folder."""
    endpoint: str | None = None

    @property
    def embeddings(self) -> str:
        return self.model or _DEFAULT_MODELS.get(self.embedder, self.embedder)

    def load_embedder(self) -> Embedder:
        if self.embedder == "hashed-trigrams":
            return hashed_trigrams
        if self.embedder == "minilm":
            return _onnx(self.embeddings)
        return partial(_in_batches, partial(_from_endpoint, self.embedder, self.embeddings, self.endpoint))


def cosines(vectors: Scores, lengths: Scores, query: Scores) -> Scores:
    return np.asarray(vectors @ query / (lengths * np.linalg.norm(query)).clip(min=1e-12))


def hashed_trigrams(texts: Sequence[str]) -> Scores:
    """Counts of character trigrams, hashed into buckets. It sees spelling, not meaning.

    The counts are whole numbers, so dot products are exact on any CPU and with any number of threads.
    """
    vectors = np.zeros((len(texts), _BUCKETS))
    for row, text in enumerate(texts):
        padded = [f" {word} " for word in words(text)]
        hashes = np.array(
            [zlib.crc32(w[i : i + 3].encode()) for w in padded for i in range(len(w) - 2)], dtype=np.int64
        )
        np.add.at(vectors[row], hashes % _BUCKETS, np.where(hashes >> 31, 1, -1))
    return vectors


def _in_batches(embed: Embedder, texts: Sequence[str]) -> Scores:
    """Texts of like length share a batch, so that little is padding."""
    order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
    batches = [
        embed([texts[index] for index in order[start : start + _BATCH]]) for start in range(0, len(order), _BATCH)
    ]
    if len({batch.shape[1] for batch in batches}) > 1:
        raise UsageError("the embedder returned vectors of different lengths")
    return np.concatenate(batches)[np.argsort(order)]


@cache
def _onnx(model: str) -> Embedder:
    try:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer
    except ImportError:
        raise UsageError("the `minilm` embedder needs the `onnx` extra: install cortex-reports[onnx]") from None

    def fetch(name: str) -> str:
        if os.path.isdir(model):  # noqa: PTH112 (never raises)
            return f"{model}/{name}"
        try:
            return str(hf_hub_download(model, name, local_files_only=True))
        except OSError:
            return str(hf_hub_download(model, name))

    try:
        # Its own file sets the padding, and cuts a text at 128 tokens.
        tokenizer = Tokenizer.from_file(fetch("tokenizer.json"))
        session = onnxruntime.InferenceSession(fetch("onnx/model.onnx"), providers=["CPUExecutionProvider"])
    # These three libraries share no exception type.
    except Exception as error:
        raise UsageError(f"the model {model} cannot be loaded: {str(error).strip()[:300]}") from None

    # From version 1 of tokenizers, only a compiled tokenizer encodes.
    tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    def embed(texts: Sequence[str]) -> Scores:
        encoded = [tokenizer.encode(text) for text in texts]
        lengths = np.array([sum(encoding.attention_mask) for encoding in encoded])
        mask = (np.arange(lengths.max()) < lengths[:, None]).astype(np.int64)
        ids = np.zeros_like(mask)
        for row, encoding, length in zip(ids, encoded, lengths, strict=True):
            row[:length] = encoding.ids[:length]
        hidden = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]
        return np.asarray((hidden * mask[..., None]).sum(axis=1) / mask.sum(axis=1, keepdims=True), dtype=float)

    return partial(_in_batches, embed)


def _from_endpoint(kind: str, model: str, endpoint: str | None, texts: Sequence[str]) -> Scores:
    body = {"model": model, "input": [text or " " for text in texts]}
    if kind == "ollama":
        url, key = f"{(endpoint or ollama_endpoint()).rstrip('/')}/api/embed", None
    else:
        base = endpoint or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
        url, key = f"{base.rstrip('/')}/embeddings", os.environ.get("OPENAI_API_KEY")
    reply = request_json(url, body, timeout=120, key=key)[0]
    try:
        rows = (
            reply["embeddings"]
            if kind == "ollama"
            else [d["embedding"] for d in sorted(reply["data"], key=lambda d: d["index"])]
        )
        vectors = np.array(rows, dtype=float)
    except (KeyError, TypeError, ValueError):
        vectors = np.zeros(0)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
        raise UsageError(f"{url} did not return one vector for each of {len(texts)} texts")
    return vectors
