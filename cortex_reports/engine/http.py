"""JSON over HTTP, for embedding endpoints and the judge."""

import json
import os
import urllib.error
import urllib.request
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

from cortex_reports.model.errors import UsageError


def ollama_endpoint() -> str:
    endpoint = (os.environ.get("OLLAMA_ENDPOINT") or "http://localhost:11434").rstrip("/")
    return endpoint if "://" in endpoint else f"http://{endpoint}"


def request_json(url: str, body: object = None, *, timeout: float, key: str | None = None) -> list[dict[str, Any]]:
    """The reply's objects: one, or one a line if it was streamed. Raises UsageError on any failure."""
    try:
        text = _fetch(url, body, timeout, key).decode()
        try:
            objects = [json.loads(text)]
        except json.JSONDecodeError:
            objects = [json.loads(line) for line in text.split("\n") if line.strip()]
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{url} did not answer with JSON: {error}") from None
    if not objects or not all(isinstance(item, dict) for item in objects):
        raise UsageError(f"{url} did not answer with a JSON object")
    return objects


def _fetch(url: str, body: object, timeout: float, key: str | None) -> bytes:
    """Tries once more after a network error, 408, 429 or 5xx."""
    address = urlsplit(url)
    if address.scheme not in ("http", "https"):
        raise UsageError(f"{url} is not an http or https address")
    request = urllib.request.Request(
        url, None if body is None else json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    if key:
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    is_local = address.hostname in ("localhost", "127.0.0.1", "::1")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local else None))
    for _ in range(2):
        try:
            with opener.open(request, timeout=timeout) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as error:
            failure = f"answered {error.code}: {error.read(300).decode(errors='replace')}"
            if error.code not in (408, 429) and error.code < 500:
                break
        except (OSError, HTTPException) as error:
            failure = f"cannot be reached: {getattr(error, 'reason', error)}"
    raise UsageError(f"{url} {failure}")
