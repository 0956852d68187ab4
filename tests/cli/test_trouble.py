"""What the operator's commands say and do when the database is not as it should be."""

import json
import logging
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from pbem.store import schema
from pbem.store.models import LoggedMail, QueuedMail, StoredNotification
from pbem.store.opening import open_database
from tests.cli.running import pbem
from tests.servers.loopback import HOST, bound_socket


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """With settings whose mail servers are down."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)  # `serve` would keep pytest's Ctrl-C
    level = logging.getLogger("pbem").level
    with bound_socket() as closed:
        server = f'host = "{HOST}"\nport = {closed.getsockname()[1]}\n'
        text = f'address = "game@example.test"\n[imap]\n{server}[smtp]\n{server}'
        (tmp_path / "pbem.toml").write_text(text)
        yield tmp_path
    logging.getLogger("pbem").setLevel(level)
    logging.getLogger("pbem.store").setLevel(logging.NOTSET)


@pytest.fixture
def file(folder):
    open_database(f"sqlite:///{folder}/pbem.db").close()
    return folder / "pbem.db"


def test_health_and_backup_make_no_database(folder):
    for command in (["health"], ["backup", "backup.db"]):
        result = pbem(*command)
        assert result.exit_code == 1 and "There is no database" in result.output
    assert [each.name for each in folder.iterdir()] == ["pbem.toml"]


def test_cron_hears_of_a_database_that_is_made_anew(caplog):
    pbem("serve", "--once")
    assert "Made a new database" in caplog.text


def test_a_database_in_memory_is_refused(monkeypatch):
    monkeypatch.setenv("PBEM_DATABASE", "sqlite:///:memory:")
    assert "needs mending" in pbem("serve", "--once").output


def test_a_backup_that_is_cut_short_restores_nothing(file, folder):
    pbem("backup", "backup.db")
    whole = (folder / "backup.db").read_bytes()
    (folder / "backup.db").write_bytes(whole[: len(whole) // 2])
    file.unlink()
    assert "Try another backup" in pbem("restore", "backup.db").output
    assert not file.exists()


@pytest.mark.parametrize("text", ['address = "game@example.test"', "address ="])
def test_a_monitor_gets_json_whatever_is_wrong(folder, text):
    (folder / "pbem.toml").write_text(text)
    report = json.loads(pbem("health", "--json").stdout)
    assert report["problems"] and (report["ok"], report["unsent"]) == (False, None)


def test_every_command_says_what_to_do_about_a_damaged_file(file, caplog):
    with closing(sqlite3.connect(file)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE tbl_name IN ('game', 'send_queue')"
        pages = connection.execute(query).fetchall()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with file.open("r+b") as raw:
        for (page,) in pages:
            raw.seek((page - 1) * size)
            raw.write(b"x" * size)
    for command in ("health", "doctor", "admin list games", "backup backup.db", "serve --once"):
        result = pbem(*command.split())
        assert result.exit_code == 1 and "pbem restore" in result.output + caplog.text, command


def test_health_says_when_mail_waits_for_the_budget(file, monkeypatch):
    then = datetime.now(UTC) - timedelta(hours=1)
    with closing(open_database(f"sqlite:///{file}")) as database, database.transaction() as session:
        session.add_all(StoredNotification(id=n, created_at=then, kind="notice") for n in (1, 2))
        session.flush()
        session.add(LoggedMail(id=1, message_id="<1@example.test>", written_at=then, sent_at=then))
        session.add(QueuedMail(id=2, next_try=then))
    assert "budget" not in pbem("health").output
    monkeypatch.setenv("PBEM_LIMITS__MAILS_PER_DAY", "1")
    assert "budget is used up" in pbem("health").output


def test_only_serve_migrates(file, monkeypatch):
    versions = ["later", *schema.known_versions()]
    monkeypatch.setattr(schema, "known_versions", lambda: versions)
    for command in ("health", "doctor", "admin list games"):
        assert "from an older version" in pbem(*command.split()).output


def test_a_fault_under_cron_prints_no_secret(monkeypatch, caplog):
    secret = "load arms"
    monkeypatch.setattr("pbem.service.passes.run_pass", lambda service: int(secret))
    assert pbem("serve", "--once").exit_code == 1
    assert "ValueError" in caplog.text and secret not in caplog.text
