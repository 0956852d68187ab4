"""A proxy in front of a server, through which a test makes it fail and come back."""

import asyncio
from contextlib import suppress

from tests.servers.loopback import HOST, bound_socket


class Gate:
    """A proxy: `port` leads to the server as it is, and `tls_port` adds implicit TLS."""

    def __init__(self, loop, server_port, tls_context, refusal):
        self.connections = 0  # how many have been made so far
        self.rewrite = None  # a function of what the server says; of no use with STARTTLS
        self._loop = loop
        self._server_port = server_port
        self._tls_context = tls_context
        self._refusal = refusal
        self.state = "down"
        self._listeners = []
        self._writers = set()
        self._held = [bound_socket(), bound_socket()]
        self.port, self.tls_port = (held.getsockname()[1] for held in self._held)
        self.come_back()

    def go_down(self):
        """Cut every connection and refuse new ones."""
        self.become("down")

    def hang(self):
        """Keep and take connections, but pass nothing on."""
        self.become("hung")

    def refuse_all(self):
        """Cut every connection, and greet new ones with a refusal."""
        self.become("refusing")

    def come_back(self):
        """Work again. No earlier connection survives."""
        self.become("up")

    def cut_connections(self):
        self.become(self.state)

    def become(self, state):
        self._loop.run(self._become(state))

    def close(self):
        self.go_down()
        for held in self._held:
            held.close()

    async def _become(self, state):
        was_down, self.state = self.state == "down", state
        if state == "down" and not was_down:
            self._stop_listening()
        elif was_down and state != "down":
            await self._listen()
        if state != "hung":
            for writer in list(self._writers):
                writer.transport.abort()

    async def _listen(self):
        self._listeners = [
            await asyncio.start_server(self._serve, sock=held, ssl=tls)
            for held, tls in zip(self._held, (None, self._tls_context), strict=True)
        ]

    def _stop_listening(self):
        for listener in self._listeners:
            listener.close()
        self._held = [bound_socket(self.port), bound_socket(self.tls_port)]

    async def _serve(self, reader, writer):
        self.connections += 1
        self._writers.add(writer)
        try:
            with suppress(OSError, asyncio.CancelledError):
                if self.state == "refusing":
                    writer.write(self._refusal)
                elif self.state != "down":
                    await self._relay(reader, writer)
        finally:
            self._writers.discard(writer)
            writer.close()

    async def _relay(self, reader, writer):
        server_reader, server_writer = await asyncio.open_connection(HOST, self._server_port)
        await asyncio.gather(
            self._pipe(reader, server_writer), self._pipe(server_reader, writer, is_answer=True)
        )

    async def _pipe(self, reader, writer, is_answer=False):
        try:
            with suppress(OSError):
                while data := await reader.read(1 << 16):
                    if self.state != "hung":
                        writer.write(self.rewrite(data) if is_answer and self.rewrite else data)
                        await writer.drain()
        finally:
            if not writer.is_closing():
                writer.close()
