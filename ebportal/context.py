"""What every page's template is told."""

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, bool]:
    return {"demo": settings.DEMO, "mail_is_printed": "console" in settings.MAILERS["default"]["BACKEND"]}
