"""What the operator's own mail server found out about a mail's From (RFC 8601)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.mail.mime import Part

MICROSOFT = "mx.microsoft.com"  # the id that stands for a field with none
HOP = ""  # stands for a Received field

_COMMENT_OR_STRING = re.compile(r'\((?:\\.|[^()\\])*+\)|"(?:\\.|[^"\\])*+"')
_LEADING_COMMENT = re.compile(r"\s*+(?:\((?:\\.|[^()\\])*+\)\s*+)*+")
_QUOTED_ID = re.compile(r'"((?:\\.|[^"\\])*+)"')
_RESULT = re.compile(r"\s*+(dmarc|dkim|spf)\s*+(?:/\s*+\d++\s*+)?=\s*+(\w+)")
_NESTING = 5


@dataclass(frozen=True)
class Report:
    """One Authentication-Results field."""

    server: str | None  # None if it begins with a result, as Microsoft's does
    results: frozenset[tuple[str, str]]  # method and verdict

    @property
    def methods(self) -> set[str]:
        return {method for method, _ in self.results}

    def says(self, verdict: str) -> bool:
        return any(each == verdict for _, each in self.results)


def trace(mail: Part) -> tuple[str, ...]:
    """Return the Authentication-Results fields, topmost first, with HOP for each Received."""
    values = iter(mail.get_all("authentication-results", []))
    names = (name.lower() for name in mail)
    wanted = (name for name in names if name in ("received", "authentication-results"))
    return tuple(HOP if name == "received" else next(values) for name in wanted)


def server_id(fields: Sequence[str]) -> str | None:
    """Return the id of the last server that checked the sender, or None if none did."""
    reports = (_read(field) for field in fields)
    return next((report.server or MICROSOFT for report in reports if report.results), None)


def is_checked(fields: Sequence[str], trusted_id: str) -> bool:
    return any(report and report.results for report in _trusted(fields, trusted_id))


def has_failed(fields: Sequence[str], trusted_id: str) -> bool:
    """Return whether the trusted server found that the mail fails DMARC, or SPF and DKIM."""
    reports = list(_trusted(fields, trusted_id))
    if any(report and ("dmarc", "fail") in report.results for report in reports):
        return True
    for at, report in enumerate(reports):
        if report and report.says("fail"):
            # Forwarding breaks SPF and a footer breaks DKIM, so one pass is enough.
            return not any(each.says("pass") for each in _beside(reports, at))
    return False


def _beside(reports: list[Report | None], at: int) -> Iterator[Report]:
    """Yield the fields that the server wrote along with this one.

    What the sender wrote lies lower. So a lower field counts only if the server writes one
    for each method, its method is new, and no Received field comes between.
    """
    above = [report for report in reports[: at + 1] if report]
    yield from above
    if any(len(report.methods) > 1 for report in above):
        return
    seen = {method for report in above for method in report.methods}
    for report in reports[at + 1 :]:
        if not report or len(report.methods) > 1 or report.methods & seen:
            return
        seen |= report.methods
        yield report


def _trusted(fields: Sequence[str], trusted_id: str) -> Iterator[Report | None]:
    """Yield the trusted server's fields, and None for each hop.

    A field with no id is the server's if it is the topmost. Where a lower one has the trusted
    id, only a failure in it is believed.
    """
    wanted = trusted_id.strip().strip('"').lower().rstrip(".")
    reports = [_read(field) if field != HOP else None for field in fields]
    top = next(filter(None, reports), None)
    if top and top.server is None:
        is_named = any(report and report.server == wanted for report in reports)
        if wanted == MICROSOFT or not is_named or (top.says("fail") and not top.says("pass")):
            yield top
            return
        if ("dmarc", "fail") in top.results:
            yield top
    yield from (report for report in reports if not report or report.server == wanted)


def _read(field: str) -> Report:
    field = _LEADING_COMMENT.sub("", field.lower(), count=1)
    quoted = _QUOTED_ID.match(field)
    for _ in range(_NESTING):
        field = _COMMENT_OR_STRING.sub(" ", field)
    parts = field.split(";")
    results = frozenset((found[1], found[2]) for found in map(_RESULT.match, parts) if found)
    if not quoted and "=" in parts[0]:
        return Report(None, results)
    server = quoted[1].replace("\\", "") if quoted else "".join(parts[0].split()[:1])
    # OpenDMARC and OpenDKIM can add the mail's queue id, after a slash.
    return Report(server.partition("/")[0].rstrip("."), results)
