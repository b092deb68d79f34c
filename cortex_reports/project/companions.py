"""The other files that reading an artifact needs: its qrels, and the user's own schema."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cortex_reports.files.source import read_source
from cortex_reports.files.text import read_text
from cortex_reports.model.errors import UnreadableError, UsageError
from cortex_reports.results.json_schema import Schema
from cortex_reports.results.reading import Guide, KeyRoles, Qrels, RecordFields

if TYPE_CHECKING:
    from cortex_reports.formats.configuration import ArtifactConfig


class Companions:
    def __init__(self, root: Path, product: str | None) -> None:
        self._product = product
        self._root = root
        self._qrels: dict[Path, Qrels] = {}
        self._schemas: dict[str, Schema] = {}

    def guide(self, file: str, settings: ArtifactConfig | None) -> Guide:
        records = settings.records if settings else None
        fields = RecordFields(records.id, records.score, records.slice) if records else None
        roles = KeyRoles(**dict(settings.keys)) if settings and settings.keys else KeyRoles()
        find_qrels = partial(self._find_qrels, file, settings.qrels if settings else None)
        return Guide(fields, find_qrels, roles, self._product)

    def _find_qrels(self, path: str, named: str | None) -> Qrels | None:
        """The configured file, else the only one beside the run with `qrel` in its name."""
        from cortex_reports.results.tools.trec import parse_qrels

        run = Path(path)
        beside = (file for file in run.parent.iterdir() if "qrel" in file.name.lower() and not file.is_symlink())
        files = [self._root / named] if named else [file for file in beside if file != run]
        if len(files) != 1:
            return None
        try:
            if files[0] not in self._qrels:
                self._qrels[files[0]] = parse_qrels(read_text(files[0]))
        except UnreadableError as error:
            message = f"its qrels cannot be read: {named or files[0].name}:{error.line}: {error.message}"
            raise UnreadableError(message, hint=error.hint) from None
        return self._qrels[files[0]]

    def schema(self, path: str) -> Schema:
        try:
            if path not in self._schemas:
                self._schemas[path] = Schema(read_source(self._root / path).data, path)
        except UnreadableError as error:
            raise error.as_usage_error(path) from None
        except ValueError as error:
            raise UsageError(f"{path} is not a usable JSON Schema: {str(error).splitlines()[0]}") from None
        return self._schemas[path]
