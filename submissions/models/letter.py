from django.conf import settings
from django.db import models

from jobs.models import Leased


class Letter(Leased):
    """A mail about decisions, kept until the mail server has taken it."""

    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    message_id = models.CharField(max_length=400)
    subject = models.CharField(max_length=400)
    body = models.TextField()

    def __str__(self) -> str:
        return self.subject
