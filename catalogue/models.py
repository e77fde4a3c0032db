from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from jobs.models import Leased


class ReleaseStatus(models.TextChoices):
    BUILDING = "building", "building"
    PUBLISHED = "published", "published"
    FAILED = "failed", "failed"


class Release(Leased):
    """The curated set as it stood at one moment. Once published, neither the row nor its file changes."""

    number = models.PositiveIntegerField(help_text="Counts from 1. A failed release leaves its number to the next.")
    created = models.DateTimeField(default=timezone.now, help_text="When the set was frozen.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    status = models.CharField(max_length=9, choices=ReleaseStatus, default=ReleaseStatus.BUILDING)
    error = models.TextField(blank=True)
    submissions = models.PositiveIntegerField(default=0, help_text="How many it holds.")
    written = models.PositiveIntegerField(default=0, help_text="How many of those the worker has written.")
    archive = models.FileField(blank=True)
    size = models.PositiveBigIntegerField(null=True, blank=True, help_text="Of the zip, in bytes.")
    sha256 = models.CharField(max_length=64, blank=True)
    summary = models.JSONField(default=dict, blank=True, help_text="Its counts, and what changed since the last one.")

    class Meta:
        constraints = [
            models.UniqueConstraint("number", condition=~Q(status=ReleaseStatus.FAILED), name="one_release_per_number")
        ]

    def __str__(self) -> str:
        return f"Release {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.pk])

    @property
    def title(self) -> str:
        return f"Labelled light curves of eclipsing binaries, release {self.number}"

    @property
    def url(self) -> str:
        return f"{settings.PORTAL_URL}{self.get_absolute_url()}"

    @property
    def publisher(self) -> str:
        return f"ebportal at {urlsplit(settings.PORTAL_URL).hostname}"

    @property
    def citation(self) -> str:
        return f"The contributors to {self.publisher} ({self.created.year}). {self.title} [Data set]. {self.url}"

    @property
    def filename(self) -> str:
        return f"ebportal-release-{self.number}.zip"


class Entry(models.Model):
    """One submission of a release, as it was frozen. It holds plain numbers, since it may outlive what they name."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="entries", db_index=False)
    submission = models.BigIntegerField()
    star_id = models.UUIDField()
    morphology = models.CharField(max_length=5)
    evidence = models.CharField(max_length=10)
    split = models.CharField(max_length=5)
    period = models.FloatField(null=True)
    epoch = models.FloatField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint("release", "submission", name="one_entry_per_submission")]
        indexes = [models.Index("release", "star_id", "submission", name="entries_by_star")]

    def __str__(self) -> str:
        return f"submission {self.submission}"


class LookalikeRound(models.Model):
    """The one row that says how far the worker has come in renewing the stars' look-alikes."""

    due = models.DateTimeField(default=timezone.now)
    review = models.BigIntegerField(default=0, help_text="The latest review when this round began.")
    reached = models.BigIntegerField(null=True, help_text="The last star done, newest first; empty between rounds.")

    def __str__(self) -> str:
        return f"look-alikes as of review {self.review}"
