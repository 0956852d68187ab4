"""Typed text that looks like the start of a quote, and quoted text that looks typed."""

import pytest

from tests.mail.helpers import ATTRIBUTION, SENT, SENT_HTML
from tests.mail.shapes import SHAPES, lines_of, mail_of, reply_in

HEADER = "<b>From:</b> Atalanta<br><b>Sent:</b> 03 March 2026 09:12<br><b>To:</b> Ann"
TALK = "Bob says: I have had it with these pirates and after one more raid like that I will"


@pytest.mark.parametrize("sent", [SENT, ""], ids=["known", "unknown"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "line",
    [
        "Same route as I wrote:",
        "As Bob wrote:",
        "Here is what the advisor wrote:",
        "Yesterday at 10:30 Bob wrote:",
        "On 3 March 2026 I wrote:",
        "As I wrote to bob@example.org:",
        "Orders for 6.03.2026, 18:00:",
        "Tak jak Marek napisał:",
        "Trasa, o której Basia pisze:",
        "Wie ich schon schrieb:",
        "----- if I get it -----",
        "===== ROUND 2 =====",
        "_____ jeśli dostanę _____",
        "--- my original plan ---",
        "-- message for the table --",
        "----- Original plan -----",
        "--- what Bob wrote ---",
        "From: the Gulf\nTo: Africa",
    ],
)
def test_a_players_own_heading_hides_nothing(line, shape, sent):
    text = f"take captain\n{line}\nsail G2 hide A1"
    assert lines_of(reply_in(shape, text), sent) == text.split("\n")


@pytest.mark.parametrize("quote", ["> resign", "Feladó: A\nElküldve: 2026. 3. 3. 9:12\nCímzett: B"])
def test_an_unknown_title_counts_above_a_quote(quote):
    assert lines_of(mail_of(f"ok\n\n----- Upprunalegt skeyti -----\n{quote}")) == ["ok"]


@pytest.mark.parametrize(
    "container",
    [
        'id="mail-editor-reference-message-container"',
        'id="OLK_SRC_BODY_SECTION"',
        "class=yahoo_quoted",
    ],
)
@pytest.mark.parametrize("answer", ["take captain", "Cześć,<br>biorę kapitana", "Captain"])
@pytest.mark.parametrize(
    "quote",
    [
        f'<hr><div id="divRplyFwdMsg">{HEADER}</div><p>resign</p>',
        f"<div>{HEADER}</div>{SENT_HTML}",
        f"<blockquote>{SENT_HTML}</blockquote>",
    ],
    ids=["outlook web", "outlook mac", "marked"],
)
def test_an_answer_typed_into_the_quotes_element_counts(container, answer, quote):
    reply = mail_of(page=f"<div {container}><div>{answer}</div>{quote}</div>")
    assert lines_of(reply) == answer.split("<br>")


@pytest.mark.parametrize("sent", ["", SENT], ids=["unknown", "another mail"])
@pytest.mark.parametrize(
    "quote",
    [
        f"> {TALK}\nresign\n>\n> Your move.",
        f">> {TALK}\nresign\n>> Your move.",
        f"> {TALK}\nresign",
        f"> {TALK}\nresign\n\n> Your move.",
        f"> {TALK[:56]}\nresign\n> Your move.",
        f"> {TALK}\n{TALK}\nresign\n> Your move.",
        "> Basia mówi: mam już dość tych piratów i po następnym takim napadzie\nrezygnuję\n>",
    ],
)
def test_the_end_of_a_long_quoted_line_is_quoted(quote, sent):
    assert lines_of(mail_of(f"take captain\n\n{ATTRIBUTION}\n{quote}"), sent) == ["take captain"]


@pytest.mark.parametrize("above", [f"{TALK} go.", "pass captain"])
def test_an_answer_right_under_a_finished_quoted_line_counts(above):
    assert lines_of(mail_of(f"ok\n> {above}\nraid G1\n> Your move.")) == ["ok", "raid G1"]
