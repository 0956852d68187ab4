"""SQLite: one writer at a time, and a lock file for each step."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, ColumnElement, Connection, event, true
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import Mapped
from sqlmodel import create_engine

from pbem.store.database import Database, DatabaseTrouble

_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_DAMAGED = (
    "Stop the service, move it aside with its -wal and -shm files, and `pbem restore` a backup."
)
_NOT_WRITABLE = "Check that this user can write to it, its -wal and -shm files and its folder."
_ADVICE = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: "Check database in the settings, or move it aside and restore a backup.",
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_FULL: "Free some space on its disk.",
    sqlite3.SQLITE_IOERR: "Check that its disk is sound and not full.",
}


class Sqlite(Database):
    def __init__(self, file: Path, lock_timeout: float = 10) -> None:
        self.file, self.name, self.folder = file, str(file), file.parent
        # A failed statement's values are tokens and secret moves: they stay out of the log.
        self.engine = create_engine(
            URL.create("sqlite", database=str(file)),
            hide_parameters=True,
            connect_args={"timeout": lock_timeout},
        )
        event.listen(self.engine, "connect", _set_up)
        event.listen(self.engine, "begin", _begin_immediate)
        event.listen(self.engine, "handle_error", self._raise_file_trouble)

    def _raise_file_trouble(self, context: ExceptionContext) -> None:
        """Raise DatabaseTrouble for a damaged or full file, so that no mail is set aside."""
        error = context.original_exception
        if advice := _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise DatabaseTrouble(f"Cannot use the database {self.name}: {error}. {advice}")

    def check_sound(self) -> None:
        if not os.access(self.file, os.W_OK):
            raise DatabaseTrouble(f"The database {self.name} is read-only. {_NOT_WRITABLE}")
        with self.snapshot() as connection:
            if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise DatabaseTrouble(f"The database {self.name} is damaged. {_DAMAGED}")

    @contextmanager
    def alone(self, step: str) -> Iterator[bool]:
        lock = FileLock(f"{self.file}.{step}.lock", blocking=False, mode=0o600)
        try:
            lock.acquire()
        except Timeout:
            yield False
            return
        except OSError as error:
            raise DatabaseTrouble(f"Cannot lock {lock.lock_file}: {error.strerror}.") from None
        try:
            yield True
        finally:
            lock.release()

    def is_free(self, claim: Mapped[int | None]) -> ColumnElement[bool]:
        return true()  # whoever asks is alone at its step

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        try:
            if not self.file.exists():
                if Path(f"{self.file}-wal").exists():  # SQLite would delete it
                    raise DatabaseTrouble(
                        f"{self.file} is gone, but its latest changes are in {self.file}-wal."
                        " Stop the service. Put the database back, or move its -wal and -shm"
                        " files to where it is."
                    )
                self.file.touch(mode=0o600)
        except OSError as error:
            raise DatabaseTrouble(f"Cannot make {self.file}: {error.strerror}.") from None
        with self.engine.connect() as connection:
            # SQLite alters a table by dropping it, which its foreign keys would forbid.
            connection.connection.execute("PRAGMA foreign_keys=OFF")
            try:
                with connection.begin():
                    yield connection
            finally:
                connection.invalidate()

    @contextmanager
    def guarding(self, connection: Connection) -> Iterator[None]:
        """Keep the id counters, which a rebuilt table would lose, and check the foreign keys."""
        ask = connection.exec_driver_sql
        counters = {
            name: self.last_id(connection, name)
            for name, counts in _has_autoincrement(connection).items()
            if counts
        }
        dangling = len(ask("PRAGMA foreign_key_check").all())  # an edit by hand may leave some
        yield
        if len(ask("PRAGMA foreign_key_check").all()) > dangling:
            raise DatabaseTrouble("Some rows would refer to nothing.")
        for name, counts in _has_autoincrement(connection).items():
            if name in counters:
                if not counts:
                    raise DatabaseTrouble(f"The table {name} would lose sqlite_autoincrement.")
                last = max(counters[name], self.last_id(connection, name))
                self.set_last_id(connection, name, last)

    def last_id(self, connection: Connection, table: str) -> int:
        query = "SELECT seq FROM sqlite_sequence WHERE name = ?"
        return connection.exec_driver_sql(query, (table,)).scalar() or 0

    def set_last_id(self, connection: Connection, table: str, last: int) -> None:
        connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))


def _has_autoincrement(connection: Connection) -> dict[str, bool]:
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'table'"
    return {name: "AUTOINCREMENT" in sql for name, sql in connection.exec_driver_sql(query)}


def _set_up(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # the driver's own transactions lose updates
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_immediate(connection: Connection) -> None:
    # A backup only reads, and must not keep the service waiting.
    reading = connection.get_execution_options().get("snapshot")
    connection.exec_driver_sql("BEGIN" if reading else "BEGIN IMMEDIATE")
