from django.conf import settings
from django.db import models
from django.db.models import Q

from jobs.models import Leased
from submissions.models.photometry import upload_path


class Batch(Leased):
    """The submissions of one archive, which is kept as it was sent."""

    class State(models.TextChoices):
        UNPACKING = "unpacking"
        UNPACKED = "unpacked"
        FAILED = "failed"
        WITHDRAWING = "withdrawing"
        WITHDRAWN = "withdrawn"

    created = models.DateTimeField(auto_now_add=True)
    contributor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="batches")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path)
    manifest = models.FileField(upload_to=upload_path, blank=True, help_text="A mended one, for an earlier archive.")
    size = models.PositiveBigIntegerField(default=0)  # bytes
    state = models.CharField(max_length=12, choices=State, default=State.UNPACKING)
    error = models.TextField(blank=True, help_text="Why the archive could not be unpacked.")
    total = models.PositiveIntegerField(default=0, help_text="The manifest's rows; 0 until it is read.")
    columns = models.JSONField(default=list, blank=True, help_text="The manifest's columns.")
    unpacked = models.PositiveIntegerField(default=0, help_text="The last entry that has been dealt with.")

    class Meta:
        verbose_name_plural = "batches"
        indexes = [
            models.Index("id", condition=Q(state__in=("unpacking", "withdrawing")), name="batches_waiting"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_withdrawn(self) -> bool:
        return self.state in (self.State.WITHDRAWING, self.State.WITHDRAWN)


class BatchRow(models.Model):
    """One row of a manifest, and what became of it. With neither an error nor a submission, it is still waiting."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="rows", db_index=False)
    line = models.PositiveIntegerField()
    entry = models.PositiveIntegerField(help_text="Counts from 1; rows that form one submission share it.")
    cells = models.JSONField()
    submission = models.ForeignKey("Submission", models.SET_NULL, null=True, blank=True, related_name="batch_rows")
    error = models.TextField(blank=True, help_text="Why the row was not taken.")
    note = models.TextField(blank=True, help_text="What was done about a row that had been sent before.")

    class Meta:
        constraints = [models.UniqueConstraint("batch", "line", name="one_row_per_line")]
        indexes = [models.Index("batch", "entry", name="batch_rows_by_entry")]

    def __str__(self) -> str:
        return f"line {self.line}"
