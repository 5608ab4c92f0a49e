"""Letters over SMTP, one at a time, each with an outcome that is safe to resume from."""

import ipaddress
import mimetypes
import re
import smtplib
import ssl
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import Literal, Self

from grader.errors import GraderError

Security = Literal["starttls", "ssl", "none"]

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"({_ATOM}(?:\.{_ATOM})*)@([\w-]+(?:\.[\w-]+)*)")
_CLOSING = 421
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Server:
    host: str
    port: int = 587
    user: str = ""
    password: str = field(default="", repr=False)
    security: Security = "starttls"

    def __post_init__(self) -> None:
        if self.security not in ("starttls", "ssl") and not (self.security == "none" and _is_loopback(self.host)):
            raise GraderError(
                f"Mail to {self.host} must be encrypted. Use starttls (usually port 587) or ssl (port 465)."
            )


@dataclass(frozen=True, slots=True)
class Letter:
    to: str
    name: str
    subject: str
    body: str
    attachments: Sequence[tuple[str, bytes]] = ()


@dataclass(frozen=True, slots=True)
class Outcome:
    """A refused letter was not delivered and may be sent again. An uncertain one may have arrived."""

    status: Literal["sent", "refused", "uncertain"]
    reason: str = ""


def address_problem(text: str) -> str | None:
    """Why nothing can be sent to this cell of a roster, for a preview."""
    if _address(text):
        return None
    return f"{text!r} is not one email address" if text.strip() else "there is no email address"


class Sender:
    """Use in a `with` block. Where `send` raises GraderError, that letter has not gone."""

    def __init__(
        self,
        server: Server,
        from_address: str,
        from_name: str = "",
        *,
        per_minute: float = 30,
        reconnects: int = 3,
    ) -> None:
        author = _address(from_address, from_name)
        if author is None:
            raise GraderError(f"The sender {from_address!r} is not one email address. Write it like you@example.edu.")
        if per_minute <= 0:
            raise GraderError("The number of letters a minute must be above 0.")
        self._server, self._author, self._reconnects = server, author, reconnects
        self._interval = 60 / per_minute
        self._next_turn = 0.0
        self._connection: smtplib.SMTP | None = None
        self.has_connected = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        # After an interruption the server may be amid a letter, and would not answer.
        if self._connection and error_type is None:
            with suppress(OSError):
                self._connection.quit()
        self._hang_up()

    def send(self, letter: Letter) -> Outcome:
        recipient = _address(letter.to, letter.name)
        if recipient is None:
            return Outcome("refused", address_problem(letter.to) or "")
        message = _compose(letter, self._author, recipient)
        retries = self._reconnects
        while True:
            time.sleep(max(0, self._next_turn - time.monotonic()))
            self._next_turn = time.monotonic() + self._interval
            try:
                return self._deliver(recipient, message)
            except OSError as error:  # smtplib's own errors included
                self._hang_up()
                if not retries or not self.has_connected:
                    raise GraderError(
                        f"No working connection to {self._server.host}, port {self._server.port}: {error}. "
                        "Check the host, the port, its kind of security and the network, then send again."
                    ) from error
                retries -= 1

    def _deliver(self, recipient: Address, message: bytes) -> Outcome:
        """Raises OSError only while nothing of the letter has left."""
        connection = self._connection or self._connect()
        code, reply = connection.mail(self._author.addr_spec)
        if code >= 500:
            raise GraderError(
                f"{self._server.host} takes no mail from {self._author.addr_spec} ({_said(code, reply)}). "
                "Log in, and send from that account's own address."
            )
        if code != 250:
            raise ConnectionError(_said(code, reply))
        code, reply = connection.rcpt(recipient.addr_spec)
        if code == _CLOSING or code < 0:
            raise ConnectionError(_said(code, reply))
        if code in (250, 251):
            try:
                code, reply = connection.data(message)
            except smtplib.SMTPDataError as refusal:
                code, reply = refusal.smtp_code, str(refusal.smtp_error).encode()
            except OSError:
                code = -1
            if code == 250:
                return Outcome("sent")
            if code < 400:
                self._hang_up()
                return Outcome("uncertain", "the connection dropped before the server confirmed the letter")
        try:
            connection.rset()
        except OSError:
            self._hang_up()
        return Outcome("refused", _said(code, reply))

    def _connect(self) -> smtplib.SMTP:
        server, trust = self._server, ssl.create_default_context()
        try:
            if server.security == "ssl":
                self._connection = smtplib.SMTP_SSL(server.host, server.port, timeout=_TIMEOUT_SECONDS, context=trust)
            else:
                self._connection = smtplib.SMTP(server.host, server.port, timeout=_TIMEOUT_SECONDS)
            if server.security == "starttls":
                self._connection.starttls(context=trust)
            self._connection.ehlo_or_helo_if_needed()
            if server.user:
                self._connection.login(server.user, server.password)
        except ssl.SSLCertVerificationError as error:
            problem = (
                f"has a certificate that is not trusted ({error.verify_message}). "
                "Check the host's name, or point SSL_CERT_FILE at your institution's certificate."
            )
        except smtplib.SMTPAuthenticationError:
            problem = f"did not accept the password for {server.user}. It may need an app password."
        except smtplib.SMTPNotSupportedError as error:
            problem = f"cannot be used on port {server.port}: {error} Check the port and its kind of security."
        except UnicodeError:
            problem = "needs a valid host name, and a user and password in ASCII. Use an app password."
        else:
            self.has_connected = True
            return self._connection
        self._hang_up()
        raise GraderError(f"{server.host} {problem}")

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.casefold() == "localhost"


def _said(code: int, reply: bytes) -> str:
    return _one_line(f"{code} {reply.decode(errors='replace')}")


def _one_line(text: str) -> str:
    # The email package would decode an "=?…?=" word, and a line break can hide in one.
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip().replace("=?", "= ?")


def _address(text: str, name: str = "") -> Address | None:
    parts = _ADDRESS.fullmatch(text.strip())
    if parts is None or "=?" in text:
        return None
    try:
        return Address(_one_line(name), parts[1], parts[2].encode("idna").decode())
    except UnicodeError:
        return None


def _compose(letter: Letter, author: Address, recipient: Address) -> bytes:
    message = EmailMessage(policy.SMTP.clone(cte_type="7bit"))
    message["From"] = author
    message["To"] = recipient
    message["Subject"] = _one_line(letter.subject)
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=author.domain)
    message.set_content(letter.body)
    for name, content in letter.attachments:
        kind, _, subtype = (mimetypes.guess_type(name)[0] or "application/octet-stream").partition("/")
        message.add_attachment(content, maintype=kind, subtype=subtype, filename=_one_line(name))
    return message.as_bytes()
