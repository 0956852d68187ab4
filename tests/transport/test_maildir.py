import mailbox
import os

import pytest

from pbem.transport.base import ServerTrouble
from pbem.transport.cursors import BATCH_MAILS
from pbem.transport.maildir import MaildirMailbox, MaildirSender
from tests.transport.reader import Reader, mail, subjects

GAME = "game@example.test"


@pytest.fixture
def sender(tmp_path):
    return MaildirSender(tmp_path)


@pytest.fixture
def reader(sender):
    reader = Reader(MaildirMailbox(sender.folder(GAME)))
    reader.batches()
    return reader


def test_a_first_start_leaves_what_it_finds_and_a_restart_goes_on(sender):
    sender.send(GAME, mail("old"))
    reader = Reader(MaildirMailbox(sender.folder(GAME)))
    assert reader.subjects() == []
    sender.send(GAME, mail("new"))
    reader.mailbox = MaildirMailbox(sender.folder(GAME))
    [batch] = reader.batches()
    assert [arrival.raw for arrival in batch.arrivals] == [mail("new")]
    assert reader.batches() == []


def test_mail_comes_in_the_order_of_delivery_whoever_delivers(sender, reader):
    other_program = mailbox.Maildir(sender.folder(GAME))
    for number in range(0, 300, 2):
        sender.send(GAME, mail(number))
        other_program.add(mail(number + 1))
    assert reader.subjects() == [str(number) for number in range(300)]


def test_a_mail_with_an_early_name_and_date_is_still_new(sender, reader):
    sender.send(GAME, mail("first"))
    reader.batches()
    copied = sender.folder(GAME) / "cur" / "1.copied:2,S"
    copied.write_bytes(mail("copied in"))
    os.utime(copied, (1, 1))
    assert reader.subjects() == ["copied in"]


def test_a_person_who_reads_and_deletes_mail_meanwhile_disturbs_nothing(sender, reader):
    for number in range(BATCH_MAILS + 2):
        sender.send(GAME, mail(number))
    batches = reader.each_batch()
    next(batches)
    *kept, deleted = sorted((sender.folder(GAME) / "new").iterdir())
    deleted.unlink()
    for file in kept:
        file.rename(sender.folder(GAME) / "cur" / f"{file.name}:2,S")
    assert subjects(batches) == [str(BATCH_MAILS)]
    assert reader.batches() == []


def test_without_its_uid_list_all_but_the_old_mail_is_read_again(sender):
    sender.send(GAME, mail("old"))
    os.utime(next((sender.folder(GAME) / "new").iterdir()), (1, 1))
    reader = Reader(MaildirMailbox(sender.folder(GAME)))
    reader.batches()
    sender.send(GAME, mail("new"))
    reader.batches()
    (sender.folder(GAME) / "pbem-uidlist").unlink()
    assert reader.subjects() == ["new"]


def test_each_address_has_a_folder_of_its_own_under_the_root(sender, tmp_path):
    long = "/" * 63 + "@" + "domain." * 20
    addresses = ["a/b@x.test", "a%2fb@x.test", "/a@x.test", "..", long + "test", long + "org"]
    for address in addresses:
        sender.send(address, address.encode())
    for address in addresses:
        folder = mailbox.Maildir(sender.folder(address))
        assert [folder.get_bytes(key) for key in folder.iterkeys()] == [address.encode()]
    assert len(list(tmp_path.iterdir())) == len(addresses)
    assert sender.folder("Ann+go@x.test") == tmp_path / "ann+go@x.test"


def test_a_folder_that_cannot_be_made_is_trouble(sender, tmp_path):
    (tmp_path / GAME).touch()
    with pytest.raises(ServerTrouble, match="Cannot use the Maildir"):
        sender.send(GAME, mail("lost"))
    with pytest.raises(ServerTrouble, match="Cannot use the Maildir"):
        Reader(MaildirMailbox(tmp_path / GAME)).batches()
