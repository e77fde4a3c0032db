from django.db import models


class Leased(models.Model):
    """A row that is worked on by one worker at a time; see `jobs.leases`."""

    lease = models.UUIDField(null=True, blank=True, editable=False)
    leased_until = models.DateTimeField(null=True, blank=True, editable=False)
    attempts = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        abstract = True


class Heartbeat(models.Model):
    """When a background process was last known to be alive."""

    name = models.CharField(max_length=300, unique=True)
    kind = models.CharField(max_length=20)
    device = models.CharField(max_length=200, blank=True)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
