"""What a delivery notice says, and which mail it returns."""

import re
from dataclasses import dataclass

from pbem.mail import limits
from pbem.mail.failures import blame
from pbem.mail.headers import decode_words, message_ids
from pbem.mail.marks import BANNER, find_tokens
from pbem.mail.mime import Part, parse, parse_headers

STATUS_TYPES = ("message/delivery-status", "message/global-delivery-status")

_ENCLOSED = ("message/rfc822", "message/global")
_READABLE = ("text/", "message/", "multipart/")  # a multipart whose parts cannot be found
_LONGEST_SUBJECT = 2_000  # of a mail of ours, once encoded
_ACTION = re.compile(r"^action:[ \t]*+(\w++)", re.IGNORECASE | re.MULTILINE)
_LONGEST_EXPLANATION = 2_000
_VERDICT = re.compile(
    r"^(?:status|diagnostic-code):(.*+(?:\n[ \t].*+){0,10})", re.IGNORECASE | re.MULTILINE
)
_RETURNED_FIELD = re.compile(
    r"^[> \t]*+(?:x-original-|original-)?(message-id|subject):(.*+(?:\n[ \t].*+){0,5})",
    re.IGNORECASE | re.MULTILINE,
)
_RETURNED_MAIL = re.compile(
    rf"^[> \t]*+(?:received|return-path|subject):|{BANNER}", re.IGNORECASE | re.MULTILINE
)
_DELAY_SUBJECT = re.compile(
    r"\(delay\)|^(?:warning|delay|opóźni|dostarczenie opóźni)|^(?:\w+ ){1,2}delayed",
    re.IGNORECASE,
)
_DELAY_TEXT = re.compile(
    r"(?:has been|is|was) delayed|warning (?:message )?only|only a warning|not yet been delivered"
    r"|will (?:retry|be retried|keep trying|continue (?:to try|trying))|not need to resend"
    r"|attempts will continue|nie została jeszcze|(?:kolejne|dalsze) próby|ponow\w+ prób",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Bounce:
    returned_ids: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()
    failed_for_good: bool = False
    explanation: str = ""


def read_bounce(root: Part, subject: str) -> Bounce:
    text = _whole_text(root)
    fields = [(name.lower(), value.strip()) for name, value in _RETURNED_FIELD.findall(text)]
    ids = [found for name, value in fields if name == "message-id" for found in message_ids(value)]
    subjects = [value for name, value in fields if name == "subject"][: limits.PARENTS]
    decoded = [decode_words(value[:_LONGEST_SUBJECT]) for value in subjects]
    tokens = find_tokens("\n".join([*decoded, text]))
    # The returned mail holds players' words, which say nothing about its delivery.
    explanation = " ".join(_RETURNED_MAIL.split(text, maxsplit=1)[0].split())
    for_good = _failed_for_good(root, subject, explanation)
    # A standard report is the server's own verdict. The text round it may list likely causes.
    verdicts = [value for report in _reports(root) for value in _VERDICT.findall(report)]
    if blame(verdict := " ".join(" ".join(verdicts).split())) == "doubt":
        verdict = f"{verdict} {explanation}".strip()
    return Bounce(tuple(ids), tuple(tokens), for_good, verdict[:_LONGEST_EXPLANATION])


def actions(root: Part) -> set[str]:
    """Return what a standard notice (RFC 3464) says was done: failed, delayed and so on."""
    return {action.lower() for report in _reports(root) for action in _ACTION.findall(report)}


def _reports(root: Part) -> list[str]:
    return [_text(part) for part in root.parts() if part.media_type in STATUS_TYPES]


def _failed_for_good(root: Part, subject: str, explanation: str) -> bool:
    if done := actions(root):
        return not done.isdisjoint({"failed", "expired"})
    return not (_DELAY_SUBJECT.search(subject) or _DELAY_TEXT.search(explanation))


def _whole_text(root: Part) -> str:
    texts: list[str] = []
    room = limits.TEXT_BYTES
    for part in root.parts():
        if room > 0 and not part.children and part.media_type.startswith(_READABLE):
            texts.append(_text(part))
            if part.media_type in _ENCLOSED:
                texts.extend(_enclosed_text(part))
            room -= min(len(part.content()), limits.BOUNCE_BYTES)
    return "\n".join(texts)


def _enclosed_text(part: Part) -> list[str]:
    """Return the decoded texts of an enclosed mail: a transfer encoding hides the token."""
    raw = part.content()[: limits.BOUNCE_BYTES]
    try:
        returned = parse(raw)
    except limits.TooComplexError:
        returned = parse_headers(raw)
    return [_text(inner) for inner in returned.parts() if inner.media_type.startswith("text/")]


def _text(part: Part) -> str:
    return part.decode(part.content()[: limits.BOUNCE_BYTES])
