from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    CONTRIBUTOR = "contributor"
    CURATOR = "curator"
    ADMIN = "admin"


class User(AbstractUser):
    role = models.CharField(max_length=20, choices=Role, default=Role.CONTRIBUTOR)
    credit_name = models.CharField("name for credit", max_length=200, blank=True)
    reviews_blind = models.BooleanField("hide every pre-label until I have decided", default=False)
    vouched = models.BooleanField(default=False, help_text="Made by an operator, so it needs no verified address.")
    leaving = models.BooleanField(default=False, db_index=True, editable=False, help_text="Its data is being deleted.")
    stored_bytes = models.PositiveBigIntegerField(default=0, editable=False)
    quota_bytes = models.PositiveBigIntegerField(default=5 * 2**30, help_text="How much this account may store.")

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.is_staff = self.is_superuser = self.is_admin
        super().save(*args, **kwargs)

    @property
    def is_curator(self) -> bool:
        return self.role in (Role.CURATOR, Role.ADMIN)

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def credit(self) -> str:
        """The name shown in public. A username may be an e-mail address, which never is."""
        return self.credit_name or self.username.partition("@")[0]
