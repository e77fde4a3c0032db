from django.conf import settings
from django.db import models

from jobs.models import Leased
from submissions.models.photometry import upload_path


class Batch(Leased):
    """The submissions of one archive."""

    created = models.DateTimeField(auto_now_add=True)
    contributor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="batches")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.name
