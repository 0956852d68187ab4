"""A server's alerts, such as that of a nearly full mailbox, which RFC 3501 wants shown."""

import logging
from collections import deque
from collections.abc import Iterable

from pbem.transport.connecting import Endpoint

log = logging.getLogger(__name__)

ALERT = b"[ALERT]"
_NO_TEXT = "there is an alert. Open the mailbox in a mail program to read it."


class Alerts:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.token = ""  # the OAuth token of the connection, which a server may echo
        self._logged: deque[str] = deque(maxlen=10)  # a server may repeat one at every poll

    def log(self, replies: Iterable[object]) -> None:
        """Log those of the server's replies that are alerts, unless they were logged lately."""
        for reply in replies:
            if isinstance(reply, bytes) and reply.upper().startswith(ALERT):
                text = reply[len(ALERT) :].decode(errors="replace")
                words = self._endpoint.quote(self._endpoint.without_token(text, self.token))
                if words not in self._logged:
                    self._logged.append(words)
                    log.warning("The IMAP server says: %s", words or _NO_TEXT)
