"""Our mail, a small grammar, and ways to wrap a reply."""

import re
from email.message import EmailMessage
from html import escape

from pbem.mail.incoming import read_mail
from pbem.mail.typed import typed_lines

TOKEN = "bcdfghjkmnpq23"
SENT = f"""\
~ Atalanta ~ Friday pirates, round 2

Bob says:
I have thought about it for a while, Ann, and in your place I would simply
resign

You are offered the captain's role. Answer with one of these:

take captain
pass captain

Or copy this ready plan, which the advisor made for you:

take pirate
raid G2
pass rest

Życzymy pomyślnych wiatrów.

~ Atalanta ~ [#{TOKEN}]
"""
SENT_HTML = "".join(
    "<p>" + escape(paragraph).replace("\n", "<br>") + "</p>"
    for paragraph in SENT.strip().split("\n\n")
)
ATTRIBUTION = "On Tue, 3 Mar 2026 at 09:12, Atalanta <game@example.net> wrote:"
HEADER_BLOCK = (
    "From: Atalanta <game@example.net>\nSent: Tuesday, March 3, 2026 9:12 AM\n"
    "To: Ann\nSubject: Your move\n"
)
_COMMAND = re.compile(r"(take|pass|raid) \w+|resign|ok|biorę kapitana|(say|invite|away) .*", re.I)


def is_command(line):
    return bool(_COMMAND.fullmatch(line))


def marked(text, mark="> "):
    return "".join(mark + line for line in text.splitlines(keepends=True))


def raw(body="take captain\n", *fields, sender="Ann <ann@example.org>", subject="Re: Your move"):
    head = "\n".join([f"From: {sender}", f"Subject: {subject}", *fields, "", ""]).encode()
    return head + (body if isinstance(body, bytes) else body.encode())


def html(source):
    return raw(source, "Content-Type: text/html; charset=utf-8")


def message(text="take captain\n"):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ann@example.org", "Re: Your move"
    mail.set_content(text)
    return mail


def multipart(media_type, *parts, fields=(), **envelope):
    body = "".join(f"--edge\n{part}\n" for part in parts) + "--edge--\n"
    return raw(body, f"Content-Type: {media_type}; boundary=edge", *fields, **envelope)


def typed(reply, sent=SENT):
    """Return what was typed in `reply`, which is a whole mail or the plain text of one."""
    mail = read_mail(raw(reply) if isinstance(reply, str) else bytes(reply))
    return typed_lines(mail, sent, is_command)


def commands(reply, sent=SENT):
    return [line for line in typed(reply, sent).lines if is_command(line)]
