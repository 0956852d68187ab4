"""Whether `trusted_authserv_id` fits the mail that this mailbox gets."""

from collections import Counter

from imapclient import IMAPClient

from pbem.mail import authentication
from pbem.mail.mime import parse_headers
from pbem.transport.cursors import INBOX
from pbem.transport.imap_handled import handled_name

_SAMPLE = 20  # of each folder


def latest_headers(client: IMAPClient) -> list[bytes]:
    """Return the headers of the latest mails, handled or not, and change nothing."""
    headers = []
    for folder in (INBOX, handled_name(client)):
        if folder != INBOX and not client.folder_exists(folder):
            continue
        if count := client.select_folder(folder, readonly=True)[b"EXISTS"]:
            uids = client.search([f"{max(1, count - _SAMPLE + 1)}:*"])
            fetched = client.fetch(uids, ["BODY.PEEK[HEADER]"]).values()
            headers += [items.get(b"BODY[HEADER]") or b"" for items in fetched]
    return headers


def judge(headers: list[bytes], trusted_id: str | None) -> tuple[bool, str]:
    """Return whether the setting does what the operator expects, and what to tell them."""
    traces = [authentication.trace(parse_headers(each)) for each in headers]
    ids = Counter(filter(None, map(authentication.server_id, traces)))
    # Anybody can write the field, so an id is shown only if it is harmless.
    usual = next((x for x, _ in ids.most_common() if x.isprintable() and '"' not in x), None)
    advice = f'set trusted_authserv_id = "{usual}", if that is your provider\'s server.'
    if not usual:
        advice = (
            "send the service a mail from another provider, and run this again. None of the "
            "latest mails has an Authentication-Results field with a verdict."
        )
    if not trusted_id:
        return True, f"The check for forged senders is off. To turn it on, {advice}"
    checked = [each for each in traces if authentication.is_checked(each, trusted_id)]
    if not checked:
        return False, (
            f"The check for forged senders does nothing so far: {trusted_id} has checked none of "
            f"the latest mails. To mend it, {advice}"
        )
    failed = sum(authentication.has_failed(each, trusted_id) for each in checked)
    return True, (
        f"The check for forged senders works: {trusted_id} has checked {len(checked)} of the "
        f"latest {len(traces)} mails, and {failed} failed."
    )
