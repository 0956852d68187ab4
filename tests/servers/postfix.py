"""A private Postfix. It takes any mail, and its only way out is one port on loopback."""

import os
import shutil
import subprocess
import time

from tests.servers.daemon import Daemon, find_program
from tests.servers.loopback import HOST, PATIENCE

POSTFIX_INSTALL = "apt-get install --no-install-recommends postfix"

_SETTINGS = """\
compatibility_level = 3.6
myhostname = provider.example.test
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file_prefixes = {folder}
maillog_file = {folder}/server.log
inet_protocols = ipv4
inet_interfaces = {host}
mynetworks = {host}/32
mydestination =
alias_maps =
alias_database =
smtpd_peername_lookup = no
in_flow_delay = 0
# Whatever the address, mail goes to this port. A socket bound to loopback can reach nothing else.
transport_maps = static:smtp:[{host}]:{relay_port}
smtp_bind_address = {host}
smtp_bind_address_enforce = yes
smtp_dns_support_level = disabled
smtp_connection_cache_on_demand = no
"""
_SERVICES = """\
{host}:{port} inet n - n - - smtpd
smtp unix - - n - - smtp
qmgr unix n - n 300 1 qmgr
cleanup unix n - n - 0 cleanup
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
anvil unix - - n - 1 anvil
postlog unix-dgram n - n - 1 postlogd
"""
_QUEUES = ("incoming", "active", "deferred")  # in the order in which a mail passes them
_OTHER_FOLDERS = ("bounce", "defer", "trace", "corrupt", "hold", "flush", "private", "public")


class Postfix(Daemon):
    greeting = b"220"

    def __init__(self, relay_port):
        self._relay_port = relay_port
        super().__init__()

    @staticmethod
    def why_missing():
        if not find_program("postconf"):
            return f"Postfix is not installed: {POSTFIX_INSTALL}"
        return "Postfix starts only as root" if os.geteuid() else None

    def command(self):
        (self.folder / "queue" / "pid").mkdir(parents=True)
        for name in ("data", *(f"queue/{each}" for each in _QUEUES + _OTHER_FOLDERS)):
            (self.folder / name).mkdir()
            shutil.chown(self.folder / name, "postfix")
        values = {"folder": self.folder, "host": HOST, "port": self.port}
        for name, text in (("main.cf", _SETTINGS), ("master.cf", _SERVICES)):
            (self.folder / name).write_text(text.format(relay_port=self._relay_port, **values))
            os.utime(self.folder / name, (0, 0))  # it would wait for a new file to stop changing
        ask = [find_program("postconf"), "-c", self.folder, "-h", "daemon_directory"]
        programs = subprocess.check_output(ask, text=True).strip()
        return [f"{programs}/master", "-c", self.folder, "-d"]

    def wait_until_idle(self):
        """Wait until every mail and its bounce has been passed on."""
        queues, deadline = self.folder / "queue", time.monotonic() + PATIENCE
        # Twice, since a bounce joins the first queue before its mail leaves the second.
        while any(files for name in _QUEUES * 2 for _, _, files in os.walk(queues / name)):
            assert time.monotonic() < deadline, self._log.read_text()
            time.sleep(0.01)
