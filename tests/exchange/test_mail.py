import time
from dataclasses import replace

import pytest

from grader.errors import GraderError
from grader.exchange.mail import Letter, Outcome, Sender, Server

ANN, BO, CY = (f"{name}@example.edu" for name in ("ann", "bo", "cy"))


def letter(to, name="Zoë Müller"):
    return Letter(to, name, f"Sheet for {name}", "Grüße\n.\nBye", [("blatt é.pdf", b"%PDF-\xff")])


def send(server, *letters, per_minute=60_000):
    with Sender(server, "teacher@example.edu", "Dr Example", per_minute=per_minute) as sender:
        return [sender.send(each) for each in letters]


@pytest.mark.parametrize("smtp", ["starttls", "ssl", "none"], indirect=True)
def test_a_letter_arrives_whole(smtp):
    assert send(smtp.server, letter(ANN)) == [Outcome("sent")]
    [(recipients, message)] = smtp.received
    [attachment] = message.iter_attachments()
    assert (recipients, message["To"]) == ([ANN], f"Zoë Müller <{ANN}>")
    assert message.get_body().get_content().splitlines() == ["Grüße", ".", "Bye"]
    assert (attachment.get_filename(), attachment.get_content()) == ("blatt é.pdf", b"%PDF-\xff")


def test_refusals_do_not_stop_the_rest(smtp):
    smtp.refuse.add(ANN)
    outcomes = send(smtp.server, letter(ANN), letter(f"{BO}, {CY}"), letter(""), letter(CY))
    assert [outcome.status for outcome in outcomes] == ["refused", "refused", "refused", "sent"]
    assert (outcomes[0].reason, smtp.recipients) == ("550 No such user", [CY])


def test_a_dropped_connection_never_sends_twice(smtp):
    smtp.drop_before_data[ANN] = 2
    smtp.drop_after_data.add(BO)
    outcomes = send(smtp.server, letter(ANN), letter(BO), letter(CY))
    assert [outcome.status for outcome in outcomes] == ["sent", "uncertain", "sent"]
    assert smtp.recipients == [ANN, BO, CY]


def test_reconnecting_is_bounded(smtp):
    smtp.drop_before_data[ANN] = 10
    with pytest.raises(GraderError, match="No working connection"):
        send(smtp.server, letter(ANN))
    assert smtp.drop_before_data[ANN] == 6


@pytest.mark.parametrize("name", [f"A\r\nBcc: {BO}", f'A" <{BO}>, "B', "=?utf-8?q?A=0D=0ABcc:_x?="])
def test_a_name_adds_no_header_or_recipient(smtp, name):
    send(smtp.server, letter(ANN, name))
    [(recipients, message)] = smtp.received
    assert recipients == [address.addr_spec for address in message["To"].addresses] == [ANN]
    assert "Bcc" not in message


def test_the_rate_limit(smtp):
    start = time.monotonic()
    send(smtp.server, letter(ANN), letter(BO), letter(CY), per_minute=400)
    assert time.monotonic() - start >= 0.3


def test_a_wrong_password_or_an_unknown_certificate_stops_everything(smtp, monkeypatch):
    with pytest.raises(GraderError, match="did not accept the password"):
        send(replace(smtp.server, password="wrong"), letter(ANN))
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(GraderError, match="not trusted"):
        send(smtp.server, letter(ANN))
    assert smtp.received == []


@pytest.mark.parametrize("smtp", ["none"], indirect=True)
def test_there_is_no_falling_back_to_plain_text(smtp):
    with pytest.raises(GraderError, match="STARTTLS"):
        send(replace(smtp.server, security="starttls"), letter(ANN))


def test_plain_text_is_for_loopback_only():
    # Describing a server opens no connection.
    with pytest.raises(GraderError, match="must be encrypted"):
        Server("mail.invalid", 25, security="none")
