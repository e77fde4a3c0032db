import uuid
from typing import Any, ClassVar

from django.db import models

from submissions.models.submission import Submission


def upload_path(upload: models.Model, filename: str) -> str:
    """The user's own name for a file never reaches the file store."""
    key = uuid.uuid4().hex
    return f"uploads/{key[:2]}/{key}"


class Upload(models.Model):
    """One file, kept byte for byte."""

    class Kind(models.TextChoices):
        CURVE = "curve"
        PICTURE = "picture"
        SOLUTION = "solution"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="uploads")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.CURVE)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path)
    size = models.PositiveBigIntegerField()  # bytes
    sha256 = models.CharField(max_length=64, db_index=True)
    options = models.JSONField(default=dict, blank=True, help_text="How to read it: the fields of `ReadOptions`.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class WithoutArrays(models.Manager["LightCurve"]):
    """The arrays may be many megabytes, so they load on first use, or all at once with `.defer(None)`."""

    def get_queryset(self) -> models.QuerySet[LightCurve]:
        return super().get_queryset().defer("points", "fold", "image", "preview")


class LightCurve(models.Model):
    """One band of a submission."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="light_curves", db_index=False)
    index = models.PositiveSmallIntegerField()
    band = models.CharField(max_length=100, blank=True)
    summary = models.JSONField(default=dict, help_text="What `ebportal inspect --json` says of it.")
    points = models.BinaryField(default=b"", help_text="For `lightcurves.storage.unpack`; empty for a picture.")
    fold = models.BinaryField(default=b"", help_text="For `unpack_fold`; empty if it could not be folded.")
    image = models.BinaryField(default=b"", help_text="The PNG that the image network reads.")
    preview = models.BinaryField(default=b"", help_text="The thinned points to plot, as JSON; empty if they are few.")
    drawn = models.BooleanField(default=False, help_text="Whether it has an image.")

    objects: ClassVar[WithoutArrays] = WithoutArrays()

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint("submission", "index", name="one_curve_per_index")]

    def __str__(self) -> str:
        return self.band or f"curve {self.index + 1}"

    @property
    def answer(self) -> dict[str, Any] | None:
        """This band's part of the submission's latest prediction."""
        prediction = self.submission.prediction
        return prediction.bands.get(str(self.index)) if prediction else None
