"""The empty folder whose name says which install serves the mailbox.

A name needs no room in a full mailbox, and of two that rename one folder only one succeeds.
"""

from collections.abc import Sequence

from imapclient import IMAPClient

from pbem.transport.base import MARK_PREFIX
from pbem.transport.imap_folder import folders
from pbem.transport.imap_handled import HANDLED, handled_name


def read(client: IMAPClient) -> list[str]:
    leaves = (name.rpartition(delimiter)[2] for _, delimiter, name in folders(client))
    return [leaf for leaf in leaves if leaf.startswith(MARK_PREFIX)]


def replace(client: IMAPClient, old: Sequence[str], new: str) -> None:
    parent = handled_name(client).removesuffix(HANDLED)
    if old:
        client.rename_folder(parent + old[0], parent + new)
    else:
        client.create_folder(parent + new)
    for name in old[1:]:
        client.delete_folder(parent + name)
