"""`serve`: Waitress around the application, with a backup now and then."""

import errno
import logging
import signal
import socket
import threading
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Self

from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from grader.api.history import back_up
from grader.api.links import prepare_serving
from grader.api.opening import StrPath
from grader.course.links import staff_link
from grader.errors import GraderError
from grader.store.connecting import DATABASE
from grader.store.connections import reusing_connections
from grader.web.app import MAX_REQUEST_BYTES, create_app
from grader.web.site import Site

_BACKUP_SECONDS = 300
# A request is timed when a thread takes it up, so there are enough for a crowd at the deadline.
_THREADS, _CONNECTIONS = 128, 480  # Windows can watch 512 sockets
_log = logging.getLogger("grader")


class _Channel(HTTPChannel):
    def writable(self) -> bool:
        """A thread sends its own response, and wakes the loop for any rest once it is done.

        By default the loop spins meanwhile, which under load takes most of the processor.
        """
        is_threads_own = self.requests and self.total_outbufs_len <= self.adj.outbuf_high_watermark
        return bool(super().writable()) and not is_threads_own


class Server:
    """It listens from the moment that it is made, and answers once it is `run`."""

    def __init__(
        self, folder: StrPath, host: str = "127.0.0.1", port: int = 8000, address: str = "", new_link: bool = False
    ) -> None:
        self._folder, self._stopped = Path(folder), threading.Event()
        listener = _listener(host, port)
        try:
            link, known = prepare_serving(folder, address, new_link)
        except GraderError:
            listener.close()
            raise
        bound, port = listener.getsockname()[:2]
        self._site = Site(self._folder, known, is_public=not ip_address(bound).is_loopback)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(
            create_app(self._site),
            sockets=[listener],
            threads=_THREADS,
            connection_limit=_CONNECTIONS,
            channel_timeout=20,
            cleanup_interval=5,
            max_request_body_size=MAX_REQUEST_BYTES,
            asyncore_use_poll=True,
            clear_untrusted_proxy_headers=False,
            ident="grader",
        )
        assert isinstance(self._server, BaseWSGIServer)  # as it has one socket
        self._server.channel_class = _Channel
        own = ("127.0.0.1" if ":" not in bound else "::1") if ip_address(bound).is_unspecified else bound
        self.local_address = f"http://{f'[{own}]' if ':' in own else own}:{port}"
        reachable = f"http://{socket.gethostname()}:{port}" if ip_address(bound).is_unspecified else self.local_address
        self.address = known or reachable
        self.staff_link = staff_link(self.local_address, link.token)
        self.notes = []
        if known.startswith("https:"):
            self.notes.append(f"From another computer, the desk is at {staff_link(known, link.token)}")
        if self._site.is_public:
            self.notes.append(
                "Others on this network can reach the server, and without HTTPS they can read links as they pass. "
                "docs/serving.md says how to put it behind HTTPS."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._server.close()
        self._site.apart.close()
        back_up(self._folder)

    def run(self) -> None:
        """Until Ctrl+C, or until the process is told to end."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        threading.Thread(target=self._keep_backing_up, daemon=True).start()
        with reusing_connections(self._folder / DATABASE), suppress(KeyboardInterrupt):
            self._server.run()

    def _keep_backing_up(self) -> None:
        while not self._stopped.wait(_BACKUP_SECONDS):
            try:
                back_up(self._folder)
            except GraderError as error:
                _log.error("No backup was made: %s", error)


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise GraderError(
                f"Port {port} is taken, perhaps by another `grader serve`. Choose another with --port."
            ) from None
        raise GraderError(f"The server cannot listen on {host}, port {port}: {error.strerror}.") from None
