"""What the operator's own mail server found out about a mail's From (RFC 8601)."""

import re
from collections.abc import Sequence

_COMMENT_OR_STRING = re.compile(r'\((?:\\.|[^()\\])*+\)|"(?:\\.|[^"\\])*+"')
_RESULT = re.compile(r"\s*(dmarc|dkim|spf)\s*(?:/\s*\d+\s*)?=\s*(\w+)")
_NESTING = 5


def has_failed(fields: Sequence[str], trusted_id: str) -> bool:
    """Return whether the trusted server found that the mail fails DMARC, or SPF and DKIM.

    Each field is judged alone, so a pass that the sender wrote cannot outweigh a failure.
    """
    return any(_fails(field.lower(), trusted_id.lower()) for field in fields)


def _fails(field: str, trusted_id: str) -> bool:
    for _ in range(_NESTING):
        field = _COMMENT_OR_STRING.sub(" ", field)
    server, *parts = field.split(";")
    if server.split()[:1] != [trusted_id]:
        return False
    results = {(found[1], found[2]) for found in map(_RESULT.match, parts) if found}
    if ("dmarc", "fail") in results:
        return True
    # Forwarding breaks SPF and a footer breaks DKIM, so one pass is enough.
    verdicts = {verdict for _, verdict in results}
    return "fail" in verdicts and "pass" not in verdicts
