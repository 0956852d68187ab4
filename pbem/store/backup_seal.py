"""A backup's checksum. It lies in two fields that SQLite's header leaves to the application."""

import os
import zlib
from pathlib import Path

_HEADER_BYTES = 100
_PAGE_SIZE, _JOURNAL = slice(16, 18), slice(18, 20)
_CHECKSUM, _APPLICATION = slice(60, 64), slice(68, 72)
_OURS = b"pbem"
_WRITE_AHEAD = b"\2\2"


def seal(file: Path) -> None:
    """Write the checksum, and see the file onto the disk before it replaces another."""
    with file.open("r+b") as opened:
        opened.seek(_APPLICATION.start)
        opened.write(_OURS)
        opened.seek(_CHECKSUM.start)  # this flushes
        opened.write(_checksum(file))
        opened.flush()
        os.fsync(opened.fileno())


def header(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(_HEADER_BYTES)


def has_been_served(file: Path) -> bool:
    """Return whether the file is a working database. A backup has no write-ahead log."""
    return header(file)[_JOURNAL] == _WRITE_AHEAD


def is_sealed(file: Path) -> bool:
    return header(file)[_APPLICATION] == _OURS and not has_been_served(file)


def is_whole(file: Path) -> bool:
    """Return whether no page is cut, and the checksum fits. The first release wrote none."""
    page_size = int.from_bytes(header(file)[_PAGE_SIZE])
    if not page_size or file.stat().st_size % (65536 if page_size == 1 else page_size):
        return False
    return not is_sealed(file) or header(file)[_CHECKSUM] == _checksum(file)


def _checksum(file: Path) -> bytes:
    with file.open("rb") as opened:
        checksum = zlib.crc32(opened.read(_CHECKSUM.start))
        opened.seek(_CHECKSUM.stop)
        while block := opened.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum.to_bytes(4)
