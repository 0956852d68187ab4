"""How each client sets off the quote. The shapes are written from memory, not captured."""

import pytest

from tests.mail.helpers import (
    ATTRIBUTION,
    HEADER_BLOCK,
    SENT,
    SENT_HTML,
    html,
    marked,
    message,
    typed,
)

INTRODUCTIONS = {
    "gmail": ATTRIBUTION,
    "gmail, wrapped": "On Tue, Mar 3, 2026 at 9:12\u202fAM Atalanta <\ngame@example.net> wrote:",
    "gmail, verb wrapped": "On Tue, Mar 3, 2026 at 9:12 AM Atalanta <game@example.net>\nwrote:",
    "gmail, bracket wrapped": "On Tue, Mar 3, 2026 at 9:12 AM Atalanta <game@example.net\n> wrote:",
    "gmail, polish": "wt., 3 mar 2026 o 09:12 Atalanta <game@example.net> napisał(a):",
    "gmail, german": "Atalanta <game@example.net> schrieb am Di., 3. März\n2026, 09:12:",
    "gmail, japanese": "2026年3月3日(火) 9:12 Atalanta <game@example.net>:",
    "gmail, greek": "Στις Τρί 3 Μαρ 2026 στις 9:12 π.μ., ο/η Atalanta <game@example.net>\nέγραψε:",
    "apple, polish": "Wiadomość napisana przez Atalanta <game@example.net> w dniu 3.03.2026, "
    "o godz. 09:12:",
    "thunderbird": "On 3/3/26 09:12, Atalanta wrote:",
    "thunderbird, polish": "W dniu 3.03.2026 o 09:12, Atalanta pisze:",
    "mutt": "* Atalanta <game@example.net> [2026-03-03 09:12]:",
    "gnus": "Atalanta <game@example.net> writes:",
    "name only": "Atalanta wrote:",
    "k-9": "On March 3, 2026 9:12:00 AM GMT+01:00, Atalanta <game@example.net> wrote:",
    "roundcube": "W dniu 2026-03-03 09:12, Atalanta napisał(a):",
    "proton": "Sent with Proton Mail secure email.\n\n------- Original Message -------\n"
    + ATTRIBUTION,
    "tuta": "Mar 3, 2026, 09:12 by game@example.net:",
    "zoho": "---- On Tue, 03 Mar 2026 09:12:00 +0100 Atalanta <game@example.net> wrote ---",
    "wp": "Dnia 03 marca 2026 09:12 Atalanta < game@example.net > napisał(a):",
    "onet": "W dniu 2026-03-03 09:12:00 użytkownik Atalanta <game@example.net> napisał:",
    "interia": 'Temat: Twój ruch\nData: 2026-03-03 9:12\nNadawca: "Atalanta" <game@example.net>\n'
    "Adresat: ann@example.org;",
    "gmx": 'Gesendet: Dienstag, 03. März 2026 um 09:12 Uhr\nVon: "Atalanta" <game@example.net>\n'
    "An: ann@example.org\nBetreff: Dein Zug",
    "outlook": f"{'_' * 32}\n{HEADER_BLOCK}",
    "outlook, double-spaced": HEADER_BLOCK.replace("\n", "\n\n"),
    "outlook, hungarian": "Feladó: Atalanta\nElküldve: 2026. március 3., kedd 9:12\nCímzett: Ann\n"
    "Tárgy: Te jössz",
    "outlook, korean": "보낸 사람: Atalanta\n보낸 날짜: 2026년 3월 3일 화요일 오전 9:12\n"
    "받는 사람: Ann",
    "samsung": "Sent from my Galaxy\n-------- Original message --------From: Atalanta "
    "<game@example.net> Date: 03/03/2026 09:12 (GMT+01:00) To: Ann Subject: Your move",
    "groupwise": ">>> Atalanta <game@example.net> 3/3/2026 9:12 AM >>>",
    "unknown title": "-----Alkuperäinen viesti-----",
}
HEADER_HTML = "<b>From:</b> Atalanta<br><b>Sent:</b> 03 March 2026 09:12<br><b>To:</b> Ann"
PAGES = {
    "gmail": '<div dir="ltr">take captain<div>raid G1</div></div><br><div class="gmail_quote">'
    '<div class="gmail_attr">{on}<br></div><blockquote class="gmail_quote">{ours}</blockquote>'
    "</div>",
    "gmail, signed": '<div>take captain<br>raid G1<div class="gmail_signature">resign</div></div>'
    "<blockquote>{ours}</blockquote>",
    "gmail, inline": '<div class="gmail_quote">{on}<blockquote>{ours}</blockquote>'
    "<div>take captain</div><div>raid G1</div></div>",
    "outlook desktop": "<head><style>p {{margin: 0}}</style><!--[if mso]><xml>x</xml><![endif]-->"
    "</head><p class=MsoNormal><span>take\r\ncaptain<o:p></o:p></span></p><p class=MsoNormal>raid "
    "G1</p><div style='border-top:solid'><p class=MsoNormal>{block}</p></div>{ours}",
    "outlook web": '<div>take&nbsp;captain</div><div>raid G1</div><div id="appendonsend"></div><hr>'
    '<div id="divRplyFwdMsg">{block}<div>&nbsp;</div></div><div>{ours}</div>',
    "outlook mobile": '<div>take captain</div><div>raid G1</div><div>Get <a href="https://x.test">'
    'Outlook for iOS</a></div><hr><div id="divRplyFwdMsg">{block}</div>{ours}',
    "apple": 'take captain<div>raid G1<br><div><br><blockquote type="cite"><div>{on}</div>{ours}'
    "</blockquote></div></div>",
    "yahoo": '<div>take captain</div><div>raid G1</div><div class="ydp1yahoo_quoted">{ours}</div>',
    "thunderbird": '<div class="moz-cite-prefix">{on}<br></div><blockquote type="cite">{ours}'
    '</blockquote>take captain<br>raid G1<pre class="moz-signature">-- \nresign</pre>',
    "proton": '<div>take captain</div><div>raid G1</div><div class="protonmail_quote">{on}<br>'
    '<blockquote class="protonmail_quote">{ours}</blockquote></div>',
    "gmx": '<div>take captain</div><div>raid G1</div><div name="quote">{ours}</div>',
    "samsung": "<div>take captain</div><div>raid G1</div><div>-------- Original message --------"
    "</div><div>From: Atalanta </div><div>Date: 3/3/26 09:12</div>{ours}",
    "gmail, indented": '<blockquote style="margin:0 0 0 40px;border:none">take captain<br>raid G1'
    "</blockquote><blockquote>{ours}</blockquote>",
    "typed into the signature": '<div id="Signature">take captain<br>raid G1</div>'
    "<blockquote>{ours}</blockquote>",
    "line separator": "take captain\u2028raid G1<blockquote>a\u2028resign{ours}</blockquote>",
    "preformatted": '<div style="white-space: pre-wrap">take captain\nraid G1\n\n&gt; resign</div>',
    "struck out": "<div><s>pass captain</s></div>take <b>cap</b>tain<br>raid G1",
    "hidden": '<div style="display:none"><p>resign</p></div>take captain<br>raid G1',
    "bracket in an attribute": '<div title="a>resign">take captain</div>raid G1',
}
NO_BANNERS = "Your move.\n\npass captain\n\nresign\n"


