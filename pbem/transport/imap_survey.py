"""A look round a mailbox that changes nothing in it."""

from dataclasses import dataclass
from email.parser import BytesHeaderParser

from imapclient import IMAPClient

from pbem.transport.cursors import INBOX
from pbem.transport.imap_folder import sent_folder
from pbem.transport.imap_handled import can_move, handled_name

_SAMPLE = 100


@dataclass(frozen=True)
class Survey:
    has_idle: bool
    can_move: bool
    # Of the latest mails in the inbox and in Sent, how many have nothing to do with the game.
    others_received: int
    others_sent: int


def survey(client: IMAPClient) -> Survey:
    sent = sent_folder(client)
    return Survey(
        has_idle=client.has_capability("IDLE"),
        can_move=can_move(client),
        others_received=_count_without(client, INBOX, "X-PBEM-Kind", "In-Reply-To"),
        others_sent=_count_without(client, sent, "X-PBEM-Kind") if sent else 0,
    )


def was_put_aside(client: IMAPClient, subject: str) -> bool:
    if not client.folder_exists(folder := handled_name(client)):
        return False
    client.select_folder(folder, readonly=True)
    return bool(client.search(["SUBJECT", subject]))


def _count_without(client: IMAPClient, folder: str, *fields: str) -> int:
    count = client.select_folder(folder, readonly=True)[b"EXISTS"]
    if not count:
        return 0
    uids = client.search([f"{max(1, count - _SAMPLE + 1)}:*"])
    headers = (
        BytesHeaderParser().parsebytes(items.get(b"BODY[HEADER]") or b"")
        for items in client.fetch(uids, ["BODY.PEEK[HEADER]"]).values()
    )
    return sum(not any(field in header for field in fields) for header in headers)
