"""Charsets, MIME and the limits."""

import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail import limits
from pbem.mail.incoming import read_mail
from pbem.mail.typed import Typed
from tests.mail.helpers import (
    ATTRIBUTION,
    HEADER_BLOCK,
    SENT,
    SENT_HTML,
    html,
    marked,
    message,
    multipart,
    raw,
    typed,
)

MOVE = Typed(("take captain",))
POLISH = "Cześć, ładuję ropę i biorę żółtą łódź stąd"


def in_charset(text, charset, label):
    fields = f"Content-Type: text/plain; charset={label}", "Content-Transfer-Encoding: base64"
    return raw(base64.encodebytes(text.encode(charset)), *fields)


@pytest.mark.parametrize("text", [POLISH, "biorę kapitana"])
@pytest.mark.parametrize(
    "label",
    ["us-ascii", "iso-8859-1", "ISO-8859-2", "windows-1250", "utf-8", "utf-16", "hex", '""'],
)
@pytest.mark.parametrize(
    "charset", ["utf-8", "utf-8-sig", "iso-8859-2", "cp1250", "utf-16", "utf-16-le", "utf-16-be"]
)
def test_polish_is_read_whatever_the_label(charset, label, text):
    assert typed(in_charset(text, charset, label)).lines == (text,)


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        ("say même être", "iso-8859-1"),
        ("say España, £5", "iso-8859-1"),
        ("say привет", "koi8-r"),
        ("say こんにちは", "iso-2022-jp"),
        ("say 你好", "gb2312"),
        ("biorę kapitana", "utf-7"),
    ],
)
def test_a_true_label_is_believed(text, charset):
    assert typed(in_charset(text, charset, charset)).lines == (text,)


def test_a_bad_byte_does_not_spoil_utf8():
    assert typed(raw(POLISH.encode() + b"\n\xa9 ACME")).lines[0] == POLISH


def test_invisible_characters_go_and_an_emoji_stays_whole():
    reply = "\u200eta\u200dke\xa0 cap\xadtain\u200b\x1b\n\n\n\nsay 🏴\u200d☠️"
    assert typed(reply).lines == ("take captain", "", "say 🏴\u200d☠️")


@pytest.mark.parametrize(
    ("parameters", "text", "lines"),
    [
        ("", "take \ncaptain", ("take", "captain")),
        ("; format=flowed", "take \ncaptain \n\nok", ("take captain", "", "ok")),
        ("; format=flowed; DelSp=Yes", "take  \ncap \ntain", ("take captain",)),
        ("; format=flowed", "> Bob says \ntake captain\n-- \nresign", ("take captain",)),
    ],
)
def test_flowed_text(parameters, text, lines):
    assert typed(raw(text, f"Content-Type: text/plain{parameters}"), sent="").lines == lines


@pytest.mark.parametrize("data", ["dGFrZSBjYXB0YWlu", "dGFrZQ==\nIGNhcHRhaW4", "dGFrZSBjYXB0YWluC"])
def test_damaged_base64(data):
    assert typed(raw(data, "Content-Transfer-Encoding: BASE64")) == MOVE


def test_clearsigned_text():
    reply = (
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\ntake captain\n- -- \nresign\n"
        "-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----\n"
    )
    assert typed(reply) == MOVE


@pytest.mark.parametrize(
    "other",
    [
        "Content-Disposition: attachment\n\nresign",
        "Content-Disposition: inline; filename*=utf-8''a.txt\n\nresign",
        'Content-Type: text/plain; name="a.txt"\n\nresign',
        "Content-Type: message/rfc822\n\nFrom: bob@example.org\n\nresign",
        "Content-Type: application/pkcs7-signature\n\nresign",
        "Content-Type: text/calendar\n\nresign",
    ],
)
def test_an_attachment_is_not_typed(other):
    assert typed(multipart("multipart/mixed", other, "\ntake captain")) == MOVE


@pytest.mark.parametrize("kind", ["mixed", "related"])
def test_text_split_round_a_picture(kind):
    parts = "\nHi", "Content-Type: image/png\n\nA", "\ntake captain"
    assert typed(multipart(f"multipart/{kind}", *parts)).lines == ("Hi", "take captain")


def test_a_file_that_the_html_refers_to_is_not_typed():
    parts = "\ntake captain", "Content-ID: <a@x>\n\nresign"
    assert typed(multipart("multipart/related", *parts)) == MOVE


def smime(kind, content):
    ber = bytes.fromhex(f"3080 06092a864886f70d0107{kind} a080 3080 020101 3100 3080")
    ber += bytes.fromhex("06092a864886f70d010701") + content
    fields = "Content-Type: application/pkcs7-mime; name=smime.p7m"
    return raw(base64.encodebytes(ber), fields, 'Content-Transfer-Encoding: "base64"')


@pytest.mark.parametrize(
    "content",
    [
        b"\xa0\x11\x04\x82\x00\x0d\ntake captain\xa0\x03\x04\x01x",
        b"\xa0\x80\x24\x80\x04\x05\ntake\x04\x08 captain\0\0\x04\x01x",
    ],
    ids=["whole", "in pieces"],
)
def test_smime_is_opened_if_it_is_only_signed(content):
    assert typed(smime("02", content)) == MOVE
    assert typed(smime("03", content)) == Typed((), "encrypted")