@pytest.mark.parametrize("quote", [NO_BANNERS, marked(NO_BANNERS)], ids=["bare", "marked"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"], ids=["close", "apart"])
@pytest.mark.parametrize("client", INTRODUCTIONS)
def test_an_introduction_alone_sets_off_the_quote(client, gap, quote):
    reply = f"say hello\nto all{gap}{INTRODUCTIONS[client]}\n\n{quote}"
    assert typed(reply, sent="").lines == ("say hello", "to all")


@pytest.mark.parametrize("sent", [SENT, ""], ids=["known", "unknown"])
@pytest.mark.parametrize("quote", [SENT, marked(SENT)], ids=["bare", "marked"])
@pytest.mark.parametrize("client", INTRODUCTIONS)
def test_an_answer_below_our_whole_mail_counts(client, quote, sent):
    assert typed(f"{INTRODUCTIONS[client]}\n\n{quote}\ntake captain\n", sent).lines == (
        "take captain",
    )


@pytest.mark.parametrize(("ours", "sent"), [(SENT_HTML, SENT), ("<p>resign</p>", "")])
@pytest.mark.parametrize("client", PAGES)
def test_html_gives_the_lines_that_the_writer_saw(client, ours, sent):
    page = PAGES[client].format(on=ATTRIBUTION, block=HEADER_HTML, ours=ours)
    assert typed(html(page), sent).lines == ("take captain", "raid G1")


def both(text, page):
    mail = message(text)
    mail.add_alternative(page, subtype="html")
    return mail


def test_html_mends_lines_that_the_plain_text_ran_together():
    reply = both("take captainraid G1", "<div>take captain</div><div>raid G1</div>")
    assert typed(reply).lines == ("take captain", "raid G1")


def test_html_mends_talk_that_the_plain_text_broke_before_a_command():
    reply = both("say Bob, you should\nresign", "<div>say Bob, you should resign</div>")
    assert typed(reply).lines == ("say Bob, you should resign",)


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("", "take captain"),
        ("This mail needs an HTML viewer.", "take captain"),
        ("take captain", "<br>"),
        ("take captain", "Scanned for viruses"),
    ],
)
def test_of_two_versions_that_differ_the_one_with_a_command_counts(text, page):
    assert typed(both(text, page)).lines == ("take captain",)


