"""pymap and Dovecot, each as a child process that serves a whole test run."""

import grp
import itertools
import os
import pwd
import subprocess
import sys
from pathlib import Path

from tests.servers.daemon import Daemon, find_program
from tests.servers.loopback import ADDRESS, HOST, PASSWORD

DOVECOT_INSTALL = "apt-get install --no-install-recommends dovecot-imapd"

# pymap has no option for its password hash, which takes a fifth of a second at each login.
# It also keeps no reference to a connection's task, so the garbage collector would cut idle ones.
_RUN_PYMAP = """
import asyncio
from pymap import config, imap, main
from pysasl.hashing import BuiltinHash
config.IMAPConfig._get_hash_context = lambda *_: BuiltinHash(rounds=1)

tasks, serve = set(), imap.IMAPServer.__call__

async def serve_and_keep(*arguments):
    tasks.add(task := asyncio.current_task())
    task.add_done_callback(tasks.discard)
    await serve(*arguments)

imap.IMAPServer.__call__ = serve_and_keep
main.main()
"""


class ImapServer(Daemon):
    greeting = b"* OK"
    junk: str  # the name of its Junk folder

    def next_user(self):
        raise NotImplementedError


class Pymap(ImapServer):
    junk = "Spam"  # it has no special-use flags, so only the name tells

    def command(self):
        return [
            *(sys.executable, "-c", _RUN_PYMAP),
            *("--host", HOST, "--port", str(self.port)),
            *("--cert", self.certificate.file, "--key", self.certificate.file),
            *("--no-service", "managesieve", "--no-service", "admin", "--no-service", "swim"),
            *("dict", "--demo-user", ADDRESS, "--demo-password", PASSWORD),
        ]

    def next_user(self):
        return ADDRESS  # its only one


class Dovecot(ImapServer):
    junk = "Niechciane"  # only its special-use flag tells
    _numbers = itertools.count(1)

    @staticmethod
    def program():
        return find_program("dovecot")

    @classmethod
    def why_missing(cls):
        if not cls.program():
            return f"Dovecot is not installed: {DOVECOT_INSTALL}"
        version = subprocess.check_output([cls.program(), "--version"], text=True).split()[0]
        if not version.startswith("2.3."):
            return f"Dovecot is {version}, and the tests' settings are in the syntax of 2.3"
        return None

    def command(self):
        settings = self.folder / "dovecot.conf"
        template = Path(__file__).with_name("dovecot.conf").read_text()
        values = {"folder": self.folder, "port": self.port, "junk": self.junk, "password": PASSWORD}
        settings.write_text(template % (values | self._make_mail_folder()))
        return [self.program(), "-F", "-c", settings]

    def next_user(self):
        return f"game{next(self._numbers)}@example.test"

    def _make_mail_folder(self):
        """Make the mail folder and return the users that Dovecot is to run as, who are not root."""
        root = os.geteuid() == 0
        owner = pwd.getpwnam("nobody") if root else pwd.getpwuid(os.geteuid())
        (self.folder / "mail").mkdir(mode=0o700)
        os.chown(self.folder / "mail", owner.pw_uid, owner.pw_gid)
        return {
            "uid": owner.pw_uid,
            "gid": owner.pw_gid,
            "internal_user": "dovecot" if root else owner.pw_name,
            "internal_group": "dovecot" if root else grp.getgrgid(owner.pw_gid).gr_name,
            "login_user": "dovenull" if root else owner.pw_name,
        }
