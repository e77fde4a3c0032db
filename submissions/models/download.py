import uuid

from django.db import models

from jobs.models import Leased


def download_path(download: models.Model, filename: str) -> str:
    return f"downloads/{uuid.uuid4().hex}"


class Download(Leased):
    """A long curve in one format, which a worker writes and which is kept for a while."""

    created = models.DateTimeField(auto_now_add=True)
    # No cascade, which would lose track of the file: the job that removes both also notices that the curve is gone.
    curve = models.ForeignKey("LightCurve", models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    form = models.CharField(max_length=20)
    file = models.FileField(upload_to=download_path, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("curve", "form", name="one_download_per_form")]

    def __str__(self) -> str:
        return f"Curve {self.curve_id} as {self.form}"
