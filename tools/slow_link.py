"""A proxy on the loopback address that holds back what passes through it, as a distant hub does."""

import queue
import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1"
QUIET_SECONDS = 0.04


class SlowLink(socketserver.ThreadingTCPServer):
    """`delay` is the seconds added to a round trip, half each way. It may change at any time."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, address: str) -> None:
        super().__init__((LOOPBACK, 0), _Relay)
        self.target = urlsplit(address)
        self.address = self.target._replace(netloc=f"{LOOPBACK}:{self.server_address[1]}").geturl()
        self.delay = 0.0
        self._last_used = 0.0

    def wait_until_quiet(self) -> None:
        while time.monotonic() < self._last_used + self.delay + QUIET_SECONDS:
            time.sleep(0.01)

    def carry(self, source: socket.socket, sink: socket.socket) -> None:
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        held: queue.Queue[tuple[float, bytes]] = queue.Queue()
        delivery = threading.Thread(target=_deliver, args=(held, sink), daemon=True)
        delivery.start()
        with suppress(OSError):
            while data := source.recv(1 << 16):
                self._last_used = time.monotonic()
                held.put((self._last_used + self.delay / 2, data))
        held.put((0, b""))
        delivery.join()


def _deliver(held: queue.Queue[tuple[float, bytes]], sink: socket.socket) -> None:
    with suppress(OSError):
        for due, data in iter(held.get, (0, b"")):
            time.sleep(max(0, due - time.monotonic()))
            sink.sendall(data)
        sink.shutdown(socket.SHUT_RDWR)


class _Relay(socketserver.BaseRequestHandler):
    server: SlowLink

    def handle(self) -> None:
        link = self.server
        with suppress(OSError), socket.create_connection((LOOPBACK, link.target.port)) as server:
            threading.Thread(target=link.carry, args=(self.request, server), daemon=True).start()
            link.carry(server, self.request)


@contextmanager
def slow_link(address: str) -> Iterator[SlowLink]:
    """A link to the local server at `address`, with no delay as yet."""
    with SlowLink(address) as link:
        threading.Thread(target=link.serve_forever, daemon=True).start()
        try:
            yield link
        finally:
            link.shutdown()
