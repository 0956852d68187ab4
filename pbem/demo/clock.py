"""The demo's time, which its player can move on, since nobody waits days for a demo."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pbem.transport.base import Batch, Cursor
from pbem.transport.maildir import MaildirMailbox


class Clock:
    """The real time, plus the days that were skipped. The file has a byte for each of those."""

    def __init__(self, file: Path) -> None:
        self._file = file
        file.touch()
        self._ahead = timedelta(days=file.stat().st_size)

    def __call__(self) -> datetime:
        return datetime.now(UTC) + self._ahead

    def skip_a_day(self) -> None:
        self._ahead += timedelta(days=1)
        self._file.write_text("." * self._ahead.days)


class ClockedMailbox(MaildirMailbox):
    """A Maildir whose mail arrives by the demo's clock, and not by its file's date."""

    def __init__(self, path: Path, clock: Clock) -> None:
        super().__init__(path)
        self._clock = clock

    def fetch(self, cursors: Mapping[str, Cursor]) -> Iterator[Batch]:
        for batch in super().fetch(cursors):
            arrivals = tuple(replace(each, arrived_at=self._clock()) for each in batch.arrivals)
            yield replace(batch, arrivals=arrivals)
