"""Fixing which submissions and labels a release holds."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Value
from django.db.models.functions import Coalesce

from accounts.models import User
from catalogue.models import Entry, Release, ReleaseStatus
from jobs.nudges import nudge
from submissions.curation import curated, standing


@transaction.atomic
def freeze(*, by: User) -> Release:
    """Start the next release, of the curated set as it stands. A worker writes its files."""
    if not by.is_admin:
        raise PermissionDenied("Only an admin may make a release.")
    number = Release.objects.filter(status=ReleaseStatus.PUBLISHED).count() + 1
    try:
        with transaction.atomic():
            release = Release.objects.create(number=number, created_by=by)
    except IntegrityError:
        raise ValidationError(f"Release {number} is still being built. Wait until it is published.") from None
    release.submissions = _copy_curated_set(release)
    if not release.submissions:
        raise ValidationError("There is nothing to release until a curator has accepted a submission.")
    release.save()
    nudge("catalogue.release")
    return release


def visible_releases(user: User | AnonymousUser) -> QuerySet[Release]:
    if isinstance(user, User) and user.is_admin:
        return Release.objects.all()
    return Release.objects.filter(status=ReleaseStatus.PUBLISHED)


def drop_withdrawn(release: Release) -> bool:
    """Until a release is published, what is withdrawn or deleted still leaves it. True if anything left."""
    return release.entries.filter(~Exists(standing().filter(pk=OuterRef("submission")))).delete()[0] > 0


def _copy_curated_set(release: Release) -> int:
    """One INSERT ... SELECT, which the ORM lacks: it sees a single moment, and no row passes through Python."""
    sources: dict[str, Any] = {
        "release_id": Value(release.pk),
        "submission": F("pk"),
        "star_id": F("star__uid"),
        "morphology": F("label"),
        "evidence": F("label_evidence"),
        "split": F("star__split"),
        "period": Coalesce("used_period", "period"),
        "epoch": Coalesce("used_epoch", "epoch"),
    }
    select, parameters = curated().order_by().values_list(*sources.values()).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {Entry._meta.db_table} ({', '.join(sources)}) {select}", parameters)
        return int(cursor.rowcount)
