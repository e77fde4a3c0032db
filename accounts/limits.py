"""How much may be sent. Each check runs before the request's body is read."""

import time
from collections.abc import Callable
from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.cache import cache
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from rest_framework import exceptions, status
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts.models import User
from lightcurves.limits import MAX_BYTES

HOUR = 3600
FORM_BYTES = 10**6  # room for the fields beside the files


class TooLarge(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE


def charge(user: User | None, size: int) -> None:
    """Count stored bytes against an account's quota."""
    if user:
        User.objects.filter(pk=user.pk).update(stored_bytes=F("stored_bytes") + size)


def admit(request: HttpRequest, user: object) -> None:
    """Refuse an upload that is past its sender's rate or room. Visitors are counted by address."""
    length = request.headers.get("Content-Length", "")
    size = int(length) if length.isdecimal() else 0
    if request.content_type != "multipart/form-data":
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise TooLarge("That is too much text for one request. Send it as a file.")
        return
    if isinstance(user, User):
        if user.stored_bytes + size > user.quota_bytes:
            raise TooLarge(
                f"This upload would take your account past its {filesizeformat(user.quota_bytes)}. "
                "Ask an admin for more room."
            )
        _count(f"user {user.pk}", 1, settings.UPLOADS_AN_HOUR)
        return
    if size > MAX_BYTES + FORM_BYTES:
        raise TooLarge(f"The files are larger than the limit of {MAX_BYTES // 10**6} MB.")
    # A large file counts as many, so that one address cannot fill the disk either.
    _count(f"address {get_adapter().get_client_ip(request)}", 1 + size // 10**6, settings.TRIALS_AN_HOUR)


def _count(sender: str, weight: int, allowed: int) -> None:
    hour, elapsed = divmod(int(time.time()), HOUR)
    key = f"uploads:{hour}:{sender}".replace(" ", ":")
    used = cache.get(key, 0) + weight
    if used > allowed:
        raise exceptions.Throttled(HOUR - elapsed, f"That is more than the {allowed:,} uploads allowed in an hour.")
    cache.set(key, used, HOUR)


class UploadThrottle(BaseThrottle):
    """For the API, where the sender is known only once the token has been checked."""

    def allow_request(self, request: Request, view: Any) -> bool:
        admit(request._request, request.user)
        return True


class UploadLimitsMiddleware:
    """For pages. It stands before the CSRF check, which reads the body."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        try:
            if not hasattr(view, "cls"):  # only the API's views have it
                admit(request, request.user)
        except exceptions.APIException as refusal:
            return render(request, "accounts/refused.html", {"reason": refusal.detail}, status=refusal.status_code)
        return None
