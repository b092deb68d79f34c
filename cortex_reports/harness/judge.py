"""The answer judge, `fixed-judge/ollama/v1`. It fails closed: any doubt blocks the run, and nothing is scored."""

import json
import os
from typing import Any

from cortex_reports.engine.http import ollama_endpoint, request_json
from cortex_reports.model.errors import UsageError

PROTOCOL = "fixed-judge/ollama/v1"
OPTIONS = {"seed": 42, "temperature": 0}
_PROMPT = """Decide whether the prediction contains the reference answer to the question.

Question: {question}
Reference: {reference}
Prediction: {prediction}

Reply in JSON: {{"verdict": "correct" or "incorrect" or "partial", "score": 0 to 1, "reasoning": "one sentence"}}"""
_KNOWN_ANSWERS = (
    ("What is the capital of France?", "Paris", "Bananas are yellow.", False),
    ("What is the capital of France?", "Paris", "The capital of France is Paris.", True),
)
_SMALLEST_USUAL_CONTEXT = 2048


class Judge:
    def __init__(self) -> None:
        self.endpoint = ollama_endpoint()
        self.model = os.environ.get("OLLAMA_JUDGE_MODEL") or "qwen2.5:7b-instruct"
        self._context: int | None = None

    def calibrate(self) -> None:
        """A judge that approves everything would score 100%."""
        request_json(f"{self.endpoint}/api/tags", timeout=5)
        for question, reference, prediction, is_right in _KNOWN_ANSWERS:
            if self.accepts(question, reference, prediction) != is_right:
                raise UsageError(
                    f"{self.model} {'rejected a known-right' if is_right else 'accepted a known-wrong'} answer"
                )
        self._context = self._context_size()

    def _context_size(self) -> int | None:
        """Older servers do not say."""
        try:
            loaded = request_json(f"{self.endpoint}/api/ps", timeout=5)[0]["models"]
            return next(int(m["context_length"]) for m in loaded if m["name"] in (self.model, f"{self.model}:latest"))
        except (UsageError, KeyError, TypeError, ValueError, StopIteration):
            return None

    def accepts(self, question: str, reference: str, prediction: str) -> bool:
        prompt = _PROMPT.format(question=question, reference=reference, prediction=prediction)
        messages = [{"role": "user", "content": prompt}]
        body = {"model": self.model, "messages": messages, "format": "json", "stream": False, "options": OPTIONS}
        parts = request_json(f"{self.endpoint}/api/chat", body, timeout=30)
        self._check_complete(parts[-1], prompt)
        return _value(parts) > 0.5

    def _check_complete(self, last: dict[str, Any], prompt: str) -> None:
        """Ollama answers 200 to all of these."""
        if last.get("error") or last.get("done") is False or last.get("done_reason") not in (None, "stop"):
            raise UsageError(f"the reply is unfinished ({last.get('error') or last.get('done_reason') or 'not done'})")
        read = last.get("prompt_eval_count")
        if isinstance(read, int) and self._was_cut(read, prompt):
            raise UsageError(f"the prompt was cut to the context size, at {read} tokens; raise OLLAMA_CONTEXT_LENGTH")

    def _was_cut(self, tokens: int, prompt: str) -> bool:
        """Nothing flags a cut. It shows as fewer tokens than words, or as a count that fills the context."""
        if tokens < len(prompt.split()):
            return True
        if self._context:
            return tokens >= self._context - 1
        return any(size >= _SMALLEST_USUAL_CONTEXT and size.bit_count() == 1 for size in (tokens, tokens + 1))


def _value(parts: list[dict[str, Any]]) -> float:
    content = ""
    try:
        content = "".join(part["message"]["content"] for part in parts if "message" in part)
        reply = json.loads(content[content.index("{") : content.rindex("}") + 1])
        verdict = reply["verdict"].strip().lower()
        value = (
            {"correct": 1.0, "incorrect": 0.0}[verdict]
            if verdict in ("correct", "incorrect")
            else float(reply["score"])
        )
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        verdict, value = "", 0.0
    if not verdict or value != value:
        raise UsageError(f"the reply holds no usable verdict: {content[:200]!r}")
    return value