def test_a_short_answer_does_not_let_the_plain_text_hide_that_the_rest_is_quoted():
    reply = both("hm\n[logo]\nresign", "hm<blockquote><img alt=logo><p>resign</p></blockquote>")
    assert typed(reply, sent="").lines == ("hm",)


@pytest.mark.parametrize(
    "ending",
    [
        "\n-- \nAnn\nresign",
        "\n\nSent from my iPhone\nresign",
        "Sent from my Galaxy",
        " Sent from Yahoo Mail for iPhone",
        "Wysłane z telefonu Samsung-------- Oryginalna wiadomość --------Od: Atalanta\nresign",
        "\nWysłano z aplikacji Onet Poczta",
        "\nGet Outlook for Android<https://outlook.test>",
        f" {ATTRIBUTION} Your move.\nresign",
        "\n[image: boat.png]",
        "Am 03.03.2026 09:12 schrieb Atalanta <game@example.net>:\nresign",
        "---- On Tue, 03 Mar 2026 09:12:00 +0100 game@example.net wrote ----\nresign",
        "From: Atalanta <game@example.net> Sent: 3 March 2026 To: Ann\nresign",
        pytest.param(SENT, id="our mail"),
        " [mailto:game@example.net?body=take%20captain]",
        " (mailto:game@example.net?body=take%20captain)",
    ],
)
def test_what_a_client_adds_is_dropped(ending):
    assert typed(f"take captain{ending}", sent="").lines == ("take captain",)


def test_an_answer_below_the_phones_line_counts():
    assert typed(f"\nSent from my iPhone\ntake captain\n{marked(SENT)}").lines == ("take captain",)


def test_a_signature_above_the_quote_does_not_take_an_answer_below_it():
    assert typed(f"-- \nAnn\n\n{marked(SENT)}\ntake captain").lines == ("take captain",)


@pytest.mark.parametrize("signature", ["Ann<br>resign", "-- <br>resign"])
def test_a_signature_alone_is_not_an_answer(signature):
    assert typed(html(f'<div class="gmail_signature">{signature}</div>')).lines == ()


def test_outlooks_link_targets_are_dropped():
    reply = "invite bob@example.org<mailto:bob@example.org>, Cat <cat@example.org>"
    assert typed(reply).lines == ("invite bob@example.org, Cat <cat@example.org>",)


@pytest.mark.parametrize(
    "line",
    [
        "My move:",
        "--- my plan ---",
        "say On 3 March 2026 at 09:12 Bob wrote:",
        "Plan: simple\nReason: none",
        "title: Friday\nplayers: bob@example.org\ndeadline: 24h",
        "I sent from my office what you asked for",
    ],
)
def test_what_only_resembles_an_introduction_is_typed(line):
    assert typed(f"{line}\ntake captain").lines == (*line.split("\n"), "take captain")
