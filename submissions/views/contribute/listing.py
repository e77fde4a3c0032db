"""My submissions."""

from django.db.models import Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.access import signed_in
from submissions.announcements import comment_for_contributor
from submissions.batch_report import BULKY
from submissions.models import LightCurve, Status, Submission
from submissions.models.keys import begins
from submissions.stars import name_key
from submissions.views.contribute.paging import chosen_status, page_of

COUNTED = 9999  # of each status; counting further would slow the page of a survey's account
FOUND = 1000  # in such an account, a search gives so many of the names that begin with its text


@never_cache
def my_submissions(request: HttpRequest) -> HttpResponse:
    own, status = Submission.objects.filter(contributor=signed_in(request)), chosen_status(request)
    counts = {each: own.filter(status=each)[: COUNTED + 1].count() for each in Status}
    shown = own.filter(Q(status=status) if status else Q())
    if key := name_key(request.GET.get("q", "").replace("\0", "")):
        beginning = shown.filter(begins("name_key", key)).order_by("name_key").values("pk")[:FOUND]
        shown = shown.filter(Q(pk__in=beginning) if sum(counts.values()) > COUNTED else Q(name_key__contains=key))
    rows, after = page_of(shown.defer(*BULKY).prefetch_related("review", "batch", "prediction"), request)
    drawn = LightCurve.objects.filter(submission__in=rows, drawn=True)
    thumbnails = dict(drawn.order_by().values_list("submission").annotate(Min("index")))
    context = {
        "rows": [(row, thumbnails.get(row.pk), row.error or comment_for_contributor(row)) for row in rows],
        "after": after,
        "status": status,
        "tabs": [(each, f"{min(n, COUNTED):,}{'+' * (n > COUNTED)}") for each, n in counts.items() if n],
        "busy": counts[Status.PROCESSING],
    }
    return render(request, "contribute/my_submissions.html", context)
