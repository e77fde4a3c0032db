"""Pages of a list, by the last key shown, so that a deep one is as quick as the first."""

from django.core.exceptions import BadRequest
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from submissions.models import Status

PAGE = 50


def page_of[Row: Model](rows: QuerySet[Row], request: HttpRequest, order: str = "-id") -> tuple[list[Row], int | None]:
    """The rows after the request's `after`, and the `after` of the next page if there is one."""
    key = order.removeprefix("-")
    if after := request.GET.get("after"):
        if not (after.isdecimal() and len(after) < 19):
            raise BadRequest("This is not a page of the list.")
        rows = rows.filter(**{f"{key}__{'gt' if key == order else 'lt'}": int(after)})
    rows = rows.order_by(order)
    keys = list(rows.values_list(key, flat=True)[: PAGE + 1])  # from an index alone, and with no needless join
    return list(rows.filter(**{f"{key}__in": keys[:PAGE]})), keys[PAGE - 1] if len(keys) > PAGE else None


def chosen_status(request: HttpRequest) -> str:
    status = request.GET.get("status", "")
    return status if status in Status.values else ""
