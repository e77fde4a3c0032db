from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from jobs.models import Leased
from submissions.models.claim import Claim
from submissions.models.keys import KeyField
from submissions.models.labels import Evidence, Morphology, Split
from submissions.models.queued import QUEUE_INDEXES, Queued


class Status(models.TextChoices):
    PROCESSING = "processing", "processing"
    NEEDS_INPUT = "needs_input", "needs input"
    FAILED = "failed", "failed"
    IN_REVIEW = "in_review", "in review"
    ACCEPTED = "accepted", "accepted"
    REJECTED = "rejected", "rejected"
    WITHDRAWN = "withdrawn", "withdrawn"


class Stage(models.TextChoices):
    """The work that a submission is waiting for."""

    INGEST = "ingest"
    INGEST_LARGE = "ingest_large"
    PREDICT = "predict"


class Lane(models.IntegerChoices):
    """Workers take the lowest lane first."""

    SINGLE = 0
    BATCH = 1
    BACKGROUND = 2


class Contributions(models.Manager["Submission"]):
    """Leaves out trials, so that no list or count can show one by mistake."""

    def get_queryset(self) -> models.QuerySet[Submission]:
        return super().get_queryset().filter(trial_key=None)

    def visible_to(self, user: User) -> models.QuerySet[Submission]:
        return self.all() if user.is_curator else self.filter(contributor=user)


class Submission(Claim, Queued, Leased):
    """The files about one star from one contributor.

    A trial is a visitor's question and no contribution. It takes the same way as far as its prediction, but has no
    contributor and no star, is reached only by its `trial_key`, and expires.
    """

    created = models.DateTimeField(default=timezone.now)
    contributor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="submissions"
    )
    batch = models.ForeignKey("Batch", models.PROTECT, null=True, blank=True, related_name="submissions")
    star = models.ForeignKey("Star", models.PROTECT, null=True, blank=True, related_name="submissions")
    trial_key = models.UUIDField(null=True, blank=True, unique=True, editable=False)
    synthetic = models.BooleanField(default=False)
    credit = models.CharField(max_length=500, blank=True, help_text="Given by a release, in the contributor's place.")
    split = models.CharField(max_length=5, choices=Split, blank=True, help_text="Given by a release.")
    star_uid = models.UUIDField(null=True, blank=True, db_index=True, help_text="Given by a release.")
    name_key = KeyField(max_length=200, blank=True, editable=False)

    status = models.CharField(max_length=12, choices=Status, default=Status.PROCESSING)
    stage = models.CharField(max_length=12, choices=Stage, blank=True)
    lane = models.PositiveSmallIntegerField(choices=Lane, default=Lane.SINGLE)
    error = models.TextField(blank=True, help_text="Why it failed, or what input it needs.")
    question = models.JSONField(null=True, blank=True, help_text="What a file left open: upload, option, choices.")

    used_period = models.FloatField(null=True, blank=True)  # days; `period`, polished, or the one found
    used_epoch = models.FloatField(null=True, blank=True)
    period_error = models.FloatField(null=True, blank=True)
    epoch_error = models.FloatField(null=True, blank=True)
    suggested_period = models.FloatField(null=True, blank=True)
    depth = models.FloatField(null=True, blank=True)  # of the primary eclipse in the best band, as a fraction
    search = models.JSONField(null=True, blank=True, help_text="The period search: candidates, periods, power.")
    warnings = models.JSONField(default=list, blank=True, help_text="About the whole star; each band has its own too.")
    readings = models.JSONField(default=dict, blank=True, help_text="Of a trial: how each upload was read, by its id.")
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="duplicates")
    signature = models.BinaryField(default=b"", help_text="The shape of the best band, for finding look-alikes.")
    lookalikes = models.JSONField(default=list, blank=True, help_text="Ids of similar confirmed stars.")
    prediction = models.ForeignKey("Prediction", models.SET_NULL, null=True, blank=True, related_name="+")

    label = models.CharField(max_length=5, choices=Morphology, blank=True, help_text="What a curator accepted.")
    label_evidence = models.CharField(max_length=10, choices=Evidence, blank=True)

    objects: ClassVar[Contributions] = Contributions()
    with_trials: ClassVar[models.Manager[Submission]] = models.Manager()

    class Meta:
        indexes = [
            models.Index("stage", "lane", "id", condition=~Q(stage=""), name="submissions_waiting"),
            models.Index("created", condition=Q(trial_key__isnull=False), name="trials_by_age"),
            models.Index("id", "status", name="statuses_of_submissions"),
            # With the condition that `Contributions` adds, these count and page without a visit to the table.
            *(
                models.Index(*fields, "id", condition=Q(trial_key__isnull=True), name=f"listed_by_{'_'.join(fields)}")
                for fields in [["status"], ["contributor"], ["contributor", "status"], ["batch"], ["name_key"]]
            ),
            *QUEUE_INDEXES,
        ]

    def __str__(self) -> str:
        return self.name or f"Submission {self.pk}"

    @property
    def credited_to(self) -> str:
        return self.credit or (self.contributor.credit if self.contributor else "")
