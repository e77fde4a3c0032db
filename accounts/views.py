from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from accounts.access import signed_in
from accounts.enrolment import enrol, opens_first_admin
from accounts.forms import FirstAdminForm, ProfileForm
from accounts.models import Role
from accounts.tokens import issue_token, revoke_token


@login_not_required
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    if not opens_first_admin(key):
        raise Http404
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        try:
            login(request, enrol(given["username"], role=Role.ADMIN, password=given["password"], email=given["email"]))
            return redirect("home")
        except ValidationError as error:
            form.add_error(None, ValidationError(error.messages))
    return render(request, "accounts/first_admin.html", {"form": form})


def profile(request: HttpRequest) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=signed_in(request))
    if form.is_valid():
        form.save()
        messages.success(request, "Your profile is saved.")
        return redirect("profile")
    return _profile_page(request, form)


@never_cache
@require_POST
def new_token(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    try:
        return _profile_page(request, ProfileForm(instance=user), token=issue_token(user))
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("profile")


@require_POST
def revoke(request: HttpRequest, prefix: str) -> HttpResponse:
    if revoke_token(signed_in(request), prefix):
        messages.success(request, "The token is revoked.")
    return redirect("profile")


def _profile_page(request: HttpRequest, form: ProfileForm, token: str = "") -> HttpResponse:
    tokens = AuthToken.objects.filter(user=request.user).order_by("created")
    return render(request, "accounts/profile.html", {"form": form, "tokens": tokens, "new_token": token})
