from datetime import datetime, timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from jobs.models import Leased


class ModelVersion(models.Model):
    """One model folder, zipped. Exactly one version is active, and pre-labels what arrives."""

    created = models.DateTimeField(auto_now_add=True)
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="children")
    archive = models.FileField(upload_to="models", blank=True, help_text="Empty once it has been pruned.")
    sha256 = models.CharField(max_length=64)
    description = models.JSONField(default=dict, help_text="The folder's model.json.")
    card = models.TextField(blank=True, help_text="The folder's README.md.")
    metrics = models.JSONField(default=dict)
    report = models.FileField(upload_to="reports", blank=True, help_text="The evaluation, as a page of HTML.")
    report_wanted = models.BooleanField(default=False, help_text="Somebody has asked for a report that it lacks.")
    active = models.BooleanField(default=False)
    activated = models.DateTimeField(null=True, blank=True, help_text="When it last became active.")
    damaged = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("active", condition=models.Q(active=True), name="one_active_model")]

    def __str__(self) -> str:
        return f"model {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])

    @property
    def available(self) -> bool:
        """Whether it can be downloaded or made active."""
        return bool(self.archive) and not self.damaged


class SeenStar(models.Model):
    """A star that a model from outside this portal was trained on. It can never judge that model's descendants."""

    ra = models.FloatField()
    dec = models.FloatField(db_index=True)
    period = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"{self.ra:.5f} {self.dec:+.5f}"


class RunStatus(models.TextChoices):
    QUEUED = "queued", "queued"
    RUNNING = "running", "running"
    FINISHED = "finished", "finished"
    SKIPPED = "skipped", "skipped"
    FAILED = "failed", "failed"
    CANCELLED = "cancelled", "cancelled"


OPEN = (RunStatus.QUEUED, RunStatus.RUNNING)


class TrainingRun(Leased):
    """One attempt to improve the active model, from the snapshot that it froze to the gate's verdict."""

    created = models.DateTimeField(auto_now_add=True)
    scheduled = models.BooleanField(default=False, help_text="Started by the schedule, and not by an admin.")
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="training_runs"
    )
    status = models.CharField(max_length=9, choices=RunStatus, default=RunStatus.QUEUED)
    cancelling = models.BooleanField(default=False)
    started = models.DateTimeField(null=True, blank=True)
    ended = models.DateTimeField(null=True, blank=True)
    message = models.TextField(blank=True, help_text="What it is doing, or how it ended.")
    progress = models.JSONField(default=list, blank=True, help_text="The points of the learning curves.")

    manifest = models.FileField(blank=True, help_text="The snapshot's curves and labels. It is kept for ever.")
    folds = models.FileField(blank=True, help_text="The snapshot's points. They are removed when the run ends.")
    sha256 = models.CharField(max_length=64, blank=True, help_text="Of the manifest's text.")
    data = models.JSONField(default=dict, blank=True, help_text="The snapshot's stars by use, evidence and class.")

    base = models.ForeignKey(ModelVersion, models.PROTECT, null=True, blank=True, related_name="+")
    model = models.OneToOneField(ModelVersion, models.PROTECT, null=True, blank=True, related_name="run")
    verdict = models.JSONField(null=True, blank=True)
    promoted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("status", condition=models.Q(status__in=OPEN), name="one_run_at_a_time")]

    def __str__(self) -> str:
        return f"run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("training-run", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def stars_trained_on(self) -> int:
        return sum(sum(classes.values()) for classes in self.data.get("train", {}).values())

    @property
    def stars_judging(self) -> int:
        return sum(self.verdict["stars"].values()) if self.verdict else 0


class JudgingStar(models.Model):
    """How many candidates a held-out star has judged. Each verdict gives away a little of what it knows."""

    star = models.CharField(max_length=64, primary_key=True)
    uses = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.star


def hours_from_now(hours: int) -> datetime:
    return (timezone.now() + timedelta(hours=hours)).replace(second=0, microsecond=0)


def tomorrow() -> datetime:
    return hours_from_now(24)


class Schedule(models.Model):
    """When the portal retrains by itself. There is one row."""

    enabled = models.BooleanField("retrain by schedule", default=True)
    every_hours = models.PositiveIntegerField(
        "hours between runs", default=24, validators=[MinValueValidator(1), MaxValueValidator(24 * 366)]
    )
    next_run = models.DateTimeField("next run (UTC)", default=tomorrow)

    def __str__(self) -> str:
        return f"every {self.every_hours} h" if self.enabled else "off"
