"""What every server here stands on: an address, a certificate and an event loop."""

import asyncio
import socket
import ssl
import threading

import trustme

HOST = "127.0.0.1"
ADDRESS = "game@example.test"
PASSWORD = "open-sesame"
PATIENCE = 30  # seconds; only a broken test waits this long


def bound_socket(port=0):
    """Return a socket that holds a port. Until it listens, connections to it are refused."""
    held = socket.socket(proto=socket.IPPROTO_TCP)  # asyncio sets TCP_NODELAY only if told so
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    held.bind((HOST, port))
    return held


class Certificate:
    """A certificate for `name`, and the authority that signed it, as files in `folder`."""

    def __init__(self, folder, name=HOST):
        authority = trustme.CA()
        self.ca_file = folder / "ca.pem"
        self.file = folder / "server.pem"
        authority.cert_pem.write_to_path(self.ca_file)
        authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(self.file)
        self.server_context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.server_context.load_cert_chain(self.file)
        self.client_context = ssl.create_default_context(cafile=self.ca_file)


class BackgroundLoop:
    def __init__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    def close(self):
        self.run(self._end_tasks())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _end_tasks(self):
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
