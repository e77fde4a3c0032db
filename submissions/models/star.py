import uuid

from django.db import models

from submissions.models.keys import KeyField
from submissions.models.labels import Evidence, Morphology, Split

DISPUTED = "disputed"


class Star(models.Model):
    """One system. It is `public` while it has an accepted submission, and then shows only what those say."""

    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False, help_text="Its id in releases.")
    name = models.CharField(max_length=200)
    ra = models.FloatField(null=True, blank=True)  # degrees
    dec = models.FloatField(null=True, blank=True, db_index=True)
    period = models.FloatField(null=True, blank=True)  # days
    split = models.CharField(max_length=5, choices=Split)
    synthetic = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="merged")

    public = models.BooleanField(default=False)
    morphology = models.CharField(max_length=8, choices=[*Morphology.choices, (DISPUTED, DISPUTED)], blank=True)
    evidence = models.CharField(max_length=10, choices=Evidence, blank=True)
    cover = models.ForeignKey(
        "Submission", models.SET_NULL, null=True, blank=True, related_name="+", help_text="It stands for the star."
    )
    depth = models.FloatField(null=True, blank=True)  # of the primary eclipse, as a fraction of the maximum flux

    class Meta:
        indexes = [
            models.Index(*fields, condition=models.Q(public=True), name=f"stars_by_{fields[0]}")
            for fields in [
                *((field, "id") for field in ("morphology", "evidence", "synthetic", "period", "depth")),
                ("dec", "ra"),
                ("id",),
            ]
        ]

    def __str__(self) -> str:
        return self.name


class Alias(models.Model):
    """One of a public star's names, its main one included."""

    star = models.ForeignKey(Star, models.CASCADE, related_name="aliases", db_index=False)
    name = models.CharField(max_length=200)
    key = KeyField(max_length=200, help_text="The name as `stars.name_key` spells it.")

    class Meta:
        verbose_name_plural = "aliases"
        constraints = [models.UniqueConstraint("star", "key", name="one_alias_per_spelling")]
        indexes = [models.Index("key", "star", name="aliases_by_key")]

    def __str__(self) -> str:
        return self.name
