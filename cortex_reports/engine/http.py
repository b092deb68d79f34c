"""JSON over HTTP, for embedding endpoints and the judge."""

import json
import os
import urllib.error
import urllib.request
from http.client import HTTPException
from urllib.parse import urlsplit

from cortex_reports.model.errors import UsageError

_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
_ATTEMPTS = 2


def ollama_endpoint() -> str:
    endpoint = os.environ.get("OLLAMA_ENDPOINT") or "http://localhost:11434"
    endpoint = endpoint.rstrip("/")
    if "://" in endpoint:
        return endpoint
    return f"http://{endpoint}"


def request_json(url: str, body: object = None, *, timeout: float, key: str | None = None) -> list[dict[str, object]]:
    """The reply's objects: one, or one a line if it was streamed. Raises UsageError on any failure."""
    try:
        text = _fetch(url, body, timeout, key).decode()
        values = _json_values(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{url} did not answer with JSON: {error}") from None
    objects = [value for value in values if isinstance(value, dict)]
    if not objects or len(objects) < len(values):
        raise UsageError(f"{url} did not answer with a JSON object")
    return objects


def _json_values(text: str) -> list[object]:
    try:
        return [json.loads(text)]
    except json.JSONDecodeError:
        return [json.loads(line) for line in text.split("\n") if line.strip()]


def _fetch(url: str, body: object, timeout: float, key: str | None) -> bytes:
    """Tries once more after a network error, 408, 429 or 5xx."""
    opener = _opener_for(url)
    request = urllib.request.Request(url, headers={"Content-Type": "application/json"})
    if body is not None:
        request.data = json.dumps(body).encode()
    if key:
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    for _ in range(_ATTEMPTS):
        try:
            with opener.open(request, timeout=timeout) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as error:
            explanation = error.read(300).decode(errors="replace")
            failure = f"answered {error.code}: {explanation}"
            may_pass = error.code in (408, 429) or error.code >= 500
            if not may_pass:
                break
        except (OSError, HTTPException) as error:
            failure = f"cannot be reached: {getattr(error, 'reason', error)}"
    raise UsageError(f"{url} {failure}")


def _opener_for(url: str) -> urllib.request.OpenerDirector:
    address = urlsplit(url)
    if address.scheme not in ("http", "https"):
        raise UsageError(f"{url} is not an http or https address")
    if address.hostname in _LOCAL_HOSTS:
        no_proxy = urllib.request.ProxyHandler({})
        return urllib.request.build_opener(no_proxy)
    return urllib.request.build_opener()
