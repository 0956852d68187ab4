import email
import re
from datetime import UTC, datetime
from email import policy

import pytest

from pbem.mail.incoming import read_mail
from pbem.mail.outgoing import Attachment, Content, Envelope, to_bytes

TOKEN = "bcdfghjkmnpq23"


@pytest.mark.parametrize("title", ["Friday " * 20, "Żółć " * 30, "a\r\nBcc: eve@example.org"])
def test_a_mail_is_seven_bit_marked_as_ours_and_keeps_its_token(title):
    envelope = Envelope(
        "game@example.org", "ann@example.org", datetime(2027, 1, 1, tzinfo=UTC), "<1@example.org>",
        headers={"X-PBEM-Kind": "question"},
    )  # fmt: skip
    raw = to_bytes(envelope, Content(f"{title}[#{TOKEN}]", "ż" * 2000 + "\n", "<p>ż</p>"))
    assert raw.isascii() and max(map(len, raw.split(b"\r\n"))) <= 998
    message = email.message_from_bytes(raw, policy=policy.default)
    assert not message.defects and message["Bcc"] is None
    assert message.get_body(("plain",)).get_content().strip() == "ż" * 2000
    assert message["Auto-Submitted"] == "auto-generated"
    assert (read_mail(raw).kind, read_mail(raw).subject_tokens) == ("automatic", (TOKEN,))


def written(subject="Turn", text="Hello.\n"):
    envelope = Envelope(
        "game@example.org", "ann@example.org", datetime(2027, 1, 1, tzinfo=UTC), "<1@example.org>"
    )
    raw = to_bytes(envelope, Content(subject, text, None))
    assert not re.search(rb"\r(?!\n)|(?<!\r)\n", raw)
    return raw, email.message_from_bytes(raw, policy=policy.default)


@pytest.mark.parametrize(
    "subject", ["Żółć " * 30 + "!", "ż" + "a" * 200, "=?utf-8?q?a?=", "word " * 250 + "!"]
)
def test_a_subject_is_read_as_written_and_encoded_words_keep_to_76_columns(subject):
    raw, message = written(subject)
    assert message["Subject"] == subject
    assert max(map(len, raw.split(b"\r\n"))) <= 76


@pytest.mark.parametrize("end", ["", "\n", " \n", "\t\n", " ", "ż\n", "\n.\n", "=\n", "\r\n"])
def test_quoted_printable_keeps_to_76_columns_and_to_crlf(end):
    for length in range(68, 81):
        raw, message = written(text="x" * length + end)
        assert max(map(len, raw.split(b"\r\n"))) <= 76
        assert message.get_content().splitlines() == ("x" * length + end).splitlines()


def test_a_lone_carriage_return_starts_no_line():
    assert written(text="a\rb\n")[1].get_content().splitlines() == ["a b"]


@pytest.mark.parametrize(
    "subject",
    [
        "=?utf-8?q?a=0D=0ABcc:_eve@example.org?=",
        "ż =?utf-8?b?CkJjYzogZXZl?=",
        "a\nBcc: eve",
        "a\n\nb",
    ],
)
def test_a_subject_adds_no_field(subject):
    message = written(subject)[1]
    assert message.keys() == written()[1].keys()
    assert message.get_content().splitlines() == ["Hello."]


def test_ids_links_and_addresses_are_written_as_given():
    parent, link = f"<{'p' * 300}@example.org>", f"<mailto:game@example.org?subject={'s' * 200}>"
    fields = {
        "To": "=?utf-8?q?a=0Ab?=@example.org",
        "Message-ID": f"<{'m' * 100}@example.org>",
        "In-Reply-To": parent,
        "List-Unsubscribe": link,
    }
    date, more = datetime(2027, 1, 1, tzinfo=UTC), {"List-Unsubscribe": link}
    envelope = Envelope("game@example.org", fields["To"], date, fields["Message-ID"], parent, more)
    lines = to_bytes(envelope, Content("Turn", "Hello.", None)).decode().split("\r\n")
    assert {f"{name}: {value}" for name, value in fields.items()} <= set(lines)


def test_pictures_stand_beside_the_html_and_files_beside_the_text():
    picture = Attachment("board.png", "image/png", bytes(range(256)), "board@example.org")
    record = Attachment("game.json", "application/json", b"{}\n")
    text = "From here\n--=_mixed\n"
    envelope = Envelope("game@example.org", "ann@example.org", datetime.now(UTC), "<1@example.org>")
    raw = to_bytes(envelope, Content("Turn", text, "<p>ż</p>", (record,), (picture,)))
    parts = list(email.message_from_bytes(raw, policy=policy.default).walk())
    subtypes = [part.get_content_subtype() for part in parts]
    assert subtypes == ["mixed", "alternative", "plain", "related", "html", "png", "json"]
    assert parts[0]["MIME-Version"] == "1.0" and not any(part.defects for part in parts)
    assert parts[2].get_content().splitlines() == text.splitlines()
    assert (parts[5].get_content(), parts[5]["Content-ID"]) == (picture.data, "<board@example.org>")
    assert (parts[6].get_content(), parts[6].get_filename()) == (record.data, "game.json")
    assert not re.search(rb"\r(?!\n)|(?<!\r)\n", raw)
