from django.conf import settings
from django.db import models

from submissions.models.labels import Evidence, Morphology


class Decision(models.TextChoices):
    ACCEPT = "accept"
    REJECT = "reject"
    RETURN = "return"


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

    def __str__(self) -> str:
        return f"{self.decision} {self.morphology}".strip()
