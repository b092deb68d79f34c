"""RFC 3339 times."""

from datetime import datetime


def instant(timestamp: str) -> datetime:
    """A leap second counts as the second before it."""
    return datetime.fromisoformat(timestamp.upper().replace(":59:60", ":59:59").replace("0000-", "0001-"))
