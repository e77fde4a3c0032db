import logging

from django.core.mail import send_mail
from django.db import transaction

from accounts.models import User

log = logging.getLogger(__name__)


def notify(user: User, subject: str, body: str) -> None:
    """Mail a user after the commit. The pages say the same, so a mail server's fault is only logged."""

    def send() -> None:
        try:
            send_mail(f"[ebportal] {' '.join(subject.split())}", body, None, [user.email])
        except OSError as error:
            log.warning("A mail to user %s was not sent: %s", user.pk, error)

    if user.email and user.is_active:
        transaction.on_commit(send)
