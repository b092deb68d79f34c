"""Other systems, measured in the engine's place: a Python class, or a command that speaks JSON Lines."""

import json
import math
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from cortex_reports.engine.model import Document, Hit, Query
from cortex_reports.model.errors import UsageError


def _hits(name: str, returned: Any) -> list[Hit]:
    try:
        pairs = [(hit["id"], hit["score"]) if isinstance(hit, dict) else hit for hit in returned]
        hits = [Hit(record_id, float(score)) for record_id, score in pairs]
    except (KeyError, TypeError, ValueError, OverflowError):
        raise UsageError(
            f"{name} returned {returned!r:.200}; expected a list of hits, each an ID and a score"
        ) from None
    if not all(isinstance(hit.id, str) and math.isfinite(hit.score) for hit in hits):
        raise UsageError(f"{name} returned a hit whose ID is not text or whose score is not finite")
    return hits


class PythonSystem:
    def __init__(self, name: str, root: Path) -> None:
        self._name = name
        module, _, attribute = name.partition(":")
        if str(root) not in sys.path:
            sys.path.insert(0, str(root))
        with self._blamed():
            self._system = getattr(import_module(module), attribute)()

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        # It is the user's code, and can fail in any way.
        except Exception as error:
            raise UsageError(f"{self._name} failed: {type(error).__name__}: {error}") from None

    def index(self, documents: Sequence[Document]) -> None:
        with self._blamed():
            self._system.index(documents)

    def search(self, query: Query) -> list[Hit]:
        with self._blamed():
            returned = list(self._system.search(query))
        return _hits(self._name, returned)


class CommandSystem:
    """Sends one request a line, and waits for one reply a line."""

    def __init__(self, command: Sequence[str], root: Path, timeout: float) -> None:
        self._name, self._timeout = f"`{' '.join(command)}`", timeout
        try:
            self._process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise UsageError(f"{self._name} cannot be started: {error.strerror}") from None
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # A thread does the blocking reads and writes, so that a command that hangs can be timed out.
        threading.Thread(target=self._relay, args=(self._process.stdin, self._process.stdout), daemon=True).start()

    def _relay(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with suppress(OSError), stdout, stdin:
            while request := self._requests.get():
                stdin.write(request)
                stdin.flush()
                self._replies.put(stdout.readline())
        self._replies.put(b"")

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        self._requests.put(json.dumps(request, default=lambda time: time.isoformat()).encode() + b"\n")
        try:
            line = self._replies.get(timeout=self._timeout)
            reply = json.loads(line)
        except queue.Empty:
            raise UsageError(f"{self._name} did not answer within {self._timeout:g} s") from None
        except ValueError:
            raise UsageError(
                f"{self._name} " + (f"wrote {line[:200]!r}, which is not JSON" if line else "ended early")
            ) from None
        if not isinstance(reply, dict) or reply.get("error"):
            raise UsageError(f"{self._name} answered {reply!r:.200}")
        return reply

    def index(self, documents: Sequence[Document]) -> None:
        self._ask({"op": "index", "documents": list(map(asdict, documents))})

    def search(self, query: Query) -> list[Hit]:
        return _hits(self._name, self._ask({"op": "search", **asdict(query)}).get("hits"))

    def close(self) -> None:
        self._requests.put(b"")
        try:
            self._process.wait(timeout=2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
