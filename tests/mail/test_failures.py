"""Whom a server's words blame."""

import pytest

from pbem.mail.failures import blame

WORDINGS = {
    "address": [
        "550 5.1.1 <bob@example.org>: Recipient address rejected: User unknown",
        "550 5.1.10 RESOLVER.ADR.RecipientNotFound",
        "550 5.4.1 Recipient address rejected: Access denied.",
        "550 <rate.limit@example.org>... Addressee unknown",
        "554 delivery error: dd This user doesn't have a yahoo.com account",
        "5.1.0 - Unknown address error 550-'No such user'",
        "5.4.4 Host or domain name not found",
    ],
    "mailbox": ["452 4.2.2 The account is over quota", "552 Mailbox is full"],
    "us": [
        "550 5.7.705 Access denied, tenant has exceeded threshold",
        "550 5.7.708 Access denied, traffic not accepted from this IP",
        "You have reached a limit for sending mail. Your message was not sent.",
        "550 5.1.0 <game@example.org> sender rejected: domain not found",
        "553 Domain of sender address game@example.org does not exist",
        "550 Sender domain not found",
        "450 4.7.1 <mail.example.org>: Helo command rejected: Host not found",
    ],
    "doubt": [
        "550 Request failed; Mailbox unavailable",
        "5.1.0 - Unknown address error 550-'5.7.1 Access denied'",
        "450 4.2.1 The user you are trying to contact is receiving mail too quickly.",
        "554 5.7.1 <no.such.user@example.org>: Blocked IP 5.1.1.7",
        "",
    ],
}


@pytest.mark.parametrize(
    ("reply", "blamed"), [(reply, blamed) for blamed in WORDINGS for reply in WORDINGS[blamed]]
)
def test_blame(reply, blamed):
    assert blame(reply) == blamed
