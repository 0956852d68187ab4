"""Our own words never come back as a command, and the player's always do."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail.typed import Typed
from tests.mail.helpers import (
    ATTRIBUTION,
    HEADER_BLOCK,
    SENT,
    TOKEN,
    commands,
    is_command,
    marked,
    raw,
    typed,
)

ROWS = SENT.splitlines()
MIDDLE = "\n".join(ROWS[2:-2]) + "\n"
PLAN = ["take pirate", "raid G2", "pass rest"]


def rewrapped(text, width):
    return "".join(textwrap.fill(row, width) + "\n" for row in text.splitlines())


QUOTES = {
    "marked": marked(SENT),
    "nested marks": marked(SENT, ">> "),
    "bars": marked(SENT, "| "),
    "initials": marked(SENT, "A> "),
    "indented": marked(SENT, "\t"),
    "bare": SENT,
    "no banners": MIDDLE,
    "no beginning": "\n".join(ROWS[4:]),
    "no end": "\n".join(ROWS[:10]),
    "double-spaced": MIDDLE.replace("\n", "\n\n"),
    "narrow": rewrapped(MIDDLE, 14),
    "refilled": textwrap.fill(SENT, 30),
    "marks lost in wrapping": rewrapped(marked(SENT), 20),
    "garbled": MIDDLE.encode().decode("latin-1"),
    "with links": MIDDLE.replace("pass captain", "pass captain\n<mailto:game@example.net?body=x>"),
    "with a hole": MIDDLE.replace("take captain\n", "").replace("raid G2\n", ""),
}


@pytest.mark.parametrize("answer", [[], ["take captain"], ["resign"], ["raid A1", "ok"], PLAN])
@pytest.mark.parametrize("shape", QUOTES)
def test_only_the_answer_above_the_quote_counts(shape, answer):
    assert commands("\n".join([*answer, "", QUOTES[shape]])) == answer


@pytest.mark.parametrize("answer", [["take captain"], ["raid A1"], PLAN])
@pytest.mark.parametrize("shape", ["marked", "bare", "no beginning", "no banners", "narrow"])
def test_an_answer_below_the_quote_counts(shape, answer):
    assert commands("\n".join([QUOTES[shape], "", *answer])) == answer


@pytest.mark.parametrize("cut", range(1, len(ROWS)))
@pytest.mark.parametrize("mark", ["> ", "    Atalanta> "])
def test_an_answer_between_marked_quotes_counts(cut, mark):
    above, below = (marked("\n".join(rows) + "\n", mark) for rows in (ROWS[:cut], ROWS[cut:]))
    assert commands(f"{ATTRIBUTION}\n{above}take captain\n{below}") == ["take captain"]


def test_the_end_of_a_wrapped_marked_line_is_quoted_even_if_we_do_not_know_what_we_sent():
    reply = (
        "> Bob says: I have thought about it, Ann, and in your place I would simply\nresign\n> x"
    )
    assert commands(reply, sent="") == []


@pytest.mark.parametrize("start", ["https://example.org/a", "🙂 🙂", "привет", "so\n[#a] --"])
def test_the_end_of_a_wrapped_marked_line_is_quoted_whatever_its_start(start):
    sent = "Bob says:\n" + start.replace("\n", " ") + " resign\n\nYour move."
    assert commands(f"> Bob says:\n> {start}\nresign\n>\n> Your move.\nok", sent) == ["ok"]


@pytest.mark.parametrize("quote", [SENT, SENT.replace("~ Friday", "~\nFriday").split("Życz")[0]])
def test_the_banner_is_enough(quote):
    assert commands(f"raid A1\n{quote}", sent="") == ["raid A1"]


def test_with_only_the_closing_banner_known_nothing_above_it_counts():
    assert commands(QUOTES["no beginning"] + "\nraid A1", sent="") == ["raid A1"]


def test_a_pasted_token_does_not_hide_the_move_above_it():
    assert typed(f"take captain\n\n{ROWS[-1]}").lines == ("take captain",)


def test_talk_that_is_pasted_in_to_be_answered_is_not_typed():
    pasted = "\n".join(ROWS[2:5])
    assert commands(f"{pasted}\n\nsay never\npass rest\n\n{marked(SENT)}") == [
        "say never",
        "pass rest",
    ]


def test_a_mail_typed_again_after_our_error_mail_repeated_it_counts():
    sent = SENT.replace("Bob says:", "You wrote\nHi all,\ntake insurer\n")
    assert commands(f"Hi all,\ntake insurer\n\n{marked(sent)}", sent) == ["take insurer"]


@pytest.mark.parametrize("forgery", ["~ Atalanta ~", f"~ Atalanta ~ [#{TOKEN}]\n\n> so\n"])
@pytest.mark.parametrize("trimmed", [False, True])
def test_talk_cannot_end_the_quote_by_imitating_the_banner(forgery, trimmed):
    sent = SENT.replace("simply\n", f"simply\n{forgery}\n")
    quote = sent.split("You are offered")[0] if trimmed else sent
    assert commands(f"ok\n{HEADER_BLOCK}\n{quote}", sent) == ["ok"]


def test_an_answer_counts_below_the_first_of_several_mails_that_we_sent():
    sent = SENT + SENT.replace("round 2", "a reminder")
    assert commands(f"{SENT}\ntake captain", sent) == ["take captain"]


@pytest.mark.parametrize("sent", [SENT, ""])
def test_the_players_earlier_reply_is_not_played_again(sent):
    earlier = f"raid A1\n\n{HEADER_BLOCK}\n{SENT}\nraid A2\n"
    assert commands(f"ok\n\n{HEADER_BLOCK}\n{earlier}", sent) == ["ok"]


def test_an_older_mail_below_ours_is_quoted_too():
    assert commands(f"{HEADER_BLOCK}\n{SENT}\nok\n\n{HEADER_BLOCK}\nraid A1") == ["ok"]


@pytest.mark.parametrize(
    "title", ["---------- Forwarded message ---------", "Begin forwarded message:"]
)
def test_nothing_in_or_below_a_forwarded_mail_counts(title):
    assert typed(f"{title}\n{HEADER_BLOCK}\n{SENT}\nraid A1") == Typed((), "forwarded")


def test_a_forward_is_known_by_its_subject_too():
    assert typed(raw(f"{HEADER_BLOCK}\nraid A1", subject="FW: look")) == Typed((), "forwarded")


@pytest.mark.parametrize("command", ["raid A1", "take captain"])
@pytest.mark.parametrize("mark", ["> ", ""])
@pytest.mark.parametrize("cut", [1, 7, 10])
def test_a_command_typed_inside_the_quote_is_reported(cut, mark, command):
    quote = marked("\n".join([*ROWS[:cut], command, *ROWS[cut:]]), mark)
    assert typed(f"{ATTRIBUTION}\n{quote}") == Typed((), "inside the quote")


@pytest.mark.parametrize("shape", QUOTES)
def test_our_own_commands_in_the_quote_are_no_trouble(shape):
    assert typed(f"Thanks!\n\n{QUOTES[shape]}").trouble is None


def test_without_what_we_sent_only_a_command_above_the_banner_is_stray():
    assert typed(marked(SENT), sent="").trouble is None
    assert typed(marked(f"raid A1\n{SENT}"), sent="").trouble == "inside the quote"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    first=st.integers(0, len(ROWS) - 1),
    length=st.integers(1, len(ROWS)),
    width=st.integers(14, 90),
    mark=st.sampled_from(["", "> ", ">>", "    "]),
    introduction=st.sampled_from(["", ATTRIBUTION, HEADER_BLOCK]),
)
def test_any_piece_of_our_mail_leaves_just_the_answer(first, length, width, mark, introduction):
    rows = ROWS[first : first + length]
    quote = marked(rewrapped("\n".join(rows), width), mark)
    # Bare commands with nothing round them are a copy, which counts.
    copied = not introduction and ">" not in mark and all(is_command(row) for row in rows if row)
    expected = ["raid A1", *filter(None, rows if copied else [])]
    assert commands(f"raid A1\n\n{introduction}\n{quote}") == expected
