"""A player's mail program. It knows nothing of the game but what the mails say."""

import email
import html
import re
from email import policy, utils
from email.message import EmailMessage, MIMEPart
from pathlib import Path
from urllib.parse import unquote

from pbem.transport.maildir import MaildirSender

_BUTTON = re.compile(r'href="mailto:[^"]*?body=([^"&]*)')


class Received:
    def __init__(self, raw: bytes) -> None:
        self.message = email.message_from_bytes(raw, policy=policy.default)
        self.kind = str(self.message["X-PBEM-Kind"])
        self.subject = str(self.message["Subject"])

    def body(self, subtype: str = "plain") -> str:
        part = self.message.get_body((subtype,))
        return str(part.get_content()).replace("\r\n", "\n") if part else ""

    @property
    def files(self) -> list[MIMEPart]:
        """The attachments, without the pictures that the HTML shows."""
        return [part for part in self.message.walk() if part.is_attachment()]

    @property
    def answers(self) -> list[str]:
        """The replies that the mail's buttons would send."""
        return [unquote(html.unescape(body)) for body in _BUTTON.findall(self.body("html"))]


class Client:
    def __init__(self, maildirs: Path, name: str, address: str, service: str) -> None:
        self.name, self.address, self._service = name, address, service
        self._post = MaildirSender(maildirs)
        self._folder = self._post.folder(address)

    def listing(self) -> list[Path]:
        """Return every mail's file, oldest first."""
        files = [*(self._folder / "cur").iterdir(), *(self._folder / "new").iterdir()]
        return sorted(files, key=lambda file: file.name)

    def is_new(self, file: Path) -> bool:
        return file.parent.name == "new"

    def read(self, file: Path) -> Received:
        """Return the mail in this file, and mark it as read."""
        return Received(file.rename(self._folder / "cur" / file.name).read_bytes())

    def new_mail(self) -> list[Received]:
        return [self.read(file) for file in self.listing() if self.is_new(file)]

    def all_mail(self) -> list[Received]:
        return [self.read(file) for file in self.listing()]

    def write(self, text: str, to: Received | None = None, subject: str = "Atalanta") -> None:
        """Send a reply that quotes `to`, or else a fresh mail with this subject."""
        message = EmailMessage(policy.SMTP)
        message["From"] = utils.formataddr((self.name, self.address))
        message["To"] = self._service
        message["Date"] = utils.formatdate(localtime=True)
        message["Message-ID"] = utils.make_msgid(domain="players.test")
        message["Subject"] = f"Re: {to.subject}" if to else subject
        if to:
            message["In-Reply-To"] = to.message["Message-ID"]
            quote = "".join(f"> {line}\n" for line in to.body().splitlines())
            text = f"{text}\n\nOn {to.message['Date']}, {to.message['From']} wrote:\n{quote}"
        message.set_content(text)
        self._post.send(self._service, message.as_bytes())
