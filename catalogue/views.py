"""The public pages."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import admins_only, signed_in
from catalogue.paging import page_of
from catalogue.releases.freezing import freeze, visible_releases
from catalogue.search import Search
from catalogue.star import find_star, profile_of

STARS_ON_A_PAGE = 42
RELEASES_ON_A_PAGE = 20
FOLDED_AWAY = ("radius", "period_min", "period_max", "depth_min", "depth_max", "synthetic", "order")


@login_not_required
@require_safe
def catalogue(request: HttpRequest) -> HttpResponse:
    search = Search(request.GET)
    try:
        parts = search.in_order() if search.is_valid() else []
        stars, after = page_of(parts, after=request.GET.get("after", ""), size=STARS_ON_A_PAGE)
    except ValidationError as error:
        raise BadRequest(error.messages[0]) from error
    for row in stars:
        row["distance"] = search.arcseconds_to(row)
    context = {
        "search": search,
        "more": [search[name] for name in FOLDED_AWAY],
        "show_more": any(name in search.changed_data for name in FOLDED_AWAY),
        "stars": stars,
        "after": after,
        "portal": settings.PORTAL_URL,
    }
    return render(request, "catalogue/catalogue.html", context, status=400 if search.errors else 200)


@login_not_required
@require_safe
def star(request: HttpRequest, pk: int) -> HttpResponse:
    found = find_star(pk)
    if found.pk != pk:
        return redirect("star", found.pk, permanent=True)
    profile = profile_of(found)
    chosen = [each for each in profile.submissions if str(each.pk) == request.GET.get("submission")]
    shown = next(iter(chosen + profile.submissions), None)
    return render(request, "catalogue/star.html", {"profile": profile, "star": profile.star, "shown": shown})


@login_not_required
@require_safe
def releases(request: HttpRequest) -> HttpResponse:
    listed = visible_releases(request.user).order_by("-id")
    if (after := request.GET.get("after", "")[:18]).isdecimal():
        listed = listed.filter(id__lt=int(after))
    rows = list(listed[: RELEASES_ON_A_PAGE + 1])
    page = rows[:RELEASES_ON_A_PAGE]
    context = {"releases": page, "after": page[-1].pk if len(rows) > len(page) else None}
    return render(request, "catalogue/releases.html", context)


@login_not_required
@require_safe
def release(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(visible_releases(request.user), pk=pk)
    return render(request, "catalogue/release.html", {"release": found, "summary": found.summary})


@admins_only
@require_POST
def make_release(request: HttpRequest) -> HttpResponse:
    try:
        return redirect(freeze(by=signed_in(request)))
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("releases")
