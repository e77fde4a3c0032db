"""Each version's evaluation report. It is public and lasts, so it has figures but no contributed curve."""

import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from django.core.files.base import ContentFile

from classifier import versions
from classifier.models import ModelVersion
from jobs.nudges import nudge

if TYPE_CHECKING:
    from classifier.networks.examples import Example
    from classifier.networks.model import Model


def write(
    version: ModelVersion, model: Model, stars: Iterable[Example], title: str, progress: Callable[[], None]
) -> None:
    """Put the report in the file store. The caller saves the row that names it."""
    from classifier.networks.reports.evaluation import evaluate

    page = evaluate(model, stars, title=title, progress=progress, show_curves=False).html
    version.report.save(f"{uuid.uuid4().hex}.html", ContentFile(page.encode()), save=False)


def ask_for(version: ModelVersion) -> None:
    """One that no run made gets its report when somebody first wants it: until then the worker need not load Keras."""
    row = ModelVersion.objects.filter(pk=version.pk, report=str(version.report), report_wanted=False)
    if row.update(report="", report_wanted=True):
        nudge("classifier.report")


def write_wanted() -> None:
    """If the worker dies meanwhile, the page that is waiting asks again."""
    for version in ModelVersion.objects.filter(report_wanted=True):
        row = ModelVersion.objects.filter(pk=version.pk)
        if row.filter(report_wanted=True).update(report_wanted=False) and version.available and not version.report:
            from classifier.networks.model import Model
            from classifier.networks.reference import reference_set

            with suppress(versions.DamagedModel), versions.unpacked(version) as folder:
                title = f"Model {version.pk} on the synthetic reference set"
                write(version, Model.load(folder), reference_set(), title, lambda: None)
                row.update(report=version.report.name, report_wanted=False)
