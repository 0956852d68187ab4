"""Waiting out a server or a disk: try less and less often, and give each reason once."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

log = logging.getLogger("pbem")

_LONGEST_WAIT = timedelta(minutes=10)
_MOST_POLLS = 8


@dataclass
class Backoff:
    step: str
    clock: Callable[[], datetime]
    poll: timedelta
    reason: str | None = None  # None: all is well
    _failures: int = 0
    _retry_at: datetime | None = None

    @property
    def is_waiting(self) -> bool:
        # A retry that is further off than any that we set means that the clock was set back.
        left = self._retry_at - self.clock() if self._retry_at else timedelta()
        return timedelta() < left <= _LONGEST_WAIT

    def failed(self, error: Exception) -> None:
        if self.reason != str(error):
            log.warning(
                "The %s step is held up: %s Nothing is lost; it will be retried.", self.step, error
            )
        # Half a poll less, or the pass that comes just on time would be a moment too early.
        polls = min(2**self._failures, _MOST_POLLS) - 0.5
        self._retry_at = self.clock() + min(self.poll * polls, _LONGEST_WAIT)
        self._failures = min(self._failures + 1, _MOST_POLLS)
        self.reason = str(error)

    def ended(self) -> None:
        if self.reason is not None:
            log.info("The %s step works again.", self.step)
        self.reason, self._failures, self._retry_at = None, 0, None
