"""An honest answer while the database is down or the disk is full."""

import logging

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from jobs.leases import OUTAGES

log = logging.getLogger(__name__)

MESSAGE = "The portal cannot reach or write its storage just now. Try again in a moment."


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OUTAGES):
            return None
        log.error("Storage is not available.", exc_info=error)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": MESSAGE}, status=503, headers={"Retry-After": "10"})
        return HttpResponse(MESSAGE, "text/plain", status=503, headers={"Retry-After": "10"})
