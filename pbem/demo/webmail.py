"""The web demo's pages, made from the player's Maildir. Mails are numbered from 1."""

import base64
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from selectolax.lexbor import LexborHTMLParser

from pbem.demo.client import Received
from pbem.demo.sandbox import PLAYER, Sandbox
from pbem.language.phrase import Phrase, say
from pbem.mail.headers import decode_words
from pbem.mail.mime import parse_headers
from pbem.render.translator import Translator


class NotFound(Exception):
    pass


@dataclass(frozen=True)
class Row:
    number: int
    about: str
    headline: str
    is_new: bool


class Webmail:
    def __init__(self, sandbox: Sandbox, language: str) -> None:
        self.sandbox, self._me = sandbox, sandbox.client(PLAYER)
        sandbox.start_or_resume(self._me, language)
        translator = Translator(language)

        def worded(value: Any) -> Any:
            return translator(value) if isinstance(value, Phrase) else value

        environment = Environment(
            loader=PackageLoader("pbem_templates", "web"),
            autoescape=True,
            undefined=StrictUndefined,
            finalize=worded,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        shared = {"say": say, "language": language, "me": self._me}
        self.elsewhere = environment.get_template("elsewhere.jinja").render(shared)
        self._page = environment.get_template("page.jinja", globals=shared)

    @property
    def newest(self) -> int:
        return len(self._me.listing())

    def page(self, root: str, number: int, view: str) -> str:
        """Render the inbox with one mail open.

        `view` may be `text`, `list`, `unanswered` or `waited`.
        """
        mail = self._mail(number)
        rows = [self._row(n, file) for n, file in enumerate(self._me.listing(), 1)]
        shown = {"mail": mail, "rows": rows[::-1], "view": view, "now": self.sandbox.clock()}
        return self._page.render(shown, root=root, number=number)

    def wait(self) -> int | None:
        """Let days go by until a mail comes, and return its number."""
        before = self.newest
        self.sandbox.wait_for_mail(self._me)
        return self.newest if self.newest > before else None

    def html(self, root: str, number: int) -> str:
        """Return the mail's HTML, with pictures inlined and buttons linked to the reply box."""
        mail = self._mail(number)
        tree = LexborHTMLParser(mail.body("html"))
        parts = {str(part["Content-ID"]).strip("<>"): part for part in mail.message.walk()}
        for image in tree.css('img[src^="cid:"]'):
            if part := parts.get(unquote(str(image.attrs["src"]).removeprefix("cid:"))):
                data = base64.b64encode(part.get_content()).decode()
                image.attrs["src"] = f"data:{part.get_content_type()};base64,{data}"
        for link in tree.css('a[href^="mailto:"]'):
            # In a mailto: link a plus is a plus.
            fields = parse_qsl(str(link.attrs["href"]).partition("?")[2].replace("+", "%2B"))
            # Only the fragment differs from the page's address, so the page stays where it is.
            link.attrs["href"] = f"{root}/mail/{number}#{urlencode(fields)}"
            link.attrs["target"] = "_top"
        return tree.html or ""

    def attachment(self, number: int, place: int) -> tuple[str, bytes]:
        parts = self._mail(number).files
        if not 1 <= place <= len(parts):
            raise NotFound
        data = parts[place - 1].get_payload(decode=True)
        assert isinstance(data, bytes)
        return parts[place - 1].get_filename("attachment"), data

    def send(self, number: int, text: str, subject: str) -> int | None:
        """Send a reply, or a button's mail if there is a subject. Return the answer's number."""
        mail, before = self._mail(number), self.newest
        if subject := " ".join(subject.split()):
            self._me.write(text, subject=subject)
        else:
            self._me.write(text, mail)
        self.sandbox.deliver()
        return self.newest if self.newest > before else None

    def _mail(self, number: int) -> Received:
        listing = self._me.listing()
        if not 1 <= number <= len(listing):
            raise NotFound
        return self._me.read(listing[number - 1])

    def _row(self, number: int, file: Path) -> Row:
        subject = decode_words(parse_headers(file.read_bytes()).field("subject"))
        headline, _, about = subject.partition(" [#")[0].rpartition(" - ")
        return Row(number, about, headline, self._me.is_new(file))


def asset(name: str) -> bytes:
    return (files("pbem_templates") / "web" / name).read_bytes()
