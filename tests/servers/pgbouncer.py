"""PgBouncer in session mode, before the tests' PostgreSQL."""

import os
import socket
import time
from contextlib import suppress

from tests.servers.daemon import Daemon, find_program
from tests.servers.loopback import HOST, PATIENCE


class PgBouncer(Daemon):
    @staticmethod
    def why_missing():
        return None if find_program("pgbouncer") else "PgBouncer is missing: apt install pgbouncer"

    def __init__(self, postgres_port):
        self._postgres_port = postgres_port
        super().__init__()

    def command(self):
        config = self.folder / "pgbouncer.ini"
        config.write_text(
            f"[databases]\n* = host={HOST} port={self._postgres_port} user=pbem\n"
            f"[pgbouncer]\nlisten_addr = {HOST}\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = any\npool_mode = session\n"
        )
        user = ["--user=nobody"] if os.geteuid() == 0 else []  # it refuses to run as root
        return [find_program("pgbouncer"), *user, config]

    def _wait_for_greeting(self):
        """Wait until it listens, since it gives no greeting."""
        deadline = time.monotonic() + PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((HOST, self.port), 2):
                return
            time.sleep(0.02)
        log = self._log.read_text()
        self.close()
        raise RuntimeError(f"PgBouncer did not start:\n{log}")
