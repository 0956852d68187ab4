"""Auto-replies and bounces that lack the standard headers."""

import pytest

from pbem.mail.incoming import read_mail
from tests.mail.helpers import TOKEN
from tests.mail.shapes import SHAPES, mail_of, reply_in

AWAY = "Hello,\n\nI am away until 16 March.\n\nCaptain J. Smith"
OURS = f"Your move [#{TOKEN}]"


def kind(mail):
    return read_mail(bytes(mail)).kind


@pytest.mark.parametrize(
    "subject",
    [
        "Out of Office - Ann Example",
        "Out of the office until 16 March",
        "Out-of-office",
        f"OOO Re: {OURS}",
        "Ann Example is out of office (back 16 March)",
        "Ann Example: Out of office",
        "I am away from my desk",
        f"[Auto-Reply] {OURS}",
        f"Re: {OURS} - Out of Office",
        "Re: Your move (Automatic reply)",
        f"On holiday Re: {OURS}",
        "Annual leave",
        "Vacation reply",
        "Nieobecność w biurze",
        "Jestem na urlopie",
        f"Urlop Re: {OURS}",
        "Poza biurem do 16 marca",
        "Abwesend: Your move",
        "Absence du bureau",
        "Fuera de la oficina",
        "Afwezigheidsbericht",
    ],
)
def test_an_auto_reply_is_known_by_its_subject(subject):
    assert kind(mail_of(AWAY, subject=subject)) == "automatic"


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "text",
    [
        "This is an automatic reply.\nI am away until 16 March.",
        "Thank you for your email.\nI am away until 16 March.\nIf it is urgent, please call Bob.",
        "Hello,\nI am out of the office with limited access to e-mail.",
        "Dzień dobry,\nnie ma mnie do 16 marca.\nW pilnych sprawach proszę o kontakt z biurem.",
    ],
)
def test_an_auto_reply_is_known_by_its_words(text, shape):
    assert kind(reply_in(shape, text)) == "automatic"


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        (f"Re: {OURS}", AWAY),
        (f"Re: {OURS}", "I am out of the office until Monday."),
        (f"Re: {OURS}", "take captain\nI am out of the office with limited access to e-mail."),
        (f"Re: {OURS}", "ok\n\nI am out of the office on Fridays. If it is urgent, call."),
        (f"Re: {OURS}", "Hi,\nok\n\nI am out of the office on Fridays. If it is urgent, call."),
        (f"Re: Out of office: round 2 [#{TOKEN}]", AWAY),
        (f"Odp: Urlop [#{TOKEN}]", AWAY),
        ("Vacation", "away until 16 March"),
        ("Urlop", "nie ma mnie do 16 marca"),
        ("Away next week", "Hi,\nplease pause the game, I am away until 16 March."),
        ("Out of office pirates", "new game\ninvite bob@example.org"),
        ("Holiday", "status"),
    ],
)
def test_a_player_may_write_of_an_absence(subject, text):
    assert kind(mail_of(text, subject=subject)) == "human"


@pytest.mark.parametrize("sender", ["no-reply@mx.example.org", "mail-noreply@example.org"])
@pytest.mark.parametrize("returns_mail", [False, True])
@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Problem z dostarczeniem", "Przykro nam."),
        ("Notice", "bob@example.org: 550 5.1.1 no such user"),
        ("Tilkynning", "<bob@example.org>: 550 User unknown"),
        ("Re: Your move", "Your message to bob@example.org\ncould not be delivered."),
        ("Informacja", "Twoja wiadomość nie została dostarczona."),
        ("Hinweis", "Ihre Nachricht konnte nicht zugestellt werden."),
    ],
)
def test_a_bounce_is_known_whoever_sends_it(subject, text, sender, returns_mail):
    bounce = mail_of(text, sender=sender, subject=subject)
    if returns_mail:
        ours = mail_of("Your move.", sender="game@example.net", subject=OURS)
        ours["Message-ID"] = "<ours@example.net>"
        bounce.add_attachment(ours)
    mail = read_mail(bytes(bounce))
    assert (mail.kind, mail.failed_for_good) == ("bounce", True)
    assert mail.parents == ("<ours@example.net>",) * returns_mail


@pytest.mark.parametrize(
    "text",
    [
        "Back on 5.1.26. Call 550 123 456, or write to bob@example.org.",
        "Your parcel could not be delivered.",
        "We have your message, and will answer it soon.",
    ],
)
def test_not_every_machine_bounces(text):
    assert kind(mail_of(text, sender="no-reply@example.org")) == "automatic"


def test_a_player_may_write_of_a_bounce():
    assert kind(mail_of("My message could not be delivered: 550 5.1.1\ntake captain")) == "human"
