"""Writing a secret so that nobody else can read it, and a crash leaves the old one whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def room_beside(path: Path, size: int) -> Iterator[None]:
    """Hold that many bytes of the file's disk during the block. Raises OSError if it is full."""
    with tempfile.TemporaryFile(dir=path.resolve().parent) as spare:
        spare.write(os.urandom(size))  # zeros take no room on a disk that compresses
        spare.flush()
        os.fsync(spare.fileno())
        yield


def write_privately(path: Path, text: str) -> None:
    path = path.resolve()  # a link stays a link
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")  # mode 600
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        if os.name == "posix" and os.geteuid() == 0:
            # A command run with sudo must not take the file from the service's user.
            with suppress(OSError):
                os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    with suppress(OSError):  # not every system can sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
