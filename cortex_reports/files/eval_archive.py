"""Inspect's `.eval` archives, unpacked into the JSON log that they stand for."""

import sys
import zlib
from pathlib import Path

from cortex_reports.files import json_text
from cortex_reports.files.text import decode
from cortex_reports.model import limits
from cortex_reports.model.errors import UnreadableError

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_HEADER = "header.json"
_START = "_journal/start.json"
_SAMPLES = "summaries.json"
# zipfile raises RuntimeError for an encrypted member or an unknown method.
_DAMAGE = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def unpack_log(path: str | Path) -> dict[str, object]:
    """The header, with each sample's summary and scores. Transcripts stay packed."""
    try:
        with zipfile.ZipFile(path) as archive:
            header = _member(archive, _HEADER)
            start = _member(archive, _START)
            samples = _member(archive, _SAMPLES)
    except _DAMAGE as error:
        raise UnreadableError(f"the archive is damaged: {error}") from None
    # Inspect writes the header when the run ends.
    header = header or start
    if not isinstance(header, dict) or "eval" not in header:
        raise UnreadableError(f"the archive is no Inspect log: it has no `{_HEADER}` that describes a run")
    return {"status": "started", **header, "samples": samples}


def _member(archive: zipfile.ZipFile, name: str) -> object:
    """The JSON in one of its files; None if it has no such file."""
    if name not in archive.NameToInfo:
        return None
    size = archive.getinfo(name).file_size
    if size > limits.FILE_BYTES:
        raise UnreadableError(f"`{name}` unpacks to {size:,} bytes; the limit is {limits.FILE_BYTES >> 20} MiB")
    try:
        with archive.open(name) as member:
            text = decode(member.read(size))
        values = json_text.parse_values(text).values
    except UnreadableError as error:
        raise UnreadableError(f"`{name}`, line {error.line}: {error.message}") from None
    return values[0] if values else None
