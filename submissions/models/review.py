from django.conf import settings
from django.db import models

from submissions.models.labels import Evidence, Morphology


class Decision(models.TextChoices):
    ACCEPT = "accept"
    REJECT = "reject"
    RETURN = "return"
    DEFER = "defer"
    REFOLD = "refold", "new ephemeris"
    SETTLE = "settle"
    UNDO = "undo"


class Way(models.TextChoices):
    """How closely the curator looked."""

    SINGLE = "single", "one by one"
    GRID = "grid", "among thumbnails"
    BATCH = "batch", "with its batch, after a random sample"
    SECOND_LOOK = "second_look", "on a second look"


class Review(models.Model):
    """One curator's decision. Added, never overwritten."""

    created = models.DateTimeField(auto_now_add=True)
    submission = models.ForeignKey("Submission", models.CASCADE, related_name="reviews")
    curator = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="reviews")
    decision = models.CharField(max_length=10, choices=Decision)
    morphology = models.CharField(max_length=5, choices=Morphology, blank=True)
    evidence = models.CharField(max_length=10, choices=Evidence, blank=True)
    comment = models.TextField(max_length=5000, blank=True)
    saw_prelabel = models.BooleanField()
    way = models.CharField(max_length=11, choices=Way, default=Way.SINGLE)
    before = models.JSONField(default=dict, editable=False, help_text="What it changed in the submission, as it was.")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="undone_by")
    announced = models.BooleanField(default=False, editable=False, help_text="Whether the mail has dealt with it.")

    class Meta:
        indexes = [
            models.Index("id", condition=models.Q(announced=False), name="reviews_to_announce"),
            models.Index("curator", "id", condition=~models.Q(way="batch"), name="reviews_by_hand"),
        ]

    def __str__(self) -> str:
        return f"{self.decision} {self.morphology}".strip()
