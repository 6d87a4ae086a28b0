"""Sending mail through the server named by EIGHTS_SMTP_URL."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from eights_service.config.settings import Settings
from eights_service.model.errors import Conflict, Unavailable

_TIMEOUT_SECONDS = 10
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Undeliverable(Exception):
    """One message was refused. Others may still go."""


class Mailer:
    def __init__(self, smtp: smtplib.SMTP, settings: Settings) -> None:
        self._smtp = smtp
        self._host = urlsplit(settings.public_url).hostname
        self._sender = settings.mail_from or f"eights@{self._host}"

    def send(self, address: str, subject: str, text: str) -> None:
        """Raises Undeliverable."""
        message = EmailMessage()
        try:
            message["From"], message["To"], message["Subject"] = self._sender, address, subject
            message["Date"], message["Message-ID"] = formatdate(usegmt=True), make_msgid(domain=self._host)
            message["Auto-Submitted"] = "auto-generated"
            # A link that is wrapped and escaped can't be copied out of the raw message.
            message.set_content(text, cte="7bit" if text.isascii() else "quoted-printable")
            self._smtp.send_message(message, to_addrs=[address])
        except smtplib.SMTPRecipientsRefused as error:
            [(code, reply)] = error.recipients.values()
            raise Undeliverable(f"The mail server answered {code} {reply.decode(errors='replace')}") from None
        except (smtplib.SMTPDataError, smtplib.SMTPNotSupportedError, ValueError, IndexError) as error:
            raise Undeliverable(f"It could not be sent to this address: {error}") from None


def require_mail(settings: Settings) -> None:
    if not settings.smtp_url:
        raise Conflict("This server sends no mail (EIGHTS_SMTP_URL). A group's staff can hand out links.")


@contextmanager
def connected(settings: Settings) -> Iterator[Mailer]:
    """Raises Unavailable, also from the block, if the mail server can't be used."""
    require_mail(settings)
    url = urlsplit(settings.smtp_url)
    host, tls = url.hostname or "", ssl.create_default_context()
    if host in _LOOPBACK:
        # A mail server on this machine seldom has a certificate for this name, and nothing lies between.
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    try:
        if url.scheme == "smtps":
            smtp: smtplib.SMTP = smtplib.SMTP_SSL(
                host, url.port or 465, timeout=_TIMEOUT_SECONDS, context=tls
            )
        else:
            smtp = smtplib.SMTP(host, url.port or 25, timeout=_TIMEOUT_SECONDS)
        with closing(smtp):
            smtp.ehlo_or_helo_if_needed()
            # starttls raises if it is not offered, so a password never crosses a network in the clear.
            needs_tls = url.username and host not in _LOOPBACK
            if url.scheme == "smtp" and (needs_tls or smtp.has_extn("starttls")):
                smtp.starttls(context=tls)
            if url.username:
                smtp.login(unquote(url.username), unquote(url.password or ""))
            yield Mailer(smtp, settings)
            with suppress(OSError):
                smtp.quit()
    except OSError as error:
        raise Unavailable(f"The mail server (EIGHTS_SMTP_URL) can't be used: {error}") from None
