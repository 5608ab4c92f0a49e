"""A real SMTP server on loopback. Import the `smtp` fixture into a test module or a conftest to use it."""

import asyncio
import email
import email.policy
import ssl
import subprocess
import threading
from contextlib import contextmanager

import pytest
from aiosmtpd.smtp import SMTP, AuthResult

from grader.exchange.mail import Server


class Mailbox:
    """What arrived, and how the server should misbehave for particular recipients."""

    host, user, password = "127.0.0.1", "teacher", "not-a-secret"

    def __init__(self, security):
        self.security = security
        self.port = 0
        self.received = []  # (recipients, message)
        self.refuse = set()
        self.drop_before_data = {}  # address: how many times
        self.drop_after_data = set()  # the letter is kept but, once, not confirmed

    @property
    def server(self):
        user = "" if self.security == "none" else self.user
        return Server(self.host, self.port, user, self.password, self.security)

    @property
    def recipients(self):
        return [address for addresses, _ in self.received for address in addresses]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refuse:
            return "550 No such user"
        if self.drop_before_data.get(address):
            self.drop_before_data[address] -= 1
            server.transport.abort()
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append((envelope.rcpt_tos, message))
        if self.drop_after_data & set(envelope.rcpt_tos):
            self.drop_after_data -= set(envelope.rcpt_tos)
            server.transport.abort()
        return "250 OK"

    def authenticate(self, server, session, envelope, mechanism, login):
        accepted = (login.login.decode(), login.password.decode()) == (self.user, self.password)
        return AuthResult(success=accepted, handled=False)


def make_certificate(folder):
    """A certificate for loopback, with its key beside it. Trust it by setting SSL_CERT_FILE."""
    certificate = folder / "loopback.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=loopback"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", certificate.with_suffix(".key"), "-out", certificate]
    subprocess.run([*command.split(), *names, *files], check=True, capture_output=True)
    return certificate


@contextmanager
def running(security, certificate=None):
    mailbox = Mailbox(security)
    tls = None
    if certificate:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(certificate, certificate.with_suffix(".key"))
    loop = asyncio.new_event_loop()

    def protocol():
        return SMTP(
            mailbox,
            hostname="loopback",
            tls_context=tls if security == "starttls" else None,
            require_starttls=security == "starttls",
            auth_require_tls=security == "starttls",
            authenticator=mailbox.authenticate,
            loop=loop,
        )

    async def shut_down():
        listener.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for session in sessions:
            session.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)

    # Port 0 lets parallel tests each have their own.
    listener = loop.run_until_complete(
        loop.create_server(protocol, mailbox.host, 0, ssl=tls if security == "ssl" else None)
    )
    mailbox.port = listener.sockets[0].getsockname()[1]
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield mailbox
    finally:
        asyncio.run_coroutine_threadsafe(shut_down(), loop).result(10)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@pytest.fixture
def smtp(request, tmp_path_factory, monkeypatch):
    """A trusted server that speaks STARTTLS, or the security that the test is parametrised with."""
    certificate = make_certificate(tmp_path_factory.mktemp("tls"))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with running(getattr(request, "param", "starttls"), certificate) as mailbox:
        yield mailbox
