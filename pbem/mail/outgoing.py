"""A rendered mail to its bytes. They are made once, and every try sends the same.

The policy is `compat32`, which writes a field as it is given. The newer ones decode any `=?` in a
value, so a title could add a header, and they fold a long id or link into encoded words.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from email import charset, encoders, policy, utils
from email.header import Header
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart

from pbem.mail.marks import new_code

SERVICE_NAME = "Atalanta"
_POLICY = policy.compat32.clone(linesep="\r\n", max_line_length=None)
_ENCODED_LINE = 76
_LONGEST_SUBJECT = 998 - len("Subject: ")
_QUOTED_PRINTABLE = charset.Charset("utf-8")
_QUOTED_PRINTABLE.body_encoding = charset.QP


@dataclass(frozen=True)
class Attachment:
    name: str
    content_type: str
    data: bytes
    content_id: str | None = None


@dataclass(frozen=True)
class Content:
    subject: str
    text: str
    html: str | None
    attachments: tuple[Attachment, ...] = ()
    pictures: tuple[Attachment, ...] = ()  # the HTML shows each by `cid:` and its content id


@dataclass(frozen=True)
class Envelope:
    sender: str
    recipient: str
    date: datetime
    message_id: str
    in_reply_to: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    game_id: str | None = None


def new_message_id(sender: str) -> str:
    return f"<{new_code(20)}@{sender.rpartition('@')[2]}>"


def to_bytes(envelope: Envelope, content: Content) -> bytes:
    message = _body(content)
    fields = {
        "From": utils.formataddr((SERVICE_NAME, envelope.sender)),
        "To": envelope.recipient,
        "Subject": _subject(content.subject),
        "Date": utils.format_datetime(envelope.date),
        "Message-ID": envelope.message_id,
        "In-Reply-To": envelope.in_reply_to,
        "References": _references(envelope),
        "Auto-Submitted": "auto-replied" if envelope.in_reply_to else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply, RN, NRN",
        "x-ms-reactions": "disallow",
        **envelope.headers,
    }
    for name, value in fields.items():
        if value:
            message[name] = value
    return message.as_bytes(policy=_POLICY)


def _references(envelope: Envelope) -> str:
    """Begin a game's references with one id, so that its mails are one thread.

    No mail has that id. A real one stands for a token, and would come back with every later reply.
    """
    domain = envelope.sender.rpartition("@")[2]
    root = envelope.game_id and f"<game.{envelope.game_id}@{domain}>"
    return "\n ".join(filter(None, [root, envelope.in_reply_to]))


def _subject(text: str) -> str:
    """Encode a subject only if a server would refuse it or a client would decode it."""
    if text.isascii() and text.isprintable() and "=?" not in text and len(text) <= _LONGEST_SUBJECT:
        return text
    return Header(text, "utf-8", _ENCODED_LINE, header_name="Subject").encode()


def _body(content: Content) -> Message:
    # Neither quoted-printable nor base64 can hold "=_", so no part can hold a boundary.
    body = _text("plain", content.text)
    if content.html:
        page = _text("html", content.html)
        if content.pictures:
            parts = [page, *map(_file, content.pictures)]
            page = MIMEMultipart("related", "=_related", parts, type="text/html")
        body = MIMEMultipart("alternative", "=_alternative", [body, page])
    if content.attachments:
        body = MIMEMultipart("mixed", "=_mixed", [body, *map(_file, content.attachments)])
    return body


def _text(subtype: str, text: str) -> Message:
    part = MIMENonMultipart("text", subtype)
    # `email` would start a line at a lone CR.
    data = text.replace("\r\n", "\n").replace("\r", " ").encode(errors="replace")
    part.set_payload(data, _QUOTED_PRINTABLE)
    return part


def _file(file: Attachment) -> Message:
    part = MIMENonMultipart(*file.content_type.split("/"))
    part.set_payload(file.data)
    encoders.encode_base64(part)
    disposition = "inline" if file.content_id else "attachment"
    part.add_header("Content-Disposition", disposition, filename=file.name)
    if file.content_id:
        part["Content-ID"] = f"<{file.content_id}>"
    return part
