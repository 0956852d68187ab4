"""Senders, ids, tokens and the fingerprint."""

import pytest

from pbem.mail.incoming import Correspondent, read_mail
from tests.mail.helpers import SENT, SENT_HTML, TOKEN, html, marked, raw

DATE = "Date: Tue, 3 Mar 2026 10:00:00 +0100"


@pytest.mark.parametrize(
    ("field", "name"),
    [
        ("ANN@Example.org", ""),
        ("ann@example.org (Ann N.)", "Ann N."),
        ('"Nowak, \\"Ann\\"" <ann@example.org>', 'Nowak, "Ann"'),
        ("Nowak, Ann <ann@example.org>", "Nowak, Ann"),
        ("=?iso-8859-2?Q?=A3ucja,_N?=\n <ann@example.org>", "Łucja, N"),
        ("van der Berg, Ann J. [ACME] <ann@example.org>", "van der Berg, Ann J. [ACME]"),
        ("Nowak, Ann (HR) <ann@example.org>", "Nowak, Ann"),
        ("Ann@example.org <ann@example.org>", "Ann@example.org"),
        ("ann@example.com <ann@example.org>", "ann@example.com"),
        ("Ann @ home <ann@example.org>", "Ann @ home"),
        ("=?utf-7?q?+2AA-?= <ann@example.org>", "=?utf-7?q?+2AA-?="),
        ("Łucja <ann@example.org>", "Łucja"),
        ("=?utf-8?q?Ann=0D=0ABcc:_x?= <ann@example.org>", "Ann Bcc: x"),
        ('"Bob <bob@example.org>" <ann@example.org>', "Bob <bob@example.org>"),
        ("=?utf-8?q?<bob@example.org>?= <ann@example.org>", "<bob@example.org>"),
    ],
)
def test_the_sender(field, name):
    assert read_mail(raw(sender=field)).sender == Correspondent("ann@example.org", name)


@pytest.mark.parametrize(
    "field",
    [
        "",
        "a@",
        "<>",
        "ann@example.org, bob@example.org",
        "ann@example.org, Bob <bob@example.org>",
        "<ann@example.org> <bob@example.org>",
        "ann@example.org\nFrom: ann@example.org",
        "ann@example.org: bob@example.org",
        "=?utf-8?q?ann@example.org?=",
        pytest.param("(" * 4_000, id="comments"),
        pytest.param("a:" * 2_000, id="groups"),
    ],
)
def test_a_doubtful_sender_is_nobody(field):
    assert read_mail(raw(sender=field)).sender is None


def test_recipients():
    fields = "To: Crew: a@example.org, broken@;, B <b@example.org>", "Cc: A@example.org; c@x.test"
    found = [(each.address, each.name) for each in read_mail(raw("", *fields)).recipients]
    assert found == [("a@example.org", ""), ("b@example.org", "B"), ("c@x.test", "")]


def test_a_recipients_name_may_hold_a_comma():
    mail = read_mail(raw("", 'To: a@x.test, Nowak, Bob <b@x.test>, "Cat, <c>" <c@x.test>'))
    assert [each.name for each in mail.recipients] == ["", "Nowak, Bob", "Cat, <c>"]


@pytest.mark.parametrize("start", [b"\xef\xbb\xbf", b"X-Note: folded without\nan indent\n"])
def test_a_malformed_start_of_the_header_hides_no_field(start):
    mail = read_mail(start + raw("ok"))
    assert (mail.sender.address, mail.subject) == ("ann@example.org", "Re: Your move")


@pytest.mark.parametrize(
    "word", ["=?\1?b?A?=", "=?utf-7?q?+2AA-?=", "=?idna?q?=FF?=", "=?hex?q?a?="]
)
def test_a_malformed_encoded_word_hides_no_token(word):
    assert read_mail(raw(subject=f"{word} [#{TOKEN}]")).subject_tokens == (TOKEN,)


def test_a_subject_split_in_a_letter_and_in_its_token():
    subject = f"Re: =?utf-8?q?Tw=C3?=\n =?utf-8?q?=B3j_[#{TOKEN[:5]}?= =?UTF-8?Q?{TOKEN[5:]}]?="
    mail = read_mail(raw(subject=subject))
    assert (mail.subject, mail.subject_tokens) == (f"Re: Twój [#{TOKEN}]", (TOKEN,))


@pytest.mark.parametrize("reply", [raw(marked(SENT)), html(f"<blockquote>{SENT_HTML}")])
def test_a_token_is_found_in_the_quote(reply):
    assert read_mail(reply).body_tokens == (TOKEN,)


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("<a.b+c=d@example.org> (by me)", "<a.b+c=d@example.org>"),
        ("a@example.org", "<a@example.org>"),
        ("<[x@y]>", None),
        ("<a b@example.org>", None),
        ("<ż@example.org>", None),
        ("<=?utf-8?q?=0A?=@example.org>", None),
    ],
)
def test_only_a_safe_message_id_is_kept(field, expected):
    assert read_mail(raw("", f"Message-ID: {field}")).message_id == expected


def test_parents_are_nearest_first():
    mail = read_mail(raw("", "References: <1@x>\n <2@x><3@x> junk", "In-Reply-To: <3@x>"))
    assert mail.parents == ("<3@x>", "<2@x>", "<1@x>")


def test_authentication_results_are_topmost_first():
    fields = "Authentication-Results: mx;\n dkim=fail", "authentication-results: other; none"
    assert read_mail(raw("", *fields)).trace == ("mx; dkim=fail", "other; none")


def same(one, other):
    return read_mail(one).fingerprint == read_mail(other).fingerprint


def test_a_fingerprint_is_the_one_that_databases_already_hold():
    mail = raw("pass\n", "Message-ID: <1@x>", DATE, subject="Twój\n ruch")
    assert read_mail(mail).fingerprint == (
        "5160e9f3b7df926b5d156e9b4d62af03e4f5466a9c69882de019f01298928355"
    )


def test_a_second_delivery_has_the_same_fingerprint():
    mail = raw("pass\n", "Message-ID: <1@x>", DATE)
    assert same(mail, (b"Received: by other\n" + mail).replace(b"\n", b"\r\n"))


@pytest.mark.parametrize("change", [(b"pass", b"take"), (b"10:00", b"10:01"), (b"Your", b"A")])
def test_a_reused_message_id_does_not_make_two_mails_one(change):
    mail = raw("pass\n", "Message-ID: <1@x>", DATE)
    assert not same(mail, mail.replace(*change))


def test_with_no_id_and_no_date_every_byte_counts():
    assert not same(raw("pass", "Received: at 1"), raw("pass", "Received: at 2"))
