"""IMAP IDLE. It is only a hint: news that imapclient overlooks waits for the next poll."""

import time
from threading import Event

from imapclient import IMAPClient

_CHECK_SECONDS = 0.05  # between checks for news
_LONGEST_SECONDS = 9 * 60  # servers and routers drop a connection that is quiet for long


def idle(client: IMAPClient, count: int, until: float, stop: Event) -> None:
    """Wait until the selected folder no longer holds `count` mails, `until` comes or `stop` is set.

    After `stop` the connection is still idling, and of no more use.
    """
    until = min(until, time.monotonic() + _LONGEST_SECONDS)
    client.idle()
    # `idle_check` cannot do the waiting: on a dead connection it returns at once, for ever.
    while not stop.wait(_CHECK_SECONDS):
        # Some servers repeat the count unasked.
        counts = {line[0] for line in client.idle_check(0) if line[1:] == (b"EXISTS",)}
        if counts - {count} or time.monotonic() >= until:
            client.idle_done()
            return
