from django.conf import settings
from django.db import models
from django.utils import timezone

from jobs.models import Leased


class Sample(Leased):
    """Submissions of a batch, drawn by lot. If curators find them as claimed, the rest may be accepted unseen."""

    created = models.DateTimeField(default=timezone.now)
    batch = models.OneToOneField("Batch", models.CASCADE, related_name="sample")
    members = models.ManyToManyField("Submission", related_name="samples")
    population = models.PositiveIntegerField(help_text="How many it was drawn from.")
    accepted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    accepting = models.BooleanField(default=False, db_index=True, help_text="A worker is accepting the rest.")
    reached = models.PositiveBigIntegerField(default=0, help_text="The last submission that the worker has seen to.")
    accepted = models.PositiveIntegerField(default=0, help_text="How many were accepted unseen.")

    def __str__(self) -> str:
        return f"sample of {self.batch}"


class Merge(models.Model):
    """A curator found two entries to be one star."""

    created = models.DateTimeField(auto_now_add=True)
    source = models.OneToOneField("Star", models.CASCADE, related_name="+")
    target = models.ForeignKey("Star", models.CASCADE, related_name="merges")
    curator = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    reason = models.TextField(max_length=5000, blank=True)

    def __str__(self) -> str:
        return f"{self.source} into {self.target}"


class Figures(models.Model):
    """The one row of counts that the dashboard shows. A worker makes them, so that no page counts a large table."""

    counted = models.DateTimeField(null=True)
    fresh_until = models.DateTimeField(null=True)
    due = models.DateTimeField(default=timezone.now, help_text="When to count again.")
    values = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = "figures"

    def __str__(self) -> str:
        return f"figures of {self.counted}"

    @property
    def stale(self) -> bool:
        return self.fresh_until is None or self.fresh_until < timezone.now()
