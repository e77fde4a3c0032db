"""What a curator is offered, and in which order."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from submissions.models import Decision, Reason, Review, Status, Submission, Way
from submissions.review import holds
from submissions.review.second_look import doubted

PAGE = 50
DEFERRAL = timedelta(days=1)


class IdField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=10**18, **options)


class Selection(forms.Form):
    """A part of the queue. The list, the desk, the grid and the API all take these parameters."""

    batch = IdField(required=False)
    contributor = IdField(required=False)
    reference = forms.CharField(required=False, max_length=500)
    reason = forms.ChoiceField(required=False, choices=Reason.choices, help_text="The weightiest reason.")
    sample = IdField(required=False, help_text="Only the random sample of this batch.")
    second_look = forms.BooleanField(required=False, help_text="Accepted labels that the model confidently disputes.")
    after = IdField(required=False, help_text="The last submission of the page before.")


def selection(query: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that were given, checked."""
    form = Selection(query)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return {name: value for name, value in form.cleaned_data.items() if value}


def queue(curator: User, chosen: Mapping[str, Any]) -> QuerySet[Submission]:
    """The submissions that a `selection` names, in order. A curator who reviews blind gets the oldest first."""
    lookups = {
        "batch": "batch",
        "contributor": "contributor",
        "reference": "reference",
        "sample": "samples__batch",
        **({} if curator.reviews_blind else {"reason": "chief_reason"}),
    }
    waiting = Submission.objects.filter(status=Status.IN_REVIEW)
    order = ["id"] if curator.reviews_blind else ["rank", "id"]
    rows = doubted() if chosen.get("second_look") else waiting.order_by(*order)
    return rows.filter(**{lookup: chosen[name] for name, lookup in lookups.items() if name in chosen})


def page(curator: User, chosen: Mapping[str, Any]) -> tuple[list[Submission], int | None]:
    """One page of the queue, and the `after` of the next one."""
    rows = queue(curator, chosen)
    key = str(rows.query.order_by[0])
    field, beyond = key.lstrip("-"), "lt" if key.startswith("-") else "gt"
    if last := Submission.objects.filter(pk=chosen.get("after") or 0).values_list(field, flat=True).first():
        later = Q(**{f"{field}__{beyond}": last}) | Q(**{f"id__{beyond}": chosen["after"]})
        rows = rows.filter(later, **{f"{field}__{beyond}e": last})
    rows = rows.defer("search", "signature").prefetch_related("star", "contributor", "held_by", "review", "prediction")
    found = list(rows[: PAGE + 1])
    return found[:PAGE], found[PAGE - 1].pk if len(found) > PAGE else None


def take_next(curator: User, chosen: Mapping[str, Any]) -> int | None:
    """Hold the first free submission for this curator. What they deferred goes to the others for a day."""
    deferred = Review.objects.filter(
        submission=OuterRef("pk"),
        curator=curator,
        decision=Decision.DEFER,
        way=Way.SINGLE,
        undone_by=None,
        created__gt=timezone.now() - DEFERRAL,
    )
    return next(iter(holds.take(queue(curator, chosen).filter(~Exists(deferred)), by=curator)), None)


def take_one(curator: User, pk: int) -> bool:
    """Hold this submission, if it can be decided and is free."""
    decidable = (Status.PROCESSING, Status.IN_REVIEW, Status.ACCEPTED)
    return bool(holds.take(Submission.objects.filter(pk=pk, status__in=decidable), by=curator))
