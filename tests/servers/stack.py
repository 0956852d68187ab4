"""One test's mail system: an empty mailbox for the game, an SMTP server, and a gate before each."""

import json
import re
import smtplib

from pbem.settings import Server
from tests.servers.account import Account
from tests.servers.gate import Gate
from tests.servers.loopback import ADDRESS, HOST, PASSWORD, PATIENCE
from tests.servers.smtp_server import SmtpServer


class Servers:
    """A test's IMAP and SMTP servers. Players can send and read while the gates are shut."""

    address = ADDRESS

    def __init__(self, imap_server, loop):
        tls = imap_server.certificate.server_context
        self.junk = imap_server.junk
        self.account = Account(imap_server)
        self.smtp_server = SmtpServer(loop, tls, self.account.deliver)
        self.refuse = self.smtp_server.refuse
        self.imap_gate = Gate(loop, imap_server.port, tls, b"* BYE Too busy, come later\r\n")
        self.smtp_gate = Gate(loop, self.smtp_server.port, tls, b"421 4.3.2 Too busy\r\n")
        ca_file = imap_server.certificate.ca_file
        self.imap = _settings(self.imap_gate, self.account.user, ca_file)
        self.smtp = _settings(self.smtp_gate, ADDRESS, ca_file)

    def settings_toml(self, timeout="30s"):
        return _table("imap", self.imap, timeout) + _table("smtp", self.smtp, timeout)

    def submit(self, raw, sender):
        """Send to the game by SMTP; it is in INBOX on return. A bounce's sender is ""."""
        with smtplib.SMTP(HOST, self.smtp_server.port, "player.test", timeout=PATIENCE) as client:
            client.sendmail(sender, [ADDRESS], _with_crlf(raw))

    def inbox(self, address):
        return list(self.smtp_server.inboxes.get(address.lower(), ()))

    def put_in_inbox(self, raw, arrived_at=None):
        self.account.deliver(_with_crlf(raw), "INBOX", arrived_at)

    def put_in_junk(self, raw, arrived_at=None):
        """Put a mail in the Junk folder, which is made for the first one."""
        self.account.deliver(_with_crlf(raw), self.junk, arrived_at)

    def change_uidvalidity(self, folder="INBOX"):
        """Renumber the mail and cut the connections, as a move to another server would."""
        state = self.imap_gate.state
        self.imap_gate.go_down()
        self.account.renumber(folder)
        self.imap_gate.become(state)

    def close(self):
        self.imap_gate.close()
        self.smtp_gate.close()
        self.smtp_server.close()
        self.account.close()
        if self.account.user == ADDRESS:  # the next test has the same account
            self.account.empty()
            self.account.close()


def _settings(gate, user, ca_file):
    return Server(
        host=HOST,
        port=gate.port,
        security="starttls",
        user=user,
        password=PASSWORD,
        ca_file=ca_file,
    )


def _table(name, server, timeout):
    values = server.model_dump(mode="json", exclude_none=True)
    values |= {"password": server.password.get_secret_value(), "timeout": timeout}
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in values.items()]
    return f"[{name}]\n{''.join(lines)}\n"


def _with_crlf(raw):
    return re.sub(rb"\r?\n", b"\r\n", raw)
