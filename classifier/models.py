from django.db import models


class ModelVersion(models.Model):
    """One model folder, zipped. Exactly one version is active, and pre-labels what arrives."""

    created = models.DateTimeField(auto_now_add=True)
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="children")
    archive = models.FileField(upload_to="models", blank=True, help_text="Empty once it has been pruned.")
    sha256 = models.CharField(max_length=64)
    description = models.JSONField(default=dict, help_text="The folder's model.json.")
    metrics = models.JSONField(default=dict)
    active = models.BooleanField(default=False)
    activated = models.DateTimeField(null=True, blank=True, help_text="When it last became active.")
    damaged = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("active", condition=models.Q(active=True), name="one_active_model")]

    def __str__(self) -> str:
        return f"model {self.pk}"


class SeenStar(models.Model):
    """A star that a model from outside this portal was trained on. It can never judge that model's descendants."""

    ra = models.FloatField()
    dec = models.FloatField(db_index=True)
    period = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"{self.ra:.5f} {self.dec:+.5f}"
