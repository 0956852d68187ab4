"""A SQLite file's name as a URL, and back. SQLAlchemy's versions disagree on what `%` means."""

from pathlib import Path
from urllib.parse import quote, unquote

_SCHEME = "sqlite:///"


def sqlite_url(file: Path) -> str:
    return _SCHEME + quote(str(file), errors="surrogateescape")


def sqlite_file(url: str) -> Path | None:
    """Return the file that a URL names, or None if it names no SQLite file."""
    name = url.removeprefix(_SCHEME).partition("?")[0]
    if not url.startswith(_SCHEME) or name in ("", ":memory:"):
        return None
    return Path(unquote(name, errors="surrogateescape"))
