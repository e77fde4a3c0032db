from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from submissions.wanted import wanted


@login_not_required
@require_safe
def wanted_page(request: HttpRequest) -> HttpResponse:
    context = wanted()
    return render(request, "training/wanted.html", context | {"most": context["kinds"][-1]["stars"] or 1})
