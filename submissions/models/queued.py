from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Reason(models.TextChoices):
    """Why a submission needs a person."""

    AGAINST_CLAIM = "against_claim", "model against claim"
    CONFLICT = "conflict", "conflicts with the star's label"
    NETWORKS_DIFFER = "networks_differ", "network against network"
    HELD_OUT = "held_out", "held out"
    UNSURE = "unsure", "low confidence"
    RARE = "rare", "rare class"
    NO_CLAIM = "no_claim", "no claim"
    DUPLICATE = "duplicate", "same file as an earlier one"


class Queued(models.Model):
    """A submission's place in the curators' work; see `submissions.review`."""

    queued = models.DateTimeField(null=True, editable=False, help_text="Since when it has waited for a curator.")
    rank = models.DateTimeField(default=timezone.now, editable=False, help_text="`queued`, less its head start.")
    reasons = models.JSONField(default=list, editable=False, help_text="For the head start, weightiest first.")
    chief_reason = models.CharField(max_length=15, choices=Reason, blank=True, editable=False)
    clear = models.BooleanField(default=False, editable=False, help_text="Whether the grid may offer it.")
    prelabel = models.CharField(
        max_length=5, blank=True, editable=False, help_text="The model's class while it waited."
    )
    predicted_by = models.ForeignKey(
        "classifier.ModelVersion", models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )
    doubt = models.FloatField(null=True, editable=False, help_text="How sure that model is of another class.")

    held_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+")
    held_until = models.DateTimeField(null=True, editable=False)
    review = models.ForeignKey(
        "Review", models.SET_NULL, null=True, editable=False, related_name="+", help_text="The last one not undone."
    )

    class Meta:
        abstract = True


_WAITING = Q(status="in_review")
QUEUE_INDEXES = [
    models.Index("rank", "id", condition=_WAITING, name="queue"),
    *(
        models.Index(field, "rank", "id", condition=_WAITING, name=f"queue_by_{field}")
        for field in ("batch", "contributor", "reference", "chief_reason")
    ),
    models.Index("morphology", "rank", "id", condition=_WAITING & Q(clear=True), name="queue_clear_cases"),
    models.Index("predicted_by", "doubt", "id", condition=Q(doubt__isnull=False), name="second_look"),
    models.Index("status", "predicted_by", name="submissions_by_model"),
]