def test_a_mail_that_is_cut_short_is_read():
    assert typed(multipart("multipart/mixed", "\ntake captain").removesuffix(b"--edge--\n")) == MOVE


@pytest.mark.parametrize(
    ("reply", "trouble"),
    [
        (multipart("multipart/encrypted", "\nresign"), "encrypted"),
        (raw("AAAA", "Content-Type: application/pkcs7-mime"), "encrypted"),
        (raw("-----BEGIN PGP MESSAGE-----\n\nAAAA\n-----END PGP MESSAGE-----"), "encrypted"),
        (multipart("multipart/mixed", "\n", "Content-Type: application/ms-tnef\n\nA"), "winmail"),
        (multipart("multipart/mixed", "Content-Type: message/rfc822\n\n\nresign"), "forwarded"),
        (multipart("multipart/mixed", "\n", "Content-Type: image/png\n\nA"), "attachment only"),
        (raw("resign", "Content-Type: multipart/mixed; boundary=lost"), "too complex"),
        (raw(""), None),
    ],
)
def test_why_there_is_nothing_to_read(reply, trouble):
    assert typed(reply) == Typed((), trouble)


def nested(depth):
    levels = (f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(depth))
    return f"From: ann@example.org\n{''.join(levels)}\ntake captain".encode()


def test_the_limit_of_depth():
    assert typed(nested(limits.MIME_DEPTH)) == MOVE
    assert typed(nested(limits.MIME_DEPTH + 1)) == Typed((), "too complex")


@pytest.mark.parametrize(
    ("make", "trouble"),
    [
        (lambda: nested(5_000), "too complex"),
        (lambda: multipart("multipart/mixed", *["\nok"] * limits.MIME_PARTS), "too complex"),
        (lambda: raw("ok", "X-Padding: " + "x" * limits.HEADER_BYTES), "too complex"),
        (lambda: raw("ok\n> " + "x" * limits.TEXT_BYTES), "too long"),
        (lambda: raw("ok\n" + ">\n" * limits.LINES), "too long"),
        (lambda: html("ok" + "<br>" * (limits.LINES + 1)), "too long"),
        (lambda: html("ok" + "</b>" * (limits.HTML_TAGS + 2)), "too long"),
        (lambda: raw("ok\n" * (limits.TYPED_LINES + 1)), "too long"),
        (lambda: raw("ok\n" + "x" * (limits.TYPED_LINE_CHARACTERS + 1)), "too long"),
    ],
)
def test_past_a_limit_nothing_is_typed_but_the_sender_can_be_told(make, trouble):
    reply = make()
    assert typed(reply) == Typed((), trouble)
    assert read_mail(reply).sender.address == "ann@example.org"


def test_a_photo_beside_a_move():
    photo = "Content-Type: image/jpeg\nContent-Transfer-Encoding: base64\n\n"
    photo += ("A" * 76 + "\n") * 450_000
    assert typed(multipart("multipart/mixed", photo, "\ntake captain")) == MOVE


def test_a_photo_inside_the_html():
    photo = "A" * (2 * limits.TEXT_BYTES)
    assert typed(html(f'<img src="data:image/jpeg;base64,{photo}">take captain')) == MOVE


def test_the_plain_text_stands_in_for_html_that_is_too_long():
    reply = message()
    reply.add_alternative("<br>\n" * (limits.LINES + 1), subtype="html")
    assert typed(reply) == MOVE


def test_a_long_thread():
    assert typed("take captain\n" + f"{HEADER_BLOCK}\n{SENT}\n" * 200) == MOVE


def test_deep_html_and_a_huge_character_reference():
    assert typed(html("<div>" * 5_000 + "take captain&#" + "9" * 5_000 + ";")) == MOVE


def whole_reply():
    reply = message(f"take captain\n\n{ATTRIBUTION}\n{marked(SENT)}")
    reply["To"] = "Żaneta (home) <z@example.org>, Friends: bob@example.org;"
    reply.add_alternative(f"take captain<blockquote>{SENT_HTML}</blockquote>", subtype="html")
    reply.set_boundary("edge")
    return bytes(reply)


WHOLE = whole_reply()
SCRAPS = st.binary(max_size=8) | st.sampled_from(
    [
        *(
            b"\n",
            b"\n\n",
            b"\r",
            b"\0",
            b"(",
            b'"',
            b"<",
            b"<!--",
            b"=?utf-7?q?+2AA-?=",
            b"=?\0?b?A?=",
        ),
        *(b"\n--edge\n", b"\nContent-Transfer-Encoding: base64\n", b"\nX-Failed-Recipients: a\n"),
        *(b"\nContent-Type: message/rfc822\n", b"; format=flowed", b"\n~ Atalanta ~\n"),
    ]
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(WHOLE)), st.integers(0, 40), SCRAPS), max_size=6))
def test_a_damaged_mail_gives_tidy_text_and_never_raises(edits):
    data = WHOLE
    for place, removed, scrap in edits:
        data = data[:place] + scrap + data[place + removed :]
    mail = read_mail(data)
    for text in (mail.subject, *(each.name for each in mail.recipients), *typed(data).lines):
        assert text == text.encode().decode().strip()
        assert not set(text) & set("\0\r\n\x1b")
