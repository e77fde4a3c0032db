from django.db import models

from classifier.models import ModelVersion
from submissions.models.labels import Morphology


class Prediction(models.Model):
    """One model version's answer for a submission. Added, never overwritten, and never a label."""

    created = models.DateTimeField(auto_now_add=True)
    submission = models.ForeignKey("Submission", models.CASCADE, related_name="predictions")
    model = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    device = models.CharField(max_length=200)
    morphology = models.CharField(max_length=5, choices=Morphology)
    confidence = models.FloatField()
    answer = models.JSONField(help_text="For all bands together, as `Answer.to_json` writes it.")
    bands = models.JSONField(help_text="The same for each light curve, by its index.")

    def __str__(self) -> str:
        return f"{self.morphology} ({self.confidence:.0%})"

    @property
    def prelabel(self) -> str:
        """What to set against a claim: `morphology` is the likeliest class even of a star that does not eclipse."""
        return Morphology.OTHER.value if self.answer["eclipsing"] < 0.5 else self.morphology
