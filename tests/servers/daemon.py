"""A mail server as a child process, with a folder and a loopback port of its own."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.servers.loopback import HOST, PATIENCE, Certificate, bound_socket


def find_program(name):
    return shutil.which(name, path=f"{os.environ.get('PATH', '')}:/usr/sbin")


class Daemon:
    greeting: bytes  # how its first line begins

    def __init__(self):
        # Not pytest's tmp_path: other users cannot enter it, and a socket's path must be short.
        self.folder = Path(tempfile.mkdtemp(prefix="mail-", dir="/tmp"))
        self.folder.chmod(0o755)
        self.certificate = Certificate(self.folder)
        with bound_socket() as held:
            self.port = held.getsockname()[1]
        self._log = self.folder / "server.log"
        self._process = self._start()
        self._wait_for_greeting()

    def command(self):
        raise NotImplementedError

    def close(self):
        # The process leads a group of its own, which holds the workers that it forked.
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, ending)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _start(self):
        with self._log.open("a") as log:
            return subprocess.Popen(
                self.command(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, "FQDN": "localhost"},  # or pymap asks the DNS for its name
                start_new_session=True,
            )

    def _wait_for_greeting(self):
        deadline = time.monotonic() + PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((HOST, self.port), 2) as probe:
                if probe.recv(1024).startswith(self.greeting):
                    return
            time.sleep(0.02)
        log = self._log.read_text()
        self.close()
        raise RuntimeError(f"{type(self).__name__} did not start:\n{log}")
